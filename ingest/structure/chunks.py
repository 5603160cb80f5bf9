"""Cut sections into chunks: one a clause, and a long one at paragraph or sentence ends."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from ...retrieval.outline import Chunk, Heading, Region
from .labels import Tier, parse_label
from .lines import Line
from .tree import Section

LIMIT = 3000  # bytes of UTF-8: 1,000 Chinese characters, or some 500 English words
_CONTEXT = 300  # characters

_CUTS = [
    re.compile(r"[。！？][”’」）)]*\s*|[.!?][\"”)]*\s+(?=[A-Z“\"(])"),
    re.compile(r"[；;]\s*| \| "),
    re.compile(r"[，、：]|,\s"),
    re.compile(r"\s+"),
]
_TABLE_NOTE = re.compile(r"[单單]位|^续?附?表|(?i:^table|in (?:thousands|millions))")


@dataclass(frozen=True, slots=True)
class _Span:
    line: Line
    start: int  # within the line
    end: int
    context: str  # what a chunk that starts here lacks
    size: int


def cut(lines: list[Line], sections: list[Section]) -> tuple[str, list[Chunk]]:
    """The document's text, and its chunks."""
    text = "\n".join(line.text for line in lines)
    starts = [0, *accumulate(len(line.text) + 1 for line in lines)]
    chunks = []
    lead_ins: dict[tuple[Heading, ...], str] = {}
    for position, section in enumerate(sections):
        following = sections[position + 1].path if position + 1 < len(sections) else ()
        has_children = (
            len(following) > len(section.path) and following[: len(section.path)] == section.path
        )
        last = section.lines[-1]
        lead_ins[section.path] = _tail(last.text) if has_children and _introduces(last) else ""
        if has_children and section.named == len(section.lines) and _only_names(section):
            continue
        inherited = [lead_ins.get(section.path[:n], "") for n in range(1, len(section.path))]
        for spans in _pieces(
            list(
                _spans(
                    section.lines[section.caption :]
                    if section.path[-1:] and _in_title(section)
                    else section.lines
                )
            )
        ):
            start = starts[spans[0].line.index] + spans[0].start
            end = starts[spans[-1].line.index] + spans[-1].end
            regions = [
                region
                for span in spans
                for region in _regions(span, starts[span.line.index] - start)
            ]
            context = "\n".join(filter(None, [*inherited, spans[0].context]))
            chunks.append(Chunk(section.path, text[start:end], start, end, tuple(regions), context))
    return text, chunks


def _in_title(section: Section) -> bool:
    return bool(section.caption) and section.path[-1].title.replace(" ", "") in section.lines[
        0
    ].text.replace(" ", "")


def _only_names(section: Section) -> bool:
    """Whether the path says all that the heading's lines do."""
    line = section.lines[0]
    if len(section.lines) > 2:
        return False
    if section.tier in (Tier.DIVISION, Tier.ANNEX) or line.block.level or line.unnumbered:
        return True
    return len(section.path[-1].title.encode()) <= 45 and not re.search("[，,：:]", line.rest)


def _introduces(line: Line) -> bool:
    return not line.block.row and line.text.endswith(("：", ":", "—", "–"))


def _tail(text: str) -> str:
    """The closing sentences of a paragraph, as many as fit a context."""
    if len(text) <= _CONTEXT:
        return text
    tail = text[-_CONTEXT:]
    boundary = _CUTS[0].search(tail[:-1]) or _CUTS[2].search(tail[:-1])
    return tail[boundary.end() :] if boundary else tail


def _spans(lines: list[Line]) -> Iterator[_Span]:
    lead_ins: list[tuple[str, str]] = []  # each with the kind of its own label
    header: list[str] = []
    table = None
    for position, line in enumerate(lines):
        row = line.block.row
        label = None if row else parse_label(line.text)
        kind = label.kind if label else ""
        if row:
            if row.table != table:
                table, header = row.table, _table_notes(lines[max(position - 2, 0) : position])
                heading = True
            context = [text for _, text in lead_ins if text not in header] + header
            heading = heading and (row.header or not any(" | " in text for text in header))
            if heading and len(header) < 6:
                header = [*header, line.text[: 2 * _CONTEXT]]
        else:
            if not line.block.note and (
                kind or not lead_ins or not lead_ins[-1][0] or _introduces(line)
            ):
                kinds = [other for other, _ in lead_ins]
                del lead_ins[kinds.index(kind) if kind in kinds else len(kinds) if kind else 0 :]
            context = [text for _, text in lead_ins]
            if _introduces(line):
                lead_ins.append((kind if position else "", _tail(line.text)))
        for start, end in _fit(line.text, 0, len(line.text), 0):
            yield _Span(line, start, end, "\n".join(context), _size(line.text[start:end]))


def _table_notes(above: list[Line]) -> list[str]:
    """The caption and the unit, which stand just above a table."""
    short = [line for line in above if not line.block.row and len(line.text) < 80]
    return [line.text for line in short if _TABLE_NOTE.search(line.text) or line.titled]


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


def _pieces(spans: list[_Span]) -> Iterator[list[_Span]]:
    piece: list[_Span] = []
    size = 0
    for span in spans:
        if piece and (size + span.size > LIMIT or _turns_page_in_table(piece[-1], span)):
            # A lead-in or a table's caption goes with what it introduces.
            moved = (
                piece[-1:]
                if len(piece) > 1
                and _introduces(piece[-1].line)
                and piece[-1].size + span.size < LIMIT
                else []
            )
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
