"""Putting a question in the documents' words. The original is always searched too."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..numerals import DIGIT, show
from ..quantities import Quantity, find_quantities
from ..text import fold, is_chinese, unify
from .glossary import Glossary, Match
from .learnt import Learnt
from .results import Expansion, Origin, Rewrite

_UNITS = [
    ("CNY", 1, "元"),
    ("CNY", 10**4, "万元"),
    ("CNY", 10**8, "亿元"),
    ("month", 1, "个月"),
    ("month", 12, "年"),
    ("day", 1, "日"),
    ("day", 1, "天"),
    ("working_day", 1, "个工作日"),
    ("age", 1, "周岁"),
]
_SLANG_AMOUNT = re.compile(r"(?<![a-z\d.])(\d{1,9}(?:\.\d{1,4})?) ?([wk])(?![a-z\d])", re.I)


def rewrite_query(query: str, own: Sequence[Glossary], learnt: Learnt | None = None) -> Rewrite:
    """With `learnt`, only wording in a language that the documents use is added."""
    text = _SLANG_AMOUNT.sub(_plain_amount, unify(query))
    if len(fold(text)) != len(text):  # ß: offsets into the folded copy would not hold
        text = fold(text)
    short = [match for match in _matches(fold(text), own, learnt) if match.entry.replaces]
    expansions: list[Expansion] = []
    for match in reversed(_leftmost_longest(short)):
        expansions.insert(0, Expansion(said=text[match.start : match.end], means=match.entry.means))
        text = text[: match.start] + match.entry.means[0] + text[match.end :]

    folded = fold(text)
    found = [match for match in _matches(folded, own, learnt) if not match.entry.replaces]
    sources: dict[Origin, list[Match]] = {
        "glossary": [match for match in found if not match.entry.translates],
        "translation": [match for match in found if match.entry.translates],
        "documents": learnt.glossary.matches(folded) if learnt else [],
    }
    unused = {0.0: True, 1.0: False}.get(learnt.chinese) if learnt else None
    for origin, matches in sources.items():
        for match in _outermost(matches):
            new = [word for word in match.entry.means if fold(word) not in folded]
            if origin != "documents":
                new = [word for word in new if is_chinese(word) != unused]
            if new:
                expansions.append(Expansion(said=match.entry.said, means=tuple(new), origin=origin))
    return Rewrite(text=text, expansions=tuple(dict.fromkeys([*expansions, *_amounts(text)])))


def _matches(folded: str, own: Sequence[Glossary], learnt: Learnt | None) -> list[Match]:
    """Not within a name that the documents use: the product 好车贷 is no 好汽车贷款."""
    names = (
        [(match.start, match.end) for match in learnt.glossary.matches(folded)] if learnt else []
    )
    for subject in set(learnt.subjects if learnt else ()):
        if subject and subject in folded:
            names += [found.span() for found in re.finditer(re.escape(subject), folded)]
    return [
        match
        for glossary in own
        for match in glossary.matches(folded)
        if not (match.entry.replaces or match.end - match.start == 1)
        or not any(start <= match.start and match.end <= end for start, end in names)
    ]


def _leftmost_longest(matches: list[Match]) -> list[Match]:
    chosen: list[Match] = []
    for match in sorted(matches, key=lambda match: (match.start, -match.end)):
        if not chosen or chosen[-1].end <= match.start:
            chosen.append(match)
    return chosen


def _outermost(matches: list[Match]) -> Iterator[Match]:
    """Without those inside a longer one: "working capital loan" is not also any "loan"."""
    widest = (0, 0)
    for match in sorted(matches, key=lambda match: (match.start, -match.end)):
        if match.end > widest[1]:
            widest = match.start, match.end
        if (match.start, match.end) == widest or "+" in match.entry.said:
            yield match


def _plain_amount(found: re.Match[str]) -> str:
    if found[2] in "kK":
        return show(Decimal(found[1]) * 1000)
    return f"{found[1]}万"


def _amounts(text: str) -> Iterator[Expansion]:
    for quantity in find_quantities(text):
        if others := tuple(way for way in _spellings(quantity) if way != quantity.text):
            yield Expansion(said=quantity.text, means=others, origin="amount")


def _spellings(quantity: Quantity) -> list[str]:
    """The ways in which a rule may write the same quantity."""
    value, unit = quantity.value, quantity.unit
    if unit == "ratio" and 0 < value <= 1:
        return [f"{show(round(value * 100, 4))}%", f"百分之{in_characters(round(value * 100, 2))}"]
    ways = [
        (value / size, word)
        for kind, size, word in _UNITS
        if unit == kind or (kind == "CNY" and not unit and value >= 10_000)
        if value < 10**12 and value % size == 0
    ]
    return [
        number + word
        for count, word in ways
        for number in ([show(count), in_characters(count)] if count < 10_000 else [show(count)])
    ]


def in_characters(value: Decimal) -> str:
    """A number below ten thousand as statutes write it."""
    whole, _, fraction = show(value).partition(".")
    places = zip(whole.zfill(4), ("千", "百", "十", ""), strict=True)
    text = "".join(DIGIT[int(digit)] + place * (digit != "0") for digit, place in places)
    text = re.sub("^一十", "十", re.sub("零+", "零", text).strip("零")) or "零"
    return text + ("点" + "".join(DIGIT[int(digit)] for digit in fraction) if fraction else "")
