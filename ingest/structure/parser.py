"""The one heading parser: from the blocks of any reader to an outline."""

from collections.abc import Iterator

from ...retrieval.outline import Outline
from ..blocks import Reading
from .chunks import cut
from .contents import bar_listings
from .labels import Label, Tier
from .lines import Line, is_chinese, read_lines, separate
from .sequences import choose_numbers
from .title import find_title
from .tree import build_sections
from .unnumbered import mark_unnumbered

_GAPS_SHOWN = 20


def parse(reading: Reading, fallback_title: str) -> Outline:
    lines = read_lines(separate(reading.blocks))
    bar_listings(lines)
    choose_numbers(lines)
    title, title_lines = find_title(lines, reading.title)
    mark_unnumbered(lines, title, title_lines)
    sections = build_sections(lines, is_chinese(lines))
    if len(sections) > 1:  # the title alone makes no chunk
        sections = [section for section in sections if section.path or section.lines != title_lines]
    text, chunks = cut(lines, sections)
    gaps = list(_gaps(lines))
    if len(gaps) > _GAPS_SHOWN:
        gaps[_GAPS_SHOWN:] = [
            f"Article numbers are out of order in {len(gaps) - _GAPS_SHOWN} more places."
        ]
    return Outline(title or fallback_title, text, tuple(chunks), (*reading.warnings, *gaps))


def _gaps(lines: list[Line]) -> Iterator[str]:
    latest: dict[str, Label] = {}
    for line in lines:
        label = line.label
        if not label or label.tier is not Tier.ARTICLE or label.kind == "§":
            continue
        before, latest[label.kind] = latest.get(label.kind), label
        if not before or label.number == (1,) != before.number:
            continue
        missing = label.number[0] - before.number[0] - 1
        if missing > 0:
            yield f"Gap in article numbers: {label.text} follows {before.text} ({missing} missing)."
        elif label.number <= before.number:
            yield f"Article numbers repeat or go back: {label.text} follows {before.text}."
