"""The balance chain: it gives the order of the rows, missing directions, and breaks."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from ....retrieval.errors import InvalidInput
from ..characters import key
from ..facts import Transaction
from .entries import ZERO, Draft, set_amount
from .words import FAILED, PAID_IN, PAID_OUT

_when = attrgetter("entry.date", "entry.time")


class Link(NamedTuple):
    place: int
    expected: Decimal
    printed: Decimal


def links(entries: Sequence[Transaction], opening: Decimal | None = None) -> Iterator[Link]:
    """Each printed balance beside the one that the balance before it leads to."""
    running = opening
    for index, entry in enumerate(entries):
        if running is not None:
            running += entry.signed
            if entry.fee and entry.balance == running - abs(entry.fee):
                running = entry.balance
        if entry.balance is not None:
            if running is not None:
                yield Link(index, running, entry.balance)
            running = entry.balance


def ledgers(drafts: list[Draft]) -> list[list[Draft]]:
    """The rows of each sub-account, oldest first."""
    whole = in_time_order(drafts)
    groups: dict[str, list[Draft]] = defaultdict(list)
    for draft in drafts:
        groups[draft.entry.ledger].append(draft)
    if 1 < len(groups) < len(drafts) / 2:
        apart = [in_time_order(group) for group in groups.values()]
        if sum(map(_agreeing, apart)) > _agreeing(whole):
            return apart
    for draft in drafts:
        draft.entry.ledger = ""
    return [whole]


def in_time_order(drafts: list[Draft]) -> list[Draft]:
    """Files run either way, or by day one way and within a day the other, or were sorted."""
    falling = sum((a > b) - (a < b) for a, b in pairwise(map(_when, drafts))) > 0
    forwards, backwards = (drafts[::-1], drafts) if falling else (drafts, drafts[::-1])
    if all(draft.entry.balance is None for draft in drafts):
        return sorted(forwards, key=_when)
    best, most = forwards, _agreeing(forwards)
    for order in _other_orders(forwards, backwards):
        if most == len(drafts) - 1:
            break
        if (agreeing := _agreeing(order)) > most:
            best, most = order, agreeing
    return best


def _other_orders(forwards: list[Draft], backwards: list[Draft]) -> Iterator[list[Draft]]:
    yield backwards
    yield (by_day := sorted(forwards, key=lambda draft: draft.entry.date))
    yield sorted(backwards, key=lambda draft: draft.entry.date)
    yield sorted(forwards, key=_when)
    yield _threaded(by_day)


def _threaded(by_day: list[Draft]) -> list[Draft]:
    """Within each day, follow the balances from row to row."""
    order: list[Draft] = []
    for _, group in groupby(by_day, key=lambda draft: draft.entry.date):
        day = deque(group)
        closes = {draft.entry.balance for draft in day}
        waiting: dict[Decimal | None, deque[Draft]] = defaultdict(deque)
        for draft in day:
            waiting[_before(draft)].append(draft)
        balance = order[-1].entry.balance if order else None
        if balance not in waiting:
            balance = next((start for start in waiting if start not in closes), None)
        for _ in range(len(day)):
            if balance not in waiting:
                balance = next(iter(waiting))
            order.append(waiting[balance].popleft())
            if not waiting[balance]:
                del waiting[balance]
            balance = order[-1].entry.balance
    return order


def _before(draft: Draft) -> Decimal | None:
    return None if draft.entry.balance is None else draft.entry.balance - draft.entry.signed


def _moves(drafts: list[Draft], opening: Decimal | None = None) -> Iterator[Decimal | None]:
    """How far the balance moved at each row."""
    last = opening
    for draft in drafts:
        balance = draft.entry.balance
        yield None if last is None or balance is None else balance - last
        last = balance


def _agreeing(drafts: list[Draft]) -> int:
    moves = zip(drafts, _moves(drafts), strict=True)
    sized = sum(move is not None and abs(move) == draft.entry.amount for draft, move in moves)
    if sized == len(drafts) - 1 or all(draft.entry.balance is not None for draft in drafts):
        return sized
    return max(sized, sum(link[1] == link[2] for link in links([d.entry for d in drafts])))


def settle_directions(drafts: list[Draft], opening: Decimal | None) -> None:
    """Take from the balances what the rows do not say, or say from the other side's view."""
    moves = list(_moves(drafts, opening))
    contrary = [
        draft.flag is None and draft.entry.signed == -move
        for draft, move in zip(drafts, moves, strict=True)
        if move and abs(move) == draft.entry.amount
    ]
    if len(contrary) > 2 and all(contrary):
        for draft in drafts:
            set_amount(draft.entry, -draft.entry.signed)
    votes: dict[str | None, Counter[bool]] = defaultdict(Counter)
    for draft, move in zip(drafts, moves, strict=True):
        if draft.flag is not None and move:
            votes[draft.flag][move > 0] += 1
    for draft, move in zip(drafts, moves, strict=True):
        entry = draft.entry
        if move == 0 and FAILED.search(key(entry.status)):
            entry.direction = "neutral"
        elif draft.flag is not None and entry.amount:
            paid_in = move > 0 if move else _guess(draft, votes[draft.flag])
            set_amount(entry, entry.amount if paid_in else -entry.amount)


def _guess(draft: Draft, votes: Counter[bool]) -> bool:
    """For a row with no balance before it: what its flag means elsewhere, else its words."""
    entry = draft.entry
    if draft.flag and len(votes) == 1:
        return next(iter(votes))
    if entry.balance is not None and ZERO <= entry.balance < entry.amount:
        return False
    paid_in, paid_out = (re.search(words, key(entry.memo)) for words in (PAID_IN, PAID_OUT))
    if bool(paid_in) == bool(paid_out):
        raise InvalidInput(
            f"line {entry.line}: nothing shows whether {entry.amount} was paid in or out. "
            "Export the statement with signs, or with a 借/贷 column."
        )
    return bool(paid_in)
