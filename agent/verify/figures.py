"""A claim's quantities against a provision's. No model takes part."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from ...retrieval.comparators import OPPOSITE
from ...retrieval.quantities import CURRENCIES, Quantity
from .claims import Statement
from .derived import Figure, derive, figures_of
from .grammar import MODALS, NEGATIVE
from .overlap import Bag
from .provisions import Provision

# `same` restates the provision's figure. `inside` and `outside` apply its limit to a case.
Relation = Literal["same", "inside", "outside", "differs", "unsure"]

_DAYS = {"hour": Decimal(1) / 24, "day": Decimal(1), "working_day": Decimal("1.4")}
_DAYS |= {"month": Decimal("30.4")}


@dataclass(frozen=True, slots=True)
class Pair:
    claimed: Figure
    stated: Figure
    relation: Relation


@dataclass(frozen=True, slots=True)
class Figures:
    pairs: tuple[Pair, ...] = ()
    absent: tuple[Figure, ...] = ()  # claimed, with nothing to compare them to

    def first(self, *relations: Relation) -> Pair | None:
        return next((pair for pair in self.pairs if pair.relation in relations), None)

    @property
    def restated(self) -> bool:
        return bool(self.first("same")) and not (self.absent or self.first("differs", "unsure"))

    @property
    def outside(self) -> bool:
        """Whether the case fails one of the provision's conditions."""
        return any(p.relation == "outside" and p.stated.role == "condition" for p in self.pairs)

    @property
    def computed(self) -> bool:
        """Whether the comparison took arithmetic, which no model is to second-guess."""
        return any(p.relation in ("inside", "outside") or p.claimed.derived for p in self.pairs)

    @property
    def applied(self) -> list[Pair]:
        """The cases held against a limit that the provision sets."""
        return [
            pair
            for pair in self.pairs
            if pair.relation in ("inside", "outside") and pair.stated.role != "condition"
        ]


def compare(claim: Statement, provision: Provision) -> Figures:
    if not claim.quantities:
        return Figures()
    stated = [_as_limit(figure) for figure in figures_of(provision.phrases, implied=True)]
    pairs, absent = [], []
    for claimed in derive(figures_of(claim.phrases), stated):
        options = [figure for figure in stated if _comparable(claimed.quantity, figure.quantity)]
        options = [figure for figure in options if figure.quantity.text or claimed.derived]
        if not options:
            absent += [] if _incidental(claimed, claim) else [claimed]
            continue
        related = [Pair(claimed, figure, _relation(claim, claimed, figure)) for figure in options]
        best = max(related, key=_fit)
        if best.relation in ("inside", "outside"):  # a band has two ends, and both must hold
            band = [p for p in related if p.stated.role == best.stated.role and _band(p, best)]
            best = next((pair for pair in band if pair.relation == "outside"), best)
        if best.relation == "differs" and claimed.spent:
            continue
        pairs.append(best)
    applied = [id(pair.stated) for pair in pairs if pair.relation in ("inside", "outside")]
    if len(applied) > len(set(applied)):  # two amounts under one limit may have to be added up
        pairs = [replace(pair, relation="unsure") for pair in pairs]
    return Figures(tuple(pairs), tuple(absent))


def _as_limit(figure: Figure) -> Figure:
    """超过四倍的除外 sets a limit of four times."""
    quantity = figure.quantity
    if figure.role != "exception" or quantity.bound != ">":
        return figure
    return replace(figure, quantity=replace(quantity, bound=OPPOSITE[quantity.bound]), role="main")


def _family(unit: str) -> str:
    if unit in CURRENCIES:
        return "money"
    return "period" if unit in _DAYS else "ratio" if unit == "point" else unit


def _comparable(claimed: Quantity, stated: Quantity) -> bool:
    units = {claimed.unit, stated.unit}
    if "" in units or units in ({"every", "month"}, {"count", "time"}):
        return claimed.value == stated.value or len(units) == 1
    return _family(claimed.unit) == _family(stated.unit)


def _band(pair: Pair, best: Pair) -> bool:
    first, second = pair.stated.quantity, best.stated.quantity
    if first.unit != second.unit or {first.bound[:1], second.bound[:1]} != {"<", ">"}:
        return False
    return (first.value < second.value) == first.bound.startswith(">")


