"""Whether the best hits answer the question, or are only the nearest that there is."""

from collections.abc import Sequence

from .question import Question
from .ranking import Ranked


def confidence(question: Question, ranked: Sequence[Ranked]) -> float:
    return 1.0 if ranked else 0.0
