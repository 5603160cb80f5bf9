"""Spreadsheets as documents: a sheet's name, then its bands, are the headings over its rows."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

from ...retrieval.errors import Unreadable
from ..blocks import Block, Reading
from ..structure.labels import Tier, parse_label
from ..structure.lines import is_title
from .kinds import Kind
from .sheet_looks import Look, as_shown, looks
from .sheets import Grid, Place, grids
from .tables import Cell, continues_header, distinct, row_block


def read_workbook(name: str, data: bytes, kind: Kind) -> Reading:
    sheets = grids(name, data)
    try:
        styles = looks(data, kind)
    except Exception as error:  # both libraries let any error of a malformed part through
        raise Unreadable(f"{name} has damaged formats. Save it again from Excel.") from error
    reading, tables = Reading([]), count()
    for grid in sheets:
        blocks = list(_Sheet(_cells(grid, styles.get(grid.name, {})), tables).blocks())
        if blocks and grid.hidden:
            reading.warnings.append(f"The hidden sheet {grid.name} was left out.")
        elif blocks:
            reading.title = reading.title if reading.blocks else _title(blocks)
            reading.blocks += [Block(grid.name, level=1, part=True)] if grid.name else []
            reading.blocks += blocks
    return reading


def _title(blocks: list[Block]) -> str:
    for block in blocks[:2]:
        label = parse_label(block.text)
        if block.row or block.level or (label and label.tier is not Tier.ANNEX):
            break
        if (
            is_title(block.text[label.end if label else 0 :], generous=True)
            and "：" not in block.text
        ):
            return " ".join(block.text.split())
    return ""


def _cells(grid: Grid, styles: dict[Place, Look]) -> list[list[Cell]]:
    """The rows, without the empty columns to either side."""
    rows = [
        [_cell(text, styles.get((r, c), Look())) for c, text in enumerate(row)]
        for r, row in enumerate(grid.rows)
    ]
    for (top, left), (bottom, right) in grid.merges:
        if top < len(rows) and left < len(rows[top]) and (cell := rows[top][left]):
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [cell] * len(row[left : right + 1])
    used = {c for row in rows for c, cell in enumerate(row) if cell}
    left, right = min(used, default=0), max(used, default=0)
    return [row[left : right + 1] for row in rows]


def _cell(text: str, look: Look) -> Cell:
    shown = as_shown(text, look.number_format) if look.number_format else text
    return [Block(shown, bold=look.bold, centred=look.centred)] if shown else []


class _Sheet:
    def __init__(self, rows: list[list[Cell]], tables: Iterator[int]) -> None:
        self._rows, self._tables = rows, tables
        self._width = max(map(len, rows), default=0)
        self._table = next(tables)
        self._header: list[Cell] | None = None
        self._in_header = False

    def blocks(self) -> Iterator[Block]:
        above: list[Cell] = []
        gap = titled = False
        for position, row in enumerate(self._rows):
            cells = _filled(row)
            if {id(cell) for cell in cells} <= {id(cell) for cell in above}:
                gap = gap or not cells
                continue
            widest = _widest(row)
            wide = 2 * sum(cell is widest for cell in row) > self._width
            if len(cells) == 1 and (wide or gap or not self._header or widest[0].bold):
                prominent = (wide or widest[0].bold) and titled
                yield from _paragraphs(widest[0], prominent and self._leads_rows(position))
                if self._is_header(position + 1):
                    self._start_table()
            elif wide and self._header and self._is_band(position):
                yield Block(widest[0].text, level=2)
                self._start_table()
                yield from self._row([cell for cell in cells if cell is not widest])
            else:
                if gap and self._is_header(position):
                    self._start_table()
                yield from self._row(row)
            above, gap = row, False
            titled = titled or not _names_sheet(widest[0].text)

    def _start_table(self) -> None:
        self._table, self._header = next(self._tables), None

    def _row(self, row: list[Cell]) -> Iterator[Block]:
        if self._header is None:
            self._in_header = True
            # "编制单位：" and "单位：万元" stand above the header, and belong with it.
            fields = any("：" in cell[0].text[:12] for cell in _filled(row))
            self._header = None if fields else row
        else:
            self._in_header = self._in_header and continues_header(self._header, row)
            self._header = row if self._in_header else self._header
        columns = None if self._in_header else self._header
        if block := row_block(self._table, row, self._in_header, columns):
            yield block

    def _leads_rows(self, position: int) -> bool:
        return any(len(_filled(row)) > 1 for row in self._rows[position + 1 : position + 3])

    def _is_header(self, position: int) -> bool:
        """A header row is words only, and bold or followed by figures."""
        rows = [_filled(row) for row in self._rows[position : position + 2]]
        if len(rows) < 2 or len(rows[0]) < 2 or _has_figures(rows[0]):
            return False
        return all(cell[0].bold for cell in rows[0]) or (
            _has_figures(rows[1]) and len(rows[0]) >= len(rows[1])
        )

    def _is_band(self, position: int) -> bool:
        """A wide title that shares its row with a column's heading."""
        row, below = self._rows[position], self._rows[position + 1 : position + 2]
        cells, title = _filled(row), _widest(row)
        if (
            len(cells) > 2
            or cells[0] is not title
            or _has_figures(cells)
            or not any(map(any, below))
        ):
            return False
        this, other = title[0], _widest(below[0])[0]
        return is_title(this.text) and (this.bold > other.bold or this.centred > other.centred)


def _paragraphs(cell: Block, may_be_band: bool) -> Iterator[Block]:
    lines = [line.strip() for line in cell.text.splitlines() if line.strip()]
    for line in lines:
        label = parse_label(line)
        band = may_be_band and len(lines) == 1 and not label and is_title(line, generous=True)
        yield Block(
            line,
            level=2 if band and not {"：", ":"} & set(line) else None,
            note=_names_sheet(line, alone=False),
        )


def _names_sheet(text: str, alone: bool = True) -> bool:
    """附件1 above a table names the sheet, and heads no part of it."""
    label = parse_label(text)
    return (
        label is not None
        and label.tier is Tier.ANNEX
        and not (alone and text[label.end :].strip("：: "))
    )


def _filled(row: list[Cell]) -> list[Cell]:
    return [cell for cell in distinct(row) if cell]


def _widest(row: list[Cell]) -> Cell:
    widths = Counter(id(cell) for cell in row if cell)
    return max(row, key=lambda cell: widths[id(cell)])


def _has_figures(cells: list[Cell]) -> bool:
    return any(not cell[0].text.strip("-%.,0123456789") for cell in cells)
