"""MCP over streamable HTTP, behind the same keys and quotas as the rest."""

import time
from contextlib import AbstractAsyncContextManager
from contextvars import ContextVar

from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.types import Message, Receive, Scope, Send

from ...agent.knowledge_base import KnowledgeBase
from ..mcp.server import create_server
from .gate import Gate
from .problems import explain

_base: ContextVar[KnowledgeBase] = ContextVar("base")


class McpEndpoint:
    """Keeps no sessions: each request brings its own key, and any replica can answer it."""

    def __init__(self, gate: Gate) -> None:
        server = create_server(_base.get)
        server.streamable_http_app(
            json_response=True,
            stateless_http=True,
            # That check would refuse every host name but localhost, and is for servers without
            # keys: a page that rebinds its name to this address still has no key to send.
            transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        )
        self._gate, self._manager = gate, server.session_manager

    def running(self) -> AbstractAsyncContextManager[None]:
        return self._manager.run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        gate, started, status = self._gate, time.perf_counter(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            caller = await gate.authenticate(Request(scope))
            caller.require("read")
            with gate.admit(caller):
                async with gate.lane("mcp"):
                    token = _base.set(caller.base)
                    try:
                        await self._manager.handle_request(scope, receive, noting)
                    finally:
                        _base.reset(token)
        except Exception as error:
            status = explain(error)[0].status
            raise
        finally:
            gate.metrics.observe("mcp", status, time.perf_counter() - started)
