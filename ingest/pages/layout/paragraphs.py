"""Deciding which line runs on into the next."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ....retrieval.text import HAN
from ...structure.labels import Tier, parse_label
from .lines import Line, is_division, is_label, opens_item

_CLOSED = re.compile(r"(?:[。；：！？.;:!?][”’\"')）】⁰¹²³⁴⁵⁶⁷⁸⁹]*|[;,] (?:and|or)|】)$")
_RUN_IN = re.compile(r"[A-Z][A-Z ]{3,40}:")
_FIRST_WORD = re.compile(f"[^ {HAN}]*")
_LEADER = re.compile(r"(?:[.·…‥_] ?){3}\(?\w{1,4}\)?$")


def leading(lines: Iterable[Line]) -> float:
    """The step from one line of a paragraph to the next, in ems."""
    steps = sorted(
        (after.bottom - before.bottom) / before.size
        for before, after in pairwise(lines)
        if before.margins == after.margins
        and after.bottom > before.bottom
        and before.right > before.margins[1] - 3 * before.size
        and not _CLOSED.search(before.text[-8:])
    )
    return min(steps[len(steps) // 2], 2.6) if steps else 1.8


def is_centred(line: Line) -> bool:
    left, right = line.left - line.margins[0], line.margins[1] - line.right
    if left < 2.5 * line.size and not (left > line.size / 2 and line.size > 15):
        return False
    if line.text.endswith(("。", "；", ";")):
        return False
    on_page = abs(line.left + line.right - line.page.width) < 1.5 * line.size
    return on_page or abs(left - right) < 1.5 * line.size


def runs_on(paragraph: Sequence[Line], line: Line, step: float, body: float) -> bool:
    """Whether `line` is the next line of `paragraph`. `step` is the document's leading."""
    last = paragraph[-1]
    em = last.size
    below = line.page is last.page and line.bottom > last.bottom
    rough = (line.page.scanned and em < 1.2 * body) or line.text[0].islower()
    if abs(line.size - em) > (0.3 if rough else 0.12) * em or line.hanging:
        return False
    if line.page.number > last.page.number + 1 or _is_contents_entry(last):
        return False
    if below and line.bottom - last.bottom > max(1.3 * step, 1.6) * em:
        return False
    # A stain can make a scanned line look bold, so there a new sentence must follow it.
    heading = last.bold and (not line.page.scanned or line.text[0].isupper())
    if last.bold != line.bold and (heading or not _is_full(last, line)) and not line.lead:
        return False
    closed, item = bool(_CLOSED.search(last.text[-8:])), opens_item(line.text)
    if closed and (line.lead or _RUN_IN.match(line.text)):
        return False
    if item and (closed or _is_new_item(paragraph, line)):
        return False
    if not closed and line.text[0].islower() and line.text[0].isascii():
        return not is_label(last.text)
    if em > 1.15 * body and below and not item and is_centred(last) and is_centred(line):
        return not closed  # a title on two lines
    figure = line.text[0].isdecimal() and line.text.lstrip("0123456789 ")[:1] >= "\u4e00"  # 1日
    if not _is_full(last, line, loosely=not closed and (figure or not item) and em < 1.15 * body):
        return False
    shift = (_indent(line) - _indent(last)) / em
    if _indent(last) > 3.5 * em and (last.right - last.left < 14 * em or is_centred(last)):
        return -2.5 < shift < 0.5 and _is_full(last, line) and not closed  # a title or a signature
    if len(paragraph) > 1:
        return abs(shift) < 0.9 or (not closed and not item and shift < 1.5)
    if shift > 0.9:  # the lines after the first hang under its text
        return opens_item(last.text) or last.hanging or (not closed and not is_centred(line))
    # Where paragraphs open with an indent, a second indented line opens another.
    return not (closed and shift > -0.9 and 1.4 < _indent(line) / em < 2.6)


def _is_contents_entry(line: Line) -> bool:
    end = line.runs[-1]
    apart = len(line.runs) > 1 and end.left - line.runs[-2].right > 2 * line.size
    return (apart and end.text.isdecimal()) or bool(_LEADER.search(line.text[-14:]))


def _indent(line: Line) -> float:
    return line.left - line.margins[0]


def _is_full(last: Line, line: Line, loosely: bool = False) -> bool:
    """Whether the next line's first word would not have fitted."""
    left, right = last.margins
    word = _FIRST_WORD.match(line.text)
    needed = max(0.6 * min(word.end() if word else 0, 25), 1) + 1.2
    room = right - last.right
    return room < needed * last.size or (loosely and room < 0.17 * (right - left))


def _is_new_item(paragraph: Sequence[Line], line: Line) -> bool:
    """A wrapped line can begin with a cross-reference. It is not indented and follows no series."""
    label, opening = parse_label(line.text), parse_label(paragraph[0].text)
    if label is None or (label.tier is Tier.ITEM and not line.text[: label.end].endswith(")")):
        return True
    if is_division(line.text) and line.margins[1] - line.right > 2 * line.size:
        return True
    if line.lead or (line.bold and not paragraph[-1].bold):
        return True
    if opening and opening.tier is Tier.DIVISION and len(paragraph) == 1:
        return label.tier in (Tier.DIVISION, Tier.ARTICLE)
    aligned = abs(_indent(line) - _indent(paragraph[0])) < 0.6 * line.size
    if opening and aligned and (len(paragraph) == 1 or opening.kind == label.kind):
        return not label.number or label.number[-1] in (1, (opening.number or (0,))[-1] + 1)
    return False
