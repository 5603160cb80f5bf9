"""Candidates from the keyword and vector indexes, with what is known of each before it is read."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..documents import Collection, Document
from ..library import Library
from ..store.catalog import POSITION_BITS
from .question import Question
from .stopwatch import Stopwatch

Method = Literal["bm25", "vector", "hybrid"]
Key = tuple[Collection, int]

KEYWORD_DEPTH = 100
VECTOR_DEPTH = 100
NAMED_DEPTH = 20


@dataclass
class Candidate:
    document: Document
    chunk: int
    bm25_rank: int | None = None
    vector_rank: int | None = None
    signals: dict[str, float] = field(default_factory=dict)


def candidates(
    library: Library,
    question: Question,
    documents: Sequence[Document],
    method: Method,
    watch: Stopwatch,
) -> list[Candidate]:
    keyword: dict[Key, float] = {}
    vector: dict[Key, float] = {}
    named = {(d.collection, d.id) for d in question.named.documents}
    for collection in dict.fromkeys(document.collection for document in documents):
        shelf = library.shelf(collection)
        own = [document for document in documents if document.collection is collection]
        if method != "vector":
            with watch("bm25"):
                found = shelf.sparse(question.keywords, own, KEYWORD_DEPTH)
                chosen = [document for document in own if (collection, document.id) in named]
                found += shelf.sparse(question.keywords, chosen, NAMED_DEPTH)
            # Each collection has its own statistics. The weight of a word that occurs once in it
            # is a unit that they share.
            unit = math.log(2 + sum(document.chunks for document in shelf.documents()))
            keyword |= {(collection, chunk): score / unit for chunk, score in found}
        if method != "bm25":
            with watch("vector"):
                for text in (question.for_models, *question.rewrite.variants):
                    for chunk, score in shelf.dense(text, own, VECTOR_DEPTH):
                        vector[collection, chunk] = max(score, vector.get((collection, chunk), -1))
    return _described(keyword, vector, documents, question)


def _described(
    keyword: dict[Key, float],
    vector: dict[Key, float],
    documents: Sequence[Document],
    question: Question,
) -> list[Candidate]:
    known = {(document.collection, document.id): document for document in documents}
    titled = {(d.collection, d.id) for d in question.named.titled}
    topical = {(d.collection, d.id) for d in question.named.topical}
    keyword_ranks, vector_ranks = _ranks(keyword), _ranks(vector)
    best = max(keyword.values(), default=1)
    # What an index did not return scored at most as much as the last that it did.
    keyword_floor = 0.8 * _at(keyword, KEYWORD_DEPTH, 0) / best
    vector_floor = _at(vector, VECTOR_DEPTH, min(vector.values(), default=0)) - 0.03
    share = {key: score / best for key, score in keyword.items()}
    mass: dict[Key, float] = defaultdict(float)
    for (collection, chunk), score in share.items():
        mass[collection, chunk >> POSITION_BITS] += score**2
    most = max(mass.values(), default=1)

    found = []
    for key in keyword_ranks | vector_ranks:
        collection, chunk = key
        owner = collection, chunk >> POSITION_BITS
        beside = (share.get((collection, chunk + step), keyword_floor) for step in (-1, 1))
        signals = {
            "bm25": share.get(key, keyword_floor),
            "vector": vector.get(key, vector_floor),
            "neighbours": max(beside),
            "document": mass[owner] / most,
            "size": math.log(max(known[owner].chunks, 100) / 100),
            "named": 2.0 if owner in titled else float(owner in topical),
        }
        ranks = keyword_ranks.get(key), vector_ranks.get(key)
        found.append(Candidate(known[owner], chunk, *ranks, signals))
    return found


def _ranks(scores: dict[Key, float]) -> dict[Key, int]:
    return {key: n for n, key in enumerate(sorted(scores, key=lambda key: -scores[key]), 1)}


def _at(scores: dict[Key, float], rank: int, default: float) -> float:
    return sorted(scores.values())[-rank] if len(scores) >= rank else default
