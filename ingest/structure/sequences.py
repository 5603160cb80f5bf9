"""Choose which numbers are headings, by the best run of numbers through the whole document.

Each candidate has a weight from its own shape. Counting on from the one before adds to it, and
a jump takes away. A cross-reference breaks the count twice, so the best run goes round it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from .labels import LETTERED, Label, Tier
from .lines import CLOSING, HAN, Line

Number = tuple[int, ...]

_FOLLOWS, _SKIPS_ONE, _RESTARTS, _JUMPS, _REPEATS, _GOES_BACK = 2.0, 0.4, 0.0, -1.0, -1.5, -3.0
_NEVER = -99.0
_WINDOW = 8

_CONTINUES = re.compile(
    r"[,，、;；。)）」”》]|的|之规定|所(?:称|列|述|指|规定)|第.{1,4}[条條款项項章节節]|[至和及或与到]第|[(（].{1,3}[)）]项"
)
_REFERS = re.compile(
    r"[规規约約]定|中(?![国华央小介标长期外])|[至和及或与]|所(?!有)|修改|改为|增加|删|有关规定|执行|等|是|为(?!了)(?!.{0,30}[，,])"
)
_MEASURES = re.compile(
    r"[倍元亿億]|万元|个(?:月|百分|工作日)|年(?![度龄报利末初])|[月日天](?![度末均常])|[a-z]"
)
_QUOTES = re.compile(
    r"(?:修改为|改为|修正为|增加.{0,20}|作为第.{1,8}条|规定|as follows|substitute|insert)[:：]$"
)


def choose_numbers(lines: list[Line]) -> None:
    """Clear the labels of articles, divisions, annexes and decimals that are not headings."""
    families: dict[str, list[tuple[Line, Number, float]]] = defaultdict(list)
    for line in lines:
        label = line.label
        if not label or label.tier is Tier.ITEM or (label.tier is Tier.LIST and label.kind != "1"):
            continue
        weight = _weight(line, label, lines[line.index - 1] if line.index else None)
        if label.tier is Tier.ANNEX:
            line.label = label if weight > 0 else None
        elif weight <= _NEVER:
            line.label = None
        else:
            families["1.1" if label.kind == "1" else label.kind].append(
                (line, counted(label), weight)
            )
    for kind, candidates in families.items():
        chosen = _best_run([(number, weight) for _, number, weight in candidates], kind == "1.1")
        lone = len(chosen) == 1 and kind == "1.1"
        for position, (line, _, weight) in enumerate(candidates):
            if position not in chosen or (lone and weight < 1):
                line.label = None
    _mark_decimal_parents(lines)


def counted(label: Label) -> Number:
    """Clause 2.0 is clause 2."""
    number = label.number
    return number[:-1] if label.tier is Tier.DECIMAL and number[-1] == 0 else number


def _weight(line: Line, label: Label, previous: Line | None) -> float:
    if line.block.level or line.block.numbered:
        return 5.0
    after = line.text[label.end :]
    if label.tier is Tier.ANNEX:
        weight = _annex_weight(line, after)
    elif label.kind in ("1", "1.1"):
        weight = _decimal_weight(line, label, after)
    else:
        weight = _unit_weight(line, label, after)
    if line.stands_out or line.block.centred or line.block.lead >= label.end:
        return weight + 1
    if previous and not previous.barred:
        if len(previous.rest) > 28 and not previous.titled and not previous.text.endswith(CLOSING):
            weight -= 0.8  # perhaps the wrapped end of that sentence
        if (
            label.tier is Tier.ARTICLE
            and _QUOTES.search(previous.text[-30:])
            and label.number != (1,)
        ):
            weight -= 3.5
    return weight


def _unit_weight(line: Line, label: Label, after: str) -> float:
    spaced = not after or after[0].isspace() or after[0] in ".:：—–-【"
    if label.text.isascii() or label.kind == "§":
        if line.rest[:1].islower() or after.startswith(("(", ",", ";", ")")):
            return _NEVER
        return 2.0 if line.titled or not after.strip() else 1.2 if line.rest else -1.5
    if _CONTINUES.match(
        after.lstrip().removeprefix("、")
        if line.titled
        else after.lstrip().removeprefix("、")
        if "第" not in after[:3]
        else "、"
    ):
        return -2.6
    if not spaced and _REFERS.match(after):
        return -2.2
    if label.tier is Tier.DIVISION and line.rest and not line.titled:
        return -1.0 if spaced else -2.6
    return 2.0 if spaced else 1.2 if line.titled else 0.6


def _decimal_weight(line: Line, label: Label, after: str) -> float:
    if not label.text[0].isdecimal() and label.number[0] < LETTERED:  # Section 2.01, 第3.2条
        return _unit_weight(line, label, after)
    rest = after.lstrip(" .．、\u3000")
    if rest.startswith(tuple("%％‰)）,，;；~～—-+×*/=＝<>。")) or (
        rest and not re.search(r"[^\W\d_]", rest)
    ):
        return _NEVER
    if label.kind == "1":
        if (
            not line.titled
            or _MEASURES.match(rest)
            or (len(rest) > 24 and HAN.search(rest) and not line.stands_out)
        ):
            return _NEVER
        return 0.4 if after[0].isspace() else -0.4
    if (
        _MEASURES.match(rest)
        or _CONTINUES.match(rest)
        or re.match("[规規]定的|[条條](?![件码款文])", rest)
    ):
        return -1.8
    return 1.3 if after[:1].isspace() or after[:1] in (".", "．") else 0.5


def _annex_weight(line: Line, after: str) -> float:
    if not line.rest:
        return -1.0 if after.strip() in (".", "。") else 1.0
    if (
        line.rest[0].islower()
        or _CONTINUES.match(after.lstrip())
        or re.match("[给列是为见中]", line.rest)
    ):
        return -1.0
    announced = after.lstrip().startswith((":", "："))
    return 1.0 if line.titled or announced or re.match("[(（].{2,5}[)）]", line.rest) else -1.0


def _successors(number: Number, nested: bool) -> Iterator[tuple[Number, float]]:
    """The numbers that may come next, each with what it adds."""
    for depth in range(len(number)):
        for step, gain in ((1, _FOLLOWS), (2, _SKIPS_ONE)):
            sibling = (*number[:depth], number[depth] + step)
            yield sibling, gain
            if nested:  # its parent may be labelled another way, as "Chapter 3" or "3."
                yield (*sibling, 1), gain - 0.2
                yield (*sibling, 1, 1), gain - 0.8
                yield (*sibling, 0, 1), gain - 0.2
    yield (*number, 1), _FOLLOWS
    if nested:
        yield (*number, 0, 1), _FOLLOWS
        yield (*number, 1, 1), _SKIPS_ONE
        yield (*number, 2), _SKIPS_ONE


def _step(before: Number, number: Number) -> float:
    """What it costs to go between two numbers that do not count on."""
    if all(part <= 1 for part in number) or (number[0] > LETTERED and set(number[1:]) == {1}):
        return _RESTARTS if before != number else _RESTARTS - 0.3
    return _JUMPS if number > before else _REPEATS if number == before else _GOES_BACK


def _best_run(candidates: list[tuple[Number, float]], nested: bool) -> set[int]:
    scores: list[float] = []
    links: list[int] = []
    offers: dict[Number, tuple[float, int]] = {}
    best = -1
    for position, (number, weight) in enumerate(candidates):
        options = [(1.0 if set(number) == {1} else -0.5, -1), offers.get(number, (_NEVER, -1))]
        for other in {best, *range(max(0, position - _WINDOW), position)} - {-1}:
            options.append((scores[other] + _step(candidates[other][0], number), other))
        score, link = max(options)
        scores.append(score + weight)
        links.append(link)
        for successor, gain in _successors(number, nested):
            offers[successor] = max(
                offers.get(successor, (_NEVER, -1)), (scores[-1] + gain, position)
            )
        if scores[-1] > (scores[best] if best >= 0 else 0):
            best = position
    chosen = set()
    while best >= 0:
        chosen.add(best)
        best = links[best]
    return chosen


def _mark_decimal_parents(lines: list[Line]) -> None:
    """Of the lines numbered "3." before 3.1, the likeliest is its parent. Others are list items."""
    waiting: dict[int, Line] = {}
    previous: Number = ()
    for line in lines:
        label = line.label
        if not label or label.tier is Tier.ITEM:
            continue
        first = label.number[0] if label.number else 0
        if label.kind in ("1.", "1、"):
            rival = waiting.get(first)
            if not rival or (line.stands_out, line.titled) >= (rival.stands_out, rival.titled):
                waiting[first] = line
        elif label.tier is Tier.DECIMAL:
            if first in waiting and (previous[:1] != (first,) or label.number <= previous):
                waiting[first].parent_of_decimals = True
            waiting, previous = {}, label.number
        elif label.tier is not Tier.LIST or label.kind in ("1", "一、", "（一）"):
            waiting = {}
