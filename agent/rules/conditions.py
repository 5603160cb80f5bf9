"""Conditions such as `<= 70%` or `>= 18 and <= 65`, read into exact decimals."""

import operator
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from ...retrieval.quantities import find_quantities

_COMPARE = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_SPELLINGS = {"≤": "<=", "≥": ">=", "==": "="}
_PART = re.compile(r"(<=|>=|==|[<>=≤≥])(.+)")
_AND = re.compile(r"\band\b|且|&&?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Term:
    """A figure that a clause must state. With no comparator, only its value matters."""

    value: Decimal
    unit: str
    comparator: str = ""


Condition = tuple[Term, ...]


def holds(condition: Condition, value: Decimal) -> bool:
    return all(_COMPARE[term.comparator](value, term.value) for term in condition)


def forbids(condition: Condition) -> bool:
    """Whether it is `= 0`, as for a clause that forbids a thing outright and states no figure."""
    return [(term.comparator, term.value) for term in condition] == [("=", Decimal(0))]


def parse_condition(text: str, unit: str) -> Condition:
    terms = []
    for part in _AND.split(unicodedata.normalize("NFKC", text)):
        if not (found := _PART.fullmatch(part.strip())):
            raise ValueError(f"{text!r} is not a condition such as '<= 70%' or '>= 18 and <= 65'")
        terms.append(Term(parse_figure(found[2], unit), unit, _SPELLINGS.get(found[1], found[1])))
    return tuple(terms)


def parse_figure(text: str, unit: str) -> Decimal:
    """One quantity in the given unit. Only a ratio must spell its unit out."""
    text = text.strip()
    found = find_quantities(text)
    if len(found) != 1 or found[0].text != text:
        raise ValueError(f"{text!r} is not one figure")
    value = found[0].value
    if unit in ("ratio", "point") and value and not found[0].unit:
        raise ValueError(f"{text!r} needs its unit, as in 70%, 12倍 or 50个基点")
    if found[0].unit not in ("", unit) and {found[0].unit, unit} != {"count", "time"}:
        raise ValueError(f"{text!r} is not in the unit that this is measured in ({unit})")
    return value
