"""Tables without upright lines, found by the space that runs down between their columns."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..page import Run
from .lines import Line, is_division, is_label, line_of, opens_item, phrases
from .tables import Cell, Table, is_figure

Span = tuple[float, float]
_LEADER = re.compile(r"[.·…_]{4}|(?:\. ){4}")
_PAGE = re.compile(r"\(?(?:\d{1,3}|[ivxIVXⅠ-Ⅻ]{1,4})\)?")


def find_tables(lines: list[Line], above: Table | None) -> list[Line | Table]:
    """`above` is the table that closed the page before, which even one row can continue."""
    items: list[Line | Table] = []
    start = 0
    while start < len(lines):
        line, table, end = lines[start], None, start + 1
        if start == 0 and above and not above.ruled and _fits(line, above.columns):
            end = _extent(lines, start, above.columns)
            table = _table(lines[start:end], above.columns)
        elif len(line.runs) > 1 and _is_row(line):
            end = _extent(lines, start, _spans(phrases(line)))
            band = lines[start:end]
            if sum(map(_is_row, band)) >= 2 and not _is_contents(band):
                table = _table(band, _columns(band))
        if table:
            items.append(table)
        else:
            items += lines[start:end]
        start = end
    return items


def _is_row(line: Line) -> bool:
    parts = phrases(line)
    if len(parts) > 1 and is_label(parts[0].text) and not is_figure(parts[1].text):
        parts = parts[1:]
    gaps = [(after.left - before.right) / line.size for before, after in pairwise(parts)]
    figures = sum(is_figure(part.text) for part in parts)
    return bool(gaps) and (max(gaps) > 1.6 or figures > 1) and not _LEADER.search(line.text)


def _is_contents(band: list[Line]) -> bool:
    rows = [line for line in band if len(line.runs) > 1]
    if not all(_PAGE.fullmatch(line.runs[-1].text) for line in rows[1:]):
        return False
    pages = [int(line.runs[-1].text) for line in rows if line.runs[-1].text.isdecimal()]
    return pages == sorted(pages) and sum(opens_item(line.text) for line in band) >= len(band) / 3


def _spans(runs: Iterable[Run], known: Sequence[Span] = ()) -> list[Span]:
    spans: list[Span] = []
    for left, right in sorted([*known, *((run.left, run.right) for run in runs)]):
        if spans and left <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(spans[-1][1], right))
        else:
            spans.append((left, right))
    return spans


def _touched(run: Run, columns: Sequence[Span]) -> list[int]:
    return [i for i, (left, right) in enumerate(columns) if run.left < right and left < run.right]


def _fits(line: Line, columns: list[Span]) -> bool:
    touched = [_touched(run, columns) for run in phrases(line)]
    aligned = all(len(found) == 1 for found in touched) and touched != [[0]]
    return aligned and (_is_row(line) or not opens_item(line.text))


def _extent(lines: list[Line], start: int, columns: list[Span]) -> int:
    """Go down until a line runs across the columns, and give back stray lines at the end."""
    end = start + 1
    for index in range(start + 1, len(lines)):
        line, before = lines[index], lines[index - 1]
        parts = phrases(line)
        fitting = [part for part in parts if len(_touched(part, columns)) < 2]
        gap = line.top - before.bottom
        if gap > 3.5 * line.size or len(fitting) < (len(parts) if len(parts) < 3 else 2):
            break
        if len(parts) < 3 and is_division(line.text):
            break
        beside = parts[0].left > columns[0][1]
        if _is_row(line) or (beside and gap < 1.2 * line.size and _touched(parts[0], columns)):
            end = index + 1
        elif index - end >= 2 or opens_item(line.text) or line.text.endswith("。"):
            break
        columns = _spans(fitting, columns)
    return end


def _columns(band: list[Line]) -> list[Span]:
    """Set by the fullest rows, so that a heading over two columns does not fuse them."""
    rows = sorted(map(phrases, band), key=len, reverse=True)
    columns: list[Span] = []
    for parts in rows:
        columns = _spans([part for part in parts if len(_touched(part, columns)) < 2], columns)
    used = [{index for part in parts for index in _touched(part, columns)} for parts in rows]
    merged, holds = [columns[0]], {0}
    for index, column in enumerate(columns[1:], 1):
        # A heading set left over figures set right makes two spans that no row has both of.
        if any(index in row and holds & row for row in used):
            merged.append(column)
            holds = {index}
        else:
            merged[-1] = (merged[-1][0], column[1])
            holds.add(index)
    return merged


def _table(band: list[Line], columns: list[Span]) -> Table:
    page = band[0].page
    placed = [_place(line, columns) for line in band]
    width = columns[-1][1] - columns[0][0]
    rules = [rule.at for rule in page.across if rule.end - rule.start > 0.7 * width]
    zones = [bisect_left(rules, line.middle) for line in band]
    gaps = [0.0, *(after.middle - before.middle for before, after in pairwise(band))]
    starts = _row_starts(placed, zones, gaps)
    rows = [[Cell() for _ in columns] for _ in starts]
    for index, cells in enumerate(placed):
        row = bisect_left(starts, index + 1) - 1
        # Cells centred on their row begin above the line that holds its figures.
        if starts[row] != index and row + 1 < len(starts):
            below = starts[row + 1]
            nearer = index + 1 == below and gaps[below] < 0.8 * gaps[index]
            row += nearer if zones[starts[row]] == zones[below] else zones[index] == zones[below]
        for column, line in cells.items():
            rows[row][column].lines.append(line)
    return Table(page, rows, columns, band[0].top, band[-1].bottom, ruled=False)


def _row_starts(placed: list[dict[int, Line]], zones: list[int], gaps: list[float]) -> list[int]:
    """The lines that open a row. The others are wrapped cells: closer, or within the same rules."""
    ruled = len(set(zones)) > 3
    usual = sorted(gaps)[len(gaps) * 3 // 4]
    starts: list[int] = []
    taken: set[int] = set()
    for index, cells in enumerate(placed):
        figures = {c for c, cell in cells.items() if is_figure(cell.text) and ":" not in cell.text}
        first = next(iter(cells.values()))
        wraps = ruled or gaps[index] < min(0.8 * usual, 1.7 * first.size)
        parted = bool(starts) and zones[index] != zones[starts[-1]]
        if (
            not starts
            or figures & taken  # one figure never stands under another in a cell
            or (parted and (not ruled or (0 in cells and len(cells) > 1)))
            or (0 in cells and not wraps and not _wraps_first_cell(placed, index))
            or (len(starts) == 1 and len(figures) > 1)
        ):
            starts.append(index)
            taken = set()
        taken |= figures
    return starts


def _wraps_first_cell(placed: list[dict[int, Line]], index: int) -> bool:
    above = placed[index - 1].get(0)
    if above is None or (len(placed[index]) > 1 and len(placed[index - 1]) > 1):
        return False
    left, right = above.margins
    return right - left > 6 * above.size and right - above.right < above.size


def _place(line: Line, columns: list[Span]) -> dict[int, Line]:
    def shared(part: Run, column: int) -> float:
        return min(part.right, columns[column][1]) - max(part.left, columns[column][0])

    held: dict[int, list[Run]] = {}
    for part in phrases(line):
        held.setdefault(max(range(len(columns)), key=lambda c: shared(part, c)), []).append(part)
    cells = {column: line_of(parts, line.page) for column, parts in held.items()}
    for column, cell in cells.items():
        cell.margins = columns[column]
    return cells
