"""How much one numbered line, taken alone, looks like a heading."""

import re

from .labels import LETTERED, Label, Tier
from .lines import CLOSING, HAN, LETTER, Line

NEVER = -99.0
_MARKED = 5.0  # by a style, a bookmark or automatic numbering
_REFERENCE = -2.6  # too much for counting on to outweigh, unless it fills a gap

# What follows a label in the middle of a sentence.
_CONTINUES = re.compile(
    r"[,，;；。)）」”》\]]|的|之规定|所(?:称|列|述|指|规定)|[、至和及或与到]?第.{1,4}[条條款项項章节節]"
    r"|[(（].{1,3}[)）]项"
)
_REFERS = re.compile(
    r"[规規约約]定|中(?![国华央小介标长期外])|[至和及或与等是删]|所(?!有)|修?改为|增加|执行"
)
_MEASURES = re.compile(
    r"[倍元亿億]|万元|个(?:月|百分|工作日)|年(?![度龄报利末初])|[月日天](?![度末均常])|[a-z]"
)
_ARITHMETIC = tuple("%％‰)）,，;；~～+×*/=＝<>。")
_QUOTES = re.compile(r"(?:改为|修正为|增加.{0,20}|规定|as follows|substitute|insert)[:：]$")


def weigh(line: Line, label: Label, previous: Line | None) -> float:
    if line.block.level or line.block.numbered:
        return _MARKED
    after = line.text[label.end :]
    if label.tier is Tier.ANNEX:
        weight = _annex(line, after)
    elif label.kind in ("1", "1.1") and (label.text[0].isdecimal() or label.number[0] > LETTERED):
        weight = _figures(line, label, after)
    else:
        weight = _worded(line, label, after)
    if previous and label.tier is Tier.ARTICLE and label.number != (1,):
        weight -= 3.5 * bool(_QUOTES.search(previous.text[-30:]))
    if line.stands_out or line.block.centred or line.block.lead >= label.end:
        return weight + 1
    return weight - 0.8 * bool(previous and _breaks_off(previous))


def _breaks_off(line: Line) -> bool:
    """The next line may be the wrapped end of this sentence."""
    return len(line.rest) > 28 and not (line.barred or line.titled or line.text.endswith(CLOSING))


def _worded(line: Line, label: Label, after: str) -> float:
    """第八条, Chapter 3, Section 2.01."""
    if not HAN.search(label.text):
        if line.rest[:1].islower() or after.startswith(("(", ",", ";", ")")):
            return NEVER
        return 2.0 if line.titled or not after.strip() else 1.2 if line.rest else -1.5
    spaced = not after or after[0].isspace() or after[0] in ".:：—–-【、"
    if _CONTINUES.match(after.lstrip()):
        return _REFERENCE
    if not spaced and _REFERS.match(after):
        return _REFERENCE + 0.4
    if label.tier is Tier.DIVISION and line.rest and not line.titled:
        return -1.0 if spaced else _REFERENCE
    return 2.0 if spaced else 1.2 if line.titled else 0.6


def _figures(line: Line, label: Label, after: str) -> float:
    """3.2.1, A.1 and a bare 3, any of which may be a quantity."""
    rest = after.lstrip(" .．、\u3000")
    if rest.startswith(_ARITHMETIC) or (rest and not LETTER.search(rest)):
        return NEVER
    if label.kind == "1":
        wordy = len(rest) > 24 and HAN.search(rest) and not line.stands_out
        if not line.titled:
            return NEVER
        if wordy or _MEASURES.match(rest):
            return -1.8
        return 0.4 if after[0].isspace() else -0.4
    if (
        _MEASURES.match(rest)
        or _CONTINUES.match(rest)
        or re.match("[规規]定的|[条條](?![件码款文])", rest)
    ):
        return -1.8
    return 1.3 if not after or after[0].isspace() or after[0] in ".．" else 0.5


def _annex(line: Line, after: str) -> float:
    if not line.rest:
        return -1.0 if after.strip() in (".", "。") else 1.0
    if line.rest[0].islower() or line.rest[0] in "给列是为见" or _CONTINUES.match(after.lstrip()):
        return -1.0
    announced = after.lstrip().startswith((":", "："))
    return 1.0 if line.titled or announced else -1.0
