"""The route class of the whole API. It checks the key before it reads a byte of the body."""

import time
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

from ...agent.access.caller import Caller
from ...agent.access.roles import Permission
from .bodies import JSON_MEGABYTES, is_form, limited
from .gate import Gate
from .idempotency import HEADER, PARAMETER, once
from .problems import EXPECTED, problem_response

PERMISSION, SLOW, UPLOAD = "x-permission", "x-queued", "x-upload"


def needs(
    permission: Permission | None, *, slow: bool = False, write: bool = False, upload: bool = False
) -> dict[str, Any]:
    """A route's `openapi_extra`, without which it cannot be declared. `None` is open to all."""
    extra: dict[str, Any] = {PERMISSION: permission, SLOW: slow, UPLOAD: upload}
    if permission is None:
        extra["security"] = []
    return extra | ({"parameters": [PARAMETER]} if write else {})


class GuardedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler, terms = super().get_route_handler(), self.openapi_extra or {}
        permission: Permission | None = terms[PERMISSION]

        async def guarded(request: Request, gate: Gate) -> Response:
            if permission is None:
                return await handler(request)
            caller = request.state.caller = await gate.authenticate(request)
            caller.require(permission)
            async with AsyncExitStack() as held:
                held.enter_context(gate.admit(caller))
                megabytes = gate.limits.upload_megabytes if terms[UPLOAD] else JSON_MEGABYTES
                request = limited(request, megabytes)
                held.push_async_callback(request.close)
                if terms[SLOW] or terms[UPLOAD]:
                    # The body first, so that a slow sender holds no turn.
                    await (request.form() if is_form(request) else request.body())
                    await held.enter_async_context(gate.lane(self.name))
                    if await request.is_disconnected():
                        raise ClientDisconnect
                if "parameters" in terms and HEADER in request.headers:
                    return await once(request, gate.base.settings, handler)
                return await handler(request)

        async def answer(request: Request) -> Response:
            gate, started, status = request.app.state.gate, time.perf_counter(), 500
            try:
                try:
                    response = await guarded(request, gate)
                except EXPECTED as error:
                    response = self.refuse(request, error)
                status = response.status_code
            finally:
                gate.metrics.observe(self.name, status, time.perf_counter() - started)
            response.headers.update(
                {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
            )
            return response

        return answer

    def refuse(self, request: Request, error: Exception) -> Response:
        return problem_response(error)


def new_router(tag: str) -> APIRouter:
    return APIRouter(prefix="/v1", tags=[tag], route_class=GuardedRoute)


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


Who = Annotated[Caller, Depends(_caller)]
