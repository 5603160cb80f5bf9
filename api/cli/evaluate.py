"""`yiju eval`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .output import Json, open_base, pairs, print_json, progress_bar, say

app = typer.Typer()

Bounds = Annotated[
    list[str] | None, typer.Option(metavar="METRIC=VALUE", help="Exit 1 past this bound.")
]


@app.command("eval")
def evaluate(
    folder: Annotated[
        Path | None,
        typer.Argument(
            exists=True, file_okay=False, help="A set; the invented bank's if left out."
        ),
    ] = None,
    split: str = "dev",
    only: Annotated[
        str | None, typer.Option(help="search or claims, where a set has both.")
    ] = None,
    docs: Annotated[Path | None, typer.Option(exists=True, help="The set's documents.")] = None,
    own: Annotated[bool, typer.Option("--own", help="Use your base, not a scratch home.")] = False,
    sample: Annotated[int | None, typer.Option(min=1, help="Score a seeded sample.")] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Skip the reranker.")] = False,
    ablation: Annotated[bool, typer.Option("--ablation", help="Score each stage too.")] = False,
    stock: Annotated[bool, typer.Option("--stock", help="Score the stock stack too.")] = False,
    run: Annotated[Path | None, typer.Option(dir_okay=False, help="Write a TREC run file.")] = None,
    compare: Annotated[Path | None, typer.Option(exists=True, help="An earlier run file.")] = None,
    report: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write an HTML report.")
    ] = None,
    at_least: Bounds = None,
    at_most: Bounds = None,
    as_json: Json = False,
) -> None:
    """Score questions, claims, heading probes, chat messages or loan applications."""
    from ...benchmarks.evaluation import Evaluation
    from ...benchmarks.report import render
    from ...corpora import ROOT

    try:
        least, most = ({key: float(value) for key, value in pairs(b)} for b in (at_least, at_most))
    except ValueError as error:
        raise typer.BadParameter(f"A bound must be a number: {error}") from None
    for file in filter(None, (run, report)):
        file.parent.mkdir(parents=True, exist_ok=True)  # before the work, not after it
    with progress_bar() as progress:
        results = Evaluation(
            open_base(),
            folder or ROOT / "eval",
            split=split,
            only=only,
            docs=docs,
            own=own,
            sample=sample,
            fast=fast,
            ablation=ablation,
            stock=stock,
            run=run,
            compare=compare,
            progress=progress,
        ).results()
    if report:
        report.write_text(render(results), "utf-8")
    shortfalls = results.shortfalls(least, most)
    if as_json:
        print_json({"metrics": results.metrics, **results.parts, "shortfalls": shortfalls})
    else:
        for kind, part in results.parts.items():
            say(kind, bold=True)
            (_show_search if kind == "search" else _show)(part)
        for shortfall in shortfalls:
            say(shortfall, "red")
    raise typer.Exit(1 if shortfalls else 0)


def _show_search(part: dict[str, Any]) -> None:
    say(f"  {part['questions']} questions, {part['unanswerable']} unanswerable; 95% intervals")
    for name, each in part["intervals"].items():
        say(f"  {name:22}{each['value']:.3f}  [{each['low']:.3f}, {each['high']:.3f}]")
    systems = part["others"] | {"Yiju": part}
    _show(
        {name: s["metrics"] | s["latency_ms"] for name, s in systems.items()}
        if part["others"]
        else {"latency_ms": part["latency_ms"]}
    )
    if part["difference"]:
        _show({"this run less the other": part["difference"]})
    for miss in part["misses"][:5]:
        say(f"  missed  {miss['text']}  (gold {miss['gold'][0]})", "yellow")


def _show(part: dict[str, Any], indent: str = "  ") -> None:
    for name, value in part.items():
        if isinstance(value, list):
            say(f"{indent}{name:22}{len(value)} (see --report or --json)")
        elif not isinstance(value, dict):
            say(f"{indent}{name:22}{value}")
        elif any(isinstance(inner, dict | list) for inner in value.values()):
            say(f"{indent}{name}")
            _show(value, indent + "  ")
        else:
            say(f"{indent}{name:21} " + "  ".join(f"{key} {inner}" for key, inner in value.items()))
