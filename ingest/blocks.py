"""What every reader yields: paragraphs and table rows, in reading order."""

from dataclasses import dataclass, field

from ..retrieval.outline import Region

UNREAD = "Text that needs OCR was not read."  # a warning after which a file is read again


@dataclass(frozen=True, slots=True)
class Row:
    table: int  # the same for all rows of one table, across pages
    cells: tuple[str, ...]  # a merged cell's text stands in each place it covers
    header: bool = False


@dataclass(slots=True)
class Block:
    """A paragraph with its wrapped lines joined, a heading, or a table row."""

    text: str
    regions: tuple[Region, ...] = ()  # one a printed line or cell; offsets into `text`
    level: int | None = None  # from 1, where a style, tag or bookmark calls it a heading
    size: float | None = None  # type size in points
    bold: bool = False
    centred: bool = False
    row: Row | None = None
    italic: bool = False
    lead: int = 0  # leading characters set in another face, as in a run-in heading
    note: bool = False  # a footnote or a code line: text, never a heading
    numbered: bool = False  # the file's own numbering made its label, so it is no cross-reference
    part: bool = False  # names a whole part of the file, as a sheet's name does
    contents: bool = False  # marked as a line of a table of contents


@dataclass(slots=True)
class Reading:
    blocks: list[Block]
    title: str = ""  # where the file marks one
    warnings: list[str] = field(default_factory=list)
