"""What every reader yields: paragraphs and table rows, in reading order."""

from dataclasses import dataclass, field

from ..retrieval.outline import Region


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


@dataclass(slots=True)
class Reading:
    blocks: list[Block]
    title: str = ""  # where the file marks one
    warnings: list[str] = field(default_factory=list)
