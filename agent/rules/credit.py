"""Measures of the applicant's age, income, debts and record."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import TypeVar

from dateutil.relativedelta import relativedelta

from ..materials.codes import birth_date
from ..materials.facts import CreditReport, Enforcement, Fact, IdCard, Registry, Source, Statement
from ..materials.names import same_name, same_number
from ..materials.records import is_open
from .dossier import Dossier, Unknown, Worksheet, whole_file

R = TypeVar("R", CreditReport, Enforcement, Registry)
CENT = Decimal("0.01")
FRESH_DAYS = 30  # a printed record older than this, when the form is dated, proves nothing absent
# A bureau's reasons that seek no new credit. One that is not known counts.
ROUTINE = ("贷后", "本人", "异议", "post-loan", "self")


def age(sheet: Worksheet) -> int:
    """In whole years on the day of the application."""
    cards = [c for c in sheet.dossier.of(IdCard) if _theirs(sheet.dossier, c.name, c.number)]
    born: dt.date | None
    if card := next((card for card in cards if card.born.value), None):
        born = sheet.read("born", card.born)
    elif not (born := birth_date(sheet.declared("id_number"))):
        raise Unknown("unreadable", "born")
    day = sheet.note("applied", sheet.dossier.applied, "", sheet.dossier.form.sources.get("date"))
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))


def statement_income(sheet: Worksheet) -> Decimal:
    in_yuan = [each for each in sheet.dossier.of(Statement) if each.currency == "CNY"]
    if not (in_yuan and (cashflow := sheet.dossier.cashflow)):
        raise Unknown("no_record", "statement_in_yuan")
    first = whole_file(in_yuan[0])
    sheet.note("qualifying_total", cashflow.qualifying_total, "CNY", first)
    sheet.note("statement_months", len(cashflow.months), "month", first)
    return sheet.note("statement_income", cashflow.monthly_income, "CNY")


def monthly_income(sheet: Worksheet) -> Decimal:
    """The lower of what is declared and what the statements show."""
    lower = min(sheet.declared("monthly_income", "CNY"), statement_income(sheet))
    return sheet.note("monthly_income", lower, "CNY")


def income_gap(sheet: Worksheet) -> Decimal:
    declared, shown = sheet.declared("monthly_income", "CNY"), statement_income(sheet)
    sheet.calculation = f"|{shown:,.2f} − {declared:,.2f}| ÷ {declared:,.2f}"
    return ratio(abs(shown - declared), declared)


def total_debt(sheet: Worksheet) -> Decimal:
    """The higher of the bureau's figure and that of the report handed in."""
    report = _credit_report(sheet)
    record, origin = sheet.ask("bureau", papers=bool(report))
    debts = []
    if origin:
        debt = record.total_debt if record else Decimal(0)
        debts.append(sheet.note("total_debt", debt, "CNY", origin))
    if report and not (record and report.total_debt.value is None):
        debts.append(sheet.read("total_debt", report.total_debt, "CNY"))
    if not debts:
        raise Unknown("no_record", "credit_report")
    return max(debts)


def debt_to_income(sheet: Worksheet) -> Decimal:
    debt = total_debt(sheet)
    annual = sheet.note("annual_income", monthly_income(sheet) * 12, "CNY")
    sheet.calculation = f"{debt:,.2f} ÷ {annual:,.2f}"
    return ratio(debt, annual)


def repayment_to_income(sheet: Worksheet) -> Decimal:
    """A credit report gives no instalments, so they come from the form and the statements."""
    income, cashflow = monthly_income(sheet), sheet.dossier.cashflow
    assert cashflow
    paid = [loan.payments[-1].source for loan in cashflow.repayments if loan.ongoing]
    origin = paid[0] if paid else whole_file(sheet.dossier.of(Statement)[0])
    existing = sheet.note("statement_repayments", cashflow.monthly_repayments, "CNY", origin)
    if sheet.dossier.form.monthly_repayments is not None:
        existing = max(existing, sheet.declared("monthly_repayments", "CNY"))
    if sheet.base_rate is None:
        raise Unknown("no_rate", "base_rate")
    amount, term = sheet.declared("amount", "CNY"), sheet.declared("term", "month")
    rate = sheet.note("base_rate", sheet.base_rate, "ratio")
    new = sheet.note("instalment", instalment(amount, rate, term), "CNY")
    sheet.calculation = f"({existing:,.2f} + {new:,.2f}) ÷ {income:,.2f}"
    return ratio(existing + new, income)


