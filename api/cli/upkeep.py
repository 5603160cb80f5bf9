"""`yiju doctor`, `backup`, `restore` and `move`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .output import Json, open_base, print_json, say

if TYPE_CHECKING:
    from ...agent.upkeep.backup import Copied

app = typer.Typer()

COLOURS = {"ok": None, "warning": "yellow", "fault": "red"}


@app.command()
def doctor(as_json: Json = False) -> None:
    """Check the models, the stores and their agreement. Exits 1 on a fault."""
    from ...agent.upkeep.doctor import examine

    findings = examine(open_base().library)
    healthy = all(finding.level != "fault" for finding in findings)
    if as_json:
        print_json({"healthy": healthy, "findings": findings})
    else:
        for found in findings:
            say(f"{found.level:8}{found.check:11}{found.detail}".rstrip(), COLOURS[found.level])
    raise typer.Exit(0 if healthy else 1)


@app.command()
def backup(file: Path, as_json: Json = False) -> None:
    """Write the home, even a busy one, to a ZIP file. It holds the home's keys."""
    from ...agent.upkeep import backup

    _report(backup.backup(open_base().settings, file), f"Backed up to {file}", as_json)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)], as_json: Json = False
) -> None:
    """Unpack a backup into an empty home."""
    from ...agent.upkeep import backup

    settings = open_base().settings
    _report(backup.restore(settings, file), f"Restored into {settings.home}", as_json)


@app.command()
def move(as_json: Json = False) -> None:
    """Move an embedded home onto the configured Postgres and Qdrant. Stop its servers first."""
    from ...agent.upkeep import backup

    _report(backup.move(open_base().settings), "Moved", as_json)


def _report(copied: Copied, done: str, as_json: bool) -> None:
    if as_json:
        print_json(copied)
        return
    say(f"{done}: {copied.documents} documents and {copied.cases} cases.")
    for case in copied.unfinished:
        say(f"Case {case} was under review. In the copy, submit it again to finish it.", "yellow")
