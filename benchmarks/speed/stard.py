"""`--fast` search on STARD, beside the stock stack without its reranker.

The stock stack is given Yiju's vectors, since making its own would take it most of an hour.
The corpus is embedded once, into the evaluation cache of the current home.
"""

from pathlib import Path

import numpy as np

from ...retrieval.settings import Settings
from ..questions import load_questions
from ..scratch import scratch_base
from ..stock import StockStack, passages_of
from .timing import command_seconds, disk_mb, median_ms

QUERIES = 50


def measure(data: Path, scratch: Path) -> dict[str, float]:
    base, passage_id = scratch_base(Settings.load(), data / "stard", lambda *_: None)
    queries = [question.text for question in load_questions(data / "stard", "dev")[: QUERIES + 1]]
    shelf = base.library.shelf("policy")
    vectors: dict[str, bytes] = {}
    for document in shelf.documents():
        stored = sorted(
            shelf.store.catalog.embedded(document.id, base.settings.embedder),
            key=lambda row: row[0],
        )
        for hit, (_, _, vector) in zip(shelf.clauses(document), stored, strict=True):
            vectors.setdefault(passage_id(hit), vector)
    base.search(queries[0])
    found = {
        "search_fast_ms": median_ms(lambda text: base.search(text, fast=True), queries[1:]),
        "search_ms": median_ms(base.search, queries[1:]),
    }
    passages = passages_of(base, passage_id)
    base.close()
    found["cli_search_s"] = command_seconds(base.settings.home, "search", queries[0])

    stock = StockStack(base.settings)
    stock.ingest(passages, vectors=[np.frombuffer(vectors[p.id], "<f4").tolist() for p in passages])
    stock.search(queries[0], rerank=False)
    found["search_fast_stock_ms"] = median_ms(lambda text: stock.search(text, False), queries[1:])
    found["search_fast_ratio"] = found["search_fast_stock_ms"] / found["search_fast_ms"]
    return found | {"articles": len(passages), "disk_mb": disk_mb(base.settings.home)}
