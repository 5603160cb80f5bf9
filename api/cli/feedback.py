"""`yiju feedback`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .output import Json, open_base, print_json, say

if TYPE_CHECKING:
    from ...agent.assistant.feedback import FeedbackQueue, Item

app = typer.Typer()
feedback = typer.Typer(rich_markup_mode=None)
app.add_typer(feedback, name="feedback")

Note = Annotated[str, typer.Option(help="What was found or done.")]


@feedback.callback(invoke_without_command=True)
def waiting(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Closed items too.")] = False,
    as_json: Json = False,
) -> None:
    """List wrong answers, repeated questions and overridden advice, and work them off."""
    if context.invoked_subcommand:
        return
    found = _open().find(None if everything else "open")
    if as_json:
        print_json({"feedback": found})
        return
    for item in found:
        _show(item)
    if not found:
        say("No feedback." if everything else "No open feedback.")


@feedback.command()
def resolve(
    item: str,
    clause: Annotated[
        list[str] | None, typer.Option(metavar="REF", help="The right clause: policy:3:120-188.")
    ] = None,
    no_clause: Annotated[bool, typer.Option("--no-clause", help="No rule answers it.")] = False,
    intent: Annotated[list[str] | None, typer.Option(help="The right intent.")] = None,
    note: Note = "",
    as_json: Json = False,
) -> None:
    """Close an item with what would have been right."""
    if clause and no_clause:
        raise typer.BadParameter("Give either --clause or --no-clause.")
    base = open_base()
    clauses = [base.resolve(ref) for ref in clause or ()] if clause or no_clause else None
    closed = _open().resolve(item, base.actor, clauses, intent or None, note)
    (print_json if as_json else _show)(closed)


@feedback.command()
def dismiss(item: str, note: Note = "", as_json: Json = False) -> None:
    """Close an item that shows no fault."""
    (print_json if as_json else _show)(_open().dismiss(item, open_base().actor, note))


@feedback.command()
def export(folder: Annotated[Path, typer.Argument(file_okay=False)], as_json: Json = False) -> None:
    """Write the resolved items into a new or empty folder that `yiju eval` reads."""
    from ...retrieval.errors import Conflict
    from ...retrieval.files import write_whole

    if folder.exists() and any(folder.iterdir()):
        raise Conflict(f"{folder} is not empty. Name a new folder.")
    files = _open().judgements()
    for name, text in files.items():
        write_whole(folder / name, text.encode())
    counts = {name: text.count("\n") for name, text in files.items()}
    if as_json:
        print_json(counts)
    else:
        say(
            "\n".join(f"{folder / name}: {n}" for name, n in counts.items()) or "No judgements yet."
        )


def _open() -> FeedbackQueue:
    from ...agent.assistant.feedback import FeedbackQueue
    from ...retrieval.settings import Settings

    return FeedbackQueue(Settings.load())


def _show(item: Item) -> None:
    say(f"{item.id}  {item.status}  {item.kind}  by {item.by}  {item.case}".rstrip(), bold=True)
    labels = (
        ("reason", "advised", "decided") if item.kind == "override" else ("asked", "reply", "then")
    )
    for label, text in zip(labels, (item.question, item.answer, item.comment), strict=True):
        say(f"   {label}: {' '.join(text.split())}")
