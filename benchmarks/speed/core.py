"""Ingest, search and verify on the credit rules, beside the stock stack."""

from pathlib import Path

from ...agent.knowledge_base import KnowledgeBase
from ..questions import hit_article, load_questions, read_lines
from ..searching import System, score, try_system, yiju_system
from ..stock import StockStack, passages_of
from .timing import command_seconds, disk_mb, median_ms, seconds

SAMPLE = 30  # of the claims and questions: the stock stack takes seconds for each
OWN_CLAIMS = Path(__file__).parents[1] / "data" / "credit" / "dev" / "claims.jsonl"


def measure(data: Path, scratch: Path) -> dict[str, float]:
    home, credit = scratch / "home", data / "credit"
    base = KnowledgeBase.open(home)
    stock = StockStack(base.settings)
    # Loading a model is timed on neither side.
    base.library.models.embedder.passages(["贷款"])
    stock.embedder.get_text_embedding("贷款")
    found = {"ingest_s": seconds(lambda: base.ingest(credit / "docs")), "disk_mb": disk_mb(home)}
    passages = passages_of(base, hit_article)
    found["ingest_stock_s"] = seconds(lambda: stock.ingest(passages, scratch / "stock"))

    questions = load_questions(credit, "dev")
    systems: dict[str, System] = {
        "search": yiju_system(base, hit_article),
        "search_fast": yiju_system(base, hit_article, fast=True),
        "search_stock": lambda text: ([passage.id for passage in stock.search(text)], None),
    }
    for name, system in systems.items():
        scores = score(questions, try_system(system, questions, lambda *_: None, name))
        found |= {f"{name}_ms": scores.latency_ms["p50"], f"{name}_hit@5": scores.metrics["hit@5"]}

    claims = [row["claim"] for row in read_lines(credit / "dev" / "claims.jsonl", "claim")]
    base.verify(claims[-1])
    stock.verify(claims[-1])
    found["verify_ms"] = median_ms(base.verify, claims[:SAMPLE])
    found["verify_stock_ms"] = median_ms(stock.verify, claims[:SAMPLE])
    report = [row["claim"] for row in read_lines(OWN_CLAIMS, "claim")[:200]]
    found["verify_200_sentences_s"] = seconds(lambda: base.verify("\n".join(report)))
    found["ask_ms"] = median_ms(base.ask, [question.text for question in questions[:SAMPLE]])
    for name, unit in (("ingest", "s"), ("search", "ms"), ("verify", "ms")):
        found[f"{name}_ratio"] = found[f"{name}_stock_{unit}"] / found[f"{name}_{unit}"]

    base.close()
    return found | {
        "cli_help_s": command_seconds(home, "--help"),
        "cli_search_s": command_seconds(home, "search", questions[0].text),
        "cli_verify_s": command_seconds(home, "verify", claims[2]),
        "cli_ask_s": command_seconds(home, "ask", questions[0].text),
        "cli_ingest_unchanged_s": command_seconds(
            home, "ingest", credit / "docs", "--into", "policy"
        ),
    }
