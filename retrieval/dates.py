"""Dates as documents and people write them."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from .errors import InvalidInput

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?i:\b(?:{'|'.join(_MONTHS)})[a-z]{{0,6}})\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_HAN = "〇○零ＯO一二三四五六七八九"
_PART = r"(?:\d{1,2}|[一二三四五六七八九十]{1,3})"
_DIGITS = str.maketrans(_HAN, "00000123456789")

DATE = (
    rf"(?:(?<!\d)[\d{_HAN}]{{4}} ?年 ?{_PART} ?月 ?{_PART} ?[日号]"
    r"|(?<![\d.])(?:19|20)\d\d[-/.]\d{1,2}[-/.]\d{1,2}(?!\d)"
    rf"|(?<!\d){_DAY}(?:(?: day)? of)?[ -]{_MONTH},?[ -]\d{{4}}"
    rf"|{_MONTH} {_DAY},? \d{{4}})"
)
_DATE = re.compile(DATE)


def parse_date(text: str) -> date:
    plain = " ".join(unicodedata.normalize("NFKC", text).split())
    plain = re.sub(r"[ T]\d{1,2}:\d\d.*$", "", plain)
    with suppress(ValueError):
        if re.fullmatch(r"\d{8}", plain):
            return date(int(plain[:4]), int(plain[4:6]), int(plain[6:]))
        if _DATE.fullmatch(plain):
            return _read(plain)
        if found := re.fullmatch(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})", plain):
            first, second, year = map(int, found.groups())
            if first != second and max(first, second) <= 12:
                raise InvalidInput(f"{text!r} could be day first or month first: use YYYY-MM-DD.")
            return date(year, min(first, second), max(first, second))
    raise InvalidInput(f"{text!r} is not a date: use YYYY-MM-DD.")


def find_dates(text: str) -> Iterator[tuple[date, int, int]]:
    """Each real date in the text, with its start and end."""
    for found in _DATE.finditer(text):
        with suppress(ValueError):
            yield _read(found[0]), found.start(), found.end()


def _read(text: str) -> date:
    if month := re.search(_MONTH, text):
        day, year = map(int, re.findall(r"\d+", text))
        return date(year, _MONTHS.index(month[0][:3].lower()) + 1, day)
    year, number, day = (_number(part) for part in re.findall(rf"[\d{_HAN}十]+", text))
    return date(year, number, day)


def _number(text: str) -> int:
    tens, ten, ones = text.translate(_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(ones or 0) if ten else int(tens)
