"""Tables as rows of cells: joining their parts across pages, and finding the header."""

import re
from dataclasses import dataclass, field

from ...structure.labels import Tier, parse_label
from ..page import Page
from .lines import Line, is_label

_CLAUSES = (Tier.DECIMAL, Tier.ARTICLE, Tier.DIVISION)
_FIGURE = re.compile(
    r"[-+(（<>≤≥$¥￥ ]*\d[\d,.:/%‰()）\-—~～ ]*(?:[万亿]?元|万|个月|[年月天日倍])?"
)


@dataclass(slots=True, eq=False)
class Cell:
    lines: list[Line] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(line.text for line in self.lines)


@dataclass(slots=True, eq=False)
class Table:
    page: Page  # its last, once parts are joined
    rows: list[list[Cell]]  # a merged cell stands in each place it covers
    columns: list[tuple[float, float]]
    top: float
    bottom: float
    ruled: bool


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text))


def filled(row: list[Cell]) -> list[Cell]:
    return [cell for cell in dict.fromkeys(row) if cell.lines]


def header_rows(table: Table) -> int:
    """The first row, with any title above it and any rows that its merged cells reach into."""
    rows = table.rows
    count = 2 if len(rows) > 2 and len(set(rows[0])) == 1 else 1
    while count < min(len(rows) - 1, 4) and set(rows[count]) & set(rows[count - 1]):
        count += 1
    figures = [
        cell
        for cell in filled(rows[count - 1])
        if is_figure(cell.text) and not re.fullmatch(r"(19|20)\d\d.*|.*[年月天日]", cell.text)
    ]
    return 0 if figures else count


def absorb(table: Table, part: Table) -> bool:
    """Add the table that opens a page to the one that closed the last, if they are one."""
    if part.page.number != table.page.number + 1 or len(part.columns) != len(table.columns):
        return False
    header = [_words(row) for row in table.rows[: header_rows(table)]]
    repeated = 0
    while repeated < min(len(header), len(part.rows)) and _words(part.rows[repeated]) in header:
        repeated += 1
    if not repeated and not _same_columns(table, part):
        return False
    rows = part.rows[repeated:]
    if rows and table.rows[-1][0].lines and not rows[0][0].lines:
        if _is_rest_of(table.rows[-1], rows[0]):
            for cell, rest in dict(zip(table.rows[-1], rows.pop(0), strict=True)).items():
                cell.lines += rest.lines
        elif table.ruled:  # a merged cell that runs over the page
            blank = rows[0][0]
            rows = [[table.rows[-1][0] if c is blank else c for c in row] for row in rows]
    elif rows and table.ruled and not table.rows[-1][0].lines and len(rows) > 1:
        blank, opening = table.rows[-1][0], rows[0][0]
        if opening is rows[1][0]:  # the same, with its text on the second page
            blank.lines = opening.lines
    table.rows += rows
    table.page, table.columns = part.page, part.columns
    return True


def is_prose(table: Table) -> bool:
    """Whether the table only lays out running text, such as clauses with numbers in a margin."""
    rows = [cells for row in table.rows if (cells := filled(row))]
    paired = [cells for cells in rows if len(cells) > 1]
    if len(rows) < 2 or not paired:
        return True
    wrapped = sum(len(cells[-1].lines) for cells in paired) >= 2 * len(paired)
    clauses = [cell.text for cells in paired if (cell := clause_number(cells))]
    listed = any(text.endswith(".") for text in clauses)  # 1. 2. 3. may count a table's rows
    if len(clauses) >= 0.6 * len(paired) and (
        wrapped or (len(clauses) == len(paired) and not listed)
    ):
        return True
    (left, _), (start, right) = table.columns[0], table.columns[-1]
    beside_headings = len(table.columns) == 2 and right - start > 0.6 * (right - left)
    return not table.ruled and wrapped and beside_headings


def clause_number(cells: list[Cell]) -> Cell | None:
    """The cell before a row's text, if it holds only the number of a clause."""
    for cell in cells[-3:-1]:
        label = parse_label(cell.text)
        numbered = label and (label.kind == "1." or label.tier in _CLAUSES)
        last = cell is cells[-2] or len(cells[-2].text) == 1  # or a rulebook's R or G between
        if numbered and last and is_label(cell.text) and not is_figure(cells[-1].text):
            return cell
    return None


def _words(row: list[Cell]) -> list[str]:
    return [cell.text.replace(" ", "") for cell in row]


def _same_columns(table: Table, part: Table) -> bool:
    pairs = list(zip(table.columns, part.columns, strict=True))
    if table.ruled and part.ruled:  # facing pages differ in their margins
        return all(abs((a[1] - a[0]) - (b[1] - b[0])) < 6 for a, b in pairs)
    return all(a[0] < b[1] and b[0] < a[1] for a, b in pairs)


def _is_rest_of(row: list[Cell], rest: list[Cell]) -> bool:
    both = [(a, b) for a, b in zip(row, rest, strict=True) if a.lines and b.lines]
    if any(is_figure(a.text) or is_figure(b.text) for a, b in both):
        return False
    return len(filled(rest)) < len(row) - 1 or any(len(a.lines) > 1 for a, _ in both)
