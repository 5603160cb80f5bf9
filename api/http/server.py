"""Running the app on a socket."""

import logging
import socket
from collections.abc import Callable
from ipaddress import ip_address

import uvicorn

from ...agent.knowledge_base import KnowledgeBase
from ...retrieval.errors import Unavailable

GRACE_SECONDS = 10
# Longer than clients and proxies keep a connection, so that none sends on one as it closes.
KEEP_ALIVE_SECONDS = 75

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    """Bound before anything loads: a port in use is told at once, and early clients wait."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise Unavailable(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port."
        ) from error
    # Inherited by each connection. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server(uvicorn.Server):
    def __init__(
        self, base: KnowledgeBase, listener: socket.socket, announce: Callable[[str], None]
    ) -> None:
        from .app import create_app

        super().__init__(
            uvicorn.Config(
                create_app(base),
                log_level="warning",
                access_log=False,  # a path can name a customer
                server_header=False,
                timeout_keep_alive=KEEP_ALIVE_SECONDS,
                timeout_graceful_shutdown=GRACE_SECONDS,
            )
        )
        self._listener, self._announce = listener, announce

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        host, port = self._listener.getsockname()[:2]
        if not ip_address(host).is_loopback:
            log.warning("Other machines can connect, in plain HTTP. Put a TLS proxy in front.")
        if self.started:
            self._announce(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")

    def run_until_stopped(self) -> None:
        self.run([self._listener])
