"""Money, dates and directions, as statements spell them. A column is read as a whole."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise

from ....retrieval.dates import parse_date
from ....retrieval.errors import InvalidInput
from ..characters import key
from ..facts import Direction

Period = tuple[dt.date, dt.date]
YEARS = range(1980, 2100)
CENT = Decimal("0.01")

_BLANK = re.compile(r"[-−–—－/／\\_\s]*|n/?a|null|none|nan|[(（]?[无空][)）]?", re.IGNORECASE)
_PLAIN = re.compile(r"[-+]?\d{1,15}(?:,\d{3}){0,4}\.\d\d")
_DRESS = re.compile(r"rmb|cny|usd|hkd|eur|gbp|sgd|hk\$|us\$|人民币|[¥$€£元\s'\"=`]")
_MONEY = re.compile(
    r"(\(?)([-+借贷收支]|dr|cr)?(\d[\d.,]{0,30}|\.\d\d?)([-+借贷收支]|dr?|cr?|od)?(\)?)"
)
_SWAPPED = str.maketrans(",.", ".,")
_EXPONENT = re.compile(r"[-+]?\d(?:\.\d{1,17})?e[-+]?[01]?\d")
_NUMBER = re.compile(r"(?:\d{0,15}|\d{1,3}(?:,\d{2,3}){0,5},\d{3})(?:\.\d*)?")
_MINUS = ("-", "dr", "d", "od", "借", "支")
_TIME = re.compile(r"(?<![\d:])(\d{1,2})[:时](\d\d)(?:[:分](\d\d))?[分秒]?(?:\.\d+)? ?([ap]m)?")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d)?")
_GLUED = re.compile(
    r"((?:19|20)\d\d(?:\d{4}|[-/.]\d\d[-/.]\d\d))[ t-]?(\d\d)[:.]?(\d\d)[:.]?(\d\d)"
)
_TRIPLE = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d\d|\d{4})|(\d\d)(\d\d)(\d\d)")
_YEARLESS = re.compile(r"(\d\d?)[-/.月](\d\d?)日?|(\d\d)(\d\d)")
_FLAGS: list[tuple[Direction, re.Pattern[str]]] = [
    ("neutral", re.compile("不计|中性|^其他$|^/$")),
    ("in", re.compile(r"^(?:[贷收入存进来增+]|[转汇]入|已收|(?:c|cr|crdt|credit|in|deposit)\b)")),
    ("out", re.compile(r"^(?:[借支出取付往减-]|[转汇]出|已支|(?:d|dr|dbit|debit|out)\b|withdraw)")),
]


def blank(cell: str) -> bool:
    return not cell or _BLANK.fullmatch(cell) is not None


def direction(flag: str) -> Direction | None:
    flag = key(flag).strip()
    return next((way for way, pattern in _FLAGS if pattern.search(flag)), None)


def decimal_comma(cells: Iterable[str]) -> bool:
    """Whether these amounts are written 1.234,56."""
    text = "\n".join(cells)
    commas, points = (len(re.findall(rf"\d{mark}\d\d?(?![\d.,])", text)) for mark in (",", r"\."))
    return commas > points


def money(cell: str, comma: bool = False, scale: Decimal | None = None) -> Decimal | None:
    """A signed amount, or None for an empty cell. Raises ValueError on anything else."""
    if not cell:
        return None
    if not (comma or scale) and _PLAIN.fullmatch(cell):
        return Decimal(cell.replace(",", ""))
    text = _DRESS.sub("", key(cell))
    if _BLANK.fullmatch(text):
        return None
    if comma:
        text = text.translate(_SWAPPED)
    if _EXPONENT.fullmatch(text):
        text = f"{Decimal(text):f}"
    found = _MONEY.fullmatch(text)
    if not found or bool(found[1]) != bool(found[5]):
        raise ValueError(cell)
    if not _NUMBER.fullmatch(digits := found[3]):
        raise ValueError(cell)
    value = Decimal(digits.replace(",", "")) * (scale or 1)
    # Spreadsheets leave noise far down. A third decimal may be a thousands mark misread.
    if abs(value - (rounded := value.quantize(CENT))) > Decimal("0.0001"):
        raise ValueError(cell)
    return -rounded if found[1] or found[2] in _MINUS or found[4] in _MINUS else rounded


def split_time(cell: str) -> tuple[str, str]:
    """The date part of a cell, and its time as HH:MM:SS."""
    if _ISO.fullmatch(cell):
        return cell[:10], cell[11:]
    text = (cell.lower() if cell.isascii() else key(cell).replace("·", "-")).strip("='\"` \t")
    if glued := _GLUED.fullmatch(text):
        return glued[1], f"{glued[2]}:{glued[3]}:{glued[4]}"
    if not (found := _TIME.search(text)):
        return " ".join(text.split()).removesuffix(".0"), ""
    day, hour = text[: found.start()], int(found[1])
    if found[4] or "下午" in day:
        hour = hour % 12 + (0 if found[4] == "am" else 12)
    day = " ".join(re.sub("[上下]午", "", day).split()).rstrip(" ,t")
    return day, f"{hour:02}:{found[2]}:{found[3] or '00'}"


def clock(cell: str) -> str:
    """The time in a column of its own, where a spreadsheet may have dropped a leading zero."""
    if re.fullmatch(r"\d{1,3}\W?\d{0,3}", cell) and ":" not in cell:
        cell = re.sub(r"\D", "", cell).zfill(6)
        return f"{cell[:2]}:{cell[2:4]}:{cell[4:]}"
    return split_time(cell)[1]


def dates(days: Sequence[str], period: Period | None) -> dict[str, dt.date]:
    """Read a column's dates, leaving out what is none. Its rows settle what 01/02/26 means."""
    known: dict[str, dt.date] = {}
    readings: dict[str, dict[str, dt.date]] = {"ymd": {}, "dmy": {}, "mdy": {}}
    for day in dict.fromkeys(days):
        if _TRIPLE.fullmatch(day) or _YEARLESS.fullmatch(day):
            for order, reading in readings.items():
                with suppress(ValueError):
                    reading[day] = _numeric(day, order, period)
        elif date := _spelled(day, period):
            known[day] = date

    def fit(reading: dict[str, dt.date]) -> tuple[int, int, int, int]:
        read = [reading[day] for day in days if day in reading]
        within = sum(period[0] <= date <= period[1] for date in read) if period else 0
        steps = [(later - earlier).days for earlier, later in pairwise(read)]
        disorder = min(sum(step > 0 for step in steps), sum(step < 0 for step in steps))
        years = (max(read) - min(read)).days // 1100 if read else 0
        return len(read), within, -disorder, -years

    best, *others = sorted(readings.values(), key=fit, reverse=True)
    for other in others:
        if fit(other) == fit(best) and other != best:
            day = next(day for day in best if other.get(day) != best[day])
            raise InvalidInput(
                f"the date {day!r} is ambiguous, as nothing shows whether day or month comes "
                "first. Save the dates as YYYY-MM-DD."
            )
    return {day: date for day, date in (known | best).items() if date.year in YEARS}


