"""Receipts that a payment cancels: reversals, and money that only passed through."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from ..characters import key
from ..facts import Transaction
from . import words

_NEARBY = 12  # candidates tried for one receipt, which keeps a busy account linear
_REFUND_DAYS = 90
_RETURN_DAYS = 3
_LARGE = Decimal(1000)  # below this, equal amounts on one day are often chance
_ROUND_TRIP = Decimal(5000)
_FEE = Decimal("0.005")


@dataclass(slots=True)
class Receipt:
    entry: Transaction
    memo: str  # the matched copy, without names
    party: str
    salary: bool
    earned: bool  # its memo speaks of pay, rent or sales


Found = Iterator[tuple[Transaction, str]]


def undone(entries: Sequence[Transaction], receipts: list[Receipt], counted: set[int]) -> Found:
    """Receipts later paid back as a refund, and payments that came back without a word."""
    earned = {receipt.entry.row for receipt in receipts if receipt.earned}
    received: dict[tuple[Decimal, str], list[Transaction]] = defaultdict(list)
    paid: dict[tuple[Decimal, str], Transaction] = {}
    taken: set[int] = set()
    for entry in entries:
        pair = (entry.amount, entry.counterparty)
        if entry.direction == "in":
            received[pair].append(entry)
            if entry.counterparty:
                received[entry.amount, ""].append(entry)
            sent = paid.pop(pair, None) if entry.counterparty else None
            back = sent and 0 < (entry.date - sent.date).days <= _RETURN_DAYS
            if sent and back and entry.row in counted and entry.row not in earned:
                yield entry, f"the payment on line {sent.line} came back"
        elif _gives_back(entry):
            earlier = received[pair]
            while earlier and earlier[-1].row in taken:
                earlier.pop()
            if earlier and (entry.date - earlier[-1].date).days <= _REFUND_DAYS:
                taken.add(earlier[-1].row)
                if earlier[-1].row in counted:
                    yield earlier[-1], f"paid back on line {entry.line}"
        elif entry.direction == "out":
            paid[pair] = entry


def _gives_back(entry: Transaction) -> bool:
    """A wallet's neutral 退款 to a card or balance is money received, and has no such mark."""
    said = words.REFUND.search(key(entry.memo)) or entry.status == "冲正"
    return bool(said) and (entry.direction == "out" or bool(entry.paid_with and entry.counterparty))


def passed_through(
    entries: Sequence[Transaction], receipts: list[Receipt], own: Callable[[Transaction], bool]
) -> Found:
    place = {entry.row: index for index, entry in enumerate(entries)}
    amounts = {receipt.entry.amount for receipt in receipts}
    by_amount: dict[tuple[int, Decimal], deque[Transaction]] = defaultdict(deque)
    for payment in entries:
        if payment.direction == "out" and payment.amount in amounts:
            by_amount[payment.date.toordinal(), payment.amount].append(payment)
    used: set[int] = set()
    unmatched = []
    for receipt in receipts:
        entry, day = receipt.entry, receipt.entry.date.toordinal()
        queues = filter(None, (by_amount.get((day + days, entry.amount)) for days in (0, 1)))
        match = next(
            (
                (queue, payment)
                for queue in queues
                for payment in islice(queue, _NEARBY)
                if _cancels(receipt, payment, place[payment.row] > place[entry.row], own)
            ),
            None,
        )
        if match:
            match[0].remove(match[1])
            used.add(match[1].row)
            yield entry, f"the same amount left on line {match[1].line}"
        elif not receipt.earned:
            unmatched.append(entry)
    yield from _in_parts(entries, place, unmatched, used)


def _cancels(
    receipt: Receipt, payment: Transaction, later: bool, own: Callable[[Transaction], bool]
) -> bool:
    entry = receipt.entry
    if _gives_back(payment):  # it has undone a receipt already
        return False
    if payment.date != entry.date:
        overnight = not receipt.earned and bool(payment.time) and payment.time <= entry.time
        if not overnight:
            return False
    if entry.counterparty and payment.counterparty == entry.counterparty:
        return True
    # Pay stays pay when it is moved on, and so do takings moved to the holder's own account.
    if receipt.salary or entry.amount < _LARGE:
        return False
    spent = own(payment) or words.PURCHASE.search(key(payment.memo))
    return not receipt.earned or (later and not spent)


def _is_sent(entry: Transaction) -> bool:
    return entry.direction == "out" and not words.PURCHASE.search(key(entry.memo))


def _in_parts(
    entries: Sequence[Transaction],
    place: dict[int, int],
    receipts: list[Transaction],
    used: set[int],
) -> Found:
    """A large unexplained receipt that left that day in parts or less a fee, or the reverse."""
    open_rows = {entry.row for entry in receipts}

    def parts(whole: Transaction, nearby: Sequence[Transaction]) -> list[Transaction]:
        total, found = Decimal(0), []
        for entry in nearby:
            fits = _is_sent(entry) if whole.direction == "in" else entry.row in open_rows
            if fits and entry.date == whole.date and entry.row not in used:
                total += entry.amount
                found.append(entry)
                if abs(total - whole.amount) <= whole.amount * _FEE:
                    used.update(part.row for part in (whole, *found))
                    return found
                if total > whole.amount:
                    break
        return []

    for entry in receipts:
        after = entries[place[entry.row] + 1 : place[entry.row] + 1 + _NEARBY]
        if entry.amount >= _ROUND_TRIP and entry.row not in used and (sent := parts(entry, after)):
            yield entry, f"it left on line {', '.join(str(part.line) for part in sent)}"
    for index, entry in enumerate(entries if open_rows - used else ()):
        if entry.amount >= _ROUND_TRIP and entry.row not in used and _is_sent(entry):
            for part in parts(entry, entries[max(0, index - _NEARBY) : index][::-1]):
                yield part, f"it left with other receipts on line {entry.line}"
