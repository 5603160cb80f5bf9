"""`yiju read`: what was understood of an applicant's file."""

from pathlib import Path
from typing import Annotated

import typer

from .output import Json, print_json, say

app = typer.Typer()


@app.command()
def read(
    files: Annotated[
        list[Path],
        typer.Argument(
            exists=True, dir_okay=False, metavar="FILE...", help="Several are added up together."
        ),
    ],
    applicant: Annotated[
        str | None, typer.Option(help="Whose they are: transfers from this name are not income.")
    ] = None,
    password: Annotated[
        str | None, typer.Option(envvar="YIJU_PASSWORD", help="Of an encrypted PDF.")
    ] = None,
    transactions: Annotated[
        bool, typer.Option("--transactions", help="Include every row of a statement in the JSON.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Read statements, invoices, contracts, licences, ID cards, credit reports or records."""
    from ...agent.materials.bundle import read_bundle
    from ...agent.materials.summary import summarise
    from ...retrieval.settings import Settings

    bundle = read_bundle(files, Settings.load(), applicant, password)
    if not as_json:
        for line in summarise(bundle):
            say(line)
        return
    hidden = set() if transactions else {"transactions"}
    if len(bundle.materials) == 1:
        print_json(bundle.materials[0].model_dump(mode="json", exclude=hidden))
    else:
        print_json(bundle.model_dump(mode="json", exclude={"materials": {"__all__": hidden}}))
