"""Whether the best hits answer the question, or are only the nearest that there is.

A logistic regression, fitted on development questions with and without an answer.
"""

import re
from collections.abc import Sequence

from ..documents import Hit
from ..quantities import CURRENCIES, find_quantities
from .question import Question
from .ranking import Ranked, probability, weigh
from .reading import missing_nouns

# A clause on the right subject scores well without the figure that was asked for, so such a
# question needs more.
WITH_RERANKER = {"best": 0.72, "asks_figure": -1.5, "no_figure": -0.8, "missing": -1.7, "one": 3.5}
WITHOUT = {"best": 1.0, "asks_figure": -1.3, "no_figure": -1.0, "missing": -2.0, "one": 1.0}
CONSIDERED = 3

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
    best = ranked[:CONSIDERED]
    logits = [each.logit for each in best if each.logit is not None]
    signals = {
        "best": max(logits, default=best[0].odds),
        "asks_figure": question.asks_figure,
        "no_figure": question.asks_figure and not _has_figure(question, best[0].hit),
        "missing": min(missing_nouns(question, each.hit) for each in best),
        "one": 1,
    }
    return probability(weigh(WITH_RERANKER if logits else WITHOUT, signals))


def _has_figure(question: Question, hit: Hit) -> bool:
    """Whether a hit states a quantity of the kind asked for. A table's bare number may be any."""
    text = question.rewrite.text.lower()
    wanted = {unit for cue, units in _ASKED_UNITS.items() if re.search(cue, text) for unit in units}
    return any(
        (not wanted or quantity.unit in wanted) if quantity.unit else " | " in hit.text
        for quantity in find_quantities(hit.text)
    )
