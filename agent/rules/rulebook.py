"""The rules file. Every entry names the clause it rests on and quotes its words."""

import hashlib
import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from ...corpora import ROOT
from ...retrieval.decoding import decode
from ...retrieval.errors import InvalidInput
from ...retrieval.settings import Section, Settings
from ...retrieval.text import fold
from .conditions import Condition, Term, forbids, parse_condition, parse_figure
from .measures import MEASURES

SHIPPED = ROOT / "rules" / "rules.toml"
Severity = Literal["high", "medium", "handover"]
Kind = Literal[
    "id_card", "statement", "credit_report", "licence", "contract", "invoice", "registry",
    "enforcement",
]  # fmt: skip
PARAMETER_UNITS = {
    "income_multiple": "ratio",
    "range_floor": "ratio",
    "base_rate": "ratio",
    "add_on": "point",
    "base_score": "score",
}
CITATION = re.compile(r"《(?P<document>.+)》\s*(?P<article>\S.*)")


class RuleSettings(Section):
    table = "rules"

    file: Path | None = None


class Strict(BaseModel):
    # A misspelt key must not silently drop a limit.
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Product(Strict):
    name: str
    kind: str
    aliases: tuple[str, ...] = ()


class Entry(Strict):
    id: str = Field(min_length=1)
    products: tuple[str, ...] = ()  # names or kinds; none means all
    clause: str
    quote: str = Field(min_length=2)
    despite: tuple[str, ...] = ()  # later clauses that look alike and were judged not to apply

    @field_validator("products", "despite", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @model_validator(mode="after")
    def _readable(self) -> Self:
        if not CITATION.fullmatch(self.clause):
            raise ValueError(
                "clause must look like 《个人信贷管理办法》第六条 or 《Credit Policy》3.2"
            )
        self.terms()
        return self

    def terms(self) -> Condition:
        """The figures that the quote must state."""
        raise NotImplementedError

    def covers(self, product: Product | None) -> bool:
        return not self.products or bool(
            product and {product.name, product.kind} & {*self.products}
        )


class Test(Entry):
    measure: str
    condition: str

    @cached_property
    def required(self) -> Condition:
        if self.measure not in MEASURES:
            raise ValueError(f"measure {self.measure!r} is not one of {', '.join(MEASURES)}")
        return parse_condition(self.condition, MEASURES[self.measure].unit)

    def terms(self) -> Condition:
        return (() if forbids(self.required) else self.required) + MEASURES[self.measure].terms


class Rule(Test):
    """An application passes if its measure meets the condition."""

    severity: Severity
    advice: dict[Literal["zh", "en"], str] = {}

    @field_validator("advice", mode="before")
    @classmethod
    def _one_language(cls, value: Any) -> Any:
        return {"en" if value.isascii() else "zh": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _right_way_round(self) -> Self:
        floor = any(term.comparator.startswith(">") for term in self.required)
        if floor and MEASURES[self.measure].adverse:
            raise ValueError("a condition says what must hold, as in '= 0' or '<= 70%'")
        return self


class Score(Test):
    points: int

    def terms(self) -> Condition:
        stated = tuple(term for term in super().terms() if term.value)
        return (*stated, Term(Decimal(abs(self.points)), "score"))


class Grade(Entry):
    grade: str
    condition: str

    def terms(self) -> Condition:
        return parse_condition(self.condition, "score")


class Parameter(Entry):
    name: str
    value: str
    grade: str | None = None

    @property
    def number(self) -> Decimal:
        return self.terms()[0].value

    def terms(self) -> Condition:
        if not (unit := PARAMETER_UNITS.get(self.name)):
            raise ValueError(f"name {self.name!r} is not one of {', '.join(PARAMETER_UNITS)}")
        return (Term(parse_figure(self.value, unit), unit),)


class Materials(Entry):
    required: tuple[Kind, ...]
    statement_months: int = Field(default=0, ge=0, le=120)

    def terms(self) -> Condition:
        return (Term(Decimal(self.statement_months), "month"),) if self.statement_months else ()


E = TypeVar("E", bound=Entry)


class Rulebook(Strict):
    text: str = Field(repr=False)
    products: tuple[Product, ...] = Field(alias="product")
    rules: tuple[Rule, ...] = Field(alias="rule", min_length=1)
    materials: tuple[Materials, ...] = ()
    parameters: tuple[Parameter, ...] = Field(default=(), alias="parameter")
    scores: tuple[Score, ...] = Field(default=(), alias="score")
    grades: tuple[Grade, ...] = Field(default=(), alias="grade")

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:12]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self._all()}

    def product(self, name: str | None) -> Product | None:
        """By its exact name or alias: products have look-alike names and different limits."""
        wanted = "".join(fold(name or "").split())
        for product in self.products:
            if wanted in ("".join(fold(n).split()) for n in (product.name, *product.aliases)):
                return product
        return None

    def parameter(self, name: str, product: Product, grade: str | None = None) -> Parameter | None:
        found = covering(self.parameters, product)
        return next((p for p in found if (p.name, p.grade) == (name, grade)), None)

    def _all(self) -> list[Entry]:
        return [*self.materials, *self.rules, *self.parameters, *self.scores, *self.grades]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        known = {word for product in self.products for word in (product.name, product.kind)}
        for entry in self._all():
            if unknown := set(entry.products) - known:
                raise ValueError(f"{entry.id}: there is no product or kind {min(unknown)!r}")
        uses = Counter(f"id {entry.id}" for entry in self._all())
        for product in self.products:
            found = covering(self.parameters, product)
            uses.update(
                " ".join(filter(None, [p.name, p.grade, "of", product.name])) for p in found
            )
        if twice := [name for name, count in uses.items() if count > 1]:
            raise ValueError(f"{twice[0]} is given twice")
        return self


def covering(entries: Sequence[E], product: Product | None) -> list[E]:
    return [entry for entry in entries if entry.covers(product)]


def rules_file(settings: Settings) -> Path:
    """The one that is set, else the home's own, else that of the invented bank."""
    own = settings.home / "rules.toml"
    if file := settings.section(RuleSettings).file:
        return settings.home / file.expanduser()
    return own if own.exists() else SHIPPED


def load_rules(file: Path) -> Rulebook:
    try:
        return parse_rules(decode(file.read_bytes()).replace("\r\n", "\n"))
    except InvalidInput as error:
        raise InvalidInput(f"{file}: {error}") from None


@lru_cache(maxsize=16)
def parse_rules(text: str) -> Rulebook:
    try:
        tables = tomllib.loads(text)
        return Rulebook.model_validate(tables | {"text": text})
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InvalidInput(f"not valid TOML: {error}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = list(first["loc"])
        if len(place) > 1 and isinstance(table := tables[str(place[0])][place[1]], dict):
            place[1] = table.get("id", f"number {int(place[1]) + 1}")
        message = first["msg"].removeprefix("Value error, ")
        raise InvalidInput(f"{' '.join(map(str, place)) or 'the file'}: {message}.") from None
