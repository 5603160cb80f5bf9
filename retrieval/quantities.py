"""Quantities in a text, each with its unit and the comparator that governs it."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from decimal import Decimal

from .comparators import AFTER, BEFORE, INCLUDED, Bound, bound_after, bound_before
from .errors import InvalidInput
from .numerals import DIGIT, NUMBER, parse_number, plain, show

CURRENCIES = {
    "USD": r"美元|美金|usd|us\$|\$|(?:us )?dollars?",
    "HKD": r"港元|港币|hkd|hk\$",
    "EUR": r"欧元|eur(?:os?)?|€",
    "GBP": r"英镑|gbp|£|pounds?",
    "JPY": r"日元|jpy|yen",
    "CNY": r"元人民币|人民币|元|块钱?|rmb|cny|yuan|[¥￥]",
}
# Spelling, unit and size. The first that matches wins.
_UNITS: list[tuple[str, str, Decimal | int]] = [
    *((source, code, 1) for code, source in CURRENCIES.items()),
    (r"个?百分点|percentage points?", "point", 1),
    (r"个?基点|个?bps?|basis points?", "point", Decimal("0.01")),
    (r"%|per ?cent", "ratio", Decimal("0.01")),
    (r"‰", "ratio", Decimal("0.001")),
    (r"成(?![员本立为交功])|折(?![扣价旧])", "ratio", Decimal("0.1")),
    (r"倍|times (?:the|of|its|their)|x", "ratio", 1),
    (r"周岁|岁|years? (?:old|of age)", "age", 1),
    (r"个?(?:工作|营业)[日天]|(?:working|business|banking)[ -]days?", "working_day", 1),
    (r"个?(?:自然|日历)[日天]|[日天]|(?:calendar |consecutive )?days?", "day", 1),
    (r"周年|个?年度?|years?", "month", 12),
    (r"个?季度|quarters?", "month", 3),
    (r"个(?:自然)?月|月(?!份)|(?:calendar |consecutive )?months?", "month", 1),
    (r"周(?![转期])|个?星期|weeks?", "day", 7),
    (r"个?小时|hours?", "hour", 1),
    (r"平方米|平米|㎡|square met(?:re|er)s?", "square_metre", 1),
    (r"次(?!性)|times?", "time", 1),
    (r"[点时](?![间期])", "clock", 1),
    (r"分(?![之类为别行支配期析离级])|points?", "score", 1),
    (r"[个笔人名位家类级档期套户种项份张辆]", "count", 1),
]
_UNIT = "|".join(f"(?:{source})" for source, _, _ in _UNITS)
_CURRENCY = "|".join(CURRENCIES.values())
_SHARES = {"half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5}
_EVERY = {"年": 12, "半年": 6, "季": 3, "月": 1}
_EVERY |= {"annually": 12, "yearly": 12, "semi-annually": 6, "quarterly": 3}
_EVERY |= {"year": 12, "quarter": 3, "month": 1}
_NAMED = {"半年": (6, "month"), "半个月": (15, "day"), "once": (1, "time"), "twice": (2, "time")}
_NAMED |= {"双倍": (2, "ratio"), "half a year": (6, "month")}
_SMALL = r"(?:\d{1,2}|[一二三四五六七八九十]{1,3})"
# Numbers that name or count off things, and 一 where it is part of a word.
_REFERENCE = (
    rf"第 ?{NUMBER}|[〔\[【]\d{{4}}[〕\]】]|{NUMBER}号|[（(]{_SMALL}[）)]|{INCLUDED}"
    r"|\b(?:article|section|clause|paragraph|rule|chapter|part|item|table|tier|no\.)s? ?\d[\d.]*"
    r"|\d{1,3}(?:\.\d{1,3}){2,9}|\d{1,2}\.\d{1,2}(?=[条节款])|(?m:^\d{1,2}[.、](?!\d))"
    r"|(?<=[同单统唯逐任每之进这那哪])一(?![年月日天半倍十百千万]|个月|个?季度)"
    r"|\d{1,4}(?=s店|[a-z]\b(?<!x))|一(?=级(?:资本|分行|支行))"
)
_FOUND = re.compile(
    rf"(?P<date>(?P<y>\d{{4}}|[{DIGIT}]{{4}}) ?[年/-] ?(?P<m>{_SMALL}) ?[月/-] ?"
    rf"(?P<d>{_SMALL})(?: ?[日号])?)"
    rf"|(?P<yearly>(?P<ym>{_SMALL})月(?P<yd>{_SMALL})[日号])"
    rf"|(?P<year>(?:19|20)\d\d|二零[零一二三四五六七八九]{{2}})年(?:(?P<close>年?[底末])|{_SMALL}月)?"
    rf"|(?P<skip>{_REFERENCE})"
    r"|(?:[每按]个?(?=[年半季月])|\b(?:every|each|(?<=once )a|(?<=twice )a|(?<=times )a) "
    r"|\b(?=\S+ly\b))"
    r"(?P<every>半年|年(?![化利])|季|月(?!利)"
    r"|(?:semi-)?annually|yearly|quarterly|year\b|quarter\b|month\b)度?"
    rf"|(?P<whole>[百千万]|{NUMBER})分之(?P<part>{NUMBER})"
    r"|(?<![\d/])(?P<over>[1-9])/(?P<under>[2-9]|10)(?![\d/])"
    rf"|\b(?P<some>one|two|three|a)[ -](?P<share>{'|'.join(_SHARES)})s?\b(?![ -]part)"
    rf"|(?<![上下])(?P<named>(?<![a-z])(?:{'|'.join(_NAMED)})(?!(?<=[a-z])[a-z]))"
    r"|(?P<half>一半|半数|\bhalf\b)"
    rf"|(?:(?<![a-z])(?P<currency>{_CURRENCY})(?<![元块]) ?)?"
    r"(?:(?<=[^a-z\d.])|^|(?<=rmb|cny|usd|hkd|eur))"
    rf"(?P<number>{NUMBER})(?: \([\d,]+\))?"
    rf"(?:(?P<to> ?(?:[-–—~～]|至|到|to) ?)(?P<upper>{NUMBER}))?"
    rf"(?:[ -]?[余多]?(?P<unit>{_UNIT})(?!(?<=[a-z])[a-z])"
    rf"(?P<more>(?<=年)半|(?<=成)[一二三四五六七八九](?![年个])|(?<=年)零?{_SMALL}个月)?)?",
    re.IGNORECASE,
)
_STOP = re.compile(r"[，。；！？;!?\n|]|[,.](?!\d)|且|并且")
_RANGE = re.compile(r"(?: ?[（(]不?含[）)])? ?(?:[-–—~～]|至|到|to) ?")
_PER = re.compile(r"(?:每隔?|every )$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Quantity:
    """`value` is in `unit`: 五年 is 60 `month`, 七成 is 0.7 `ratio`, 30万元 is 300000 `CNY`."""

    value: Decimal
    unit: str  # empty for a bare number; `every` is an interval in months; `date` is YYYYMMDD
    start: int  # of the number and its unit
    end: int
    text: str
    bound: Bound = ""
    cue: tuple[int, int] | None = None  # where a comparator stands before the number
    reach: int = 0  # the end of any comparator after it

    def admits(self, value: Decimal) -> bool:
        """Whether a value in the same unit lies within this limit."""
        if value == self.value:
            return self.bound not in ("<", ">")
        return self.bound.startswith("<" if value < self.value else ">")


def find_quantities(text: str) -> list[Quantity]:
    """In order. A range gives its two ends. Article numbers and ordinals are left out."""
    copy = plain(text)
    found: list[Quantity] = []
    for match in _FOUND.finditer(copy):
        try:
            found += _read(match, text)
        except InvalidInput:  # 七七八八, 千千万万
            continue
    bounded = _with_bounds(_with_ranges(found, copy), copy)
    # 一笔 and 一家 are articles of speech, as is "one" alone.
    return [q for q in bounded if q.bound or q.unit != "count" or q.text[0] != "一"]


def respell(text: str) -> str:
    """Write equal quantities alike: 六十个月 and 五年 both become 5年."""
    pieces, done = [], 0
    for quantity in find_quantities(text):
        pieces += [text[done : quantity.start], spell(quantity)]
        done = quantity.end
    return "".join([*pieces, text[done:]])


_SPELLED = {
    "month": ("个月", " months"),
    "year": ("年", " years"),
    "day": ("日", " days"),
    "working_day": ("个工作日", " working days"),
    "hour": ("小时", " hours"),
    "age": ("周岁", " years old"),
    "time": ("次", " times"),
    "point": ("个百分点", " percentage points"),
    "ratio": ("倍", " times"),
    "CNY": ("元", " yuan"),
    "USD": ("美元", " USD"),
}


def spell(quantity: Quantity) -> str:
    """One spelling for each value and unit, in the language it was written in."""
    value, unit = quantity.value, quantity.unit
    english = bool(re.search("[a-zA-Z]", quantity.text)) and quantity.text.isascii()
    if unit == "ratio" and value < 2:
        return f"{show(round(value * 100, 4))}%"
    if unit == "count":
        return show(value) + quantity.text[-1]
    if unit not in _SPELLED:
        return quantity.text
    if unit == "month" and value % 12 == 0:
        value, unit = value / 12, "year"
    if unit in CURRENCIES and value >= 10_000 and not english:
        return f"{show(value / 10_000)}万{_SPELLED[unit][0]}"
    return show(value) + _SPELLED[unit][english]


def _read(match: re.Match[str], text: str) -> list[Quantity]:
    def one(value: Decimal | int, unit: str) -> list[Quantity]:
        return [Quantity(Decimal(value), unit, *match.span(), text[match.start() : match.end()])]

    def number(group: str) -> Decimal:
        word = match[group].lower()
        return parse_number({"a": "1", "百": "100", "千": "1000", "万": "10000"}.get(word, word))

    if match["date"]:
        return one(number("y") * 10_000 + number("m") * 100 + number("d"), "date")
    if match["yearly"]:
        return one(number("ym") * 100 + number("yd"), "day_of_year")
    if match["close"]:
        return one(number("year") * 10_000 + 1231, "date")
    if match["year"]:
        return one(number("year"), "calendar_year")
    if match["every"]:
        return one(_EVERY[match["every"].lower()], "every")
    if match["whole"]:
        return one(number("part") / number("whole"), "ratio") if number("whole") else []
    if match["over"]:
        return one(number("over") / number("under"), "ratio")
    if match["share"]:
        return one(number("some") / _SHARES[match["share"].lower()], "ratio")
    if match["named"]:
        return one(*_NAMED[match["named"].lower()])
    if match["half"]:
        return one(Decimal("0.5"), "ratio")
    return _measured(match, text) if match["number"] else []


def _measured(match: re.Match[str], text: str) -> list[Quantity]:
    last = match["upper"] or match["number"]
    unit, size = _unit(match["unit"] or match["currency"] or "")
    if not unit and last[-1] in "万亿":
        unit = "CNY"
    if not unit and not last[0].isdigit():
        return []
    if unit in ("clock", "score") and last in ("一", "十"):  # 一点, 一时, 十分
        return []
    value = parse_number(last) * size
    if more := match["more"]:
        extra = Decimal(6) if more == "半" else parse_number(more.removesuffix("个月"))
        value += extra / 100 if unit == "ratio" else extra
    start, end = match.span()
    if unit == "month" and _PER.search(match.string, max(0, start - 6), start):
        unit = "every"
    if not match["upper"]:
        if re.fullmatch("[一二三四五六七八九]{2}", last):  # 两三天 is vague: take the larger
            value = parse_number(last[1]) * size
        return [Quantity(value, unit, start, end, text[start:end])]
    low = parse_number(match["number"]) * size
    if last[-1] in "万亿" and match["number"][-1] not in "万亿":  # 10-50万元
        low *= parse_number("1" + last[-1])
    split, resume = match.span("to")
    return [
        Quantity(low, unit, start, split, text[start:split]),
        Quantity(value, unit, resume, end, text[resume:end]),
    ]


def _unit(word: str) -> tuple[str, Decimal | int]:
    for source, unit, size in _UNITS:
        if word and re.fullmatch(source, word, re.IGNORECASE):
            return unit, size
    return "", 1


def _with_ranges(found: list[Quantity], text: str) -> list[Quantity]:
    for index in range(len(found) - 1):
        low, high = found[index : index + 2]
        between = text[low.end : high.start]
        joined = _RANGE.fullmatch(between) or (
            between == " and " and text[: low.start][-8:].lower() == "between "
        )
        if joined and low.unit == high.unit and low.value < high.value:
            found[index : index + 2] = replace(low, bound=">="), replace(high, bound="<=")
    return found


def _with_bounds(found: list[Quantity], text: str) -> list[Quantity]:
    starts = [quantity.start for quantity in found]
    stops = [stop.start() for stop in _STOP.finditer(text)] + [len(text)]
    cues: dict[int, re.Match[str]] = {}
    for cue in BEFORE.finditer(text) if found else ():
        index, stop = bisect_left(starts, cue.end()), stops[bisect_left(stops, cue.end())]
        # In 不超过一年期LPR的四倍 and 至少每年一次, the limit is the second quantity.
        while (
            index + 1 < len(found) and starts[index + 1] < stop and _describes(found, index, text)
        ):
            index += 1
        if index < len(found) and starts[index] < stop:
            cues[index] = cue
    bounded = []
    for index, quantity in enumerate(found):
        before = cues.get(index)
        bound = quantity.bound or (bound_before(before) if before else "")
        after = AFTER.match(text, quantity.end)
        assert after  # every part is optional
        bounded.append(
            replace(
                quantity,
                bound=bound_after(after, bound),
                cue=before.span() if before else None,
                reach=after.end(),
            )
        )
    return bounded


def _describes(found: list[Quantity], index: int, text: str) -> bool:
    this, following = found[index : index + 2]
    between = text[this.end : following.start]
    if this.unit == "every":
        return True
    if BEFORE.search(between):
        return False
    return following.unit == "ratio" != this.unit and (between[:1] == "期" or between[-1:] == "的")
