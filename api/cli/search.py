"""`yiju search`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from .output import AsOf, Batch, Json, day, open_base, pairs, print_json, run_batch, say
from .showing import show_hit

if TYPE_CHECKING:
    from ...retrieval.search.results import Explanation, SearchResult

app = typer.Typer()


@app.command()
def search(
    query: Annotated[str | None, typer.Argument(help="A question, or 《title》第8条.")] = None,
    collections: Annotated[
        list[str] | None,
        typer.Option("--in", metavar="COLLECTION", help="Policy and product unless told."),
    ] = None,
    top: Annotated[int, typer.Option(help="How many hits.")] = 5,
    as_of: AsOf = None,
    filters: Annotated[
        list[str] | None,
        typer.Option("--filter", metavar="KEY=VALUE", help="Only these documents."),
    ] = None,
    min_score: Annotated[float, typer.Option(help="Leave out hits that score less.")] = 0.0,
    fast: Annotated[bool, typer.Option("--fast", help="Skip the reranker.")] = False,
    related: Annotated[
        bool, typer.Option("--related", help="Add parents, siblings and cited articles.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each stage's ranks and time.")
    ] = False,
    batch: Batch = None,
    as_json: Json = False,
) -> None:
    """Find the clauses in force that answer a question."""
    from ...retrieval.filters import Filter

    if (query is None) == (batch is None):
        raise typer.BadParameter("Give either a query or --batch FILE.")
    base, on = open_base(), day(as_of)
    conditions = [Filter(key, value) for key, value in pairs(filters)]
    names = [name for given in collections or [] for name in given.split(",")]

    def find(text: str) -> SearchResult:
        return base.search(
            text,
            names,
            top=top,
            as_of=on,
            filters=conditions,
            min_score=min_score,
            fast=fast,
            related=related,
            explain=explain,
        )

    if batch:
        run_batch(batch, find)
    else:
        (print_json if as_json else _show)(find(query or ""))


def _show(result: SearchResult) -> None:
    added = [f"{e.said} → {', '.join(e.means)}" for e in result.rewrite.expansions]
    if added := [*added, *result.rewrite.variants]:
        say(f"Also searched: {'; '.join(added)}")
    if result.rewrite.documents:
        say("Named: " + " ".join(f"《{title}》" for title in result.rewrite.documents))
    for note in result.notes:
        say(note, "yellow")
    if not result.answerable:
        nearest = " These come nearest." if result.hits else ""
        say(f"No clause seems to answer this.{nearest}", "yellow", bold=True)
    for place, hit in enumerate(result.hits, 1):
        say()
        show_hit(hit, f"{place}. {hit.score:.2f} ")
        for other in result.related:
            if other.to == hit.ref:
                show_hit(other.passage, f"   {other.relation}: ")
    if result.explanation:
        _show_stages(result.explanation)


def _show_stages(explanation: Explanation) -> None:
    say("\nhit      bm25   vector    fused reranked reranker", bold=True)
    for place, trace in enumerate(explanation.ranks, 1):
        score = None if trace.reranker_score is None else f"{trace.reranker_score:.3f}"
        cells = (trace.bm25, trace.vector, trace.fused, trace.reranked, score)
        say(f"{place:<4}" + "".join(f"{cell or '-':>9}" for cell in cells))
    say(f"{explanation.candidates} candidates, {explanation.reranked} reranked")
    say(", ".join(f"{stage} {ms:.0f} ms" for stage, ms in explanation.ms.items()))
