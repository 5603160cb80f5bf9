"""Word's automatic numbers, counted and spelled as Word shows them."""

import re
from dataclasses import dataclass

from lxml.etree import _Element as Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_ROMAN = list(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"),
        strict=True,
    )
)
_WORDS = "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve".split()  # noqa: SIM905
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "cardinalText": _WORDS,
}
_DIGITS = {
    "decimalFullWidth": "０１２３４５６７８９",
    "decimalFullWidth2": "０１２３４５６７８９",
    "ideographDigital": "〇一二三四五六七八九",
    "taiwaneseDigital": "〇一二三四五六七八九",
}


def value(parent: Element | None, tag: str) -> str | None:
    child = None if parent is None else parent.find(W + tag)
    return None if child is None else child.get(W + "val", "")


def integer(text: str | None, default: int = 0) -> int:
    return int(text) if text and len(text) < 10 and text.isdecimal() else default


def switched_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


@dataclass(frozen=True, slots=True)
class _Level:
    start: int = 1
    format: str = "decimal"
    pattern: str = ""
    suffix: str = " "
    legal: bool = False  # shows the levels above it in Arabic figures
    restart_under: int = 9  # only levels above this one restart it
    style: str | None = None


class Numbering:
    """Call `next` for each numbered paragraph, in order."""

    def __init__(self, root: Element | None) -> None:
        self._lists: dict[str, tuple[str, dict[int, _Level]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        # Lists made from one definition share a count, unless one of them restarts it.
        self._counts: dict[str, dict[int, int]] = {}
        if root is None:
            return
        abstracts = {a.get(W + "abstractNumId", ""): a for a in root.iterfind(W + "abstractNum")}
        by_style = {value(a, "styleLink"): key for key, a in abstracts.items()}
        for instance in root.iterfind(W + "num"):
            key = value(instance, "abstractNumId") or ""
            if link := value(abstracts.get(key), "numStyleLink"):
                key = by_style.get(link, key)
            if key in abstracts:
                self._define(instance, key, abstracts[key])

    def _define(self, instance: Element, key: str, abstract: Element) -> None:
        list_id = instance.get(W + "numId", "")
        elements = [*abstract.iterfind(W + "lvl"), *instance.iter(W + "lvl")]
        self._lists[list_id] = key, {integer(e.get(W + "ilvl")): _level(e) for e in elements}
        for override in instance.iterfind(W + "lvlOverride"):
            if start := value(override, "startOverride"):
                self._restarts[list_id, integer(override.get(W + "ilvl"))] = integer(start)

    def next(self, list_id: str, depth: int | None, style: str | None) -> str:
        """The label and the space after it, or nothing if the list is not defined."""
        key, levels = self._lists.get(list_id, ("", {}))
        if depth is None:
            depth = next((d for d, level in levels.items() if style and level.style == style), 0)
        if not (level := levels.get(depth)):
            return ""
        counts = self._counts.setdefault(key, {})
        following = counts.get(depth, level.start - 1) + 1
        counts[depth] = self._restarts.pop((list_id, depth), following)
        for other, definition in levels.items():
            if other < depth:
                counts.setdefault(other, definition.start)
            elif other > depth and depth < definition.restart_under:
                counts.pop(other, None)
        if level.format == "bullet":
            return "• "

        def number(field: re.Match[str]) -> str:
            shown = levels.get(int(field[1]) - 1, _Level())
            arabic = level.legal and shown.format != "decimalZero"
            count = counts.get(int(field[1]) - 1, shown.start)
            return spell(count, "decimal" if arabic else shown.format)

        label = re.sub(r"%([1-9])", number, level.pattern)
        # Without a space, "1." before "5年" would read as a figure.
        return label and label + (" " if label[-1].isascii() else level.suffix)


def _level(element: Element) -> _Level:
    spelling = next(element.iter(W + "numFmt"), None)
    return _Level(
        start=integer(value(element, "start")),
        format="decimal" if spelling is None else spelling.get(W + "val", ""),
        pattern=(value(element, "lvlText") or "")[:100],
        suffix="" if value(element, "suff") == "nothing" else " ",
        legal=switched_on(value(element, "isLgl")),
        restart_under=integer(value(element, "lvlRestart"), 9),
        style=value(element, "pStyle"),
    )


def spell(count: int, spelling: str) -> str:
    if spelling in ("none", "bullet"):
        return ""
    if not 0 < count < 10_000:
        return str(count)
    if count <= len(_SERIES.get(spelling, "")):
        return _SERIES[spelling][count - 1]
    if spelling in _DIGITS:
        return "".join(_DIGITS[spelling][int(digit)] for digit in str(count))
    if "Counting" in spelling or "Legal" in spelling:
        return _chinese(count, formal="Legal" in spelling)
    if spelling.endswith("Letter"):
        text = chr(ord("A") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    elif spelling.endswith("Roman"):
        text = ""
        for worth, letters in _ROMAN:
            times, count = divmod(count, worth)
            text += letters * times
    else:
        text = {"decimalZero": "{:02}", "decimalEnclosedParen": "({})"}.get(spelling, "{}").format(
            count
        )
    return text.lower() if spelling.startswith("lower") else text


def _chinese(count: int, formal: bool) -> str:
    digits, units = (
        ("零壹贰叁肆伍陆柒捌玖", "仟佰拾 ") if formal else ("零一二三四五六七八九", "千百十 ")
    )
    places = zip(f"{count:04}", units, strict=True)
    text = "".join("零" if d == "0" else digits[int(d)] + unit for d, unit in places)
    text = re.sub("零+", "零", text).strip("零 ")
    return text[1:] if text.startswith("一十") else text
