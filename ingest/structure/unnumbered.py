"""Headings that carry no number: known by a style, by their look, or by their place."""

import re
from collections import Counter

from .labels import Tier
from .lines import HAN, Line, is_scanned, is_sentence, squeezed
from .title import is_apart, is_masthead, names_instrument

_CAPTION = re.compile(
    r"(?i)(?:续?[表图圖]|table|figure|fig\.|chart|box|example|示?例|注|note|source)"
    r"\s*(?:[A-Z]?[\d.]+|[:：一二三四五])|[单單]位[:：为]"
)
_CAPITALS = re.compile(r"([A-Z][A-Z ,&/-]{3,50}):(?: |$)")
_BRACKETED = re.compile(r"【[^】]{1,40}】")


def mark_unnumbered(lines: list[Line], title: str, title_lines: list[Line]) -> None:
    printed = {squeezed(text) for text in (title, *(line.text for line in title_lines))}
    in_parts = any(line.block.part for line in lines)
    plain = [line for line in lines if not line.barred and not line.label]
    for line in plain:
        if line.block.part:
            line.unnumbered = line.top = True
        elif len(line.text) < 300 and squeezed(line.text) in printed:
            # The title again, above the first clause. In running text it is a mere mention.
            line.top = not in_parts and (line in title_lines or _is_set_off(line))
        elif is_apart(line) and (line.block.level or 1) == 1:
            marked = HAN.search(line.text) or _is_set_off(line)
            line.unnumbered = line.top = bool(marked) and _leads_text(lines, line)
        elif line.block.level:
            line.unnumbered = line.titled or len(line.text) < 40
        else:
            line.unnumbered = bool(_BRACKETED.fullmatch(line.text) or run_in_capitals(line))
    others = [x for x in plain if not (x.unnumbered or x.top or x.block.level or x in title_lines)]
    _mark_by_look(lines, others)
    _mark_captions(lines, set(others))
    if not in_parts:
        _mark_instruments(lines)
        _unmark_wrapper(lines)


def run_in_capitals(line: Line) -> str:
    """A heading such as "SUMMARY:" at the start of its paragraph."""
    found = _CAPITALS.match(line.text) if line.block.lead or line.block.bold else None
    return found[1] if found and not _CAPTION.match(line.text) else ""


def _is_set_off(line: Line) -> bool:
    capitals = line.look[1] and len(line.text) > 5
    return line.stands_out or line.block.centred or capitals or bool(line.block.level)


def _may_name(line: Line) -> bool:
    announces = line.block.bold and len(line.text) < 40 and line.text.endswith((":", "："))
    if not (line.titled or announces) or line.text.endswith(".") or _CAPTION.match(line.text):
        return False
    # OCR's type sizes are too rough to tell a Chinese heading by.
    unsure = is_scanned(line.block) and not line.block.centred and HAN.search(line.text)
    return not unsure and not is_masthead(line)


def _leads_text(lines: list[Line], line: Line) -> bool:
    for other in lines[line.index + 1 : line.index + 4]:
        if is_sentence(other) or other.label or other.block.row:
            return bool(other.label or other.block.row) or not other.text[0].islower()
        if (other.look, other.block.centred) == (line.look, line.block.centred):
            return False
    return False


def _mark_by_look(lines: list[Line], plain: list[Line]) -> None:
    """A look that only one line has is emphasis, and the lines of a cover page head nothing."""
    opening = next((line.index for line in lines if line.label or is_sentence(line)), 0)
    names = [x for x in plain if x.index >= opening - 2 and _may_name(x) and _leads_text(lines, x)]
    found = [line for line in names if _is_set_off(line)]
    numbered = [line for line in lines if line.label and line.label.tier is not Tier.ITEM]
    headed = any(x.label and x.label.kind not in ("1.", "1、", "（1）") for x in numbered)
    if not found and not headed and not any(line.unnumbered for line in lines):
        found = [line for line in names if _is_plain_heading(lines, line)]
    looks = Counter(line.look for line in (*found, *numbered) if line.titled or not line.label)
    for line in found:
        line.unnumbered = looks[line.look] > 1


def _is_plain_heading(lines: list[Line], line: Line) -> bool:
    """In text with no styles: a few words between two finished paragraphs."""
    short = len(line.text) <= 12 if HAN.search(line.text) else len(line.text.split()) <= 6
    after_text = line.index <= 2 or lines[line.index - 1].text.endswith(("。", "."))
    return short and after_text and not re.search(r"[\d,，]", line.text)


def _mark_captions(lines: list[Line], plain: set[Line]) -> None:
    """Where most articles have a name on the line above, as in insurance terms."""
    articles = [x for x in lines[1:] if x.label and x.label.tier is Tier.ARTICLE]
    above = [lines[article.index - 1] for article in articles if article.rest]
    captions = [line for line in above if line in plain and line.titled]
    if len(captions) >= max(2, 0.6 * len(articles)):
        for line in captions:
            line.unnumbered = line.caption = True


def _mark_instruments(lines: list[Line]) -> None:
    """A title above a count that starts again opens another instrument in the same file."""
    found: list[tuple[Line, str]] = []
    title = None
    for line in lines:
        label = line.label
        if not label and not line.barred and not line.caption and names_instrument(line):
            title = title if title and title.block.level and line.index - title.index < 3 else line
        elif label and label.tier is not Tier.ITEM:
            counts = label.tier in (Tier.DIVISION, Tier.ARTICLE) or label.kind == "一、"
            if title and counts and label.number == (1,) and _opens(lines, title, line):
                found.append((title, label.kind))
            title = None
    # A covering notice and what it issues are one document.
    several = len({line.text for line, kind in found if kind != "一、"}) > 1 or len(found) > 2
    for line, _ in found:
        if several or not line.block.level:
            line.top, line.unnumbered = True, several


def _opens(lines: list[Line], title: Line, first: Line) -> bool:
    above = lines[max(title.index - 2, 0) : title.index]
    if any(line.label and not line.rest for line in above):  # it names that annex or chapter
        return False
    set_off = HAN.search(title.text) or title.block.centred or title.top
    return first.index - title.index <= 8 and (title.block.level or 1) == 1 and bool(set_off)


def _unmark_wrapper(lines: list[Line]) -> None:
    """A heading over nearly the whole text is a title or a site's banner, and tells nothing."""
    numbered = [x.index for x in lines if x.label and x.label.tier is not Tier.ITEM]
    marked = [line for line in lines if line.unnumbered and line.block.level and not line.top]
    if not numbered or numbered[-1] - numbered[0] < 0.6 * len(lines):
        return
    if not any(numbered[0] < line.index < numbered[-1] for line in marked):
        for line in [line for line in marked if line.index < numbered[0]][-1:]:
            line.top, line.unnumbered = True, False
