"""Options and printing that all commands share."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...retrieval.errors import InvalidInput

if TYPE_CHECKING:
    from ...agent.knowledge_base import KnowledgeBase

Json = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
AsOf = Annotated[
    str | None, typer.Option("--as-of", metavar="DATE", help="Read as of this day, not today.")
]
Batch = Annotated[
    Path | None,
    typer.Option(
        exists=True, dir_okay=False, help="Read JSON lines {id, text}; print one result a line."
    ),
]


def open_base() -> KnowledgeBase:
    from ...agent.knowledge_base import KnowledgeBase

    return KnowledgeBase.open()


def day(text: str | None) -> date | None:
    from ...retrieval.dates import parse_date

    return None if text is None else parse_date(text)


def pairs(items: list[str] | None) -> list[tuple[str, str]]:
    """Split repeated KEY=VALUE options."""
    split = [item.partition("=") for item in items or []]
    for key, equals, value in split:
        if not (key.strip() and value.strip()):
            raise InvalidInput(f"Expected KEY=VALUE, got {key + equals + value!r}.")
    return [(key.strip(), value.strip()) for key, _, value in split]


def print_json(value: Any) -> None:
    from pydantic_core import to_json

    print(to_json(value).decode(), flush=True)


def say(text: str = "", colour: str | None = None, bold: bool = False) -> None:
    """Print a line. Control characters in a document must not reach the terminal."""
    typer.secho("".join(c for c in text if c in "\n\t" or not _control(c)), fg=colour, bold=bold)


def _control(char: str) -> bool:
    return char < " " or "\x7f" <= char <= "\x9f"


def run_batch(file: Path, answer: Callable[[str], Any]) -> None:
    """Print one result a line. A line that fails prints its error, and the rest go on."""
    from pydantic_core import to_jsonable_python

    from ...retrieval.errors import YijuError

    failed = False
    for key, text in list(_batch_lines(file)):
        started = time.perf_counter()
        try:
            fields = to_jsonable_python(answer(text))
        except YijuError as error:
            failed, fields = True, {"error": str(error)}
            print(f"{key}: {error}", file=sys.stderr)
        print_json({**fields, "id": key, "ms": round((time.perf_counter() - started) * 1000, 1)})
    if failed:
        raise typer.Exit(2)


def _batch_lines(file: Path) -> Iterator[tuple[Any, str]]:
    from ...retrieval.decoding import decode

    for number, line in enumerate(decode(file.read_bytes()).split("\n"), 1):
        if not line.strip():
            continue
        try:
            item = json.loads(line)
        except ValueError as error:
            raise InvalidInput(f"{file.name}, line {number}: not JSON ({error}).") from error
        if not isinstance(item, dict) or not isinstance(item.get("text"), str):
            raise InvalidInput(f'{file.name}, line {number}: expected {{"id": …, "text": "…"}}.')
        yield item.get("id", number), item["text"]


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int, str], None]]:
    """Yields a function of (done, total, name). The bar shows only on a terminal."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        speed_estimate_period=600,
    ) as bar:
        task = bar.add_task("")
        yield lambda done, total, name: bar.update(
            task, completed=done, total=total or None, description=name
        )
