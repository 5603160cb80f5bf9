"""Retrieval metrics from ir-measures, with bootstrap intervals."""

from collections.abc import Mapping, Sequence

import ir_measures
import numpy as np

from ..retrieval.documents import Value
from .questions import Question

MEASURES = {
    "hit@1": ir_measures.Success @ 1,
    "hit@5": ir_measures.Success @ 5,
    "mrr@10": ir_measures.RR @ 10,
    "ndcg@10": ir_measures.nDCG @ 10,
    "recall@5": ir_measures.R @ 5,
    "recall@10": ir_measures.R @ 10,
    "map@10": ir_measures.AP @ 10,
}
DEPTH = 10

Run = Mapping[str, Sequence[str]]  # each question's passage ids, best first


class Estimate(Value):
    """A mean with its 95% interval."""

    value: float
    low: float
    high: float


def per_question(questions: Sequence[Question], run: Run) -> dict[str, list[float]]:
    """Each measure for each question that has an answer. One the run lacks scores nothing."""
    qrels = {question.id: question.gold for question in questions if question.gold}
    scored = {key: {p: -float(n) for n, p in enumerate(run.get(key, ()))} for key in qrels}
    found = {
        (metric.measure, metric.query_id): metric.value
        for metric in ir_measures.iter_calc(list(MEASURES.values()), qrels, scored)
    }
    return {name: [found.get((m, key), 0.0) for key in qrels] for name, m in MEASURES.items()}


def estimate(values: Sequence[float]) -> Estimate:
    if not len(values):
        return Estimate(value=0, low=0, high=0)
    random, sample = np.random.default_rng(0), np.asarray(values)
    means = [random.choice(sample, len(sample)).mean() for _ in range(1000)]
    low, high = np.percentile(means, [2.5, 97.5])
    return Estimate(value=round(sample.mean(), 4), low=round(low, 4), high=round(high, 4))


def percentiles(milliseconds: Sequence[float]) -> dict[str, float]:
    return {f"p{p}": round(float(np.percentile(milliseconds, p)), 1) for p in (50, 90, 99)}
