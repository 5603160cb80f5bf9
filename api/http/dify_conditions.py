"""Dify's metadata conditions, as a filter on documents."""

import operator
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from ...retrieval.dates import parse_date
from ...retrieval.documents import Document
from ...retrieval.errors import InvalidInput
from ...retrieval.filters import fields
from ...retrieval.numerals import parse_number
from ...retrieval.text import fold
from .bodies import Body, Name

Operator = Literal[
    "contains", "not contains", "start with", "end with", "is", "is not", "in", "not in",
    "empty", "not empty", "=", "≠", ">", "<", "≥", "≤", "before", "after",
]  # fmt: skip


def _number(text: str) -> Decimal:
    return -parse_number(text[1:]) if text.startswith("-") else parse_number(text)


def _day(text: str) -> date:
    """Dify sends a picked date as seconds since 1970, and a typed one as it was typed."""
    seconds = text.removesuffix(".0")
    if seconds.isdecimal() and len(seconds) in (9, 10):
        return date.fromtimestamp(int(seconds))
    return parse_date(text.partition("T")[0])


# How both sides are read, and how they are compared.
_TESTS: dict[str, tuple[Callable[[str], Any], Callable[[Any, Any], bool]]] = {
    "contains": (fold, operator.contains),
    "start with": (fold, str.startswith),
    "end with": (fold, str.endswith),
    "is": (fold, operator.eq),
    "in": (fold, operator.eq),
    "=": (_number, operator.eq),
    ">": (_number, operator.gt),
    "<": (_number, operator.lt),
    "≥": (_number, operator.ge),
    "≤": (_number, operator.le),
    "before": (_day, operator.lt),
    "after": (_day, operator.gt),
}
_OPPOSITES = {"not contains": "contains", "is not": "is", "not in": "in", "≠": "="}


class DifyBody(Body):
    model_config = ConfigDict(extra="ignore")  # each version of Dify adds fields of its own


class Condition(DifyBody):
    name: Name | list[Name] = Field(max_length=200)  # a list in older versions: any of them
    comparison_operator: Operator
    value: str | int | float | list[str] | None = None
    _wanted: list[Any] = []

    @model_validator(mode="after")
    def _read_value(self) -> Self:
        name, value = self.comparison_operator, self.value
        if name.endswith("empty"):
            return self
        if value is None:
            raise ValueError(f"`{name}` needs a value")
        if isinstance(value, str) and name in ("in", "not in"):
            value = value.replace("，", ",").split(",")
        texts = value if isinstance(value, list) else [str(value)]
        try:
            self._wanted = [_TESTS[_OPPOSITES.get(name, name)][0](text.strip()) for text in texts]
        except InvalidInput as error:
            raise ValueError(str(error)) from None
        return self

    def holds(self, known: dict[str, str]) -> bool:
        names = [self.name] if isinstance(self.name, str) else self.name
        values = [value for name in names if (value := known.get(name.casefold()))]
        name = self.comparison_operator
        if name.endswith("empty"):
            return bool(values) == (name == "not empty")
        read, test = _TESTS[_OPPOSITES.get(name, name)]
        found = False
        for value in values:
            with suppress(InvalidInput):  # this document's value is no number, or no date
                found |= any(test(own, wanted) for own in [read(value)] for wanted in self._wanted)
        return found != (name in _OPPOSITES)


class Conditions(DifyBody):
    logical_operator: Literal["and", "or"] | None = "and"
    conditions: list[Condition] | None = Field(default=None, max_length=50)

    def matches(self, document: Document) -> bool:
        known = {key.casefold(): value for key, value in fields(document).items()}
        known.setdefault("document_name", document.title)  # Dify's own name for it
        results = [condition.holds(known) for condition in self.conditions or []]
        return any(results) if results and self.logical_operator == "or" else all(results)
