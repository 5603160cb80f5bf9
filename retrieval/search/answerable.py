"""Whether the best hits answer the question, or are only the nearest that there is.

A logistic regression, fitted on development questions with and without an answer.
"""

import math
import re
from collections.abc import Sequence

from ..documents import Hit
from ..quantities import CURRENCIES, find_quantities
from .question import Question
from .ranking import Ranked, probability, weigh
from .reading import missing

WEIGHTS = {
    # A clause on the right subject scores well without the figure that was asked for.
    "asks_figure": -1.45,
    "no_figure": -0.9,
    "no_nouns": -1.8,
    "no_subject": -2.3,
    "concepts": 0.65,  # a question that mentions more scores less for the same answer
}
RERANKED, FAST = {"score": 0.75, "one": 2.6}, {"score": 1.0, "one": 0.0}
CONSIDERED, MOST_CONCEPTS = 3, 8

_ASKED_UNITS = {
    "多久|多长|几[年天日]|几个(?:月|工作日)|多少[天年]|how (?:long|often|soon)": {
        *("month", "day", "working_day", "every", "hour")
    },
    r"几成|百分之|比例|率|几个点|多少个点|几倍|\b(?:ratio|rate|weight)\b": {"ratio", "point"},
    "多少[钱万]|额|[罚贷借赔]多少|how much": {*CURRENCIES, "ratio"},
    r"岁|年龄|how old|\bage\b": {"age"},
}


def confidence(question: Question, ranked: Sequence[Ranked]) -> float:
    if not (ranked and question.concepts):
        return 0.0
    return max(probability(_odds(question, each)) for each in ranked[:CONSIDERED])


def _odds(question: Question, found: Ranked) -> float:
    signals = missing(question, found.hit) | {
        "score": found.odds if found.logit is None else found.logit,
        "asks_figure": question.asks_figure,
        "no_figure": question.asks_figure and not _has_figure(question, found.hit),
        "concepts": math.log(min(len(question.concepts), MOST_CONCEPTS)),
        "one": 1,
    }
    return weigh(WEIGHTS | (FAST if found.logit is None else RERANKED), signals)


def _has_figure(question: Question, hit: Hit) -> bool:
    """Whether a hit states a quantity of the kind asked for. A table's bare number may be any."""
    text = question.rewrite.text.lower()
    wanted = {unit for cue, units in _ASKED_UNITS.items() if re.search(cue, text) for unit in units}
    return any(
        (not wanted or quantity.unit in wanted) if quantity.unit else " | " in hit.text
        for quantity in find_quantities(hit.text)
    )
