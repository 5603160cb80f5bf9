"""What is asked of a source and what is kept of its reply. Other fields are dropped unread."""

import datetime as dt
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import AfterValidator, ConfigDict, Field, WrapValidator, model_validator

from ...retrieval.dates import parse_date
from ...retrieval.documents import Value
from ...retrieval.errors import InvalidInput
from ...retrieval.numerals import parse_number
from ...retrieval.text import unify


def _spelt(parse: Callable[[str], object]) -> WrapValidator:
    """Also accept a value as people write it: 2026年5月20日, 86,000.00."""

    def read(value: object, usual: Callable[[object], object]) -> object:
        try:
            return usual(value)
        except ValueError:
            with suppress(InvalidInput):
                return usual(parse(str(value)))
            raise

    return WrapValidator(read)


Kind = Literal["account", "bureau", "registry", "courts", "tax"]
Identifier = Annotated[str, AfterValidator(lambda text: "".join(unify(text).split()).upper())]
Money = Annotated[Decimal, Field(ge=0), _spelt(parse_number)]
Day = Annotated[dt.date, _spelt(parse_date)]
Count = Annotated[int, Field(ge=0)]
IDENTIFIERS = ("customer", "id_number", "credit_code")


class Party(Value):
    """Who is looked up: a person, their company, or both."""

    customer: Identifier = ""
    name: str = Field(default="", repr=False)
    id_number: Identifier = Field(default="", repr=False)
    company: str = ""
    credit_code: Identifier = ""


class Supplied(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, given: object) -> object:
        if isinstance(given, dict):
            return {name: value for name, value in given.items() if value not in (None, "")}
        return given


class Record(Supplied):
    """A field that a check rests on has no default, so that `{}` never reads as a clean record."""

    customer: Identifier = ""
    id_number: Identifier = Field(default="", repr=False)
    credit_code: Identifier = ""
    name: str = Field(default="", repr=False)
    date: Day | None = None  # on which the source says it was true


class Loan(Supplied):
    product: str
    balance: Money
    rate: Decimal | None = None  # per cent a year
    monthly_payment: Money | None = None
    overdue_days: Count
    overdue_amount: Money | None = None


class Account(Record):
    status: str
    balance: Decimal | None = None  # of deposits
    loans: tuple[Loan, ...]


class BureauEnquiry(Supplied):
    date: Day
    reason: str


class BureauReport(Record):
    total_debt: Money
    guaranteed: Money | None = None
    in_arrears: bool
    enquiries: tuple[BureauEnquiry, ...]


class Company(Record):
    status: str
    representative: str | None = Field(default=None, repr=False)
    established: Day | None = None
    abnormal: bool | None = None  # on the 经营异常名录


class CourtCase(Supplied):
    number: str
    status: str
    court: str | None = None
    filed: Day | None = None
    amount: Money | None = None
    dishonest: bool = False
    spending_limited: bool = False


class CourtRecords(Record):
    cases: tuple[CourtCase, ...]


class TaxRecord(Record):
    arrears: Money
    year: int | None = None
    revenue: Money | None = None
    tax_paid: Money | None = None
    rating: str | None = None


RECORDS: dict[Kind, type[Record]] = {
    "account": Account,
    "bureau": BureauReport,
    "registry": Company,
    "courts": CourtRecords,
    "tax": TaxRecord,
}
# A source is told only the identifiers that it searches by.
SEARCHED_BY: dict[Kind, tuple[str, ...]] = {
    "account": ("customer",),
    "bureau": ("customer", "id_number"),
    "registry": ("credit_code",),
    "courts": ("customer", "id_number", "credit_code"),
    "tax": ("credit_code",),
}

Code = Literal[
    "not_configured",
    "no_consent",
    "no_identifier",
    "timeout",
    "unreachable",
    "busy",
    "server_error",
    "refused",
    "bad_reply",
    "circuit_open",
    "outcome_unknown",
]
PASSING: frozenset[Code] = frozenset({"timeout", "unreachable", "busy", "server_error"})


class Fault(Exception):
    """Why a source gave no answer. The detail never quotes a request or a reply."""

    def __init__(self, code: Code, detail: str, undelivered: bool = False) -> None:
        super().__init__(detail)
        self.code = code
        self.undelivered = undelivered  # the source certainly did not act on the request


R = TypeVar("R", bound=Record)


class Lookup(Value, Generic[R]):
    """Only "empty" says that there is no record. "unavailable" says nothing of the party."""

    kind: Kind
    status: Literal["found", "empty", "unavailable"]
    fetched: dt.datetime
    record: R | None = None
    source: str = ""
    substitute_for: str = ""  # the preferred source, when another one answered
    invented: bool = False
    sha256: str = ""  # of the record
    code: Code | None = None
    detail: str = ""
