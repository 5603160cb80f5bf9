"""Cut sections into chunks: one a clause, and a long one at paragraph or sentence ends."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from ...retrieval.outline import Chunk, Heading, Region
from .context import contexts, lead_in
from .labels import Tier
from .lines import Line
from .tree import Section

LIMIT = 3000  # bytes of UTF-8: 1,000 Chinese characters, or some 500 English words

_CUTS = [
    re.compile(r"[。！？][”’」）)]*\s*|[.!?][\"”)]*\s+(?=[A-Z“\"(])"),
    re.compile(r"[；;]\s*| \| "),
    re.compile(r"[，、：]|,\s"),
    re.compile(r"\s+"),
]


@dataclass(frozen=True, slots=True)
class _Span:
    line: Line
    start: int  # within the line
    end: int
    context: list[str]  # what a chunk that starts here lacks
    size: int


def cut(lines: list[Line], sections: list[Section]) -> tuple[str, list[Chunk]]:
    """The document's text, and its chunks."""
    text = "\n".join(line.text for line in lines)
    starts = [0, *accumulate(len(line.text) + 1 for line in lines)]
    chunks = []
    lead_ins: dict[tuple[Heading, ...], str] = {}
    headers: dict[int, list[str]] = {}
    for section, following in zip(sections, [*sections[1:], Section(())], strict=False):
        path = section.path
        has_children = len(following.path) > len(path) and following.path[: len(path)] == path
        lead_ins[path] = lead_in(section.lines[-1]) if has_children else ""
        if has_children and _only_names(section):
            continue
        inherited = [lead_ins.get(path[:depth], "") for depth in range(1, len(path))]
        for spans in _pieces(_spans(section.lines, headers)):
            start = starts[spans[0].line.index] + spans[0].start
            end = starts[spans[-1].line.index] + spans[-1].end
            regions = (r for span in spans for r in _regions(span, starts[span.line.index] - start))
            context = _context(inherited, spans)
            chunks.append(Chunk(path, text[start:end], start, end, tuple(regions), context))
    return text, chunks


def _context(inherited: list[str], spans: list[_Span]) -> str:
    """What the piece's first line and first row need, and the piece does not hold itself."""
    row = next((span for span in spans if span.line.block.row), spans[0])
    needed = dict.fromkeys([*inherited, *spans[0].context, *row.context])
    held = [span.line.text[span.start : span.end] for span in spans]
    return "\n".join(
        text for text in needed if text and not any(line.endswith(text) for line in held)
    )


def _only_names(section: Section) -> bool:
    """Whether the path says all that the section does, so that it needs no chunk."""
    line = section.lines[0]
    if section.named != len(section.lines) or section.named > 2:
        return False
    if not line.label or line.block.level or line.label.tier in (Tier.DIVISION, Tier.ANNEX):
        return True
    return _size(section.path[-1].title) <= 45 and not re.search("[，,：:]", line.rest)


def _spans(lines: list[Line], headers: dict[int, list[str]]) -> Iterator[_Span]:
    for line, context in zip(lines, contexts(lines, headers), strict=True):
        for start, end in _fit(line.text, 0, len(line.text), 0):
            yield _Span(line, start, end, context, _size(line.text[start:end]))


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _fit(text: str, start: int, end: int, coarseness: int) -> Iterator[tuple[int, int]]:
    """The whole stretch if it fits a chunk, or else its sentences, phrases or words."""
    if _size(text[start:end]) <= LIMIT:
        yield start, end
    elif coarseness == len(_CUTS):
        yield from ((at, min(at + LIMIT // 4, end)) for at in range(start, end, LIMIT // 4))
    else:
        for stop in [*(found.end() for found in _CUTS[coarseness].finditer(text, start, end)), end]:
            if stop > start:
                yield from _fit(text, start, stop, coarseness + 1)
                start = stop


def _pieces(spans: Iterator[_Span]) -> Iterator[list[_Span]]:
    piece: list[_Span] = []
    size = 0
    for span in spans:
        if piece and (size + span.size > LIMIT or _turns_page_in_table(piece[-1], span)):
            last = piece[-1]  # a lead-in goes with what it introduces
            moves = len(piece) > 1 and lead_in(last.line) and last.size + span.size < LIMIT
            moved = [last] if moves else []
            yield piece[: len(piece) - len(moved)]
            piece, size = moved, sum(other.size + 1 for other in moved)
        piece.append(span)
        size += span.size + 1
    if piece:
        yield piece


def _turns_page_in_table(before: _Span, span: _Span) -> bool:
    """So that a row is cited by its own page."""
    above, below = before.line.block, span.line.block
    if above is below or not (above.row and below.row and above.regions and below.regions):
        return False
    return above.regions[0].page != below.regions[0].page


def _regions(span: _Span, shift: int) -> Iterator[Region]:
    regions = span.line.block.regions
    first = bisect_right(regions, span.start, key=lambda region: region.end) if span.start else 0
    for position in range(first, len(regions)):
        region = regions[position]
        if span.end < len(span.line.text) and region.start >= span.end:
            break
        start, end = max(region.start, span.start) + shift, min(region.end, span.end) + shift
        yield Region(start, end, region.page, region.box, region.confidence)
