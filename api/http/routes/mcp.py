"""MCP over streamable HTTP. It keeps no sessions: each request brings its own key."""

from contextvars import ContextVar

from fastapi import APIRouter, Request, Response
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import Message

from ....agent.knowledge_base import KnowledgeBase
from ...mcp.server import create_server
from ..route import GuardedRoute, Who, needs

router = APIRouter(route_class=GuardedRoute)

_base: ContextVar[KnowledgeBase] = ContextVar("base")


def transport() -> StreamableHTTPSessionManager:
    server = create_server(_base.get)
    server.streamable_http_app(
        json_response=True,
        stateless_http=True,
        # That check would refuse every host name but localhost, and is for servers without
        # keys: a page that rebinds its name to this address still has no key to send.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    return server.session_manager


@router.post("/mcp", include_in_schema=False, openapi_extra=needs("read", slow=True))
async def mcp(request: Request, caller: Who) -> Response:
    unread: list[Message] = [{"type": "http.request", "body": await request.body()}]
    sent: list[Message] = []

    async def receive() -> Message:
        return unread.pop() if unread else await request.receive()

    async def send(message: Message) -> None:
        sent.append(message)

    token = _base.set(caller.base)
    try:
        await request.app.state.mcp.handle_request(request.scope, receive, send)
    finally:
        _base.reset(token)
    if not sent:
        raise ClientDisconnect
    body = b"".join(message.get("body", b"") for message in sent)
    return Response(body, sent[0]["status"], Headers(raw=sent[0]["headers"]))
