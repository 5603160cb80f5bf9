"""`yiju audit`."""

from pathlib import Path
from typing import Annotated

import typer

from .output import Json, print_json, say

app = typer.Typer()


@app.command()
def audit(
    export: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Also write the records: CSV if .csv, else JSON lines."),
    ] = None,
    subject: Annotated[str | None, typer.Option(help="Export only this case or ticket.")] = None,
    kind: Annotated[str | None, typer.Option(help="Export only this kind, such as tool.")] = None,
    anchor: Annotated[
        str | None, typer.Option(help="A head printed earlier, which must still be in the log.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Verify the audit log, and export it. Exits 1 if it is not intact."""
    from ...agent.audit.export import lines
    from ...agent.audit.log import AuditLog
    from ...retrieval.errors import InvalidInput
    from ...retrieval.settings import Settings

    if (subject or kind) and not export:
        raise InvalidInput("--subject and --kind choose what is exported: add --export FILE.")
    log = AuditLog(Settings.load())
    integrity = log.verify(anchor)
    if as_json:
        print_json(integrity)
    else:
        state, colour = ("Intact", "green") if integrity.intact else ("NOT INTACT", "red")
        say(f"{state}: {integrity.records} records. Head {integrity.head}", colour)
        for problem in integrity.problems:
            say(f"  {problem}")
    if export:
        with export.open("w", encoding="utf-8", newline="") as file:
            records = log.records(subject, kind)
            file.writelines(lines(records, "csv" if export.suffix.lower() == ".csv" else "jsonl"))
    raise typer.Exit(0 if integrity.intact else 1)
