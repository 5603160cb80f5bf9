"""Spreadsheets as documents: a sheet's name, then its bands, are the headings over its rows."""

from collections.abc import Iterator
from itertools import count

from ...retrieval.errors import Unreadable
from ..blocks import Block, Reading
from ..structure.labels import parse_label
from ..structure.lines import is_title
from .kinds import Kind
from .sheet_looks import Look, as_shown, looks
from .sheets import Grid, Place, grids
from .tables import Cell, row_block


def read_workbook(name: str, data: bytes, kind: Kind) -> Reading:
    sheets = grids(name, data)
    try:
        styles = looks(data, kind)
    except Exception as error:  # both libraries let any error of a malformed part through
        raise Unreadable(
            f"{name} has damaged cell formats. Open it in Excel and save it again."
        ) from error
    reading, tables = Reading([]), count()
    for grid in sheets:
        blocks = list(_Sheet(grid, styles.get(grid.name, {}), tables).blocks())
        if blocks and grid.hidden:
            reading.warnings.append(f"The hidden sheet {grid.name} was left out.")
        elif blocks:
            if not reading.blocks and not blocks[0].row and is_title(blocks[0].text, generous=True):
                reading.title = " ".join(blocks[0].text.split())
            reading.blocks += [Block(grid.name, level=1, part=True)] if grid.name else []
            reading.blocks += blocks
    return reading


class _Sheet:
    def __init__(self, grid: Grid, styles: dict[Place, Look], tables: Iterator[int]) -> None:
        self._tables = tables
        rows: list[list[Cell]] = [
            [_cell(text, styles.get((r, c), Look())) for c, text in enumerate(row)]
            for r, row in enumerate(grid.rows)
        ]
        used = sorted({c for row in rows for c, cell in enumerate(row) if cell})
        for (top, left), (bottom, right) in grid.merges:
            if top < len(rows) and left < len(rows[top]) and (cell := rows[top][left]):
                for row in rows[top : bottom + 1]:
                    row[left : right + 1] = [cell] * len(row[left : right + 1])
        # A column that holds nothing of its own still shows how wide a merged cell is.
        self._rows = [row[used[0] : used[-1] + 1] for row in rows] if used else []
        self._width = used[-1] - used[0] + 1 if used else 0

    def blocks(self) -> Iterator[Block]:
        table, height = next(self._tables), 0  # rows of the table so far
        above: list[Cell] = []
        after_gap = False
        for position, row in enumerate(self._rows):
            cells = list({id(cell): cell for cell in row if cell}.values())
            if not cells or all(any(cell is other for other in above) for cell in cells):
                after_gap = after_gap or not cells
                continue
            widest = max(cells, key=lambda cell: sum(place is cell for place in row))
            wide = 2 * sum(place is widest for place in row) > self._width
            if len(cells) == 1 and (wide or not height or after_gap or widest[0].bold):
                started = any(
                    any(earlier) for earlier in self._rows[max(position - 3, 0) : position]
                )
                yield from self._lines(
                    widest[0], started and self._width > 1 and (wide or widest[0].bold), position
                )
                if self._starts_table(position + 1):
                    table, height = next(self._tables), 0
            elif height and wide and self._is_band(widest[0], cells, position):
                yield Block(widest[0].text, level=2)
                table, height = next(self._tables), 1
                yield from filter(
                    None, [row_block(table, [c for c in row if c is not widest], True)]
                )
            else:
                if height and after_gap and self._starts_table(position):
                    table, height = next(self._tables), 0
                second_tier = (
                    height == 1
                    and any(cell is other for cell in cells for other in above)
                    and not _has_figures(cells)
                )
                form_field = any(
                    cell[0].text.endswith(("：", ":")) or "：" in cell[0].text[:6] for cell in cells
                )
                yield from filter(None, [row_block(table, row, not height or second_tier)])
                height += bool(height) or not form_field
            above, after_gap = cells, False

    def _starts_table(self, position: int) -> bool:
        """A header row is words only, and bold or followed by figures."""
        rows = [[cell for cell in row if cell] for row in self._rows[position : position + 2]]
        if len(rows) < 2 or len(rows[0]) < 2 or _has_figures(rows[0]):
            return False
        return all(cell[0].bold for cell in rows[0]) or _has_figures(rows[1])

    def _is_band(self, cell: Block, cells: list[Cell], position: int) -> bool:
        """A wide title that shares its row with a column heading."""
        below = [c[0] for row in self._rows[position + 1 : position + 2] for c in row if c]
        if len(cells) > 2 or cells[0][0] is not cell or _has_figures(cells) or not below:
            return False
        widest = max(below, key=lambda block: sum(other is block for other in below))
        return is_title(cell.text) and (cell.bold > widest.bold or cell.centred > widest.centred)

    def _lines(self, cell: Block, may_be_band: bool, position: int) -> Iterator[Block]:
        lines = [line.strip() for line in cell.text.splitlines() if line.strip()]
        leads_rows = any(
            len({id(c) for c in row if c}) > 1 for row in self._rows[position + 1 : position + 3]
        )
        band = may_be_band and leads_rows and len(lines) == 1 and is_title(lines[0], generous=True)
        band = band and not parse_label(lines[0]) and not any(mark in lines[0] for mark in "：:")
        for line in lines:
            yield Block(line, level=2 if band else None)


def _cell(text: str, look: Look) -> Cell:
    shown = (
        as_shown(text, look.number_format) if look.number_format not in ("", "General") else text
    )
    return [Block(shown, bold=look.bold, centred=look.centred)] if shown else []


def _has_figures(cells: list[Cell]) -> bool:
    return any(cell[0].text.strip("-%.,0123456789") == "" for cell in cells)
