"""The text of a material, in which a field is found by its label and traced to its place."""

import datetime as dt
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TypeVar

from ...retrieval.dates import DATE, parse_date
from ...retrieval.errors import InvalidInput
from ...retrieval.numerals import parse_number
from ...retrieval.outline import Box
from .characters import key, legible
from .codes import valid_id, valid_uscc
from .facts import Doubt, Fact, Source

T = TypeVar("T")

SURE = 0.9  # OCR confidence below which a field is named as doubtful
CRISP = 0.98  # and above which a digit is taken to be what the page shows

# Regex sources, for the matched copy of a text.
DAY = (
    rf"(?:{DATE}|(?<!\d)(?:19|20)\d{{6}}(?!\d)|(?<![\d.])\d{{1,2}}[-/.]\d{{1,2}}[-/.]\d{{4}}"
    r"|20\d\d[-/.]\d\d[-/.]\d\d(?=\d\d:))"  # OCR loses the space before a time
)
FIGURE = r"-?\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,6})?(?![\d,.]?\d)"
WORDS = (
    r"(?:\(负数\)|负)?[零壹贰叁肆伍陆柒捌玖拾][零壹贰叁肆伍陆柒捌玖拾佰仟万亿元圆角分]{1,30}[整正]?"
)
CODE = r"(?<![0-9a-z])(?:[0-9a-z*]{15,20}|\d{6} \d{8} \d{3}[\dx]|\d[\d*]{6,16}[\dx])(?![0-9a-z*])"
# To the end of the cell or sentence, a gap before Chinese, or the next label.
PHRASE = (
    r"[^\s:,;。\[\]\"](?:[^\s:,;。\[\]\"]| (?=[a-z&(])){0,80}?"
    r"(?=[\t\n,;。\]\"]|$| (?![a-z&(])|(?:[账卡]号(?:/[账卡]号)?|账户(?:类型)?|币[种别]|证件类型"
    r"|证件号码|性别|民族|乙方|开户(?:行|机构)|(?:起[始止]|开始|查询|打印|交易|成立)(?:日期|时间|[期区]间)"
    r"|统一社会信用代码| account (?:no\.?|number)| [a-z]+):)"
)
NOT_FOUND = "not found in the document"
_LABEL = re.compile(r"[^\d:]{2,24}")


@dataclass(slots=True)
class Cell:
    """A paragraph, a table cell or a run of print."""

    text: str
    line: int
    element: str | None = None
    page: int | None = None
    box: Box | None = None
    confidence: float = 1.0


@dataclass(slots=True)
class Line:
    """One row of a sheet, one paragraph, or one printed line."""

    number: int
    cells: list[str]
    sheet: str | None = None
    printed: list[Cell] | None = None  # where each cell stands on a page

    def located(self) -> list[Cell]:
        return self.printed or [Cell(text, self.number, self.sheet) for text in self.cells]


@dataclass(frozen=True, slots=True)
class File:
    name: str
    sha256: str


def label(words: str) -> str:
    """A pattern for any of `a|b|c`, however spaced out, with a bracketed note and a colon."""
    longest_first = sorted(words.split("|"), key=len, reverse=True)
    spaced = ["[ \t]{0,8}".join(map(re.escape, word.replace(" ", ""))) for word in longest_first]
    note = r"(?: ?\([^()\n]{1,20}\))?"
    return rf"(?<![a-z])(?:{'|'.join(spaced)}){note}[ \t]{{0,8}}:?[ \t\[]{{0,12}}"


def field(words: str) -> str:
    """A label that stands as one: it begins a cell or follows a space, and is no word's start."""
    return rf"(?<![^\s,;。(/#\d\"])(?>{label(words)})(?<=[:\s\[])"


def day_after(words: str) -> str:
    return rf"{label(words)}[为自]?\n?(?P<v>{DAY})"


def labelled(lines: Iterable[Line], known: str) -> Iterator[Cell]:
    """The lines' cells. Under a row of `known` labels, each value gets its label before it."""
    labels: list[str] = []
    for line in lines:
        cells = line.located()
        filled = [cell for cell in cells if cell.text]
        words = [key(cell.text) for cell in filled]
        if len(words) > 1 and all(map(_LABEL.fullmatch, words)):
            named = [re.search(known, word) is not None for word in words]
            # In `名称 | 某某公司` every second cell is a value.
            if named[1] and sum(named) > len(words) / 2:
                labels = [cell.text for cell in cells]
                continue
        if len(cells) != len(labels) or len(filled) < 2:
            labels = []
        for name, cell in zip(labels or [""] * len(cells), cells, strict=True):
            yield replace(cell, text=f"{name}:{cell.text}") if name and cell.text else cell


