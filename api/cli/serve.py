"""`yiju serve` and `yiju mcp`."""

import signal
from typing import Annotated

import typer

from .output import Json, open_base, print_json, say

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
