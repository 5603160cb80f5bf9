"""From pages of runs to blocks in reading order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from ...blocks import Block
from ..page import Page, Run
from ..pieces import body_size
from .aligned import find_tables
from .columns import split_columns
from .furniture import find_furniture
from .grids import find_grids
from .lines import Line, line_of, lines_of
from .paragraphs import leading, runs_on
from .tables import Table, absorb, clause_number, filled, is_prose
from .writing import Writer

_NOTE_MARK = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹*†‡①-⑳]|\[\d+\]|\d{1,3}(?: ?[A-Z“‘\"]| [^\d\s])")
_CONTINUED = re.compile(r"[(（]\s*(?:[续續]|continued|cont['’]d)|^[续續]上?表", re.IGNORECASE)

Item = Line | Table | None  # None parts two cells of a table that only lays out text


@dataclass(slots=True)
class Layout:
    blocks: list[Block]
    furniture: list[Line]


def lay_out(pages: Sequence[Page]) -> Layout:
    body = body_size(run for page in pages for run in page.runs)
    grids = [find_grids(page) for page in pages]
    lines = [
        sorted([*lines_of(runs, page), *map(_outline, tables)], key=lambda line: line.middle)
        for page, (tables, runs) in zip(pages, grids, strict=True)
    ]
    furniture = find_furniture(pages, lines)
    dropped = set(map(id, furniture))
    items: list[Item] = []
    notes: dict[int, list[Line]] = {}
    for page, (tables, _), on_page in zip(pages, grids, lines, strict=True):
        kept = [line for line in on_page if id(line) not in dropped]
        tops = {line.top for line in kept if not line.runs}
        tables = [table for table in tables if table.top in tops]
        above = items[-1] if items and isinstance(items[-1], Table) else None
        found, notes[page.number] = _read_page(page, kept, tables, above, body)
        _continue_table(above, found)
        items += found
    items = [part for item in items for part in _unwrapped(item)]
    return Layout(list(_blocks(items, notes, Writer(pages), body)), furniture)


def _outline(table: Table) -> Line:
    """A table as one line without runs. Manuals box their running header in a small table."""
    cells = [cell for row in table.rows[:4] for cell in filled(row)]
    text = " ".join(cell.text for cell in cells)
    left, right, size = table.columns[0][0], table.columns[-1][1], cells[0].lines[0].size
    return Line(text, left, table.top, right, table.bottom, size, page=table.page)


def _read_page(
    page: Page, lines: list[Line], tables: list[Table], above: Table | None, body: float
) -> tuple[list[Line | Table], list[Line]]:
    """The page's lines and tables in reading order, and its footnotes."""
    runs = [run for line in lines for run in line.runs]
    stretches = list(split_columns(runs))
    items: list[Line | Table] = []
    notes: list[Line] = []
    waiting = sorted(tables, key=lambda table: table.top)
    for stretch in stretches:
        whole = len(stretches) == 1
        column = [line for line in lines if line.runs] if whole else lines_of(stretch, page)
        margins = _margins(column, page, alone=whole)
        for line in column:
            line.margins = margins
        notes += _take_notes(column, body, bool(tables))
        floor = page.height if stretch is stretches[-1] else max(run.bottom for run in stretch)
        for table in [t for t in waiting if t.top < floor and (whole or _under(t, stretch))]:
            waiting.remove(table)
            items += find_tables([line for line in column if line.middle < table.top], None)
            items.append(table)
            column = [line for line in column if line.middle >= table.top]
        items += find_tables(column, None if items else above)
    return items + waiting, notes


def _under(table: Table, stretch: list[Run]) -> bool:
    return table.columns[0][0] < max(run.right for run in stretch)


