"""The `yiju` command."""

import os
import sys
from contextlib import suppress
from importlib import import_module

import typer

from ...retrieval.errors import YijuError
from .output import print_json

ERROR = 2
# In the order that --help lists them.
MODULES = (
    "demo ingest search verify ask read review chat evaluate serve audit upkeep "
    "docs rules cases tickets feedback keys models"
)

app = typer.Typer(
    help="Yiju (依据): a knowledge base for a lender's credit rules, and a verifier on top of it.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for name in MODULES.split():
    app.add_typer(import_module(f".{name}", __package__).app)


def main() -> None:
    try:
        _run()
    except SystemExit as stop:
        # Freeing the models takes half a second, and these commands have written nothing.
        if sys.argv[1:2] in (["search"], ["verify"], ["ask"]):
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(int(stop.code or 0))
        raise


def _run() -> None:
    as_json = "--json" in sys.argv
    try:
        # With --json, a usage error comes here too, to be printed as JSON.
        sys.exit(app(standalone_mode=not as_json))
    except (YijuError, OSError, typer.TyperException, typer.Abort) as error:
        message = getattr(error, "format_message", error.__str__)() or "Aborted."
        if as_json:
            print_json({"error": message})
        print(f"Error: {message}", file=sys.stderr)
        sys.exit(ERROR)
