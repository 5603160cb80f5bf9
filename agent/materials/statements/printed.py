"""A statement's rows from printed pages. Its header gives the columns, and amounts the rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise

from ....ingest.pages.layout.lines import Line as Printed
from ....ingest.pages.layout.lines import lines_of, phrases
from ....ingest.pages.page import Page, Run
from ..characters import key
from ..content import printed_cell, printed_line
from ..text import DAY, Cell, Line, around
from .columns import Header, header, meaning
from .table import Table, find_table

_HEADER_LINES = 4
_FIGURE = re.compile(r"(?:rmb|cny)? ?[-+(¥$£]{0,2} ?\d[\d,. ]*\)? ?(?:[cd]r)?")
_NOTE = re.compile(
    r"^[^\d:]{0,8}(?:[合总]计|总[额数]|笔数|总收入|总支出|打印|户名|[账卡]号|提示|说明|total)[^\d:]{0,6}:"
    r"|第 ?\d+ ?/? ?\d* ?页|共 ?\d+ ?页|^page \d|^\d{1,3} ?/ ?\d{1,3}$|^[-_=]{20}"
)
_DATE = re.compile(DAY)


@dataclass(slots=True)
class _Columns:
    header: Header
    headings: list[Run]
    spans: list[tuple[float, float]]  # each heading's, widened by what stands under it

    def learn(self, page: Page, runs: list[Run]) -> None:
        walls = [rule.at for rule in page.down]
        for index, heading in enumerate(self.headings):
            left = max((at for at in walls if at <= heading.left + 1), default=None)
            right = min((at for at in walls if at >= heading.right - 1), default=None)
            if left and right and len(self._under(left + 2, right - 2)) == 1:
                self.spans[index] = (left, right)
        for run in runs:
            if len(under := self._under(run.left, run.right)) == 1:
                left, right = self.spans[under[0]]
                self.spans[under[0]] = (min(left, run.left), max(right, run.right))

    def _under(self, left: float, right: float) -> list[int]:
        return [i for i, run in enumerate(self.headings) if run.left < right and left < run.right]

    def place(self, line: Printed) -> list[tuple[int, Run]]:
        runs = (
            part
            for run in line.runs
            for part in (_words(run) if len(self._under(run.left, run.right)) > 1 else [run])
        )
        return [(self._column(run), run) for run in runs]

    def _column(self, run: Run) -> int:
        shared = [min(run.right, right) - max(run.left, left) for left, right in self.spans]
        best = max(range(len(shared)), key=shared.__getitem__)
        # A figure set right may stand clear of a heading set left, and nearer to the next.
        beyond = shared[best] <= 0 and run.right <= self.spans[best][0]
        if beyond and best - 1 in self.money and _FIGURE.fullmatch(key(run.text)):
            return best - 1
        return best

    @property
    def money(self) -> list[int]:
        return self.header.amounts + self.header["balance"]


def printed_table(pages: Sequence[Page]) -> Table | None:
    rows: list[Line] = []
    notes: list[Line] = []
    numbers, columns = count(1), None
    for page in pages:
        for found, lines in _parts(lines_of(page.runs, page)):
            if found:
                columns = found
                rows.append(Line(next(numbers), list(found.header.headings)))
            for group in _rows(page, lines, columns, bool(found)) if columns else lines:
                number = next(numbers)
                if isinstance(group, Printed):
                    cells = [printed_cell(number, page, run) for run in phrases(group)]
                    notes.append(printed_line(number, cells))
                else:
                    rows.append(printed_line(number, [_cell(number, page, runs) for runs in group]))
    table = find_table([rows])
    if table:
        table.notes = sorted(table.notes + notes, key=lambda line: line.number)
    return table


def _parts(lines: list[Printed]) -> Iterator[tuple[_Columns | None, list[Printed]]]:
    """The lines above the page's first header, then each header with the lines under it."""
    columns, start, index = None, 0, 0
    while index < len(lines):
        if found := _header(lines[index : index + _HEADER_LINES + 1]):
            yield columns, lines[start:index]
            height, columns = found
            start = index = index + height
        else:
            index += 1
    yield columns, lines[start:]


def _header(lines: list[Printed]) -> tuple[int, _Columns] | None:
    """The header that starts here, and its height: headings wrap, or have English beneath.

    A title just above would fuse some headings, so a better band one line down wins.
    """
    best, most = None, (0, 0)
    for above in range(2):
        band: list[Printed] = []
        for line in lines[above : above + _HEADER_LINES]:
            apart = band and line.top - band[-1].bottom > 1.2 * line.size
            if apart or re.search(r"\d{2}|:", key(line.text)):
                break
            band.append(line)
            headings = _stack(
                [part for line in band for run in phrases(line) for part in _words(run, han=True)]
            )
            named = sum(bool(meaning(run.text)[0]) for run in headings)
            score = (named, sum(len(line.runs) > 1 or line is not band[0] for line in band))
            if score > most and (found := header([run.text for run in headings])):
                spans = [(run.left, run.right) for run in headings]
                best, most = None if above else (len(band), _Columns(found, headings, spans)), score
    return best


