"""Income and loan repayments over an applicant's statements, each payment counted once."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal

from dateutil.relativedelta import relativedelta

from ....retrieval.errors import InvalidInput
from ..characters import key
from ..facts import Cashflow, Excluded, Reason, Statement
from . import overlap, words
from .cells import CENT, Period
from .entries import ZERO
from .income import DOUBTFUL, Ruling, assess
from .ledger import Ledger, describe
from .repayments import recurring

_SPARE_DAYS = 3  # 15 January to 15 July is six months, not seven


def cashflow(
    statements: Sequence[Statement], applicant: str | None = None, counted: Collection[str] = ()
) -> Cashflow:
    """`counted` names the doubtful kinds of receipt that policy takes as income."""
    if not statements:
        raise InvalidInput("There is no statement to take income from.")
    currencies = Counter(statement.currency for statement in statements)
    currency = "CNY" if "CNY" in currencies else currencies.most_common(1)[0][0]
    ledgers = [Ledger.of(read) for read in statements if read.currency == currency]
    others = [read.file for read in statements if read.currency != currency]
    return add_up(ledgers, applicant, counted).model_copy(update={"left_out": others})


def add_up(ledgers: Sequence[Ledger], applicant: str | None, counted: Collection[str]) -> Cashflow:
    owners = {name for name in (applicant, *(ledger.holder for ledger in ledgers)) if name}
    rulings = {ledger: assess(ledger.entries, owners) for ledger in ledgers}
    for ledger, entry, why in overlap.transfers(ledgers):
        rulings[ledger][entry.row] = Ruling("own_account_transfer", why)
    repeated = overlap.duplicates(ledgers)
    rows = [(led, row) for led in ledgers for row in led.entries if row.row not in repeated[led]]

    periods = _joined((ledger.start, ledger.end) for ledger in ledgers)
    by_month = dict.fromkeys((month for period in periods for month in _months(period)), ZERO)
    excluded, unexplained, paydays = [], ZERO, set()
    for ledger, entry in rows:
        if entry.direction != "in":
            continue
        month, kept = entry.date.isoformat()[:7], entry.amount
        ruling = rulings[ledger].get(entry.row)
        if ruling and not (ruling.reason in DOUBTFUL and ruling.reason in counted):
            fields = describe(ledger.file, entry)
            fields["amount"] = ruling.part or entry.amount
            doubtful = ruling.reason in DOUBTFUL
            excluded.append(
                Excluded(**fields, reason=ruling.reason, why=ruling.why, policy_dependent=doubtful)
            )
            kept -= excluded[-1].amount
        elif entry.row not in rulings[ledger]:
            unexplained += kept
        elif month not in paydays and words.SALARY.search(key(entry.memo)):
            paydays.add(month)
        by_month[month] += kept

    by_reason: dict[Reason, Decimal] = defaultdict(Decimal)
    borrowed: dict[str, Decimal] = defaultdict(Decimal)
    for item in excluded:
        by_reason[item.reason] += item.amount
        if item.reason == "loan_proceeds" and item.counterparty:
            borrowed[item.counterparty] += item.amount
    repayments = recurring(rows, borrowed)
    # A period that catches seven paydays must not be divided by six.
    covered = max(min(sum(map(_length, periods)), len(by_month)), len(paydays))
    total = sum(by_month.values(), ZERO)
    return Cashflow(
        monthly_income=(total / covered).quantize(CENT, ROUND_HALF_UP),
        qualifying_total=total,
        months=list(by_month),
        months_covered=covered,
        by_month=by_month,
        excluded=excluded,
        excluded_by_reason=by_reason,
        unexplained=unexplained,
        repayments=repayments,
        monthly_repayments=sum((loan.monthly for loan in repayments if loan.ongoing), ZERO),
        duplicates=[
            ledger.entry(entry)
            for ledger in ledgers
            for entry in ledger.entries
            if entry.row in repeated[ledger]
        ],
    )


def _joined(periods: Iterable[Period]) -> list[Period]:
    joined: list[Period] = []
    for start, end in sorted(periods):
        if joined and (start - joined[-1][1]).days <= 1:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def _months(period: Period) -> list[str]:
    first, last = (day.year * 12 + day.month - 1 for day in period)
    return [f"{month // 12:04}-{month % 12 + 1:02}" for month in range(first, last + 1)]


def _length(period: Period) -> int:
    """In months, a part counting as a whole one."""
    span = relativedelta(period[1] + dt.timedelta(1), period[0])
    return max(1, span.years * 12 + span.months + (span.days > _SPARE_DAYS))
