"""The route class of every page: the session, the permission, and where a form came from."""

import hmac
import logging
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from typing import Any
from urllib.parse import urlencode, urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from fastapi.routing import APIRoute

from ...agent.access.errors import Unauthenticated
from ...retrieval.errors import Forbidden, InvalidInput
from ..http.bodies import JSON_MEGABYTES, limited
from ..http.gate import Gate
from ..http.problems import EXPECTED, explain
from ..http.route import PERMISSION, SLOW, UPLOAD
from .rendering import LANGUAGE_COOKIE, by_script, language, page, see, words
from .sessions import COOKIE, Sessions, form_token

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
YEAR_SECONDS = 365 * 86_400

log = logging.getLogger(__name__)


class PageRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler, terms = super().get_route_handler(), self.openapi_extra or {}
        permission = terms[PERMISSION]

        async def guarded(request: Request, gate: Gate) -> Response:
            token, posted = request.cookies.get(COOKIE, ""), request.method == "POST"
            async with AsyncExitStack() as held:
                if permission:
                    caller = await gate.for_anyone(lambda: Sessions(gate.base).caller(token))
                    request.state.caller = caller
                    caller.require(permission)
                    held.enter_context(gate.admit(caller))
                if posted:
                    _check_origin(request)
                    megabytes = gate.limits.upload_megabytes if terms[UPLOAD] else JSON_MEGABYTES
                    request = limited(request, megabytes)
                    held.push_async_callback(request.close)
                    await _check_form(request, form_token(token) if permission else None)
                if "%00" in request.url.query:
                    raise InvalidInput("Text must not hold a NUL.")
                if terms[SLOW] or terms[UPLOAD]:
                    await held.enter_async_context(gate.lane("console"))
                return await handler(request)

        async def answer(request: Request) -> Response:
            try:
                response = await guarded(request, request.app.state.gate)
            except Exception as error:
                if not isinstance(error, EXPECTED):
                    log.exception("The page %s failed", self.name)
                response = _refusal(request, error)
            for name, value in HEADERS.items():
                response.headers.setdefault(name, value)
            if "lang" in request.query_params:
                response.set_cookie(LANGUAGE_COOKIE, language(request), YEAR_SECONDS)
            return response

        return answer


def new_router() -> APIRouter:
    return APIRouter(route_class=PageRoute)


def _check_origin(request: Request) -> None:
    """Browsers send the first header over TLS and on this machine, and the second always."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site is None and origin is not None and urlsplit(origin).netloc != request.url.netloc:
        site = "cross-site"
    if site not in (None, "same-origin"):
        raise Forbidden(words(request)("表单来自其他网站。", "The form came from another site."))


async def _check_form(request: Request, expected: str | None) -> None:
    form = await request.form()
    given = str(form.get("csrf", "")).encode(errors="replace")
    if expected and not hmac.compare_digest(given, expected.encode()):
        t = words(request)
        raise Forbidden(t("页面已过期，请刷新。", "The page is from another session. Reload it."))
    if any(isinstance(value, str) and "\0" in value for _, value in form.multi_items()):
        raise InvalidInput("Text must not hold a NUL.")


def _refusal(request: Request, error: Exception) -> Response:
    problem, _ = explain(error)
    if by_script(request):  # the page stays as it is, with all that was typed
        title = words(request).of("problem", problem.status)
        return PlainTextResponse(f"{title} {problem.detail}", problem.status)
    if isinstance(error, Unauthenticated):
        asked = f"{request.url.path}?{request.url.query}".removesuffix("?")
        back = asked if request.method == "GET" else "/"
        return see(request, "/sign-in" + (f"?{urlencode({'next': back})}" if back != "/" else ""))
    return page(request, "problem", problem.status, problem=problem)
