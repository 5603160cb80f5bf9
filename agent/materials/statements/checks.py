"""Whether a statement agrees with itself and with its applicant."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..characters import key
from ..facts import BalanceBreak, Check, Fact, Status, Transaction
from ..names import same_name
from ..text import FIGURE, Text, yuan
from . import words
from .cells import Period
from .entries import ZERO
from .heading import figures
from .table import Table, squeezed

_SIDES = {
    "in": "收入|贷方|存入|转入|入账|credits?|deposits?|money in|paid in",
    "out": "支出|借方|支取|转出|出账|debits?|withdrawals?|money out|paid out",
}
_SUM = r"(?:交易|发生|算术|金?额|[合总累]计|汇总|总){0,4}"
_GRAND = re.compile(
    r"(?:人民币|本期|发生额|金额|交易)?(?:[合总]计|汇总)(?:\(.*\))?|(?:grand)?totals?"
)
_COUNT = (
    r"(?:(?<![^\s,#])共计?|(?<![入出方])总笔数:?|交易笔数:?|记录[总条]?数:?)"
    r"\s?(\d{1,7})(?!\d| ?[页.]|,\d)"
)
_DEPOSIT_INTEREST = re.compile(r"(?:个人|账户|活期|存款|批量|季度|利息|结息|存入|入账|收入|\s)+")
_POSTING_DAYS = 7  # between a trade and its posting


def balance_chain(checked: int, breaks: Sequence[BalanceBreak], doubtful: int) -> Check:
    name = "balance_chain"
    if breaks:
        lines = ", ".join(str(found.line) for found in breaks[:20])
        detail = f"The balance does not follow from the one before on line {lines}."
        return Check(name=name, status="failed", detail=detail)
    if not checked:
        return Check(name=name, status="unverified", detail="The file has no balances to follow.")
    if doubtful:
        detail = f"{doubtful} scanned cells are in doubt. Compare them with the original."
        return Check(name=name, status="unverified", detail=detail)
    detail = (
        f"All {checked} balances follow. A careful forger repairs them; only the bank can tell."
    )
    return Check(name=name, status="passed", detail=detail)


def holder(printed: Fact[str], applicant: str | None) -> Iterator[Check]:
    status: Status = "unverified"
    if printed.value is None or printed.source is None:
        detail = "The file names no holder."
        if not applicant:
            detail += " Give the applicant's name, or their own transfers count as income."
    elif not applicant:
        return
    elif not same_name(printed.value, applicant):
        detail = "The holder is not the applicant."
        near = len(set(printed.value) - set(applicant)) <= 1
        status = "unverified" if printed.source.confidence < 1 and near else "failed"
    elif "*" in printed.value:
        detail = "The holder's name is masked. What shows of it fits the applicant."
    else:
        status, detail = "passed", "The holder is the applicant."
    yield Check(name="holder", status=status, detail=detail)


def totals(
    text: Text, table: Table, entries: Sequence[Transaction], wallet: bool
) -> Iterator[Check]:
    """Printed totals and counts against the rows. Pages and sheets may each print their own."""
    printed = _printed_totals(text, table)
    if not printed:
        return
    found: dict[str, set[Decimal]] = {"rows": {Decimal(len(entries))}}
    for side in _SIDES:
        rows = [entry for entry in entries if entry.direction == side]
        undone = [
            entry for entry in entries if entry.status and words.FAILED.search(key(entry.status))
        ]
        total = sum((entry.amount for entry in rows), ZERO)
        # Banks net a red-ink reversal against its own side, and wallets may leave closed rows out.
        own = sum((entry.amount for entry in undone if entry.direction == side), ZERO)
        found[side] = {total, total - own, total - sum((entry.amount for entry in undone), ZERO)}
        printed_sums = printed.get(side, [])
        if wallet and undone and side == "out" and printed_sums and max(printed_sums) < total:
            found[side].update(printed_sums)  # net of partial refunds, which the rows do not give
    wrong = [
        f"{name} is printed as {values[-1]}, and the rows give {max(found[name])}"
        for name, values in printed.items()
        if not found[name] & {*values, sum(values, ZERO)}
    ]
    if not wrong:
        yield Check(name="totals", status="passed", detail="The printed totals match the rows.")
    else:
        status: Status = "unverified" if text.scanned else "failed"
        yield Check(name="totals", status=status, detail=f"Total {'; total '.join(wrong)}.")


def _printed_totals(text: Text, table: Table) -> dict[str, list[Decimal]]:
    printed: dict[str, list[Decimal]] = defaultdict(list)
    for section in table.sections:
        for line in section.summaries:
            if any(_GRAND.fullmatch(squeezed(cell)) for cell in line.cells):
                for side in _SIDES:
                    if (index := section.fullest(side)) is not None:
                        printed[side] += map(abs, figures(line, [index]))
    for side, names in _SIDES.items():
        pattern = (
            rf"(?<![^\s,;#(])(?:[总已]|total |本[期页])?(?:{names}){_SUM}"
            r"(?: total)?(?:\(元\))?[:\s]{1,4}"
            rf"(?:\d{{1,7}} ?笔[,\s]{{0,4}}共?)?[¥$£]?({FIGURE})(?![ 笔]?笔|[-/年])"
        )
        if not printed[side]:
            printed[side] = [abs(yuan(found[1])) for found in text.matches(pattern)]
    printed["rows"] = [Decimal(found[1]) for found in text.matches(_COUNT) if not _of_side(found)]
    return {name: values for name, values in printed.items() if values}


def _of_side(count: re.Match[str]) -> bool:
    """共 3 页, or 收入 共 5 笔, is not the number of rows."""
    before = count.string[max(0, count.start() - 8) : count.start()].rpartition("\n")[2]
    after = count.string[count.end() : count.end() + 2].strip()
    unit = "共" not in count[0] or after[:1] in ("笔", "条")
    return not unit or re.search("[收支借贷][入出方]|页", before) is not None


def counterparties(entries: Sequence[Transaction]) -> Iterator[Check]:
    """English statements name the other side in the description."""
    if not any(entry.counterparty or (entry.memo and entry.memo.isascii()) for entry in entries):
        detail = "No row names the other side, so the holder's own transfers may count as income."
        yield Check(name="counterparties", status="unverified", detail=detail)


def interest_dates(entries: Sequence[Transaction]) -> Iterator[Check]:
    """Interest on a Chinese current account is settled on the 20th of a quarter's last month."""
    paid = [
        entry
        for entry in entries
        if entry.direction == "in"
        and "息" in entry.memo
        and _DEPOSIT_INTEREST.fullmatch(entry.memo)
    ]
    odd = [entry for entry in paid if entry.date.month % 3 or not 20 <= entry.date.day <= 22]
    if odd:
        # Closing an account or a deposit also pays interest, so this alone proves nothing.
        days = ", ".join(str(entry.date) for entry in odd[:12])
        detail = f"Interest was posted on {days}, not on the 21st of a quarter's last month."
        yield Check(name="interest_dates", status="unverified", detail=detail)
    elif paid:
        yield Check(name="interest_dates", status="passed", detail="Interest was posted when due.")


def period(stated: Period | None, entries: Sequence[Transaction]) -> Iterator[Check]:
    if stated:
        outside = [
            entry
            for entry in entries
            if max((stated[0] - entry.date).days, (entry.date - stated[1]).days) > _POSTING_DAYS
        ]
        if outside:
            detail = (
                f"Line {outside[0].line} is dated {outside[0].date}, outside the stated period."
            )
            status: Status = "unverified" if outside[0].confidence < 1 else "failed"
            yield Check(name="period", status=status, detail=detail)