def current_arrears(sheet: Worksheet) -> int:
    """How many records show arrears now. Past arrears do not count."""
    report, found = _credit_report(sheet), []
    record, origin = sheet.ask("bureau", papers=bool(report))
    if origin:
        found.append(sheet.note("in_arrears", bool(record and record.in_arrears), "", origin))
    if report and not (record and report.in_arrears.value is None):
        found.append(bool(sheet.try_read("in_arrears", report.in_arrears)))
    account, origin = sheet.ask("account")
    if account:
        days = max((loan.overdue_days for loan in account.loans), default=0)
        found.append(sheet.note("overdue_days", days, "day", origin) > 0)
    return sum(found)


def enquiries(sheet: Worksheet, months: int) -> int:
    """For new credit, from the same day that many months before the application up to it."""
    last = sheet.dossier.applied
    first = sheet.note("window_start", last - relativedelta(months=months))
    report = _credit_report(sheet)
    record, origin = sheet.ask("bureau", papers=bool(report))
    printed = [e for e in report.enquiries if e.counts] if report else []
    days: Counter[dt.date] = Counter()
    for enquiry in printed:
        if first <= enquiry.date <= last:
            days[sheet.note("enquiry", enquiry.date, "", enquiry.source)] += 1
    if origin:
        listed = record.enquiries if record else ()
        made = [e.date for e in listed if not any(word in e.reason.lower() for word in ROUTINE)]
        recent = Counter(day for day in made if first <= day <= last)
        sheet.note("enquiries", recent.total(), "time", origin)
        days |= recent  # one that both list counts once
    elif report:
        sheet.note("enquiries", days.total(), "time", whole_file(report))
    return days.total()


def open_enforcement(sheet: Worksheet) -> int:
    """Against the applicant or their company. The latest printout tells how a case stands."""
    dossier = sheet.dossier
    company, code = dossier.company()
    papers = sorted(dossier.of(Enforcement), key=lambda paper: paper.date.value or dt.date.min)
    personal = [p for p in papers if _theirs(dossier, p.name, p.id_number)]
    search = latest(sheet, personal, "courts")
    record, origin = sheet.ask("courts", papers=bool(search))
    printed: dict[str, Source | None] = {}
    for paper in papers:
        for index, case in enumerate(paper.cases):
            key = case.number.value or f"#{index + 1}"
            number = case.id_number.value or paper.id_number.value or ""
            named = case.name.value or paper.name.value or ""
            if any(same_number(number, own) for own in (*_numbers(dossier), code)):
                printed[key] = (case.number.source or whole_file(paper)) if case.open else None
            elif case.open and not number and (paper in personal or same_name(named, company)):
                sheet.lacks("unverified", "enforcement")  # a name alone is no match
    found = {number: where for number, where in printed.items() if where}
    found |= (
        {case.number: origin for case in record.cases if is_open(case.status)} if record else {}
    )
    for number, where in found.items():
        sheet.note("court_case", number, "", where)
    if not found and (searched := origin or (search and whole_file(search))):
        sheet.note("court_cases", 0, "count", searched)
    return len(found)


def instalment(amount: Decimal, yearly_rate: Decimal, months: int) -> Decimal:
    """Equal monthly payments of principal and interest (等额本息)."""
    rate = yearly_rate / 12
    exact = amount * rate / (1 - (1 + rate) ** -months) if rate else amount / months
    return exact.quantize(CENT, ROUND_HALF_UP)


def ratio(part: Decimal, whole: Decimal) -> Decimal:
    if whole > 0:
        return part / whole
    return Decimal("Infinity" if part else 0)


def latest(sheet: Worksheet, papers: Sequence[R], source: str) -> R | None:
    """The newest of some printed records. Unless its source answered too, it must be recent."""
    paper = max(papers, key=lambda paper: paper.date.value or dt.date.min, default=None)
    lookup = getattr(sheet.dossier.lookups, source)
    if paper and not (lookup and lookup.status != "unavailable"):
        dated = paper.date.value or dt.date.min
        if (sheet.dossier.applied - dated).days > FRESH_DAYS:
            sheet.lacks("outdated", paper.kind)
    return paper


def _credit_report(sheet: Worksheet) -> CreditReport | None:
    dossier = sheet.dossier
    reports = [r for r in dossier.of(CreditReport) if _theirs(dossier, r.name, r.number)]
    return latest(sheet, reports, "bureau")


def _theirs(dossier: Dossier, name: Fact[str], number: Fact[str]) -> bool:
    """Someone else's record is a conflict of identity, and no ground to refuse the applicant."""
    if number.value:
        return any(same_number(number.value, own) for own in _numbers(dossier))
    return not name.value or same_name(name.value, dossier.form.name or "")


def _numbers(dossier: Dossier) -> list[str]:
    """A slip on the form must not hide the records that bear the number on the applicant's card."""
    form = dossier.form
    cards = [c for c in dossier.of(IdCard) if same_name(c.name.value or "", form.name or "")]
    return [form.id_number or "", *(card.number.value or "" for card in cards)]
