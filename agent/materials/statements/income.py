"""Which receipts are not income, and why."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple, get_args

from ....retrieval.settings import Section
from ..characters import key
from ..facts import Doubtful, Reason, Transaction
from ..names import bare, is_company, romanised, same_name
from . import words
from .matching import Receipt, passed_through, undone

DOUBTFUL: tuple[Reason, ...] = get_args(Doubtful)


class IncomePolicy(Section):
    table = "income"
    counts: tuple[Doubtful, ...] = ()


class Ruling(NamedTuple):
    reason: Reason
    why: str
    part: Decimal | None = None  # where only some of the amount is left out


def _compiled(rules: list[tuple[Reason, str, str]]) -> list[tuple[re.Pattern[str], Ruling]]:
    return [(re.compile(pattern), Ruling(reason, why)) for reason, why, pattern in rules]


_DECISIVE, _SUGGESTIVE, _PAYERS = map(_compiled, (words.DECISIVE, words.SUGGESTIVE, words.PAYERS))
_OWN = Ruling("own_account_transfer", "from the holder's own account")
# A wallet's category says less than it seems to, and 红包 here is any transfer.
_CATEGORY = re.compile(r"转账红包|信用借还")
_FIRM = re.compile(r"(?<![^\s:/,;|-])[^\s:/,;|-]{2,30}(?:公司|中心)")
_LATIN_NAME = re.compile(r"[A-Za-z][A-Za-z ,/.]{3,30}")
_PIECES = re.compile(r"[\s:/,;|()\d*_-]+|支付宝|微信|转账|转入|汇入|汇款|来自|跨行|网银|他行")
_PART_REFUNDED = re.compile(r"已退款\(?¥?(\d{1,12}\.\d\d)")


def assess(entries: Sequence[Transaction], owners: Iterable[str]) -> dict[int, Ruling | None]:
    """By row: a ruling for each receipt left out, and None for one that says it was earned."""
    own = _Owners(owners, entries)
    receipts = [_receipt(entry) for entry in entries if entry.direction == "in"]
    employers = {receipt.entry.counterparty for receipt in receipts if receipt.salary} - {""}
    rulings: dict[int, Ruling | None] = {}
    for receipt in receipts:
        ruling = _by_words(receipt, own, receipt.entry.counterparty in employers)
        if ruling or receipt.earned:
            rulings[receipt.entry.row] = ruling

    def still_counted() -> list[Receipt]:
        ruled = ((receipt, rulings.get(receipt.entry.row)) for receipt in receipts)
        return [receipt for receipt, ruling in ruled if not ruling or ruling.reason in DOUBTFUL]

    for entry, why in undone(entries, receipts, {r.entry.row for r in still_counted()}):
        rulings[entry.row] = Ruling("refund_or_reversal", why)
    for entry, why in passed_through(entries, still_counted(), own.is_party):
        rulings[entry.row] = Ruling("same_day_in_out", why)
    return rulings


def _receipt(entry: Transaction) -> Receipt:
    """Names are no evidence of purpose: an employer may be called 理财顾问."""
    memo, party = _CATEGORY.sub(" ", key(entry.memo)), key(entry.counterparty)
    if len(party) > 3:
        memo = memo.replace(party, " ")
    if "公司" in memo or "中心" in memo:
        party = " ".join([party, *_FIRM.findall(memo)])
        # Words before a name may run into it, so only the name's last characters are dropped.
        memo = _FIRM.sub(lambda firm: _lead(firm[0]), memo)
    salary = words.SALARY.search(memo) is not None
    return Receipt(entry, memo, party, salary, salary or words.TRADE.search(memo) is not None)


def _lead(firm: str) -> str:
    """The word of purpose that a glued memo begins with, as in 代发工资某某公司."""
    start = firm[:4]
    known = words.SALARY.search(start) or any(pattern.search(start) for pattern, _ in _DECISIVE)
    return start if known else " "


def _by_words(receipt: Receipt, own: "_Owners", from_employer: bool) -> Ruling | None:
    entry = receipt.entry
    if entry.status and words.FAILED.search(status := key(entry.status)):
        part = _PART_REFUNDED.search(status)
        amount = min(Decimal(part[1]), entry.amount) if part else None
        return Ruling("refund_or_reversal", f"its status is {entry.status}", amount)
    ruling = _first(_DECISIVE, receipt.memo)
    if not ruling and not receipt.earned:
        ruling = _first(_SUGGESTIVE, receipt.memo)
    # A bank may print the holder as the other side of its own postings.
    if ruling and ruling.reason not in ("gift", "one_off_receipt", "reimbursement"):
        return ruling
    if own.is_party(entry) or (not receipt.salary and own.in_memo(entry)):
        return _OWN
    if ruling or receipt.salary or from_employer:
        return ruling
    if not entry.counterparty and re.fullmatch(r"(?:活期)?(?:存款|续存)", receipt.memo):
        return Ruling("cash_deposit", "a deposit with no payer")
    ruling = _first(_PAYERS, receipt.party)
    if ruling and ruling.reason == "provident_fund_withdrawal":
        return ruling
    if receipt.earned:
        return None
    if ruling and (ruling.reason == "loan_proceeds" or not words.CHANNEL.search(receipt.memo)):
        return ruling
    receipt.earned = words.CHANNEL.search(receipt.memo) is not None
    receipt.salary = "代发" in receipt.memo
    return _OWN if not receipt.earned and own.may_hide(entry.counterparty) else None


def _first(rules: list[tuple[re.Pattern[str], Ruling]], text: str) -> Ruling | None:
    for pattern, ruling in rules:
        if pattern.search(text):
            return ruling
    return None


class _Owners:
    """The applicant and the holder, and the accounts seen under their names."""

    def __init__(self, names: Iterable[str], entries: Sequence[Transaction]) -> None:
        self.given = [name for name in names if len(name.replace("*", "")) > 1]
        self.names = set(map(bare, self.given))
        parties = {entry.counterparty for entry in entries}
        if any(_LATIN_NAME.fullmatch(party) for party in parties):  # else spare the slow import
            self.names.update(*(romanised(name) for name in self.given if not name.isascii()))
        self.parties = set(filter(self._is_own, parties))
        own = (entry for entry in entries if entry.counterparty in self.parties)
        self.accounts = {entry.counter_account for entry in own} - {""}

    def may_hide(self, party: str) -> bool:
        return "*" in party and any(same_name(party, name) for name in self.given)

    def _is_own(self, party: str) -> bool:
        if "*" in party:  # one visible character also fits many a customer
            return len(bare(party).replace("*", "")) > 1 and self.may_hide(party)
        if bare(party) in self.names:
            return True
        at_bank = re.split(r"[(/ -]", key(party))[0] in self.names and "银行" in party
        return at_bank or (self._among(party) and not is_company(party))

    def _among(self, text: str) -> bool:
        return any(piece in self.names for piece in _PIECES.split(key(text)))

    def is_party(self, entry: Transaction) -> bool:
        if entry.counterparty:
            return entry.counterparty in self.parties
        return entry.counter_account in self.accounts

    def in_memo(self, entry: Transaction) -> bool:
        """Where the payer is named only in the memo, or a payment company stands in between."""
        if entry.counterparty and not words.WALLET.search(key(entry.counterparty)):
            return False
        if self._among(entry.memo):
            return True
        latin = [name for name in self.given if name.isascii()]
        said = set(re.findall(r"[a-z]+", key(entry.memo))) if latin else set()
        return any(set(re.findall(r"[a-z]{3,}", key(name))) - {"mrs"} <= said for name in latin)
