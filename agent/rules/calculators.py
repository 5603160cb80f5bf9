"""Limit, score and rate. Each uses only parameters that still fit their clauses."""

from collections.abc import Mapping
from datetime import date
from decimal import ROUND_DOWN, Decimal

from ...retrieval.documents import Value
from ...retrieval.errors import NotFound, Unavailable
from ...retrieval.library import Library
from .conditions import holds
from .dossier import Measurement
from .grounds import Grounds, check_rules
from .rulebook import Entry, Product, Rulebook, covering, load_rules, rules_file


class Limit(Value):
    """A range to consider, never a promise."""

    product: str
    low: Decimal
    high: Decimal
    monthly_income: Decimal
    debt: Decimal
    multiple: Decimal
    floor: Decimal  # `low` as a share of `high`
    cap: Decimal | None
    grounds: tuple[Grounds, ...]


class Rate(Value):
    """Yearly, as a ratio: 0.0435 is 4.35%. With no grade, it spans all grades."""

    product: str
    grade: str | None
    base: Decimal
    low: Decimal
    high: Decimal
    grounds: tuple[Grounds, ...]


class Scorecard(Value):
    score: int
    base: int
    points: dict[str, int]  # by the id of each line that applied
    grade: str
    grounds: tuple[Grounds, ...]


class Calculator:
    """For one product. Raises Unavailable where a parameter is stale or not in the rules."""

    def __init__(self, rulebook: Rulebook, grounds: Mapping[str, Grounds], product: Product):
        self._rulebook, self._grounds, self._product = rulebook, grounds, product

    @classmethod
    def open(cls, library: Library, product: str, as_of: date | None = None) -> "Calculator":
        rulebook = load_rules(rules_file(library.settings))
        if not (found := rulebook.product(product)):
            names = ", ".join(each.name for each in rulebook.products)
            raise NotFound(f"There is no product {product!r}. The rules have {names}.")
        return cls(rulebook, check_rules(library, rulebook, as_of), found)

    def limit(self, monthly_income: Decimal, debt: Decimal = Decimal(0)) -> Limit:
        used: list[Grounds] = []
        multiple, floor = self._value("income_multiple", used), self._value("range_floor", used)
        caps = []
        for rule in covering(self._rulebook.rules, self._product):
            if (rule.measure, rule.severity) == ("amount", "high"):
                self._use(rule, used)
                caps += [term.value for term in rule.required if term.comparator[0] == "<"]
        high = _yuan(max(min([monthly_income * multiple - debt, *caps]), Decimal(0)))
        return Limit(
            product=self._product.name,
            low=_yuan(high * floor),
            high=high,
            monthly_income=monthly_income,
            debt=debt,
            multiple=multiple,
            floor=floor,
            cap=min(caps, default=None),
            grounds=tuple(used),
        )

    def rate(self, grade: str | None = None) -> Rate:
        used: list[Grounds] = []
        base = self._value("base_rate", used)
        grades = (
            [grade] if grade else [g.grade for g in covering(self._rulebook.grades, self._product)]
        )
        rates = [base + self._value("add_on", used, each) / 100 for each in grades] or [base]
        return Rate(
            product=self._product.name,
            grade=grade,
            base=base,
            low=min(rates),
            high=max(rates),
            grounds=tuple(used),
        )

    def score(self, measured: Mapping[str, Measurement]) -> Scorecard:
        used: list[Grounds] = []
        base, points = int(self._value("base_score", used)), {}
        for line in covering(self._rulebook.scores, self._product):
            self._use(line, used)
            if holds(line.required, known(measured, line.measure)):
                points[line.id] = line.points
        score = base + sum(points.values())
        for grade in covering(self._rulebook.grades, self._product):
            if holds(grade.terms(), Decimal(score)):
                self._use(grade, used)
                return Scorecard(
                    score=score, base=base, points=points, grade=grade.grade, grounds=tuple(used)
                )
        raise Unavailable(f"The rules give no grade for a score of {score}.")

    def _value(self, name: str, used: list[Grounds], grade: str | None = None) -> Decimal:
        if not (parameter := self._rulebook.parameter(name, self._product, grade)):
            raise Unavailable(f"The rules give no {name} for {self._product.name} {grade or ''}")
        self._use(parameter, used)
        return parameter.number

    def _use(self, entry: Entry, used: list[Grounds]) -> None:
        grounds = self._grounds[entry.id]
        if grounds.stale:
            raise Unavailable(f"Rule {entry.id} is stale. {grounds.reason}")
        used.append(grounds)


def known(measured: Mapping[str, Measurement], name: str) -> Decimal:
    measurement = measured[name]
    if measurement.value is None or measurement.gaps:
        raise Unavailable(f"{name} could not be measured.")
    return measurement.value


def _yuan(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal(1), ROUND_DOWN)
