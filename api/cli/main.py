"""The `yiju` command."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import typer

from ...retrieval.errors import YijuError

ERROR = 2

app = typer.Typer(
    help="Yiju (依据): a knowledge base for a lender's credit rules, and a verifier on top of it.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for found in pkgutil.iter_modules([str(Path(__file__).parent)]):
    if found.name != "main" and hasattr(
        module := import_module(f".{found.name}", __package__), "app"
    ):
        app.add_typer(module.app)


def main() -> None:
    try:
        app()
    except (YijuError, OSError) as error:
        if "--json" in sys.argv:
            from .output import print_json

            print_json({"error": str(error)})
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(ERROR)
