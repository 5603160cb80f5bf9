"""`yiju chat`."""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from .output import Json, open_base, print_json, say

app = typer.Typer()


@app.command()
def chat(
    message: Annotated[
        str | None, typer.Argument(help="One message. Without it, one a line is read.")
    ] = None,
    conversation: Annotated[
        str, typer.Option(help="The conversation to go on with, or to start.")
    ] = "default",
    steps: Annotated[bool, typer.Option("--steps", help="Show what lies behind a reply.")] = False,
    as_json: Json = False,
) -> None:
    """Ask about rules, look up customers and cases, or file a request for someone to approve."""
    from ...agent.assistant.assistant import Assistant
    from ...retrieval.errors import YijuError

    base = open_base()
    assistant = Assistant(base.library, base.actor)
    for text in _typed() if message is None else [message]:
        try:
            reply = assistant.send(text, conversation)
        except YijuError as error:
            if message is not None:
                raise
            print_json({"error": str(error)}) if as_json else say(f"Error: {error}", "red")
            continue
        if as_json:
            print_json(reply)
            continue
        say(reply.text)
        for part in reply.parts if steps else ():
            for step in part.steps:
                say(f"  {step.action}: {step.detail}", "cyan")
            for hit in part.citations:
                say(f"  source: {hit.citation} ({hit.ref})", "cyan")


def _typed() -> Iterator[str]:
    if sys.stdin.isatty():
        print("Type a message; exit or Ctrl-D ends.", file=sys.stderr)
    while True:
        print("> " if sys.stdin.isatty() else "", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line or line.strip().lower() in ("exit", "quit", "退出"):
            return
        if line.strip():
            yield line.rstrip("\r\n")
