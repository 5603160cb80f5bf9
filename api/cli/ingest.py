"""`yiju ingest`, `yiju outline` and `yiju reindex`."""

from pathlib import Path
from typing import Annotated

import typer

from .output import Json, open_base, pairs, print_json, progress_bar, say
from .showing import show_ingest

app = typer.Typer()

Title = Annotated[str | None, typer.Option(help="Override the title.")]
Number = Annotated[str | None, typer.Option(help="Override the document number.")]
Issuer = Annotated[str | None, typer.Option(help="Override the issuer.")]
Effective = Annotated[str | None, typer.Option(metavar="DATE", help="The first day in force.")]
Expires = Annotated[str | None, typer.Option(metavar="DATE", help="The first day out of force.")]
Draft = Annotated[bool | None, typer.Option("--draft/--final", help="A draft grounds nothing.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", metavar="KEY=VALUE", help="Repeatable.")]


@app.command()
def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders and ZIP archives.")],
    into: Annotated[str, typer.Option(help="policy, product, case or template.")],
    title: Title = None,
    number: Number = None,
    issuer: Issuer = None,
    effective: Effective = None,
    expires: Expires = None,
    draft: Draft = None,
    tag: Tags = None,
    as_json: Json = False,
) -> None:
    """Read documents into a collection. Exits 1 if any file failed."""
    from ...ingest.sidecar import is_sidecar
    from ...ingest.sources import walk
    from ...retrieval.errors import InvalidInput

    total = sum(not is_sidecar(source) for source in walk(paths))
    if not total:
        raise InvalidInput(f"There are no files in {', '.join(map(str, paths))}.")
    if total > 1 and (title or number):
        raise InvalidInput("--title and --number describe one file. Use a sidecar for each.")
    started = iter(range(total))
    with progress_bar() as show:
        report = open_base().ingest(
            paths,
            into,
            lambda source: show(next(started, total), total, source.name),
            title=title,
            number=number,
            issuer=issuer,
            effective=effective,
            expires=expires,
            draft=draft,
            tags=dict(pairs(tag)),
        )
    (print_json if as_json else show_ingest)(report)
    raise typer.Exit(1 if report.failed else 0)


@app.command()
def outline(file: Path, as_json: Json = False) -> None:
    """Show how a file would be split into clauses. Stores nothing."""
    from dataclasses import asdict

    from ...ingest.read import outline as read_outline
    from ...ingest.sources import walk
    from ...retrieval.errors import InvalidInput
    from ...retrieval.settings import Settings

    sources = list(walk([file]))
    if len(sources) != 1:
        raise InvalidInput(f"{file} holds {len(sources)} files. Give one.")
    found = read_outline(sources[0].name, sources[0].read(), Settings.load())
    if as_json:
        chunks = [asdict(c) | {"pages": c.pages, "parent": c.parent} for c in found.chunks]
        print_json({"title": found.title, "chunks": chunks, "warnings": found.warnings})
        return
    say(found.title, bold=True)
    shown: tuple[object, ...] = ()
    for chunk in found.chunks:
        for depth, heading in enumerate(chunk.parent):
            if chunk.path[: depth + 1] != shown[: depth + 1]:
                say("  " * depth + f"{heading.label} {heading.title}".strip(), "cyan")
        shown, words = chunk.path, " ".join(chunk.text.split())
        last = (chunk.path[-1].label or chunk.path[-1].title) if chunk.path else ""
        words = f"{last} {words.removeprefix(last).strip()}".strip()
        page = f"  p. {chunk.pages[0]}" if chunk.pages else ""
        say("  " * len(chunk.parent) + words[:50] + "…" * (len(words) > 50) + page)
    for warning in found.warnings:
        say(f"! {warning}", "yellow")


@app.command()
def reindex(as_json: Json = False) -> None:
    """Build the indexes again, under the configured embedder."""
    base = open_base()
    with progress_bar() as show:
        embedded = base.reindex(lambda done, total: show(done, total, "Embedding"))
    if as_json:
        print_json({"embedder": base.settings.embedder, "embedded": embedded})
    else:
        say(f"Indexed under {base.settings.embedder}; {embedded} chunks were embedded again.")
