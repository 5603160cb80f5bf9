"""Recurring loan repayments."""

import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from statistics import median_low

from ..characters import key
from ..facts import Repayment, Transaction
from . import words
from .cells import CENT
from .ledger import Ledger

_GRACE_DAYS = 15
_RECENT = 3  # payments that set the monthly figure, so that one prepayment does not
_VARYING = re.compile(r"第?[\d年月日期/.-]+|\s")


def recurring(
    rows: Iterable[tuple[Ledger, Transaction]], borrowed: dict[str, Decimal]
) -> list[Repayment]:
    """`borrowed` is what each lender paid out: a new loan counts from its first instalment."""
    loans: dict[str, list[tuple[Ledger, Transaction]]] = defaultdict(list)
    for ledger, entry in rows:
        if _repays(entry):
            loans[f"{entry.counterparty} {_VARYING.sub('', entry.memo)}"].append((ledger, entry))
    found = []
    for payments in loans.values():
        payments.sort(key=lambda payment: payment[1].date)
        by_month: dict[int, Decimal] = defaultdict(Decimal)
        for _, entry in payments:
            by_month[entry.date.year * 12 + entry.date.month] += entry.amount
        ledger, last = payments[-1]
        first_instalment = last.amount * 2 < borrowed.get(last.counterparty, 0)
        if len(by_month) < 2 and not first_instalment:
            continue
        every = median_low([b - a for a, b in pairwise(by_month)] or [1])
        usual = median_low(list(by_month.values())[-_RECENT:])
        found.append(
            Repayment(
                lender=last.counterparty or last.memo,
                monthly=(usual / every).quantize(CENT, ROUND_HALF_UP),
                ongoing=(ledger.end - last.date).days <= every * 31 + _GRACE_DAYS,
                payments=[ledger.entry(entry) for ledger, entry in payments],
            )
        )
    return found


def _repays(entry: Transaction) -> bool:
    """Card bills are left out: they pay for spending, and the credit report has their balance."""
    if entry.direction == "in" or not entry.amount:
        return False
    memo, party = key(entry.memo), key(entry.counterparty)
    # A wallet marks a repayment as neutral, as it does the loan itself.
    if entry.direction == "neutral" and "还款" not in memo:
        return False
    if not (words.REPAYMENT.search(memo) or words.LENDER.search(party)):
        return False
    return not (words.CARD_BILL.search(memo + party) or words.FAILED.search(key(entry.status)))
