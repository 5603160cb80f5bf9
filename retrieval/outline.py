"""A document as read: its text, cut into chunks that know their headings and their place."""

from dataclasses import dataclass

# Left, top, right and bottom as fractions of the page as displayed, from its top left corner.
Box = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True)
class Heading:
    label: str  # as printed (第八条, 3.2, （一）), or empty
    title: str = ""


@dataclass(frozen=True, slots=True)
class Region:
    """Where the characters `start:end` of a text stand in the original."""

    start: int
    end: int
    page: int  # physical, from 1
    box: Box | None = None
    confidence: float = 1.0  # below 1 only for OCR


@dataclass(frozen=True, slots=True)
class Chunk:
    """One clause, or one piece of a long clause or table. Pieces share a path."""

    path: tuple[Heading, ...]
    text: str  # always `Outline.text[start:end]`
    start: int
    end: int
    regions: tuple[Region, ...] = ()  # offsets into `text`
    context: str = ""  # the lead-in, or table header and unit, that an earlier piece holds

    @property
    def parent(self) -> tuple[Heading, ...]:
        return self.path[:-1]

    @property
    def pages(self) -> list[int]:
        return sorted({region.page for region in self.regions})


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    text: str  # the whole source text in reading order, headings included
    chunks: tuple[Chunk, ...]
    warnings: tuple[str, ...] = ()  # what was removed, doubtful or missing
