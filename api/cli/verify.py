"""`yiju verify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from .output import AsOf, Batch, Json, day, open_base, pairs, print_json, run_batch
from .showing import show_verification

app = typer.Typer()


@app.command()
def verify(
    text: Annotated[str | None, typer.Argument(help="The text, or - for standard input.")] = None,
    as_of: AsOf = None,
    filters: Annotated[
        list[str] | None,
        typer.Option("--filter", metavar="KEY=VALUE", help="Only these documents."),
    ] = None,
    against: Annotated[
        list[Path] | None,
        typer.Option(help="Check against this text file instead. Certifies nothing about policy."),
    ] = None,
    batch: Batch = None,
    as_json: Json = False,
) -> None:
    """Check each claim of a text against the rules in force.

    Exits 0 only if every claim is supported, 1 if not, and 2 on an error.
    With --batch the verdicts are in the lines, and the exit status is 0 unless a line failed.
    """
    from ...agent.verify.results import Verification
    from ...retrieval.decoding import decode
    from ...retrieval.filters import Filter

    if (text is None) == (batch is None):
        raise typer.BadParameter("Give either a text or --batch FILE.")
    base, on = open_base(), day(as_of)
    conditions = [Filter(key, value) for key, value in pairs(filters)]
    passages = [decode(file.read_bytes()) for file in against or []]

    def judge(claims: str) -> Verification:
        if passages:
            return base.check(claims, passages)
        return base.verify(claims, as_of=on, filters=conditions)

    if batch:
        run_batch(batch, judge)
        return
    result = judge(decode(sys.stdin.buffer.read()) if text == "-" else text or "")
    (print_json if as_json else show_verification)(result)
    raise typer.Exit(0 if result.verdict == "supported" else 1)
