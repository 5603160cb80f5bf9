"""The same money seen in two of an applicant's files."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import islice, permutations

from ..characters import key
from ..facts import Transaction
from ..names import bare, same_number
from . import words
from .ledger import Ledger

_CARD = re.compile(r"银行|[储借信]\w卡|农商|农信|信用社")
_NEARBY = 50
_SETTLING_DAYS = 2
_WITHDRAWAL_FEE = Decimal("0.001")

Rows = dict[Ledger, set[int]]


class _Index:
    """A file's rows by day, amount and direction. Each can be taken once."""

    def __init__(self, ledger: Ledger) -> None:
        self.rows: dict[tuple[int, Decimal, str], deque[Transaction]] = defaultdict(deque)
        for entry in ledger.entries:
            self.rows[entry.date.toordinal(), entry.amount, entry.direction].append(entry)

    def take(
        self,
        like: Transaction,
        direction: str,
        fits: Callable[[Transaction, Transaction], bool],
        days: int = 0,
        amount: Decimal | None = None,
    ) -> Transaction | None:
        for day in range(like.date.toordinal(), like.date.toordinal() + days + 1):
            queue = self.rows.get((day, amount or like.amount, direction), deque())
            for entry in islice(queue, _NEARBY):
                if fits(like, entry):
                    queue.remove(entry)
                    return entry
        return None


def duplicates(ledgers: Sequence[Ledger]) -> Rows:
    """Rows that an earlier export of the account holds, and wallet rows that a bank shows."""
    found: Rows = {ledger: set() for ledger in ledgers}
    for first, second in permutations(ledgers, 2):
        if first.wallet == second.wallet:
            if ledgers.index(first) < ledgers.index(second) and _may_be_one(first, second):
                found[second].update(_repeated(first, second))
        elif second.wallet:
            index = _Index(first)
            for entry in second.entries:
                way = entry.direction if entry.direction == "in" else "out"
                # A card's last digits need not be its account's, so they are not compared.
                on_card = _CARD.search(key(entry.paid_with)) and "提现" not in entry.memo
                if on_card and index.take(entry, way, _through_wallet, _SETTLING_DAYS):
                    found[second].add(entry.row)
    return found


def _may_be_one(first: Ledger, second: Ledger) -> bool:
    known = first.account and second.account
    return not known or same_number(first.account or "", second.account or "")


def _repeated(first: Ledger, second: Ledger) -> Iterator[int]:
    index = _Index(first)
    return (entry.row for entry in second.entries if index.take(entry, entry.direction, _alike))


def _alike(ours: Transaction, theirs: Transaction) -> bool:
    if ours.balance is not None and theirs.balance is not None:
        return ours.balance == theirs.balance
    if ours.time and theirs.time and ours.time[:5] != theirs.time[:5]:  # Excel drops the seconds
        return False
    parties = bare(ours.counterparty), bare(theirs.counterparty)
    return not all(parties) or parties[0] == parties[1]


def _through_wallet(ours: Transaction, theirs: Transaction) -> bool:
    said = key(f"{theirs.memo} {theirs.counterparty}")
    same_party = bool(ours.counterparty) and key(ours.counterparty) in said
    return same_party or bool(words.WALLET.search(said) or words.PURCHASE.search(said))


def transfers(ledgers: Sequence[Ledger]) -> Iterator[tuple[Ledger, Transaction, str]]:
    """Receipts in one file that are payments or withdrawals in another."""
    for giver, taker in permutations(ledgers, 2):
        index, from_giver = _Index(taker), partial(_between, giver, taker)
        for sent in giver.entries:
            received = None
            if giver.wallet and re.search("提现|到银行卡", sent.memo):
                net = (sent.amount / (1 + _WITHDRAWAL_FEE)).quantize(sent.amount)
                for amount in (sent.amount, net):
                    received = received or index.take(
                        sent, "in", _from_wallet, _SETTLING_DAYS, amount
                    )
            elif sent.direction == "out":
                received = index.take(sent, "in", from_giver, days=1)
            if received:
                yield taker, received, f"it left {giver.file.name} on line {sent.line}"


def _between(giver: Ledger, taker: Ledger, sent: Transaction, received: Transaction) -> bool:
    accounts = ((sent.counter_account, taker.account), (received.counter_account, giver.account))
    return any(same_number(seen, own or "") for seen, own in accounts)


def _from_wallet(_: Transaction, received: Transaction) -> bool:
    said = key(f"{received.memo} {received.counterparty}")
    return bool(words.WALLET.search(said)) or not received.counterparty
