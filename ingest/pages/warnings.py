"""Telling the user what was removed from the pages, and what is doubtful or missing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..blocks import UNREAD
from .layout.furniture import is_page_number
from .layout.lines import Line
from .page import DOUBTFUL, Page

_SHOWN = 5


def describe(pages: Sequence[Page], furniture: Sequence[Line]) -> Iterator[str]:
    notes: dict[str, list[int]] = defaultdict(list)
    for page in pages:
        if page.unread:
            notes[f"{UNREAD} {page.unread.rstrip('.')}"].append(page.number)
        for note in page.notes:
            notes[note].append(page.number)
    for note, numbers in notes.items():
        yield f"{name_pages(numbers).capitalize()}: {note}"
    removed = {id(run) for line in furniture for run in line.runs}
    doubtful = [
        (p.number, r.text)
        for p in pages
        for r in p.runs
        if r.confidence < DOUBTFUL and id(r) not in removed
    ]
    if doubtful:  # figures first, since they are what a reader would rely on
        doubtful.sort(key=lambda found: not re.search(r"\d", found[1]))
        yield _listed("OCR is unsure of", doubtful)
    if marks := [
        (page.number, text) for page in pages for text in page.watermarks if not text.isdecimal()
    ]:
        yield _listed("Removed the watermark or stamp", marks)
    if running := [(a.page.number, a.text) for a in furniture if not is_page_number(a)]:
        yield _listed("Removed the running header or footer", running, alike=True)


def name_pages(numbers: Iterable[int]) -> str:
    spans: list[list[int]] = []
    for number in sorted(set(numbers)):
        if spans and spans[-1][1] == number - 1:
            spans[-1][1] = number
        else:
            spans.append([number, number])
    names = [str(first) if first == last else f"{first}-{last}" for first, last in spans]
    shown = ", ".join(names[:20]) + (", …" if len(names) > 20 else "")
    return f"page {shown}" if shown.isdecimal() else f"pages {shown}"


def _listed(what: str, found: list[tuple[int, str]], alike: bool = False) -> str:
    texts: dict[str, str] = {}
    for _, text in found:
        texts.setdefault(re.sub(r"\d+", "", text) if alike else text, text)
    shown = ", ".join(f"“{text[:60]}”" for text in list(texts.values())[:_SHOWN])
    more = f" and {len(texts) - _SHOWN} more" if len(texts) > _SHOWN else ""
    return f"{what} {shown}{more} ({name_pages(number for number, _ in found)})"
