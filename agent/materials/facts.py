"""What each kind of material says. These hold personal data: mask it before showing it."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, computed_field

from ...retrieval.outline import Box

T = TypeVar("T")
Status = Literal["passed", "failed", "unverified"]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Source(Frozen):
    file: str
    sha256: str
    date: dt.date | None = None  # of the transaction, or the one the document bears
    line: int | None = None  # text line, paragraph or sheet row, from 1
    element: str | None = None  # path in an XML file, or name of a sheet
    page: int | None = None
    box: Box | None = None
    confidence: float = 1.0  # below 1 only for OCR


class Fact(Frozen, Generic[T]):
    """A value and where it stands, or no value and the reason."""

    value: T | None = None
    source: Source | None = None
    unknown: str | None = None
    by_model: bool = False


class Check(Frozen):
    name: str
    status: Status
    detail: str


class Doubt(Frozen):
    """A cell or field that a person should compare with the original."""

    field: str
    read: str
    reason: str
    source: Source
    row: int | None = None
    corrected: Decimal | None = None  # the value used instead, where other figures prove it


class Document(Frozen):
    file: str
    sha256: str
    checks: list[Check] = []
    doubts: list[Doubt] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def integrity(self) -> Status:
        """Passed only if every check could be made and no doubt is left open."""
        found = {check.status for check in self.checks}
        if "failed" in found:
            return "failed"
        doubted = any(doubt.corrected is None for doubt in self.doubts)
        return "passed" if found == {"passed"} and not doubted else "unverified"


# Statements

Direction = Literal["in", "out", "neutral"]
Doubtful = Literal[
    "interest",
    "provident_fund_withdrawal",
    "cash_deposit",
    "reimbursement",
    "gift",
    "shareholder_funds",
    "one_off_receipt",
]
Reason = Literal[
    "own_account_transfer",
    "loan_proceeds",
    "refund_or_reversal",
    "wealth_redemption",
    "same_day_in_out",
    Doubtful,
]


@dataclass(slots=True)
class Transaction:
    row: int  # position among the file's transactions, from 1
    line: int
    date: dt.date
    amount: Decimal  # never negative
    direction: Direction
    balance: Decimal | None = None
    time: str = ""  # HH:MM:SS
    counterparty: str = ""
    counter_account: str = ""
    memo: str = ""
    status: str = ""
    paid_with: str = ""  # a wallet's 支付方式
    fee: Decimal | None = None  # where it has a column of its own
    ledger: str = ""  # the sub-account, where a file holds several
    sheet: str | None = None
    page: int | None = None
    box: Box | None = None
    confidence: float = 1.0

    @property
    def signed(self) -> Decimal:
        if self.direction == "neutral":
            return Decimal(0)
        return self.amount if self.direction == "in" else -self.amount


class Entry(Frozen):
    """A transaction that a result refers to."""

    row: int
    line: int
    date: dt.date
    amount: Decimal
    counterparty: str
    memo: str
    source: Source


class Excluded(Entry):
    reason: Reason
    policy_dependent: bool
    why: str


class BalanceBreak(Entry):
    expected_balance: Decimal
    printed_balance: Decimal
    difference: Decimal  # printed less expected


class Repayment(Frozen):
    """Payments to one loan that recur in several months."""

    lender: str
    monthly: Decimal
    ongoing: bool  # still being paid when the statement ends
    payments: list[Entry]


class Cashflow(Frozen):
    """Income and loan repayments over one or several statements of an applicant."""

    monthly_income: Decimal
    qualifying_total: Decimal
    months: list[str]  # YYYY-MM, empty ones too
    months_covered: int  # the divisor: 15 January to 14 July is six
    by_month: dict[str, Decimal]
    excluded: list[Excluded]
    excluded_by_reason: dict[Reason, Decimal]
    unexplained: Decimal  # of the qualifying total, with no word of pay, rent or sales
    repayments: list[Repayment]
    monthly_repayments: Decimal  # of the ongoing ones
    duplicates: list[Entry] = []  # seen in another statement, and counted there
    left_out: list[str] = []  # files in another currency


class Statement(Document):
    """Checks: balance_chain, and where they apply holder, totals, interest_dates and others."""

    kind: Literal["statement"] = "statement"
    wallet: bool
    holder: Fact[str]
    account: Fact[str]
    currency: str = "CNY"
    start: dt.date  # of the period covered
    end: dt.date
    rows: int
    total_in: Decimal
    total_out: Decimal
    opening_balance: Decimal | None
    closing_balance: Decimal | None
    monthly_income: Decimal
    balance_breaks: list[BalanceBreak]
    cashflow: Cashflow
    transactions: list[Transaction] = Field(repr=False)  # oldest first


# Invoices and contracts


class InvoiceItem(Frozen):
    name: str
    amount: Decimal
    tax: Decimal | None = None
    tax_rate: Decimal | None = None  # 0.13; none where exempt
    unit: str | None = None
    quantity: Decimal | None = None
    unit_price: Decimal | None = None
    source: Source


class Invoice(Document):
    """Checks: total_in_words, sum, items, seller_id, buyer_id."""

    kind: Literal["invoice"] = "invoice"
    number: Fact[str]
    date: Fact[dt.date]
    type: Fact[str]  # 增值税专用发票 or 普通发票
    red_letter: bool  # its figures are negative
    reverses: Fact[str]  # the number of the invoice that a red-letter one reverses
    seller: Fact[str]
    seller_id: Fact[str]
    buyer: Fact[str]
    buyer_id: Fact[str]
    amount_without_tax: Fact[Decimal]
    tax: Fact[Decimal]
    total: Fact[Decimal]
    total_in_words: Fact[str]
    remark: Fact[str]
    contract_number: Fact[str]
    items: list[InvoiceItem] = []


class Contract(Document):
    """Checks: amount_in_words, and the check digit of each code it prints."""

    kind: Literal["contract"] = "contract"
    title: Fact[str]
    number: Fact[str]
    party_a: Fact[str]
    party_b: Fact[str]
    buyer: Fact[str]  # the party that pays, where the contract names the roles
    seller: Fact[str]
    amount: Fact[Decimal]
    signed: Fact[dt.date]
    start: Fact[dt.date]
    end: Fact[dt.date]


# Identity


class Licence(Document):
    """Checks: code."""

    kind: Literal["licence"] = "licence"
    name: Fact[str]
    code: Fact[str]  # 统一社会信用代码
    type: Fact[str]
    representative: Fact[str]
    capital: Fact[Decimal]  # in yuan
    established: Fact[dt.date]
    expires: Fact[dt.date]  # date.max for 长期
    address: Fact[str]


class IdCard(Document):
    """Checks: number, birth_date, sex."""

    kind: Literal["id_card"] = "id_card"
    name: Fact[str]
    number: Fact[str]
    sex: Fact[str]  # 男 or 女
    born: Fact[dt.date]
    address: Fact[str]
    expires: Fact[dt.date]  # date.max for 长期


# Credit reports and public records


class CreditAccount(Frozen):
    type: Literal["loan", "card", "credit_line", "guarantee"]
    lender: str
    opened: dt.date | None
    currency: str = "CNY"
    amount: Decimal | None  # lent, or the limit
    balance: Decimal | None  # none where it could not be read
    closed: bool
    in_arrears: bool | None  # now; none where the report does not say
    overdue_months: int  # history, in the last five years
    over_90_days_months: int
    bad_debt: bool  # 呆账, or paid by a guarantor (代偿)
    source: Source


class Enquiry(Frozen):
    date: dt.date
    by: str
    reason: str
    counts: bool  # 贷款审批, 信用卡审批, 担保资格审查, or a reason that is not known
    source: Source


class CreditReport(Document):
    """Checks: accounts, enquiries, number."""

    kind: Literal["credit_report"] = "credit_report"
    name: Fact[str]
    number: Fact[str]  # of the ID card, perhaps masked
    date: Fact[dt.date]
    total_debt: Fact[Decimal]  # balances of the open accounts, without guarantees
    guaranteed: Fact[Decimal]
    in_arrears: Fact[bool]  # now; bad debts included
    accounts: list[CreditAccount]
    enquiries: list[Enquiry]
    enquiries_by_reason: dict[str, int]


class Registry(Document):
    """Checks: code."""

    kind: Literal["registry"] = "registry"
    name: Fact[str]
    code: Fact[str]
    representative: Fact[str]
    established: Fact[dt.date]
    status: Fact[str]  # as printed
    active: Fact[bool]
    abnormal: Fact[bool]  # on the 经营异常名录
    date: Fact[dt.date]


class EnforcementCase(Frozen):
    number: Fact[str]
    name: Fact[str]
    id_number: Fact[str]  # perhaps masked; a name alone is no match
    court: Fact[str]
    filed: Fact[dt.date]
    amount: Fact[Decimal]
    status: Fact[str]
    open: bool  # unless it says that the debt was met in full; 终本 is open
    dishonest: bool  # 失信
    spending_limited: bool  # 限制高消费


class Enforcement(Document):
    """No cases means that the record says none were found."""

    kind: Literal["enforcement"] = "enforcement"
    name: Fact[str]  # who was looked up
    id_number: Fact[str]
    date: Fact[dt.date]
    cases: list[EnforcementCase]


Material = Annotated[
    Statement | Invoice | Contract | Licence | IdCard | CreditReport | Registry | Enforcement,
    Field(discriminator="kind"),
]
