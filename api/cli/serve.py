"""`yiju serve` and `yiju mcp`."""

from __future__ import annotations

import signal
from typing import TYPE_CHECKING, Annotated

import typer

from .output import Json, open_base, print_json, say

if TYPE_CHECKING:
    from ...agent.knowledge_base import KnowledgeBase

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 admits other machines.")
    ] = "127.0.0.1",
    as_json: Json = False,
) -> None:
    """Serve the HTTP API, MCP and the console, and work on the queued jobs."""
    from ...agent.access.keyring import Keyring
    from ..http.server import Server, listen

    listener, base = listen(host, port), open_base()
    keyring = Keyring(base.settings)

    def announce(url: str) -> None:
        first = keyring.first()
        if as_json:
            print_json({"url": url, "key": first and first.key})
            return
        say(f"Yiju is at {url} (API: /openapi.json, MCP: /mcp). Ctrl-C stops it.")
        if first:
            say(f"Your admin key, which cannot be shown again:\n{first.key}", bold=True)

    # Once requests have ended, leave at once: a job in mid-step is taken up at the next start.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Server(base, listener, announce).run_until_stopped()


@app.command()
def mcp(
    key: Annotated[
        str | None,
        typer.Option(envvar="YIJU_MCP_KEY", help="See only what this key may. Else everything."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Serve MCP on standard input and output, for an agent that starts it itself."""
    from ...agent.access.caller import Caller
    from ..mcp.server import create_server
    from ..warming import WarmUp

    base = open_base()

    def bounded() -> KnowledgeBase:
        return base if key is None else Caller.authenticate(base, key).base

    bounded()  # a bad key is told at the start, and a revoked one at its next call
    server = create_server(bounded)
    with WarmUp(base):
        server.run()