def _margins(lines: list[Line], page: Page, alone: bool) -> tuple[float, float]:
    """Where the column's lines begin, and how far a line must reach to have been wrapped."""
    left = min(line.left for line in lines)
    ends = sorted(lines, key=lambda line: -line.right)
    for index, line in enumerate(ends[:3]):
        level = [other for other in ends[index : index + 3] if line.right - other.right < line.size]
        share = (line.right - left) / page.width if alone else 1
        if (share > 0.45 and len(level) >= 2) or (
            share > 0.28 and len(level) >= 3 and _wraps(level)
        ):
            return left, line.right
    return left, max(ends[0].right, 0.78 * page.width if alone else 0)


def _wraps(lines: list[Line]) -> bool:
    """Lines of one length are a narrow column if they stop in mid-sentence, else a list."""
    return any(line.text[-1].isalnum() for line in lines)


def _take_notes(column: list[Line], body: float, has_tables: bool) -> list[Line]:
    """Footnotes are the small print that ends a column, from a marked line on."""
    start = len(column)
    while start and column[start - 1].size < 0.93 * body:
        start -= 1
    for index in range(start, len(column)):
        line = column[index]
        if line.top < 0.3 * line.page.height or not _NOTE_MARK.match(line.text):
            continue
        if line.page.scanned and line.text[0].isdecimal():
            continue  # sizes are too rough to tell it from a heading
        if (not start and not has_tables and line.text[0].isdecimal()) or len(line.runs) > 2:
            return []
        # The rest of a long note from the page before may stand above the first mark.
        carried = 0 < start < index and column[start].text[0].islower()
        notes = column[start if carried else index :]
        del column[start if carried else index :]
        for note in notes:
            note.note, note.hanging = True, note.text[0] in "¹²³⁴⁵⁶⁷⁸⁹"
        return notes
    return []


def _continue_table(above: Table | None, found: list[Line | Table]) -> None:
    """A caption such as 表1（续） and a unit may stand between a table's two parts."""
    for index, item in enumerate(found[:3]):
        if above and isinstance(item, Table):
            between = [line.text for line in found[:index] if isinstance(line, Line)]
            if (not between or any(map(_CONTINUED.search, between))) and absorb(above, item):
                del found[: index + 1]
            return


def _unwrapped(item: Item) -> Iterator[Item]:
    if not isinstance(item, Table) or not is_prose(item):
        yield item
        return
    seen = set()
    for row in item.rows:
        cells = [cell for cell in filled(row) if cell not in seen]
        seen.update(cells)
        if number := clause_number(cells):
            at, text = cells.index(number), cells[-1]
            label = [line for cell in cells[at:-1] for line in cell.lines]
            first = text.lines[0]
            opening = line_of([*label, first], first.page)
            opening.margins, opening.hanging = first.margins, True
            text.lines[0] = opening
            cells = [text, *cells[:at]]  # notes in the margin follow their clause
        for cell in cells:
            # The first cell may hold the rest of a paragraph from the page before.
            if cell is not cells[0] or row is not item.rows[0] or row[0].lines:
                yield None
            yield from cell.lines


def _blocks(
    items: list[Item], notes: dict[int, list[Line]], writer: Writer, body: float
) -> Iterator[Block]:
    """A page's footnotes follow the paragraph that runs off it."""
    step = leading(item for item in items if isinstance(item, Line))

    def written(items: Iterable[Item]) -> Iterator[list[Block]]:
        for part in _paragraphs(items, step, body):
            yield list(writer.table(part)) if isinstance(part, Table) else [writer.paragraph(part)]

    due = [number for number in sorted(notes, reverse=True) if notes[number]]
    for blocks in written(items):
        while due and blocks and due[-1] < blocks[0].regions[0].page:
            yield from chain.from_iterable(written(notes[due.pop()]))
        yield from blocks
    for number in reversed(due):
        yield from chain.from_iterable(written(notes[number]))


def _paragraphs(items: Iterable[Item], step: float, body: float) -> Iterator[list[Line] | Table]:
    paragraph: list[Line] = []
    for item in items:
        if paragraph and not (isinstance(item, Line) and runs_on(paragraph, item, step, body)):
            yield paragraph
            paragraph = []
        if isinstance(item, Line):
            paragraph.append(item)
        elif item:
            yield item
    if paragraph:
        yield paragraph
