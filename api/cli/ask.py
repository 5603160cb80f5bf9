"""`yiju ask`."""

from typing import Annotated

import typer

from .output import AsOf, Batch, Json, day, open_base, print_json, run_batch, say

app = typer.Typer()


@app.command()
def ask(
    question: Annotated[str | None, typer.Argument()] = None,
    as_of: AsOf = None,
    batch: Batch = None,
    as_json: Json = False,
) -> None:
    """Answer a question from the rules in force, with citations, or say what is missing."""
    if (question is None) == (batch is None):
        raise typer.BadParameter("Give either a question or --batch FILE.")
    base, on = open_base(), day(as_of)
    if batch:
        run_batch(batch, lambda text: base.ask(text, as_of=on))
        return
    answer = base.ask(question or "", as_of=on)
    if as_json:
        print_json(answer)
        return
    say(answer.answer)
    for number, hit in enumerate(answer.citations if answer.mode == "written" else (), 1):
        say(f"[{number}] {hit.citation}", "cyan")
    for hit in answer.nearest:
        say(f"Nearest, but no answer: {hit.citation}", "cyan")
    for note in answer.notes:
        say(f"! {note}", "yellow")