class Text:
    """Cells of one line are joined by tabs, and lines by `wrap`."""

    def __init__(self, file: File, cells: Iterable[Cell], wrap: str = "\n") -> None:
        self.file = file
        self.date: dt.date | None = None  # once set, later facts carry it
        self.doubts: list[Doubt] = []
        self.cells = [cell for cell in cells if cell.text.strip()]
        self._starts: list[int] = []
        parts: list[str] = []
        length, line = 0, None
        for cell in self.cells:
            joint = "" if line is None else "\t" if line == (cell.element, cell.line) else wrap
            parts += (joint, cell.text.strip())
            self._starts.append(length + len(joint))
            length += len(joint) + len(parts[-1])
            line = (cell.element, cell.line)
        self.printed = legible("".join(parts))
        self.key = key(self.printed)

    @property
    def scanned(self) -> bool:
        return any(cell.confidence < 1 for cell in self.cells)

    def source(self, start: int, end: int) -> Source:
        first = bisect_right(self._starts, start) - 1
        cells = self.cells[first : max(first + 1, bisect_right(self._starts, end - 1))]
        return Source(
            file=self.file.name,
            sha256=self.file.sha256,
            date=self.date,
            line=cells[0].line or None,
            element=cells[0].element,
            page=cells[0].page,
            box=around(cell.box for cell in cells if cell.page == cells[0].page),
            confidence=min(cell.confidence for cell in cells),
        )

    def matches(self, pattern: str, span: slice = slice(None)) -> Iterator[re.Match[str]]:
        start, end, _ = span.indices(len(self.key))
        return re.compile(pattern, re.MULTILINE).finditer(self.key, start, end)

    def has(self, pattern: str, span: slice = slice(None)) -> bool:
        return next(self.matches(pattern, span), None) is not None

    def find(
        self, name: str, read: Callable[[str], T], *patterns: str, span: slice = slice(None)
    ) -> Fact[T]:
        """The group `v` of the first match that can be read, trying the patterns in order."""
        reason = NOT_FOUND
        for pattern in patterns:
            for match in self.matches(pattern, span):
                fact = self.at(name, read, *match.span("v"))
                if fact.unknown is None:
                    return fact
                reason = fact.unknown
        return Fact(unknown=reason)

    def at(self, name: str, read: Callable[[str], T], start: int, end: int) -> Fact[T]:
        printed, source = self.printed[start:end].strip(), self.source(start, end)
        try:
            value = read(printed)
        except InvalidInput as error:
            return Fact(unknown=str(error), source=source)
        if source.confidence < SURE and not (valid_uscc(printed) or valid_id(printed)):
            self.doubt(name, printed, "The scan is unclear here.", source)
        return Fact(value=value, source=source)

    def phrase(self, name: str, words: str, span: slice = slice(None)) -> Fact[str]:
        return self.find(name, str, rf"{field(words)}(?P<v>{PHRASE})(?!:)", span=span)

    def number(self, name: str, words: str, span: slice = slice(None)) -> Fact[str]:
        return self.find(name, code, rf"{label(words)}\n?(?P<v>{CODE})", span=span)

    def day(self, name: str, words: str, span: slice = slice(None)) -> Fact[dt.date]:
        return self.find(name, parse_date, day_after(words), span=span)

    def dated(self, name: str, *patterns: str) -> Fact[dt.date]:
        """Find the date that the document bears."""
        fact = self.find(name, parse_date, *patterns)
        self.date = fact.value
        if fact.source is None:
            return fact
        return fact.model_copy(
            update={"source": fact.source.model_copy(update={"date": self.date})}
        )

    def doubt(self, name: str, read: object, reason: str, source: Source | None) -> None:
        if source is not None:
            self.doubts.append(Doubt(field=name, read=str(read), reason=reason, source=source))


def around(boxes: Iterable[Box | None]) -> Box | None:
    with suppress(ValueError):
        left, top, right, bottom = zip(*filter(None, boxes), strict=True)
        return min(left), min(top), max(right), max(bottom)
    return None


def yuan(printed: str) -> Decimal:
    return parse_number(printed).quantize(Decimal("0.01"))


def code(printed: str) -> str:
    return "".join(printed.split()).upper()
