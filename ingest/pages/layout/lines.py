"""Runs gathered into printed lines."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from ....retrieval.text import HAN
from ...structure.labels import Tier, parse_label
from ..page import Page, Run
from ..pieces import merge_faces

_LONE_HAN = re.compile(f"[{HAN}]")
_BULLET = re.compile("[\ue000-\uf8ff\ufffd•·▪●○◆◇■□※➢►√–—*o-]|[ivx]{1,5}\\.")
_CURRENCY = re.compile("[$¥￥€£(（]|HK\\$|US\\$|RMB")


@dataclass(slots=True, kw_only=True)
class Line(Run):
    page: Page
    runs: list[Run] = field(default_factory=list)
    margins: tuple[float, float] = (0, 0)  # of the column or cell it stands in
    hanging: bool = False  # it opens with a label or bullet that stands apart from its text
    note: bool = False


def lines_of(runs: Iterable[Run], page: Page) -> list[Line]:
    """Top to bottom. Runs share a line when each reaches the other's middle."""
    groups: list[list[Run]] = []
    anchor = None
    for run in sorted(runs, key=attrgetter("middle")):
        if anchor is None or run.middle - anchor.middle > 0.55 * max(run.size, anchor.size):
            groups.append([])
            anchor = run
        elif len(run.text) > len(anchor.text):
            anchor = run
        groups[-1].append(run)
    return [line_of(group, page) for group in groups]


def line_of(runs: list[Run], page: Page) -> Line:
    runs = sorted(runs, key=attrgetter("left"))
    first = runs[0]
    line = Line(
        *(first.text, first.left, first.top, first.right, first.bottom, first.size),
        *(first.bold, first.confidence, first.italic, first.lead),
        page=page,
        runs=runs,
    )
    if len(runs) == 1:
        return line
    for run in runs[1:]:
        merge_faces(line, run)
        han = _LONE_HAN.match(line.text[-1]) and _LONE_HAN.match(run.text)
        # Ink leaves more of a gap than type does, as round 一 and 日.
        solid = (0.8 if page.scanned and not is_label(line.text) else 0.4) if han else 0.15
        line.text += " " * (run.left - line.right > solid * run.size) + run.text
        line.right = max(line.right, run.right)
        line.confidence = min(line.confidence, run.confidence)
    longest = max(runs, key=lambda run: len(run.text))
    line.size, line.top, line.bottom = longest.size, longest.top, longest.bottom
    line.hanging = is_label(first.text) and runs[1].left - first.right > 0.4 * line.size
    return line


def phrases(line: Line) -> list[Run]:
    """A line's runs, with letter-spaced words such as 第 一 条 and 金 额 made whole."""
    groups: list[list[Run]] = []
    for run in line.runs:
        last = groups[-1][-1] if groups else None
        gap = (run.left - last.right) / line.size if last else 0
        spaced = last and gap < 2.6 and all(_LONE_HAN.fullmatch(r.text) for r in (last, run))
        if last and (gap < 0.5 or spaced or (gap < 4 and _CURRENCY.fullmatch(last.text))):
            groups[-1].append(run)
        else:
            groups.append([run])
    return [group[0] if len(group) == 1 else line_of(group, line.page) for group in groups]


def is_label(text: str) -> bool:
    """Whether the text is a clause number or a bullet, and nothing more."""
    if len(text) > 24:
        return False
    label = parse_label(text + " ")
    return bool(_BULLET.fullmatch(text)) or (
        label is not None and text[label.end :] in ("", ".", ":", "：", "、")
    )


def is_division(text: str) -> bool:
    """Whether the text reads as a heading such as 第六章 审批, and not as part of a sentence."""
    label = parse_label(text)
    return (
        label is not None and label.tier is Tier.DIVISION and not re.search("[，。；,;]|[.]$", text)
    )


def opens_item(text: str) -> bool:
    return parse_label(text) is not None or "\ue000" <= text[0] <= "\uf8ff"
