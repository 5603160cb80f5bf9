"""`yiju models`: the embedder, the reranker and the NLI model."""

from pathlib import Path
from typing import Annotated

import typer

from .output import Json, print_json, say

app = typer.Typer()
models = typer.Typer(help="Download and prepare the models.", no_args_is_help=True)
app.add_typer(models, name="models")


@models.command()
def pull(
    folder: Annotated[
        Path | None,
        typer.Argument(file_okay=False, help="A folder to copy to machines with no network."),
    ] = None,
    gpu: Annotated[bool, typer.Option("--gpu", help="Prepare for a machine with a GPU.")] = False,
    json: Json = False,
) -> None:
    """Prepare the configured models now, not on first use."""
    from ...ingest.ocr.models import pull as pull_ocr
    from ...retrieval.errors import Unavailable
    from ...retrieval.models import Models
    from ...retrieval.settings import Settings

    settings = Settings.load()
    if folder:
        settings = settings.model_copy(update={"models": folder.absolute(), "ocr_models": None})
    prepared = Models(settings).pull(gpu)
    try:
        ocr, problem = pull_ocr(settings), None
    except Unavailable as error:  # only scans need it
        ocr, problem = None, str(error)
    if json:
        cards = [{**dict(card), "folder": path} for path, card in prepared]
        print_json({"models": cards, "ocr": ocr, "ocr_error": problem})
        return
    for path, card in prepared:
        say(f"{card.role}: {card.name} ({card.form}) in {path}")
    say(
        f"ocr: in {ocr}" if ocr else f"Scans cannot be read yet. {problem}",
        None if ocr else "yellow",
    )
    if folder:
        say(f"Copy {folder} to the other machine, and set YIJU_MODELS to it there.")
