"""Signing in and out, keys, and the console's own files."""

import re
from typing import Literal

from fastapi import Request, Response
from fastapi.responses import FileResponse

from ....agent.access.errors import Unauthenticated
from ....agent.access.keyring import NewKey
from ....agent.access.roles import GRANTS, role_named
from ....retrieval.errors import Forbidden
from ....retrieval.scope import Actor
from ...http.bodies import Identifier
from ...http.route import Who, needs
from ..forms import Field, day
from ..rendering import FOLDER, page, see, words
from ..route import YEAR_SECONDS, new_router
from ..sessions import COOKIE, Sessions

router = new_router()

# A path of this server. `//host` and `/\host` would lead a browser elsewhere.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


@router.get("/", openapi_extra=needs("read"))
def home(request: Request, caller: Who) -> Response:
    first = "/library" if caller.may("curate") else "/cases" if caller.may("cases") else "/search"
    return see(request, first)


@router.get("/static/{name}", openapi_extra=needs(None))
def static(name: Literal["console.css", "console.js", "icon.svg"]) -> Response:
    headers = {"Cache-Control": f"max-age={YEAR_SECONDS}, immutable"}
    return FileResponse(FOLDER / "static" / name, headers=headers)


@router.get("/sign-in", openapi_extra=needs(None))
def sign_in_form(request: Request, next: str = "/") -> Response:
    return page(request, "sign_in", next=next, error="")


@router.post("/sign-in", openapi_extra=needs(None))
async def sign_in(request: Request, key: Field = "", next: Field = "/") -> Response:
    gate, t = request.app.state.gate, words(request)
    try:
        token = await gate.for_anyone(lambda: Sessions(gate.base).start(key))
    except Unauthenticated as error:
        told = t("密钥不存在、已吊销或已过期。", str(error))
        return page(request, "sign_in", 401, next=next, error=told)
    except Forbidden as error:
        told = t("这是系统服务的密钥。请用个人密钥登录。", str(error))
        return page(request, "sign_in", 403, next=next, error=told)
    response = see(request, next if _OWN_PATH.fullmatch(next) else "/")
    # Lax, so that a citation's link opens from a mail. No GET changes anything.
    response.set_cookie(COOKIE, token, httponly=True, secure=request.url.scheme == "https")
    return response


@router.post("/sign-out", openapi_extra=needs("read"))
def sign_out(request: Request, caller: Who) -> Response:
    Sessions(caller.base).end(request.cookies[COOKIE])
    caller.record("console.signed_out")
    response = see(request, "/sign-in")
    response.delete_cookie(COOKIE)
    return response


@router.get("/keys", openapi_extra=needs("keys"))
def keys(request: Request, caller: Who) -> Response:
    return _keys(request, caller, None)


@router.post("/keys", openapi_extra=needs("keys"))
def create_key(
    request: Request, caller: Who, name: Field = "", role: Field = "", expires: Field = ""
) -> Response:
    made = caller.keyring().create(role_named(role), Actor(name=name), expires=day(expires))
    return _keys(request, caller, made)


@router.post("/keys/{id}/revoke", openapi_extra=needs("keys"))
def revoke_key(request: Request, caller: Who, id: Identifier) -> Response:
    caller.keyring().revoke(id)
    return see(request, "/keys")


def _keys(request: Request, caller: Who, made: NewKey | None) -> Response:
    return page(request, "keys", keys=caller.keyring().keys(), roles=GRANTS, made=made)
