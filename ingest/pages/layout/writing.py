"""Paragraphs and tables written out as blocks, each line with its place on the page."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ....retrieval.outline import Region
from ...blocks import Block, Row
from ..page import Page
from .lines import Line
from .paragraphs import is_centred
from .tables import Cell, Table, filled, header_rows

_WORD = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)?")
_FIGURE_IN_CHINESE = re.compile(r"[\u2e80-\uffef][\d.,%]+$")
_BROKEN = re.compile(r"([A-Za-z]+)-$")


class Writer:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = pages
        self._tables = 0

    def paragraph(self, lines: Sequence[Line]) -> Block:
        text, regions = self._join(lines, 0)
        first = lines[0]
        block = Block(text, tuple(regions), size=first.size, note=first.note, lead=first.lead)
        block.bold = all(line.bold for line in lines)
        block.italic = all(line.italic for line in lines)
        block.centred = is_centred(lines[-1]) and (len(lines) == 1 or is_centred(first))
        if (first.bold or first.italic) and not (block.bold or block.italic):
            block.lead = regions[0].end + lines[1].lead
        return block

    def table(self, table: Table) -> Iterator[Block]:
        self._tables += 1
        header = header_rows(table)
        for index, row in enumerate(table.rows):
            if filled(row):
                yield self._row(row, index < header)

    def _row(self, row: list[Cell], header: bool) -> Block:
        texts: dict[Cell, str] = {}
        regions: list[Region] = []
        start = 0
        for cell in dict.fromkeys(row):
            texts[cell], found = self._join(cell.lines, start, in_cell=True)
            regions += found
            start += len(texts[cell]) + len(" | ")
        # A merged cell is printed once, perhaps on another page than the row that borrows it.
        page = max(cell.lines[0].page.number for cell in filled(row))
        regions = [region for region in regions if region.page >= page]
        lines = [line for cell in filled(row) for line in cell.lines]
        return Block(
            " | ".join(texts.values()),
            tuple(regions),
            size=lines[0].size,
            bold=all(line.bold for line in lines),
            row=Row(self._tables, tuple(texts[cell] for cell in row), header),
        )

    def _join(
        self, lines: Sequence[Line], offset: int, in_cell: bool = False
    ) -> tuple[str, list[Region]]:
        parts, regions = [], []
        for index, line in enumerate(lines, 1):
            text, space = line.text, ""
            if index < len(lines) and not (in_cell and _is_broken_number(line, lines[index])):
                text, space = self._seam(text, lines[index].text)
            page = line.page
            end = offset + len(text)
            regions.append(Region(offset, end, page.number, page.box(line), line.confidence))
            parts += [text, space]
            offset = end + len(space)
        return "".join(parts), regions

    def _seam(self, text: str, following: str) -> tuple[str, str]:
        """A line's text, and what stands between it and the next."""
        end, start = text[-1], following[0]
        if end >= "\u2e80" or start >= "\u2e80" or end in "/—–":
            return text, ""
        if end != "-":
            # Chinese text is set solid, and may be broken inside a figure or before its unit.
            solid = _FIGURE_IN_CHINESE.search(text[-16:]) and not start.isalpha()
            return text, "" if solid else " "
        broken, rest = _BROKEN.search(text[-30:]), _WORD.match(following)
        if broken and rest and start.islower():
            stem, ending = broken[1].lower(), rest[0]
            compound = f"{stem}-{ending}" in self._words or {stem, ending} <= self._words
            if stem + ending in self._words and not compound:
                return text[:-1], ""
        return text, " " if text.endswith(" -") else ""

    @cached_property
    def _words(self) -> set[str]:
        """The document's own spelling decides whether a hyphen at a line's end is the word's."""
        words: set[str] = set()
        for page in self._pages:
            inner = (word for run in page.runs for word in run.text.lower().split()[1:])
            words.update(inner)
        return {word.strip(".,;:()") for word in words}


def _is_broken_number(line: Line, following: Line) -> bool:
    """A narrow cell breaks a long number anywhere. Two short ones stay two."""
    left, right = line.margins
    whole = line.text + following.text
    number = r"[-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\d{4}[-/]\d\d[-/]\d\d"
    full = right - left - (line.right - line.left) < line.size
    return full and len(line.text) >= 6 and bool(re.fullmatch(number, whole))
