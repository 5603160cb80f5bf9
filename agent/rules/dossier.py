"""All that is known of one application, and the figures measured from it."""

import datetime as dt
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from ...retrieval.documents import Value
from ..gateway.records import (
    Account,
    BureauReport,
    Company,
    CourtRecords,
    Kind,
    Lookup,
    TaxRecord,
)
from ..materials.facts import Cashflow, Document, Fact, Licence, Material, Source

D = TypeVar("D", bound=Document)
T = TypeVar("T")
Number = Annotated[Decimal, Field(allow_inf_nan=True)]  # a debt with no income is an endless ratio
Language = Literal["zh", "en"]


class Application(Value):
    """The form. A field left blank is None."""

    customer: str | None = None
    name: str | None = Field(default=None, repr=False)
    id_number: str | None = Field(default=None, repr=False)
    product: str | None = None
    amount: Decimal | None = None
    term: int | None = None  # months
    purpose: str | None = None
    monthly_income: Decimal | None = None
    monthly_repayments: Decimal | None = None  # of existing debts
    company: str | None = None
    credit_code: str | None = None
    consent: bool | None = None  # to a bureau query
    date: dt.date | None = None
    sources: dict[str, Source] = {}  # where each field stands


class Lookups(Value):
    """What the outside sources said. None was not asked."""

    account: Lookup[Account] | None = None
    bureau: Lookup[BureauReport] | None = None
    courts: Lookup[CourtRecords] | None = None
    registry: Lookup[Company] | None = None
    tax: Lookup[TaxRecord] | None = None

    def asked(self) -> list[Lookup[Any]]:
        return [lookup for _, lookup in self if lookup]


class Dossier(Value):
    form: Application = Application()
    applied: dt.date
    materials: tuple[Material, ...] = ()  # statements without their rows
    cashflow: Cashflow | None = None
    lookups: Lookups = Lookups()

    def of(self, kind: type[D]) -> list[D]:
        return [material for material in self.materials if isinstance(material, kind)]

    def company(self) -> tuple[str, str]:
        """The name and credit code of the applicant's business, by the form or else the licence."""
        licences = self.of(Licence)
        name = self.form.company or next((paper.name.value for paper in licences), None)
        code = self.form.credit_code or next((paper.code.value for paper in licences), None)
        return name or "", code or ""


class Figure(Value):
    """A value that a check used. One with no source is calculated from those before it."""

    name: str
    number: Number | None = None
    unit: str = ""
    text: str = ""  # where it is no number
    source: Source | None = None
    by_model: bool = False


class Gap(Value):
    """Why a measure is unknown or incomplete."""

    code: Literal["source_down", "no_record", "unreadable", "unverified", "outdated", "no_rate"]
    subject: str  # a kind of source or material, or a field


class Measurement(Value):
    """With gaps, the value shows what is known so far: it can fail a rule but not pass it."""

    value: Number | None
    unit: str
    figures: tuple[Figure, ...] = ()
    calculation: str = ""
    gaps: tuple[Gap, ...] = ()
    substitutes: tuple[Kind, ...] = ()  # sources for which the applicant's own papers stood in


class Unknown(Exception):
    def __init__(self, code: Any, subject: str) -> None:
        self.gap = Gap(code=code, subject=subject)


@dataclass
class Worksheet:
    """Reads the dossier for one measure, and notes every value it hands out."""

    dossier: Dossier
    base_rate: Decimal | None = None
    figures: list[Figure] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    substitutes: list[Kind] = field(default_factory=list)
    calculation: str = ""

    def note(
        self, name: str, value: T, unit: str = "", source: Source | None = None, **more: Any
    ) -> T:
        held = {"number": value} if unit else {"text": str(value)}
        figure = Figure(name=name, unit=unit, source=source, **held, **more)
        if figure not in self.figures:
            self.figures.append(figure)
        return value

    def declared(self, name: str, unit: str = "") -> Any:
        form = self.dossier.form
        if (value := getattr(form, name)) is None:
            raise Unknown("unreadable", f"form_{name}")
        return self.note(f"form_{name}", value, unit, form.sources.get(name))

    def read(self, name: str, fact: Fact[T], unit: str = "") -> T:
        if fact.value is None:
            raise Unknown("unreadable", name)
        return self.note(name, fact.value, unit, fact.source, by_model=fact.by_model)

    def try_read(self, name: str, fact: Fact[T], unit: str = "") -> T | None:
        if fact.value is None:
            self.lacks("unreadable", name)
            return None
        return self.read(name, fact, unit)

    def lacks(self, code: Any, subject: str) -> None:
        self.gaps.append(Gap(code=code, subject=subject))

    def ask(self, kind: Kind, papers: bool = False) -> tuple[Any, Source | None]:
        """A source's record, if any, and its origin, if it answered.

        `papers` says that the applicant's own documents cover the same ground. They are enough
        where the lender has no such source, but not where it has one that is down.
        """
        lookup: Lookup[Any] | None = getattr(self.dossier.lookups, kind)
        if lookup and lookup.status != "unavailable":
            origin = Source(
                file=lookup.source, sha256=lookup.sha256, element=kind, date=lookup.fetched.date()
            )
            return lookup.record, origin
        absent = lookup is None or lookup.code == "not_configured"
        if kind == "account" and (absent or not self.dossier.form.customer):
            return None, None  # a new customer; the credit report covers the lender's loans too
        if papers:
            self.substitutes.append(kind)
        if not (absent and papers):
            self.lacks("source_down", kind)
        return None, None


def whole_file(material: Document) -> Source:
    return Source(file=material.file, sha256=material.sha256)
