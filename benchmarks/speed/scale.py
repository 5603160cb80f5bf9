"""`--fast` search over 500,000 chunks. Texts are reshuffled statutes; the vectors are synthetic."""

import random
from itertools import accumulate
from pathlib import Path
from unittest.mock import patch

import numpy as np

from ...agent.knowledge_base import KnowledgeBase
from ...retrieval.documents import Identity
from ...retrieval.models.roles import Embedder
from ...retrieval.outline import Chunk, Heading, Outline
from ..questions import load_questions, read_lines
from .timing import command_seconds, disk_mb, median_ms, seconds

DOCUMENTS, CLAUSES = 2000, 250


def measure(data: Path, scratch: Path) -> dict[str, float]:
    texts = [row["text"][:300] for row in read_lines(data / "stard" / "corpus.jsonl", "text")]
    queries = [question.text for question in load_questions(data / "stard", "dev")[:200]]
    base = KnowledgeBase.open(scratch)
    # Real vectors cluster, and a graph index behaves quite differently on ones that do not.
    centres = base.library.models.embedder.passages(random.Random(0).sample(texts, 500))
    noise = np.random.default_rng(0)

    def synthetic(_: Embedder, batch: list[str]) -> np.ndarray:
        near = centres[noise.integers(len(centres), size=len(batch))]
        vectors = near + noise.normal(scale=0.02, size=near.shape)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    shelf = base.library.shelf("policy")

    def fill() -> None:
        for n in range(DOCUMENTS):
            outline = _document(f"合成规则{n}", random.Random(n).sample(texts, CLAUSES))
            shelf.add(Identity(title=outline.title), outline, f"{n}.txt", b"%d" % n, {})

    with patch.object(Embedder, "passages", synthetic):
        found = {"chunks": DOCUMENTS * CLAUSES, "file_s": seconds(fill)}
    found["index_s"] = seconds(shelf.store.index.catch_up)
    found["first_search_s"] = seconds(lambda: base.search("贷款期限", fast=True))
    found["search_fast_ms"] = median_ms(lambda text: base.search(text, fast=True), queries)
    found["search_ms"] = median_ms(base.search, queries[:30])
    base.close()
    found["cli_search_fast_s"] = command_seconds(scratch, "search", queries[0], "--fast")
    return found | {"disk_mb": disk_mb(scratch)}


def _document(title: str, clauses: list[str]) -> Outline:
    starts = accumulate((len(text) + 1 for text in clauses), initial=0)
    chunks = (
        Chunk((Heading(f"第{n}条"),), text, start, start + len(text))
        for n, (text, start) in enumerate(zip(clauses, starts, strict=False), 1)
    )
    return Outline(title, "\n".join(clauses), tuple(chunks))
