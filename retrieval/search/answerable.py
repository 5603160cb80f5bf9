"""Whether the best hits answer the question, or are only the nearest that there is.

A logistic regression, fitted on development questions with and without an answer.
"""

import math
import re
from collections.abc import Sequence

from ..quantities import CURRENCIES, find_quantities
from .question import Question
from .ranking import Ranked, probability, weigh

# A clause on the right subject scores well without the figure that was asked for, so such a
# question needs more. One that mentions many things scores less for the same answer.
WITH_RERANKER = {"best": 0.65, "asks_figure": -1.3, "no_figure": -2.0, "concepts": 1.3, "one": 0.3}
WITHOUT = {"best": 1.1, "asks_figure": -1.7, "no_figure": -1.4, "concepts": 1.7, "one": -2.9}
MOST_CONCEPTS = 8

_ASKED_UNITS = {
    "多久|多长|几[年天日]|几个(?:月|工作日)|多少[天年]|how (?:long|often|soon)": {
        *("month", "day", "working_day", "every", "hour")
    },
    r"几成|百分之|比例|率|几个点|多少个点|几倍|\b(?:ratio|rate|weight)\b": {"ratio", "point"},
    "多少[钱万]|额|[罚贷借赔]多少|how much": {*CURRENCIES, "ratio"},
    r"岁|年龄|how old|\bage\b": {"age"},
}


def confidence(question: Question, ranked: Sequence[Ranked]) -> float:
    if not ranked:
        return 0.0
    logits = [each.logit for each in ranked[:5] if each.logit is not None]
    signals = {
        "best": max(logits, default=ranked[0].odds),
        "asks_figure": question.asks_figure,
        "no_figure": question.asks_figure and not _has_figure(question, ranked[:3]),
        "concepts": math.log(min(max(len(question.concepts), 1), MOST_CONCEPTS)),
        "one": 1,
    }
    return probability(weigh(WITH_RERANKER if logits else WITHOUT, signals))


def _has_figure(question: Question, best: Sequence[Ranked]) -> bool:
    """Whether a hit states a quantity of the kind asked for. A table's bare number may be any."""
    text = question.rewrite.text.lower()
    wanted = {unit for cue, units in _ASKED_UNITS.items() if re.search(cue, text) for unit in units}
    return any(
        (not wanted or quantity.unit in wanted) if quantity.unit else " | " in hit.text
        for hit in (each.hit for each in best)
        for quantity in find_quantities(hit.text)
    )