def _fit(pair: Pair) -> float:
    """The words around a figure say what it measures; an equal value is weaker evidence."""
    claimed, stated = pair.claimed, pair.stated
    near = Bag(stated.near).share(claimed.near) if claimed.near else 0.0
    return (
        near
        + 0.3 * (claimed.role == stated.role)
        + 0.2 * (claimed.quantity.bound[:1] == stated.quantity.bound[:1])
        + 0.2 * (claimed.quantity.unit == stated.quantity.unit)
        + 0.5 * (pair.relation == "same")
        + 0.3 * (claimed.quantity.value == stated.quantity.value)
    )


def _incidental(figure: Figure, claim: Statement) -> bool:
    """A detail of the case that the provision does not turn on: 该笔18万元的贷款."""
    quantity, phrase = figure.quantity, figure.phrase
    if figure.spent or (quantity.unit == "time" and quantity.value == 1 and not quantity.bound):
        return True
    if quantity.bound not in ("", "="):
        return False
    after = phrase.text[quantity.end :]
    if after.startswith("期") and "lpr" in after:
        return True
    concluded = phrase is not claim.conclusion and phrase.mode not in MODALS
    before = phrase.text[: quantity.start]
    told = claim.tags & {"case", "fine", "breach"} or phrase.role == "condition"
    describes = after.startswith(("的", "期")) or (before.endswith("的") and len(after) > 1)
    if not told:  # 期限为三年，不得展期 asserts its three years
        return (concluded or describes) and len(claim.quantities) > 1 and before[-1:] not in "为是"
    return concluded or describes


def _relation(claim: Statement, claimed: Figure, stated: Figure) -> Relation:
    mine, theirs = claimed.quantity, stated.quantity
    tags = claim.tags
    told = bool(tags & {"case", "fine", "breach"}) or claimed.derived
    # 已达到6亿元 reports an amount; it sets no floor.
    reached = mine.cue and claimed.phrase.text[slice(*mine.cue)] in ("达到", "满", "年满")
    if reached and (told or theirs.bound.startswith("<")):
        mine = replace(mine, bound="=")
    if mine.unit != theirs.unit and _family(mine.unit) == _family(theirs.unit):
        if mine.unit not in _DAYS or mine.value == theirs.value:
            return "differs"
        value = round(mine.value * _DAYS[mine.unit] / _DAYS[theirs.unit], 6)
        exact = {mine.unit, theirs.unit} == {"hour", "day"}
        if not exact and abs(value - theirs.value) <= theirs.value / 8:
            return "unsure"  # 30日 is not always 1个月
        mine = replace(mine, value=value)
    if theirs.unit == "ratio" and (mine.value > 2) != (theirs.value > 2) and not claimed.derived:
        return "differs"  # 10倍 is no case of a limit of 10%
    equal = abs(mine.value - theirs.value) < Decimal("1e-9")
    if equal:
        mine = replace(mine, value=theirs.value)
    if theirs.unit == "every":  # a shorter interval meets the rule too
        if claim.conclusion.judges:
            return "inside" if mine.value <= theirs.value else "outside"
        return "same" if equal else "differs"
    if theirs.bound in ("", "="):
        if claim.of_fact and mine.admits(theirs.value):
            return "same"
        return "same" if equal and mine.bound not in ("<", ">") else "differs"
    if mine.bound in ("", "="):
        if "threshold" in tags and not (mine.bound or told):
            return "same" if equal else "differs"
        judges = told or mine.bound or claim.conclusion.mode in ("may", *NEGATIVE)
        if stated.role == "condition" or judges or (equal and not theirs.admits(mine.value)):
            return "inside" if theirs.admits(mine.value) else "outside"
        return "same" if equal else "differs"
    if mine.bound[0] != theirs.bound[0]:
        return "outside" if equal and mine.bound == OPPOSITE[theirs.bound] else "differs"
    narrower = theirs.admits(mine.value) or (equal and mine.bound in ("<", ">"))
    if equal and mine.bound == theirs.bound:
        return "same"
    if stated.role == "condition" and narrower and not tags & {"only", "threshold"}:
        return "inside" if equal or told else "unsure"
    return "differs"