def _stack(runs: list[Run]) -> list[Run]:
    groups: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.left):
        if groups and run.left < max(other.right for other in groups[-1]) - 1:
            groups[-1].append(run)
        else:
            groups.append([run])
    return [
        Run(
            " ".join(run.text for run in sorted(group, key=lambda run: run.top)),
            *(group[0].left, group[0].top, max(run.right for run in group), group[0].bottom),
            group[0].size,
        )
        for group in groups
    ]


def _words(run: Run, han: bool = False) -> list[Run]:
    """Cells so close that they were read as one run, cut apart at its spaces."""
    words = list(re.finditer(r"\S+", run.text))
    if len(words) < 2 or (han and any(word[0].isascii() or len(word[0]) < 2 for word in words)):
        return [run]

    def at(offset: int) -> float:
        widths = [1 if char.isascii() else 2 for char in run.text]
        return run.left + (run.right - run.left) * sum(widths[:offset]) / sum(widths)

    return [
        replace(run, text=word[0], left=at(word.start()), right=at(word.end())) for word in words
    ]


def _rows(
    page: Page, lines: list[Printed], columns: _Columns, headed: bool
) -> Iterator[Printed | list[list[Run]]]:
    """Each row as its cells' runs, and each line outside the table as it is."""
    free = list(map(_is_note, lines))
    full = (line for line, note in zip(lines, free, strict=True) if not note and len(line.runs) > 2)
    columns.learn(page, [run for line in full for run in line.runs])
    placed, money = [columns.place(line) for line in lines], columns.money
    anchors = [
        index
        for index, cells in enumerate(placed)
        if not free[index]
        and any(
            column in money
            and _FIGURE.fullmatch(key(run.text))
            and (len(cells) > 2 or "." in run.text)
            for column, run in cells
        )
    ]
    owner = _owners(page, lines, anchors, free, headed)
    dates = columns.header["date"]
    row: list[list[Run]] = []
    last = None
    for index, line in enumerate(lines):
        # A dated line that no row takes, or a second date in a row, has lost its amounts.
        dated = any(at == dates[0] and _DATE.match(run.text) for at, run in placed[index])
        if dated and len(placed[index]) > 3:
            owner.setdefault(index, index)
        again = row and dated and any(_DATE.match(run.text) for run in row[dates[0]])
        if row and (owner.get(index) != last or again):
            yield row
            row = []
        if (last := owner.get(index)) is None:
            yield line
            continue
        row = row or [[] for _ in columns.headings]
        for column, run in placed[index]:
            row[column].append(run)
    if row:
        yield row


def _is_note(line: Printed) -> bool:
    dated = len(line.runs) > 3 and any(_DATE.match(run.text) for run in line.runs[:2])
    return not dated and any(_NOTE.search(key(run.text)) for run in (line, line.runs[0]))


def _owners(
    page: Page, lines: list[Printed], anchors: list[int], free: list[bool], headed: bool
) -> dict[int, int]:
    """Wrapped lines go to the row on their side of a rule, or else of the widest gap."""

    def gap(index: int) -> float:
        """Between this line and the next, in type sizes."""
        upper, lower = lines[index], lines[index + 1]
        ruled = any(upper.middle < rule.at < lower.middle for rule in page.across)
        return (lower.middle - upper.middle) / upper.size + 10 * ruled

    owner = {index: index for index in anchors}
    for upper, lower in pairwise(anchors):
        gaps = {index: gap(index) for index in range(upper, lower)}
        widest = max(gaps.values())
        cut = max(index for index in gaps if gaps[index] > widest - 0.15)
        between = (index for index in range(upper + 1, lower) if not free[index])
        owner |= {index: upper if index <= cut else lower for index in between}
    for edge, step in ((anchors[0], -1), (anchors[-1], 1)) if anchors else ():
        index = edge + step
        reach = 1.7 if step > 0 or headed else 1.0
        while 0 <= index < len(lines) and not free[index] and gap(min(index, index - step)) < reach:
            owner[index] = edge
            index += step
    return owner


def _cell(number: int, page: Page, runs: list[Run]) -> Cell:
    text = runs[0].text if runs else ""
    for before, run in pairwise(runs):
        # Chinese and numbers wrap anywhere. English wraps at spaces, and a time follows a date.
        latin = before.text[-1].isascii() and run.text[0].isascii()
        spaced = latin and (before.text[-1].isalpha() or ":" in run.text[:3])
        text += " " * spaced + run.text
    box = around(map(page.box, runs))
    return Cell(
        text, number, None, page.number, box, min((run.confidence for run in runs), default=1)
    )
