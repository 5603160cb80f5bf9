"""What stands on a page but is not its text: running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from statistics import median

from ...structure.labels import Tier, parse_label
from ..page import Page, Run
from .lines import Line, phrases

_MARGIN = 0.17  # of the page's height
_DEPTH = 4  # lines
_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(
    r"[-—–一－·~(（\[]*(?:page|p\.|第)?(?:\d{1,3}|[ivx]{1,5}|[ⅰ-ⅻ])[页頁]?"
    r"(?:[/／,，]?(?:/|of|共)\d{1,4}[页頁]?)?[-—–一－·~)）\]]*|共\d+[页頁][,，]?第\d+[页頁]",
    re.IGNORECASE,
)
_LOOSE = re.compile(r"[\s—–一－-]")  # what OCR spells differently from page to page
Key = tuple[bool, str, int | None]


def find_furniture(pages: Sequence[Page], lines: Sequence[Sequence[Line]]) -> list[Line]:
    """Margin lines that recur in one place, as they are or with a number that counts pages."""
    edges = [
        (top, on_page, list(_margin(page, on_page if top else on_page[::-1], top)))
        for page, on_page in zip(pages, lines, strict=True)
        for top in (True, False)
    ]
    seen: dict[Key, list[Line]] = defaultdict(list)
    for top, _, margin in edges:
        for line in margin:
            for key in _keys(line, top):
                seen[key].append(line)
    least = 2 if len(pages) <= 5 else 3
    recurring = {
        id(line)
        for (_, text, _), group in seen.items()
        # By its number alone, a footnote on each of three pages would pass for a footer.
        for line in _in_one_place(group, max(3, len(pages) // 3) if text == "#" else least)
    }
    recurring |= set(map(id, _in_the_same_band([margin for _, _, margin in edges], recurring)))
    found = []
    for top, on_page, margin in edges:
        count = 0
        while count < len(margin) and (
            id(margin[count]) in recurring or is_page_number(margin[count])
        ):
            count += 1
        # A sentence or a table's header can recur too, but the text follows it closely.
        inwards = on_page if top else on_page[::-1]
        while count and not _stands_apart(inwards, count):
            count -= 1
        found += margin[:count]
    return found


def is_page_number(line: Run) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(line.text.replace(" ", "")))


def _margin(page: Page, inwards: Sequence[Line], top: bool) -> Iterator[Line]:
    for line in inwards[:_DEPTH]:
        if (line.middle if top else page.height - line.middle) < _MARGIN * page.height:
            yield line


def _keys(line: Line, top: bool) -> Iterator[Key]:
    # Facing pages mirror each other, so the order of a line's parts does not count.
    parts = [_LOOSE.sub("", part.text) for part in phrases(line) or [line]]
    text = "|".join(sorted(parts, key=lambda part: _NUMBER.sub("", part)))
    yield top, text, None
    label = parse_label(line.text)
    if label and label.tier in (Tier.ARTICLE, Tier.ANNEX, Tier.DIVISION) and len(parts) == 1:
        return  # 附件1 and 附件2 may well open successive pages
    for number in list(_NUMBER.finditer(text))[:16]:
        offset = int(number[0]) - line.page.number
        yield top, f"{text[: number.start()]}#{text[number.end() :]}", offset
        if number[0] in (parts[0], parts[-1]) and len(parts) <= 3:
            yield top, "#", offset  # a page number beside the title of the current chapter


def _in_one_place(group: list[Line], least: int) -> Iterator[Line]:
    if len(group) < least:
        return
    clusters: list[list[Line]] = []
    for line in sorted(group, key=_depth):
        slack = 3 * line.size if line.page.scanned else line.size / 2
        if not clusters or _depth(line) - _depth(clusters[-1][-1]) > slack:
            clusters.append([])
        clusters[-1].append(line)
    for cluster in clusters:
        size = median(line.size for line in cluster)
        alike = [line for line in cluster if line.size < 1.3 * size]  # not the title itself
        if len({line.page.number for line in alike}) >= least:
            yield from alike


def _in_the_same_band(margins: list[list[Line]], recurring: set[int]) -> Iterator[Line]:
    """Where most pages have a header, so do the rest: a short chapter's, or one OCR misspelt."""
    for side in (margins[0::2], margins[1::2]):
        known = [m[0] for m in side if m and id(m[0]) in recurring and not is_page_number(m[0])]
        if len(known) < max(2, len(side) / 3):
            continue
        usual = sorted(known, key=_depth)[len(known) // 2]
        for line in (margin[0] for margin in side if margin and id(margin[0]) not in recurring):
            if line.page.scanned:
                alike = SequenceMatcher(None, line.text[:80], usual.text[:80]).ratio() > 0.75
            else:
                alike = abs(_depth(line) - _depth(usual)) < 1 and line.size == usual.size
            if alike and line.page.number > 1 and _depth(line) < 0.1 * line.page.height:
                yield line


def _depth(line: Line) -> float:
    return min(line.middle, line.page.height - line.middle)


def _stands_apart(inwards: Sequence[Line], count: int) -> bool:
    line = inwards[count - 1]
    if _depth(line) < 0.055 * line.page.height and len(line.runs) < 4 and count == 1:
        return not line.text.endswith(("。", "；")) or len(inwards) == 1 or _gap(inwards, count)
    if is_page_number(line) and _depth(line) < 0.12 * line.page.height and len(line.runs) < 4:
        return True
    if len(inwards) == count:
        return _depth(line) < 0.08 * line.page.height or is_page_number(line)
    return _gap(inwards, count)


def _gap(inwards: Sequence[Line], count: int) -> bool:
    """Whether more space follows the first `count` lines than the text leaves between its own."""
    line, following = inwards[count - 1], inwards[count]
    steps = sorted(abs(a.middle - b.middle) for a, b in pairwise(inwards[count:]))
    usual = min(steps[len(steps) // 3], 2.2 * following.size) if steps else 1.8 * following.size
    return abs(line.middle - following.middle) > 1.15 * usual
