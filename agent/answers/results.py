"""What `ask` returns."""

from datetime import date
from typing import Literal

from ...retrieval.documents import Hit, Value


class Sentence(Value):
    text: str
    ref: str  # of the clause that it quotes, or was verified against


class Answer(Value):
    answer: str  # [1] in it is the first of `citations`
    citations: tuple[Hit, ...] = ()  # rules in force, never cases
    mode: Literal["quoted", "written", "insufficient"]
    sentences: tuple[Sentence, ...] = ()
    references: tuple[Hit, ...] = ()  # past cases, which bind nobody
    nearest: tuple[Hit, ...] = ()  # where to start looking when there is no answer
    missing: str = ""
    notes: tuple[str, ...] = ()  # what was dropped, and why the model was not used
    as_of: date
