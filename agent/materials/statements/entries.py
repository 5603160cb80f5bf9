"""The rows of a table as transactions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from ....retrieval.errors import InvalidInput
from ..characters import key, legible
from ..facts import Transaction
from ..text import Cell, Line, around
from . import cells
from .cells import Period, blank
from .table import Section

ZERO = Decimal("0.00")
_DIGITAL: Mapping[str, Cell] = {}
_ACCOUNT = re.compile(r"\(?(?<![\d*])(?:\d[\d*]{7,}|\*{2,}\d{3,})\)?|\(\d{4}\)")
_UNIT = re.compile(r"[(:](?:人民币)?(万元|千元|分)")
_SCALES = {"万元": Decimal(10_000), "千元": Decimal(1000), "分": cells.CENT}
_CURRENCIES = {
    "CNY": "人民币|rmb|cny|^156$|^0?0?1$|本币|^元$",
    "USD": "美元|usd",
    "HKD": "港[币元]|hkd",
    "EUR": "欧元|eur",
    "GBP": "英镑|gbp",
    "JPY": "日元|jpy",
    "SGD": "新加坡元|sgd",
    "AUD": "澳大利亚元|澳元|aud",
    "CAD": "加拿大元|加元|cad",
}


@dataclass(slots=True)
class Draft:
    """A transaction, with what later steps need to know of how it was printed."""

    entry: Transaction
    currency: str = ""
    flag: str | None = None  # set while the direction is unknown
    printed: Mapping[str, Cell] = field(default_factory=lambda: _DIGITAL)  # by role, on a scan
    unread: tuple[str, ...] = ()  # roles whose scanned cell made no sense
    names: tuple[str, str, str, str] | None = None  # payer, account, payee, account


def currency(text: str) -> str:
    return next((code for code, words in _CURRENCIES.items() if re.search(words, key(text))), "")


def drafts(section: Section, period: Period | None, unit: str) -> list[Draft]:
    """In file order. Raises InvalidInput on a cell of a digital file that cannot be read."""
    reader = _Reader(section, unit)
    days, times = reader.moments()
    known = cells.dates(days, period)
    if not known:
        raise InvalidInput(
            f"line {section.rows[0].number}: {days[0]!r} is not a full date. "
            "Save the dates as YYYY-MM-DD."
        )
    date = next(known[day] for day in days if day in known)
    texts = zip(reader.memos(), *map(reader.text, ("status", "paid_with", "account")), strict=True)
    found = []
    for line, day, time, (memo, status, paid_with, ledger) in zip(
        section.rows, days, times, texts, strict=True
    ):
        date = known.get(day, date)  # some banks print a day's date once
        entry = Transaction(0, line.number, date, ZERO, "neutral", time=time, memo=memo)
        entry.status, entry.paid_with, entry.ledger = status, paid_with, ledger
        found.append(draft := Draft(entry))
        reader.place(draft, line)
        if day not in known and (draft.printed or not (blank(day) or day in '"〃同上')):
            _refuse(draft, line, "date", day)
    reader.amounts(found)
    reader.parties(found)
    return found


def name_party(draft: Draft) -> None:
    """Where payer and payee have a column each, the direction says which is the other side."""
    if draft.names:
        payer, payer_account, payee, payee_account = draft.names
        paid = draft.entry.direction == "out"
        draft.entry.counterparty = payee if paid else payer
        draft.entry.counter_account = payee_account if paid else payer_account


def _refuse(draft: Draft, line: Line, role: str, cell: str) -> None:
    if not draft.printed:
        what = "a date" if role == "date" else "an amount with at most two decimals"
        raise InvalidInput(f"line {line.number}: {cell[:40]!r} is not {what}. Correct that cell.")
    draft.unread += (role,)


class _Reader:
    def __init__(self, section: Section, unit: str) -> None:
        self.section, self.unit = section, unit
        self.at = {role: section.fullest(role) for role in section.header.columns if role}
        if self.at.get("in") is not None and self.at.get("out") is not None:
            sides = (*self.raw("in"), *self.raw("out"))
            if not all(map(blank, sides)):
                self.at.pop("amount", None)

    def raw(self, role: str) -> list[str]:
        index = self.at.get(role)
        return [""] * len(self.section.rows) if index is None else self.section.column(index)

    def text(self, role: str) -> list[str]:
        return _cleaned(self.raw(role))

    def moments(self) -> tuple[list[str], list[str]]:
        """Each row's date, and its time, which may have a column of its own."""
        head = self.section.header

        def dated(index: int) -> tuple[int, bool]:
            first = (row.cells[index] for row in self.section.rows[:200])
            return sum(len(cells.split_time(cell)[0]) >= 8 for cell in first), not timed(index)

        def timed(index: int) -> bool:
            return re.search("时|time", key(head.headings[index])) is not None

        self.at["date"] = main = max(head["date"], key=dated)
        days, times = map(list, zip(*map(cells.split_time, self.raw("date")), strict=True))
        for index in head["date"]:
            if timed(index) and index != main and not any(times):
                times = list(map(cells.clock, self.section.column(index)))
        return days, times

    def memos(self) -> list[str]:
        """Every column of words about the transaction, those under unknown headings too."""
        head = self.section.header
        columns = [self.section.column(index) for index in sorted(head["memo"] + head[""])]
        wordy = [_cleaned(column) for column in columns if re.search(r"[^\W\d]", "".join(column))]
        if len(wordy) == 1:
            return wordy[0]
        if not wordy:
            return [""] * len(self.section.rows)
        return [" ".join(dict.fromkeys(filter(None, row))) for row in zip(*wordy, strict=True)]

    def place(self, draft: Draft, line: Line) -> None:
        draft.entry.sheet = line.sheet
        if line.printed:
            filled = [cell for cell in line.printed if cell.text]
            draft.entry.page = filled[0].page
            draft.entry.box = around(cell.box for cell in filled if cell.page == filled[0].page)
            draft.entry.confidence = min(cell.confidence for cell in filled)
            if draft.entry.confidence < 1:
                places = {role: line.printed[i] for role, i in self.at.items() if i is not None}
                sides = [places[role] for role in ("amount", "in", "out") if role in places]
                stated = max(sides, key=lambda cell: len(cell.text.strip("0.-")))
                head = self.section.header
                memos = [line.printed[index] for index in head["memo"] + head[""]]
                if wordy := [cell for cell in memos if re.search(r"[^\W\d]", cell.text)]:
                    places["memo"] = min(wordy, key=lambda cell: cell.confidence)
                draft.printed = places | {"amount": stated}

    def figures(self, role: str, found: list[Draft]) -> list[Decimal | None]:
        if (index := self.at.get(role)) is None:
            return [None] * len(found)
        unit = _UNIT.search(key(self.section.header.headings[index]))
        scale = _SCALES.get(unit[1] if unit else self.unit)
        comma = cells.decimal_comma(self.raw(role)[:2000])
        values: list[Decimal | None] = []
        for draft, line in zip(found, self.section.rows, strict=True):
            cell = _scanned(line.cells[index]) if draft.printed else line.cells[index]
            try:
                values.append(cells.money(cell, comma and not draft.printed, scale))
            except ValueError:
                values.append(None)
                if role != "fee":
                    _refuse(draft, line, role if role == "balance" else "amount", cell)
        return values

    def amounts(self, found: list[Draft]) -> None:
        codes = {cell: currency(cell) for cell in set(self.raw("currency"))}
        extras = self.figures("balance", found), self.figures("fee", found), self.raw("currency")
        for draft, balance, fee, cell in zip(found, *extras, strict=True):
            draft.entry.balance, draft.entry.fee, draft.currency = balance, fee, codes[cell]
        if "amount" in self.at:
            self._one_column(found)
        else:
            self._two_columns(found)
        self._refuse_empty(found)

    def _refuse_empty(self, found: list[Draft]) -> None:
        """A balance alone may open an account. Any other row without an amount has lost it."""
        indexes = self.section.header.amounts
        rows = zip(found, self.section.rows, strict=True)
        nil = [(draft, line) for draft, line in rows if not (draft.entry.amount or draft.printed)]
        for draft, line in nil:
            lost = draft.entry.balance is None or len(nil) == len(found)
            if lost and all(blank(line.cells[index]) for index in indexes):
                raise InvalidInput(f"line {line.number} has a date but no amount. Correct it.")

    def _two_columns(self, found: list[Draft]) -> None:
        ins, outs = self.figures("in", found), self.figures("out", found)
        # Some banks print money out with a minus. Elsewhere a minus there undoes a payment.
        sign = 1 if sum(1 if value < 0 else -1 for value in outs if value) > 0 else -1
        for draft, paid_in, paid_out in zip(found, ins, outs, strict=True):
            paid = sign * (paid_out or ZERO)
            set_amount(draft.entry, (paid_in or ZERO) + paid)
            if paid > 0 or (paid_in or ZERO) < 0:
                draft.entry.status = draft.entry.status or "冲正"

    def _one_column(self, found: list[Draft]) -> None:
        values, flags = self.figures("amount", found), self._flags()
        ways = {flag: cells.direction(flag) for flag in set(flags)}
        marked = [value for value, flag in zip(values, flags, strict=True) if ways[flag] == "out"]
        spent = [value for value in (marked or values) if value]
        negative = sum(value < 0 for value in spent)
        signed = negative > (len(spent) / 2 if marked else 0)
        # A spreadsheet drops no sign, but a bank may print only the plus.
        pluses = [cell.startswith("+") for cell in self.raw("amount")]
        for draft, value, flag, plus in zip(found, values, flags, pluses, strict=True):
            entry, value, way = draft.entry, value or ZERO, ways[flag]
            if draft.printed and not way and any(ways.values()) and entry.balance is None:
                entry.amount, draft.unread = abs(value), (*draft.unread, "flag")
            elif way == "neutral" or (not flag and any(ways.values()) and entry.balance is None):
                entry.amount = abs(value)
            elif signed or plus or way == "in":
                set_amount(entry, value)
            elif way == "out":
                set_amount(entry, -value)
            else:
                entry.amount, draft.flag = value, flag
            if way in ("in", "out") and entry.direction not in (way, "neutral"):
                entry.status = entry.status or "冲正"

    def _flags(self) -> list[str]:
        """The column that gives the direction, which may be headed 类型 or the like."""
        if "flag" in self.at:
            return self.raw("flag")
        head = self.section.header
        for index in head["amount"] + head["memo"] + head[""]:
            column = self.section.column(index)
            if any(column) and all(_DIRECTION.fullmatch(key(word)) for word in column):
                return column
        return self.raw("flag")

    def parties(self, found: list[Draft]) -> None:
        names = self.text("party")
        if "party" not in self.at and len(set(self.raw("holder"))) > 2:
            names = self.text("holder")  # a 户名 that changes is the other side's
        elif "party" not in self.at and ("payer" in self.at) != ("payee" in self.at):
            names = self.text("payer" if "payer" in self.at else "payee")
        elif "party" not in self.at and "payer" in self.at:
            columns = map(self.text, ("payer", "payer_account", "payee", "payee_account"))
            for draft, four in zip(found, zip(*columns, strict=True), strict=True):
                draft.names = four
            return
        pairs = list(zip(names, self.text("party_account"), strict=True))
        parted = {pair: _name_and_account(*pair) for pair in set(pairs)}
        for draft, pair in zip(found, pairs, strict=True):
            draft.entry.counterparty, draft.entry.counter_account = parted[pair]


