"""Quantities in their setting, and those that a case implies: a share, a multiple, an interval."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from ...retrieval.comparators import Bound
from ...retrieval.numerals import show
from ...retrieval.quantities import Quantity
from .grammar import NEGATIVE, Word
from .overlap import Bag
from .phrases import Phrase, Role

_DATES = ("date", "day_of_year")
# 不得超过原贷款期限 is a limit of once the original term.
_IMPLIED: dict[str, Bound] = {"超过": "<=", "低于": ">="}


@dataclass(frozen=True, slots=True)
class Figure:
    quantity: Quantity
    phrase: Phrase
    role: Role
    near: tuple[Word, ...]  # the words between its neighbours
    derived: bool = False
    spent: bool = False  # it went into a derived figure

    @property
    def wording(self) -> str:
        """With its comparator, where that stands close by."""
        quantity = self.quantity
        if self.derived or not quantity.text:
            return quantity.text or self.phrase.text
        close = quantity.cue and quantity.start - quantity.cue[1] < 16
        start = quantity.cue[0] if quantity.cue and close else quantity.start
        return self.phrase.text[start : quantity.reach]


def figures_of(phrases: Sequence[Phrase], implied: bool = False) -> list[Figure]:
    found = []
    for index, phrase in enumerate(phrases):
        edges = [0, *(quantity.start for quantity in phrase.quantities), len(phrase.text) + 1]
        for n, quantity in enumerate(phrase.quantities):
            near = tuple(w for w in phrase.words if edges[n] <= w.at < edges[n + 2])
            role = phrase.role
            if role == "main" and _selects(phrase, n):
                role = "condition"
            found.append(Figure(quantity, phrase, role, near or phrases[index - 1].words))
        word = next((w for w in phrase.words if w.meaning in _IMPLIED and w.mode in NEGATIVE), None)
        if implied and word:
            once = Quantity(Decimal(1), "ratio", len(phrase.text), 0, "", cue=(word.at, word.at))
            found.append(
                Figure(
                    replace(once, bound=_IMPLIED[word.meaning]), phrase, phrase.role, phrase.words
                )
            )
    return found


def _selects(phrase: Phrase, index: int) -> bool:
    """In 期限一年以内的贷款不得…, the year picks the loans that the rule is for."""
    quantity = phrase.quantities[index]
    rest = phrase.text[quantity.reach :]
    if quantity.bound and not quantity.cue and rest.startswith(("不得", "不能", "可以", "不予")):
        return True  # 6个月内不得上调
    ruled = any(word.mode and word.at < quantity.start for word in phrase.words)
    follows = any(word.mode for word in phrase.words) or index + 1 < len(phrase.quantities)
    return bool(quantity.bound and follows and not ruled and re.match(r"[^\d的]{0,6}的.", rest))


def derive(claimed: list[Figure], stated: list[Figure]) -> list[Figure]:
    """The claim's figures, with two amounts made into the share that the provision limits."""
    dates = [figure for figure in claimed if figure.quantity.unit in _DATES]
    if len(dates) == 2 and not any(figure.quantity.unit in _DATES for figure in stated):
        return _interval(claimed, *dates)
    limit = next((figure for figure in stated if figure.quantity.unit == "ratio"), None)
    if not limit:
        return claimed
    multiple = limit.quantity.value > 1
    units = [figure.quantity.unit for figure in claimed if not _is_term(figure)]
    if any(f.quantity.unit == "ratio" and (f.quantity.value > 1) == multiple for f in claimed):
        return claimed
    unit = next((unit for unit in units if units.count(unit) > 1), None)
    amounts = [f for f in claimed if f.quantity.unit == unit and not _is_term(f)]
    if not amounts or all(f.quantity.bound not in ("", "=") for f in amounts):
        return claimed
    base = _base(amounts, limit)
    measure = next(figure for figure in amounts if figure is not base)
    if not base.quantity.value:
        return claimed
    value = measure.quantity.value / base.quantity.value
    share = f"{show(round(value, 2))}×" if multiple else f"{show(round(value * 100, 2))}%"
    text = f"{measure.quantity.text}/{base.quantity.text}={share}"
    quantity = replace(measure.quantity, value=value, unit="ratio", text=text)
    rest = [f for f in claimed if f not in amounts]
    derived = replace(measure, quantity=quantity, near=limit.near, role=limit.role, derived=True)
    return [*rest, replace(base, spent=True, role="condition"), derived]


def _is_term(figure: Figure) -> bool:
    """The 一年期 of 一年期LPR is part of a name."""
    return bool(re.match("期的?(?:lpr|贷款市场)", figure.phrase.text[figure.quantity.end :]))


def _base(amounts: list[Figure], limit: Figure) -> Figure:
    """The amount that the words of the limit describe: 净资产 in 不得超过净资产的10倍."""
    cue, phrase = limit.quantity.cue, limit.phrase
    named = [word for word in phrase.words if cue and cue[1] <= word.at < limit.quantity.start]
    measured = [word for word in phrase.words if cue and word.at < cue[0]]

    def fit(figure: Figure) -> float:
        at = figure.quantity.start
        label = [word for word in figure.near if word.at < at][-3:] or figure.near[:2]
        return Bag(named).mass(label) - Bag(measured).mass(label) if named else 0.0

    if len({fit(figure) for figure in amounts}) > 1:
        return max(amounts, key=fit)
    if amounts[0].quantity.unit in ("month", "day"):
        return amounts[0]
    pick = min if limit.quantity.value > 1 else max
    return pick(amounts, key=lambda figure: figure.quantity.value)


def _interval(claimed: list[Figure], first: Figure, second: Figure) -> list[Figure]:
    def day(figure: Figure) -> date:
        year, rest = divmod(int(figure.quantity.value), 10_000)
        return date(year or int(first.quantity.value) // 10_000 or 2001, *divmod(rest, 100))

    try:
        days = (day(second) - day(first)).days
    except ValueError:
        return claimed
    if days < 0:
        return claimed
    text = f"{first.quantity.text}–{second.quantity.text}"
    quantity = replace(second.quantity, value=Decimal(days), unit="day", text=text, bound="=")
    rest = [figure for figure in claimed if figure not in (first, second)]
    return [*rest, replace(second, quantity=quantity, derived=True)]
