"""Numbers as people write them: 1,200.5, 3.5万, 一百零五, 一万五, 壹万贰仟元伍角, twenty-one."""

import re
import unicodedata
from decimal import Decimal

from .errors import InvalidInput

LONGEST = 64

# One character for one, so that offsets into the plain copy hold for the source.
_PLAIN = str.maketrans(
    "０１２３４５６７８９．％／〇○壹贰貳两兩叁參叄肆伍陆陸柒捌玖拾佰仟萬億點圆圓",
    "0123456789.%/零零一二二二二三三三四五六六七八九十百千万亿点元元",
)
_DIGITS = {character: value for value, character in enumerate("零一二三四五六七八九")}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_GROUPS = {"亿": 10**8, "万": 10**4}

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: value * 10 for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}

# Regex sources. They expect text that has been through `plain`.
ARABIC = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,20})(?:\.\d{1,10})?"
DIGIT = "零一二三四五六七八九"
CHINESE = rf"[{DIGIT}十][{DIGIT}十百千万亿]{{0,24}}(?:点[{DIGIT}]{{1,8}})?"
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_SCALE = "|".join(["hundred", *_SCALES])
ENGLISH = rf"\b(?:{_WORD})\b(?:[ -](?:{_WORD}|(?:{_SCALE})(?: and(?= (?:{_WORD})\b))?)\b){{0,8}}"
NUMBER = (
    rf"(?:(?:{ARABIC} ?[百千]?[万亿]{{1,2}}){{1,2}}(?:\d{{1,4}}千?(?=元))?"
    rf"|{ARABIC}(?:[百千](?![分米克])| ?(?:{_SCALE})\b)?"
    rf"|{CHINESE}[万亿]{{0,2}}|{ENGLISH})"
)

_ARABIC = re.compile(ARABIC)
_PIECE = re.compile(rf"{ARABIC}|.")
_MONEY = re.compile(r"(?:([^元角分]+)元)?零?(?:([^元角分])角)?零?(?:([^元角分])分)?[整正]?")


def plain(text: str) -> str:
    """The text with its numerals in one script. The length does not change."""
    return text.translate(_PLAIN)


def parse_number(text: str) -> Decimal:
    """Read one number, or an amount in 元, 角 and 分. Raises `InvalidInput` on anything else."""
    body = plain(unicodedata.normalize("NFKC", text)).strip().lower()
    body = body.removeprefix("人民币").lstrip("¥ ").replace("(负数)", "-")
    sign = -1 if body.startswith(("-", "−", "负", "負")) else 1
    body = body[1:] if sign < 0 else body.removeprefix("+")
    try:
        if len(body) > LONGEST:
            raise ValueError
        if re.search("[a-z]", body):
            return sign * _english(body)
        return sign * _amount(body.replace(" ", ""))
    except (ValueError, KeyError):
        raise InvalidInput(f"{text[:LONGEST]!r} is not a number") from None


def show(value: Decimal) -> str:
    """Plain digits, with no exponent and no trailing zeros."""
    return f"{value.normalize():f}"


def _amount(text: str) -> Decimal:
    money = _MONEY.fullmatch(text)
    if not money or not any(money.groups()):
        return _chinese(text)
    parts = zip(money.groups(), (1, 10, 100), strict=True)
    return sum((_chinese(part) / share for part, share in parts if part), Decimal(0))


def _chinese(text: str) -> Decimal:
    if _ARABIC.fullmatch(text):
        return Decimal(text.replace(",", ""))
    for mark, size in _GROUPS.items():
        high, found, low = text.partition(mark)
        if not found:
            continue
        if mark in low:
            raise ValueError
        rest = _chinese(low) if low else Decimal(0)
        if len(low) == 1 and low not in _PLACES:  # 一万五 is 15,000
            rest *= size // 10
        if rest >= size:
            raise ValueError
        return _chinese(high) * size + rest
    whole, point, fraction = text.partition("点")
    if point:
        return _chinese(whole) + _digits(fraction).scaleb(-len(fraction))
    return _below_ten_thousand(text) if set(text) & set(_PLACES) else _digits(text)


def _digits(text: str) -> Decimal:
    """Digit by digit, as in 二〇二四."""
    if not text:
        raise ValueError
    return Decimal("".join(str(_DIGITS[character]) for character in text))


def _below_ten_thousand(text: str) -> Decimal:
    total, last, skipped = Decimal(0), 10_000, False
    digit: Decimal | None = None
    for piece in _PIECE.findall(text):
        if piece in _PLACES:
            place = _PLACES[piece]
            if place >= last or (digit is None and place != 10):
                raise ValueError
            total += (1 if digit is None else digit) * place
            digit, last, skipped = None, place, False
        elif digit is not None:
            raise ValueError
        elif piece == "零":
            skipped = True
        else:
            digit = _chinese(piece)
    if digit is None:
        return total
    return total + digit * (1 if skipped or digit > 9 else last // 10)  # 三百五 is 350


def _english(text: str) -> Decimal:
    total, group = Decimal(0), Decimal(0)
    for word in re.findall(rf"{ARABIC}|[a-z]+|[^ -]", text):
        if word == "hundred" and group:
            group *= 100
        elif word in _SCALES and group:
            total, group = total + group * _SCALES[word], Decimal(0)
        elif word != "and" or not total + group:
            group += _chinese(word) if word[0].isdigit() else _WORDS[word]
    return total + group
