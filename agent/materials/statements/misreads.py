"""On a scan, telling a misread digit from a real break, and naming the cells in doubt."""

import re
from collections.abc import Iterable
from decimal import Decimal
from difflib import SequenceMatcher

from ..facts import Doubt
from ..names import bare
from ..text import CRISP, SURE, File
from .cells import blank
from .chain import Link, links
from .entries import Draft, set_amount
from .ledger import source
from .words import PAID_OUT

_ALIKE = ("0689", "17", "358", "56", "27", "49")


class Scan:
    """Mends the rows of one ledger in place, and records each change as a doubt."""

    def __init__(self, file: File, drafts: list[Draft], opening: Decimal | None) -> None:
        self.file, self.drafts, self.opening = file, drafts, opening
        self.entries = [draft.entry for draft in drafts]
        self.doubts: list[Doubt] = []
        self.unsettled: set[int] = set()  # rows whose break may be our own misreading

    def mend(self, owners: Iterable[str]) -> None:
        self._balances()
        self._amounts()
        self._dates()
        self._words([bare(name) for name in owners])

    def _doubt(self, draft: Draft, role: str, reason: str, value: Decimal | None = None) -> None:
        place, cell = source(self.file, draft.entry), draft.printed.get(role)
        if cell and cell.box:
            place = place.model_copy(update={"box": cell.box, "confidence": cell.confidence})
        read, row = cell.text if cell else "", draft.entry.row
        self.doubts.append(
            Doubt(field=role, read=read, reason=reason, source=place, row=row, corrected=value)
        )

    def _broken(self) -> list[Link]:
        found = links(self.entries, self.opening)
        return [link for link in found if link.expected != link.printed]

    def _balances(self) -> None:
        """A wrong balance breaks two links by opposite amounts, and its neighbours prove it."""
        off = {link.place: link.printed - link.expected for link in self._broken()}
        for index, draft in enumerate(self.drafts):
            error, balance = off.get(index), draft.entry.balance
            if draft.printed and error and balance is not None and off.get(index + 1) == -error:
                draft.entry.balance = balance - error
                del off[index + 1]
                reason = "The rows before and after it give another balance."
                self._doubt(draft, "balance", reason, draft.entry.balance)

    def _amounts(self) -> None:
        every = {link.place: link for link in links(self.entries, self.opening)}
        for index, draft in enumerate(self.drafts):
            if not draft.printed:
                continue
            if "flag" in draft.unread:
                self._doubt(draft, "flag", "Its direction cannot be read, so it is in no total.")
            link, cell = every.get(index), draft.printed["amount"]
            if link and link.expected != link.printed:
                self._break(index, draft.entry.signed + link.printed - link.expected, every)
            elif "amount" in draft.unread:
                self._doubt(draft, "amount", "It cannot be read, and is left out of the totals.")
            elif not link and cell.confidence < CRISP:
                self._doubt(draft, "amount", "The scan is unclear, and no balance checks it.")
            elif not link and _lost_its_minus(draft):
                self._doubt(draft, "amount", "It reads as a receipt, but its memo as a payment.")

    def _break(self, index: int, implied: Decimal, every: dict[int, Link]) -> None:
        draft = self.drafts[index]
        entry, cell = draft.entry, draft.printed["amount"]
        # Two balances imply an amount only if other rows vouch for both.
        around = [every.get(index - 1), every.get(index + 1)]
        vouched = all(link and link.expected == link.printed for link in around)
        lost = "amount" in draft.unread or not entry.amount
        slip = implied == -entry.signed or _shifted(entry.amount, abs(implied))
        unclear = min(cell.confidence, draft.printed.get("balance", cell).confidence) < CRISP
        if vouched and (lost or slip or (unclear and _one_digit(entry.amount, abs(implied)))):
            set_amount(entry, implied)
            self._doubt(draft, "amount", "The balances around it give another amount.", implied)
            self.unsettled.add(index)
        elif unclear or lost or slip:
            reason = f"The balances imply {implied}: a misread figure, a lost row or a real break."
            self._doubt(draft, "amount", reason)
            self.unsettled.add(index)
        else:
            self._doubt(draft, "amount", f"Clearly printed, but the balances imply {implied}.")

    def _dates(self) -> None:
        """A misread year or month would change the months that income is divided by."""
        days = [entry.date for entry in self.entries]
        for index, draft in enumerate(self.drafts):
            if not draft.printed:
                continue
            before, after = days[max(index - 1, 0)], days[min(index + 1, len(days) - 1)]
            inner = 0 < index < len(days) - 1
            astray = before <= after and not before <= days[index] <= after
            far = not inner and (after - before).days not in range(0, 93)
            if "date" in draft.unread or (inner and astray) or far:
                self._doubt(draft, "date", "It is unclear, or out of step with the rows around it.")
                if inner and astray:
                    draft.entry.date = days[index] = before

    def _words(self, owners: list[str]) -> None:
        """Words decide whether a receipt is income, and no sum checks them."""
        for draft in self.drafts:
            if not draft.printed or draft.entry.direction != "in":
                continue
            party = bare(re.split(r"\d", draft.entry.counterparty)[0])
            if any(party != name and _one_apart(party, name) for name in owners):
                self._doubt(draft, "party", "It is one character from the holder's own name.")
                continue
            if "贷款" in draft.entry.memo.split():
                self._doubt(draft, "memo", "贷款 (a loan) may be 货款 (sales) misread.")
            for role in ("party", "memo", "status"):
                cell = draft.printed.get(role)
                if cell and cell.confidence < SURE and not blank(cell.text):
                    self._doubt(draft, role, "The scan is unclear, and income depends on it.")


def _lost_its_minus(draft: Draft) -> bool:
    entry = draft.entry
    signed = entry.balance is not None and not {"flag", "in"} & draft.printed.keys()
    return signed and entry.direction == "in" and re.search(PAID_OUT, entry.memo) is not None


def _shifted(read: Decimal, implied: Decimal) -> bool:
    """The decimal point was lost."""
    return read == implied * 100


def _one_digit(read: Decimal, implied: Decimal) -> bool:
    ours, theirs = str(read), str(implied)
    if len(ours) != len(theirs):
        return len(ours) < len(theirs) and _one_apart(ours, theirs)
    changed = [{a, b} for a, b in zip(ours, theirs, strict=True) if a != b]
    return len(changed) == 1 and any(changed[0] <= set(group) for group in _ALIKE)


def _one_apart(first: str, second: str) -> bool:
    shared = sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())
    return shared > 0 and max(len(first), len(second)) - shared == 1
