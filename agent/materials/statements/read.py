"""A statement's table, read into transactions, income and checks."""

from collections import Counter
from collections.abc import Collection, Iterable
from decimal import Decimal

from dateutil.relativedelta import relativedelta

from ....retrieval.errors import InvalidInput
from ..facts import BalanceBreak, Check, Doubt, Statement, Transaction
from ..text import File
from . import chain, checks, heading
from .cashflow import add_up
from .cells import Period
from .entries import ZERO, Draft, drafts, name_party
from .ledger import Ledger, describe
from .misreads import Scan
from .table import Table


def read_statement(
    file: File, table: Table, applicant: str | None, counted: Collection[str]
) -> Statement:
    """Raises InvalidInput, naming the line, where a digital file cannot be read for sure."""
    text = heading.notes(file, table)
    if text.has(r"信用卡(?:电子)?对?账单|最低还款额|credit card statement|minimum payment"):
        raise InvalidInput("it is a credit card bill, which shows no income.")
    stated, unit = heading.period(text), heading.unit(text)
    rows = [row for part in table.sections if part.rows for row in drafts(part, stated, unit)]
    if not rows:
        raise InvalidInput("it has a statement's header, but no transactions.")
    for number, row in enumerate(rows, 1):
        row.entry.row = number
    text.date = max(row.entry.date for row in rows)
    holder, account = heading.holder(text, table), heading.account(text, table)
    currency, ours = _main_currency(rows, heading.stated_currency(text))

    books = [_Book(file, ledger, table) for ledger in chain.ledgers(ours)]
    for book in books:
        book.check(filter(None, (holder.value, applicant)))
    entries = [entry for book in books for entry in book.entries]
    if len(books) > 1:
        entries.sort(key=lambda entry: entry.date)
    breaks = sorted((found for book in books for found in book.breaks), key=lambda b: b.row)
    doubts = [doubt for book in books for doubt in book.doubts]
    unsettled = sum(book.unsettled for book in books)

    wallet, (start, end) = heading.is_wallet(text, table), _covered(stated, entries)
    flow = add_up(
        [Ledger(file, holder.value, account.value, wallet, start, end, entries)], applicant, counted
    )
    found = [
        checks.balance_chain(sum(book.checked for book in books), breaks, unsettled),
        *checks.holder(holder, applicant),
        *checks.counterparties(entries),
        *checks.period(stated, entries),
    ]
    if len(ours) < len(rows):
        detail = f"{len(rows) - len(ours)} rows in other currencies are in no total."
        found.append(Check(name="currency", status="unverified", detail=detail))
    else:
        found += checks.totals(text, table, entries, wallet)
    if currency == "CNY" and not wallet:
        found += checks.interest_dates(entries)
    return Statement(
        file=file.name,
        sha256=file.sha256,
        checks=found,
        doubts=text.doubts + doubts,
        wallet=wallet,
        holder=holder,
        account=account,
        currency=currency,
        start=start,
        end=end,
        rows=len(rows),
        total_in=sum((entry.amount for entry in entries if entry.direction == "in"), ZERO),
        total_out=sum((entry.amount for entry in entries if entry.direction == "out"), ZERO),
        opening_balance=_sum([book.opening for book in books]),
        closing_balance=_sum([book.entries[-1].balance for book in books]),
        monthly_income=flow.monthly_income,
        balance_breaks=breaks,
        cashflow=flow,
        transactions=entries,
    )


class _Book:
    """One balance chain."""

    def __init__(self, file: File, rows: list[Draft], table: Table) -> None:
        self.file, self.rows = file, rows
        self.entries = [row.entry for row in rows]
        first = self.entries[0]
        self.opening = None
        if not first.ledger:
            self.opening = heading.opening_balance(table, first.row <= self.entries[-1].row)
        self.doubts: list[Doubt] = []
        self.breaks: list[BalanceBreak] = []
        self.checked = self.unsettled = 0

    def check(self, owners: Iterable[str]) -> None:
        chain.settle_directions(self.rows, self.opening)
        for row in self.rows:
            name_party(row)
        scan = Scan(self.file, self.rows, self.opening)
        if any(row.printed for row in self.rows):
            scan.mend(owners)
        self.doubts, self.unsettled = scan.doubts, len(scan.unsettled)
        for index, expected, printed in chain.links(self.entries, self.opening):
            self.checked += 1
            if expected != printed and index not in scan.unsettled:
                self.breaks.append(
                    BalanceBreak(
                        **describe(self.file, self.entries[index]),
                        expected_balance=expected,
                        printed_balance=printed,
                        difference=printed - expected,
                    )
                )
        first = self.entries[0]
        if self.opening is None and first.balance is not None:
            self.opening = first.balance - first.signed


def _main_currency(rows: list[Draft], stated: str) -> tuple[str, list[Draft]]:
    """Amounts in different currencies are never added."""
    seen = Counter(row.currency for row in rows if row.currency)
    main = "CNY" if "CNY" in seen else seen.most_common(1)[0][0] if seen else stated or "CNY"
    return main, [row for row in rows if row.currency in ("", main)]


def _covered(stated: Period | None, entries: list[Transaction]) -> Period:
    """Without a stated period, the whole months from the first row to the last."""
    first, last = min(entry.date for entry in entries), max(entry.date for entry in entries)
    if stated:
        return min(first, stated[0]), max(last, stated[1])
    return first.replace(day=1), last + relativedelta(day=31)


def _sum(balances: list[Decimal | None]) -> Decimal | None:
    return None if None in balances else sum(filter(None, balances), ZERO)
