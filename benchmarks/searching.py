"""Scoring search on a question set."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..agent.knowledge_base import KnowledgeBase
from ..retrieval.documents import Value
from .metrics import DEPTH, Estimate, Run, estimate, per_question, percentiles
from .questions import Question
from .scratch import PassageId, Progress

# A question's passage ids, best first, and whether the system holds it answerable.
System = Callable[[str], tuple[list[str], bool | None]]

# Each step adds one stage to the step before.
ABLATION: dict[str, dict[str, Any]] = {
    "BM25": {"recall": "bm25", "fast": True, "rewrite": False},
    "vector": {"recall": "vector", "fast": True, "rewrite": False},
    "hybrid": {"fast": True, "rewrite": False},
    "+ rerank": {"rewrite": False},
}


@dataclass
class Trial:
    run: dict[str, list[str]] = field(default_factory=dict)
    answerable: dict[str, bool | None] = field(default_factory=dict)
    milliseconds: list[float] = field(default_factory=list)


class Scores(Value):
    metrics: dict[str, float]
    intervals: dict[str, Estimate]
    latency_ms: dict[str, float]


class Miss(Value):
    id: str
    text: str
    gold: list[str]
    found: list[str]
    rank: int | None  # of the first right passage, if among the ten


class SearchScores(Scores):
    questions: int
    unanswerable: int
    hit_curve: list[float]  # the share answered within 1, 2, … 10 hits
    misses: list[Miss]
    others: dict[str, Scores] = {}  # the ablation's steps, and the stock stack
    difference: dict[str, Estimate] = {}  # this run less the one compared, question by question


def yiju_system(base: KnowledgeBase, passage_id: PassageId, **options: Any) -> System:
    def answer(text: str) -> tuple[list[str], bool | None]:
        # A few more than are scored, since two pieces of one passage count once.
        result = base.search(text, top=DEPTH + 5, **options)
        return [passage_id(hit) for hit in result.hits], result.answerable

    return answer


def try_system(
    system: System, questions: Sequence[Question], progress: Progress, name: str
) -> Trial:
    trial = Trial()
    system("贷款期限 loan term")  # loading models is not part of a warm search
    for n, question in enumerate(questions):
        progress(n, len(questions), name)
        started = time.perf_counter()
        found, trial.answerable[question.id] = system(question.text)
        trial.milliseconds.append((time.perf_counter() - started) * 1000)
        trial.run[question.id] = list(dict.fromkeys(found))[:DEPTH]
    return trial


def score(questions: Sequence[Question], trial: Trial) -> Scores:
    values = per_question(questions, trial.run)
    said = trial.answerable
    refused = [float(not said[q.id]) for q in questions if not q.gold]
    if refused and None not in said.values():
        values["unanswerable_refused"] = refused
        right = [q for q in questions if (_rank(q, trial.run) or DEPTH) <= 5]
        values["answered_kept"] = [float(bool(said[q.id])) for q in right]
    intervals = {name: estimate(each) for name, each in values.items()}
    return Scores(
        metrics={name: found.value for name, found in intervals.items()},
        intervals=intervals,
        latency_ms=percentiles(trial.milliseconds),
    )


def report(
    questions: Sequence[Question], trial: Trial, others: dict[str, Trial], compared: Run | None
) -> SearchScores:
    ranks = [(question, _rank(question, trial.run)) for question in questions if question.gold]
    missed = [(question, rank) for question, rank in ranks if not rank or rank > 5]
    missed.sort(key=lambda pair: -(pair[1] or DEPTH + 1))
    difference = {}
    if compared is not None:
        ours, theirs = per_question(questions, trial.run), per_question(questions, compared)
        difference = {
            name: estimate([a - b for a, b in zip(ours[name], theirs[name], strict=True)])
            for name in ours
        }
    return SearchScores(
        **dict(score(questions, trial)),
        questions=len(questions),
        unanswerable=len(questions) - len(ranks),
        hit_curve=[
            round(sum(bool(rank and rank <= k) for _, rank in ranks) / max(len(ranks), 1), 4)
            for k in range(1, DEPTH + 1)
        ],
        misses=[
            Miss(id=q.id, text=q.text, gold=list(q.gold), found=trial.run[q.id][:3], rank=rank)
            for q, rank in missed[:25]
        ],
        others={name: score(questions, other) for name, other in others.items()},
        difference=difference,
    )


def _rank(question: Question, run: Run) -> int | None:
    return next((n for n, key in enumerate(run[question.id], 1) if key in question.gold), None)
