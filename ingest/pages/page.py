"""A page before layout: runs of text and ruled lines, whatever file they came from."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from ...retrieval.outline import Box

# OCR text below this confidence is reported, and should be checked against the page.
DOUBTFUL = 0.8
THIN = 3.0  # points; a shape no thicker than this is a line


@dataclass(slots=True)
class Run:
    """Text on one line with no wide gap or ruled line inside it: a line, a label or a cell."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float  # of the type; an estimate for OCR
    bold: bool = False
    confidence: float = 1.0  # for OCR, no higher than that of its least certain digit
    italic: bool = False
    lead: int = 0  # leading characters that are bold or italic where the rest is not

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


class Rule(NamedTuple):
    """A level or upright line drawn on the page."""

    at: float
    start: float
    end: float


@dataclass(slots=True)
class Page:
    """Lengths are points from the top left, with the page turned so that its text is level."""

    number: int  # physical, from 1
    width: float
    height: float
    runs: list[Run] = field(default_factory=list)
    across: list[Rule] = field(default_factory=list)
    down: list[Rule] = field(default_factory=list)
    turn: int = 0  # quarter turns anticlockwise of the text on the page as displayed
    skew: float = 0.0  # and radians clockwise
    scanned: bool = False  # read by OCR
    watermarks: list[str] = field(default_factory=list)  # left out of `runs`
    notes: list[str] = field(default_factory=list)  # anything else a reader should be told
    unread: str = ""  # why some or all of its text is missing

    def draw(self, x0: float, y0: float, x1: float, y1: float) -> None:
        """Note a stroke between two points, if it is level or upright."""
        width, height = abs(x1 - x0), abs(y1 - y0)
        if height <= THIN < width:
            self.across.append(Rule((y0 + y1) / 2, min(x0, x1), max(x0, x1)))
        elif width <= THIN < height:
            self.down.append(Rule((x0 + x1) / 2, min(y0, y1), max(y0, y1)))

    def box(self, run: Run) -> Box:
        """Where a run stands on the page as displayed, in the fractions that citations use."""
        left, top, right, bottom = run.left, run.top, run.right, run.bottom
        if self.skew:
            cos, sin = math.cos(self.skew), math.sin(self.skew)
            x0, y0 = self.width / 2, self.height / 2
            corners = [(x - x0, y - y0) for x in (left, right) for y in (top, bottom)]
            xs = [x0 + x * cos - y * sin for x, y in corners]
            ys = [y0 + x * sin + y * cos for x, y in corners]
            left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
        left, right = _fraction(left / self.width), _fraction(right / self.width)
        top, bottom = _fraction(top / self.height), _fraction(bottom / self.height)
        for _ in range(self.turn):
            left, top, right, bottom = top, _fraction(1 - right), bottom, _fraction(1 - left)
        return left, top, right, bottom


class Bookmark(NamedTuple):
    title: str
    level: int  # from 1
    page: int


@dataclass(slots=True)
class Paged:
    """A whole file of pages."""

    pages: list[Page]
    bookmarks: list[Bookmark] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def span(width: float, height: float) -> float:
    """The longer side of an A4 shape of this area, by which a long screenshot keeps its width."""
    return math.sqrt(width * height * math.sqrt(2))


def joined(rules: list[Rule], slack: float = 2.0) -> list[Rule]:
    """Whole lines from strokes: programs draw a table's border cell by cell, or twice over."""
    levels: list[list[Rule]] = []
    for rule in sorted(rules):
        if levels and rule.at - levels[-1][0].at <= slack:
            levels[-1].append(rule)
        else:
            levels.append([rule])
    whole = []
    for level in levels:
        at = (level[0].at + level[-1].at) / 2
        spans = sorted(rule[1:] for rule in level)
        start, end = spans[0]
        for low, high in spans:
            if low > end + slack:
                whole.append(Rule(at, start, end))
                start = low
            end = max(end, high)
        whole.append(Rule(at, start, end))
    return [rule for rule in whole if rule.end - rule.start > 3 * slack]


def _fraction(value: float) -> float:
    return 0.0 if value < 0 else 1.0 if value > 1 else int(value * 10000 + 0.5) / 10000
