"""One score from all the signals, in three steps that each look closer at fewer candidates.

The weights were fitted on the development questions of the benchmarks. A score is in log odds
until `probability` turns it into the 0-1 that a hit carries.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from ..documents import Hit
from ..library import Library
from ..models.roles import Reranker
from .question import Question
from .reading import like_the_first, read
from .recall import Candidate, Method
from .windows import size, window

RECALLED = {"bm25": 8, "vector": 7.5, "neighbours": 0.8, "document": 0.5, "size": 0.5, "named": 1.2}
READ = {
    "bm25": 5.0,
    "vector": 5.7,
    "neighbours": 1.2,
    "document": 0.8,
    "size": 0.55,
    "named": 1.1,
    "coverage": 4.0,
    "sentence": 1.6,
    "characters": 2.3,
    "figure": 1.6,
    "penalty": 0.8,
}
READ_SCALE, READ_MIDDLE = 0.7, 11.5
FEEDBACK = {"alike": 1.1, "section": 0.45}
ALONE = 6  # the weight of one index when it ranks by itself
RERANKED = {"read": 0.55, "reranker": 0.38, "one": 0.6}

READ_DEPTH = 50
FIRST_ROUND, ROUND, RERANK_DEPTH = 6, 4, 26
RERANK_BUDGET = 3000  # in Chinese characters, as windows are measured
# The words of a long question pick out its clause more surely than the reranker does, so the
# reranker counts for less there, and likeness to the first candidate counts too.
LONG_QUESTION, LONG_TRUST = 13, 0.5  # the length is in concepts
GOOD_LOGIT = 4.5  # what the reranker gives a clause that plainly answers


@dataclass
class Ranked:
    candidate: Candidate
    hit: Hit
    odds: float
    fused_rank: int = 0
    logit: float | None = None


def fuse(
    library: Library,
    question: Question,
    found: list[Candidate],
    method: Method,
    top: int,
    as_of: date | None,
) -> list[Ranked]:
    """The best candidates in order, with their text. `top` lengthens the list and no more."""
    weights: Mapping[str, float] = RECALLED if method == "hybrid" else {method: ALONE}
    found = sorted(found, key=lambda c: -weigh(weights, c.signals))[: max(READ_DEPTH, top)]
    ranked = [
        Ranked(candidate, hit, weigh(weights, candidate.signals) - ALONE / 2)
        for candidate, hit in _with_text(library, found, as_of)
    ]
    if method == "hybrid" and ranked:
        head, tail = ranked[:READ_DEPTH], ranked[READ_DEPTH:]
        for each, signals in zip(head, read(question, [each.hit for each in head]), strict=True):
            each.candidate.signals |= signals
            each.odds = READ_SCALE * (weigh(READ, each.candidate.signals) - READ_MIDDLE)
        head.sort(key=lambda each: -each.odds)
        if len(question.concepts) >= LONG_QUESTION:
            for each, signals in zip(head, like_the_first([e.hit for e in head]), strict=True):
                each.odds += weigh(FEEDBACK, signals)
            head.sort(key=lambda each: -each.odds)
        for place, each in enumerate(tail, 1):
            each.odds = head[-1].odds - 0.01 * place
        ranked = head + tail
    for place, each in enumerate(ranked, 1):
        each.fused_rank = place
    return ranked


def _with_text(
    library: Library, found: list[Candidate], as_of: date | None
) -> Iterator[tuple[Candidate, Hit]]:
    hits = {
        collection: library.shelf(collection).hits_by_id(
            [each.chunk for each in found if each.document.collection is collection], as_of
        )
        for collection in {each.document.collection for each in found}
    }
    for each in found:
        if hit := hits[each.document.collection].get(each.chunk):  # else it has just been deleted
            yield each, hit


def rerank(reranker: Reranker, question: Question, ranked: list[Ranked]) -> list[Ranked]:
    """Rerank in rounds, for as long as the next candidate could still take the lead."""
    trust = LONG_TRUST if len(question.concepts) >= LONG_QUESTION else 1
    done, spent = 0, 0
    while done < min(len(ranked), RERANK_DEPTH) and spent < RERANK_BUDGET:
        leader = max((each.odds for each in ranked[:done]), default=-math.inf)
        if _with_reranker(ranked[done].odds, GOOD_LOGIT * trust) < leader:
            break
        batch = ranked[done : done + (ROUND if done else FIRST_ROUND)]
        windows = [window(each.hit, question.keywords) for each in batch]
        logits = reranker.logits(question.for_models, windows)
        for each, logit in zip(batch, logits, strict=True):
            each.logit = float(logit)
            each.odds = _with_reranker(each.odds, each.logit * trust)
        done += len(batch)
        spent += sum(size(question.for_models + text) for text in windows)
    lowest = min((each.logit for each in ranked if each.logit is not None), default=0)
    for each in ranked[done:]:
        each.odds = _with_reranker(each.odds, lowest * trust)
    return sorted(ranked, key=lambda each: -each.odds)


def probability(odds: float) -> float:
    return 1 / (1 + math.exp(-max(odds, -50)))


def _with_reranker(odds: float, logit: float) -> float:
    return weigh(RERANKED, {"read": odds, "reranker": logit, "one": 1})


def weigh(weights: Mapping[str, float], signals: Mapping[str, float]) -> float:
    return sum(weight * signals[name] for name, weight in weights.items())
