"""Finding a statement's table among titles, repeated headers, subtotals and footers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from ..characters import key
from ..text import Line
from .cells import blank
from .columns import Header, header, stacked

_TITLE_ROWS = 200  # how far down a sheet its header may be
_DATED = re.compile(
    r"\W{0,3}(?:\d{1,4}[-/.年月 ]|\d{4}|\d\d?[a-zA-Z]{3}|[a-zA-Z]{3,9}[,.]?[ -](?:\w{3,9} )?\d)"
)
_SUMMARY = re.compile(
    r"(?:本[页日月年期]|当[页日月]|人民币|借方|贷方|收入|支出|发生额|金额|交易){0,3}"
    r"(?:[合总小累]计|汇总)(?:金额|发生额)?(?:[:(].*)?|(?:sub|page|grand)?totals?(?:[:(].*)?"
    r"|期末余额|结转下页|过次页|转下页|(?:closing|ending)balance(?:(?:asof|asat|on).*)?"
    r"|balancec(?:arriedforward|/f)"
)
OPENING = re.compile(
    r"(?:期初|上期|上页|上日|上月|承前|初始|起始)(?:余额|结余|结转)?|承[前上]页?(?:余额)?"
    r"|(?:opening|beginning|previous|starting)balance(?:(?:asof|asat|on).*)?"
    r"|(?:balance)?b(?:roughtforward|/f)(?:balance)?"
)
_FIGURE = re.compile(r"[-+(¥￥$£€]{0,2}\d[\d,. ]*\)?(?:[CD]R)?")
_LABEL = re.compile(r"\D{0,20}(?:[:：]|笔数|\d{1,7}[笔条]|[合总]计|总额|余额|发生额)|(?i:total)")
_HINT = re.compile(r"[计計汇期页承]|余额|结[余转]|total|balance|forward|b/f", re.IGNORECASE)


@dataclass(slots=True)
class Section:
    """The rows under one header, however often it is repeated."""

    header: Header
    rows: list[Line] = field(default_factory=list)
    summaries: list[Line] = field(default_factory=list)  # totals and balances carried over

    def column(self, index: int) -> list[str]:
        return [row.cells[index] for row in self.rows]

    def fullest(self, role: str) -> int | None:
        """The likeliest column of a role, passing over any that the bank leaves empty."""
        columns = self.header[role]
        holds = _has_digit if role in ("amount", "in", "out") else lambda cell: not blank(cell)
        used = (c for c in columns if any(holds(row.cells[c]) for row in self.rows))
        return next(used, columns[0] if columns else None)


@dataclass(slots=True)
class Table:
    sections: list[Section]
    notes: list[Line]  # everything outside the rows


def find_table(sheets: Iterable[Sequence[Line]]) -> Table | None:
    table = Table([], [])
    for lines in sheets:
        if any(_header_at(lines, index) for index in range(min(len(lines), _TITLE_ROWS))):
            _read_sheet(lines, table, None)
        elif table.sections and _continues(lines, table.sections[-1].header):
            _read_sheet(lines, table, table.sections[-1])
        else:
            table.notes += islice(lines, _TITLE_ROWS)
    return table if table.sections else None


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def squeezed(cell: str) -> str:
    return "".join(key(cell).split()).strip("#*:")


def _continues(lines: Sequence[Line], head: Header) -> bool:
    """A sheet with no header of its own that has the shape of the one before."""
    rows = [line.cells for line in lines if any(line.cells)]
    alike = (len(row) == len(head.headings) and _is_entry(row, head) for row in rows)
    return sum(alike) > len(rows) / 2


def _header_at(lines: Sequence[Line], index: int) -> tuple[Header, int] | None:
    """The header that starts here, and its height."""
    cells = lines[index].cells
    if sum(map(bool, cells)) < 2:
        return None
    single = header(cells)
    double = stacked(cells, lines[index + 1].cells) if index + 1 < len(lines) else None
    if double and not single and header(lines[index + 1].cells):
        return None  # a title line above the header
    if double and (not single or (double["in"] and double["out"] and not single["in"])):
        return double, 2
    return (single, 1) if single else None


def _is_entry(cells: list[str], head: Header) -> bool:
    first, *others = head["date"]
    return bool(_DATED.match(cells[first])) or any(_DATED.match(cells[i]) for i in others)


def _read_sheet(lines: Sequence[Line], table: Table, section: Section | None) -> None:
    skip = -1
    for index, line in enumerate(lines):
        cells = line.cells
        if index < skip or not any(cells):
            continue
        if section:
            cells += [""] * (len(section.header.headings) - len(cells))
        dated = section is not None and _is_entry(cells, section.header)
        if not dated and (found := _header_at(lines, index)):
            if index == skip:
                continue  # the same header again, in English
            head, skip = found[0], index + found[1]
            if not table.sections or table.sections[-1].header.columns != head.columns:
                table.sections.append(Section(head))
            section = table.sections[-1]
        elif section is None:
            table.notes.append(line)
        elif _is_summary(cells):
            section.summaries.append(line)
            table.notes.append(line)
        elif not dated and table.notes and _is_under(line, table.notes[-1]):
            table.notes.append(line)
        elif _holds_money(cells, section.header, dated):
            section.rows.append(line)
        elif section.rows and _wraps(line, section):
            _join(section.rows[-1], line)
        else:
            table.notes.append(line)


def _is_summary(cells: list[str]) -> bool:
    if not _HINT.search("".join(cells)):
        return False
    words = map(squeezed, cells)
    return any(_SUMMARY.fullmatch(word) or OPENING.fullmatch(word) for word in words)


def _is_under(line: Line, note: Line) -> bool:
    """Totals in a row beneath their labels."""
    said = "".join(note.cells)
    labels = re.search("总|合计|笔数|(?i:total)", said) and not _has_digit(said)
    return bool(labels) and line.number == note.number + 1


def _holds_money(cells: list[str], head: Header, dated: bool) -> bool:
    """A dated row is a transaction even without an amount, so that none is lost unseen."""
    amounts = [cells[index] for index in head.amounts]
    if dated:  # but not a footer that gives the time of printing
        if not all(map(blank, amounts)) or sum(map(bool, cells)) > 3:
            return True
        return any(not blank(cells[index]) for index in head["balance"])
    return any(map(_FIGURE.fullmatch, amounts)) and not any(map(_LABEL.match, cells[:2]))


def _wraps(line: Line, section: Section) -> bool:
    """The rest of a long memo or name, on a row of its own."""
    head = section.header
    wordy = {*head["memo"], *head["party"], *head["payer"], *head["payee"], *head["party_account"]}
    used = {index for index, cell in enumerate(line.cells) if cell}
    follows = line.number - section.rows[-1].number == 1 and line.sheet == section.rows[-1].sheet
    labelled = any(":" in key(cell) for cell in line.cells)
    return follows and used <= wordy - {0} and not labelled


def _join(row: Line, rest: Line) -> None:
    for index, cell in enumerate(rest.cells):
        if cell:
            row.cells[index] += f" {cell}" if cell.isascii() else cell