def _numeric(day: str, order: str, period: Period | None) -> dt.date:
    found = _TRIPLE.fullmatch(day) or _YEARLESS.fullmatch(day)
    parts = [int(part) for part in found.groups() if part] if found else []
    if len(parts) == 2 and not ("月" in day and order == "dmy"):
        named = dict(zip(order.replace("y", ""), parts, strict=True))
        return _within(named["m"], named["d"], period)
    named = dict(zip(order, parts, strict=True))
    if day.isdigit() and order != "ymd":
        raise ValueError(day)
    return dt.date(named["y"] + (2000 if named["y"] < 100 else 0), named["m"], named["d"])


def _within(month: int, day: int, period: Period | None) -> dt.date:
    """A date printed without its year takes it from the stated period."""
    years = range(period[0].year, period[1].year + 1) if period else ()
    fits = [
        year
        for year in years
        if period and period[0].timetuple()[:3] <= (year, month, day) <= period[1].timetuple()[:3]
    ]
    if len(fits) != 1:
        raise ValueError
    return dt.date(fits[0], month, day)


def _spelled(day: str, period: Period | None) -> dt.date | None:
    if re.fullmatch(r"[345]\d{4}(?:\.\d+)?", day):  # a spreadsheet's day number
        return dt.date(1899, 12, 30) + dt.timedelta(int(day[:5]))
    if re.fullmatch(r"\d\d(\W)\d{3}\1\d{3}", day):  # 20260105 dressed as a number
        day = re.sub(r"\D", "", day)
    day = re.sub(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? | ?\(?(?:星期|周).\)?$", "", day)
    if named := re.fullmatch(r"(\d\d?)[-/ ]?([a-z]{3,9})[-/ ]?(\d\d|\d{4})", day):
        day = f"{named[1]} {named[2]} {named[3] if len(named[3]) == 4 else '20' + named[3]}"
    if not re.search("[a-z]", day):
        day = re.sub(r"^(\d{4}) (\d\d?) ", r"\1-\2-", day).replace(" ", "")
    with suppress(InvalidInput):
        return parse_date(day)
    with suppress(InvalidInput, ValueError):
        leap = parse_date(f"{day.replace('-', ' ')} 2000")
        return _within(leap.month, leap.day, period)
    return None