def _name_and_account(name: str, account: str) -> tuple[str, str]:
    if not name and not account.isascii():
        name, account = account, ""  # 对方账户 may hold the name
    if glued := _ACCOUNT.search(name):
        account = account or glued[0].strip("()")
        name = f"{name[: glued.start()]} {name[glued.end() :]}".strip(" /|-,，:：")
    return name, account


_DIRECTION = re.compile(
    r"[借贷收支]方?|收入|支出|[转汇存][入出]|支取|[来往入出]账|不计收支|[dc]r?|debit|credit|in|out"
    r"|deposit|withdrawal|"
)


def set_amount(entry: Transaction, signed: Decimal) -> None:
    entry.amount = abs(signed)
    entry.direction = "in" if signed > 0 else "out" if signed else "neutral"


def _cleaned(column: list[str]) -> list[str]:
    clean = {cell: "" if blank(cell) else _one_line(legible(cell)) for cell in set(column)}
    return [clean[cell] for cell in column]


def _one_line(text: str) -> str:
    if "\n" in text:
        text = re.sub(r"(?<=[^\x00-\x7f])[\r\n]+", "", text)
    return " ".join(text.split()).strip("='\"`")


def _scanned(cell: str) -> str:
    """OCR confuses points with commas, and 0 and 1 with letters. The chain checks the result."""
    text = key(cell).replace(" ", "").replace("一", "-")
    if found := re.fullmatch(r"([-+¥]{0,2})([\dol][\dol.,]*)[.,:]([\dol]{2})", text):
        whole = re.sub("[.,]", "", found[2])
        return f"{found[1]}{whole}.{found[3]}".replace("o", "0").replace("l", "1")
    return text
