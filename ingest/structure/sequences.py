"""Choose which numbers are headings, by the best run of numbers through the whole document.

Each candidate has a weight from its own shape. Counting on from the one before adds to it, and
a jump takes away. A cross-reference breaks the count twice, so the best run goes round it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from .labels import LETTERED, Label, Tier
from .lines import Line, is_scanned, is_title
from .weights import NEVER, weigh

Number = tuple[int, ...]

_FOLLOWS, _SKIPS_ONE, _RESTARTS, _JUMPS, _REPEATS, _GOES_BACK = 2.0, 0.4, 0.0, -1.0, -1.5, -3.0
_WINDOW = 8  # earlier candidates that a jump may start from, beside the best one
_AMENDS = re.compile(r"第.{1,8}[条章].{0,20}(?:改为|修正为)|增加.{1,3}[条章]|作为第.{1,8}[条章]")


def choose_numbers(lines: list[Line]) -> None:
    """Clear the labels of articles, divisions, annexes and decimals that are not headings."""
    _drop_quoted(lines)
    families: dict[str, list[tuple[Line, Label, float]]] = defaultdict(list)
    for line in lines:
        label = line.label
        if not label or label.tier is Tier.ITEM or (label.tier is Tier.LIST and label.kind != "1"):
            continue
        weight = weigh(line, label, lines[line.index - 1] if line.index else None)
        inserted = label.tier is Tier.DECIMAL and label.text[-1].isupper()  # 6.1A
        if label.tier is Tier.ANNEX or inserted:  # neither is part of a count
            line.label = label if weight > 0 else None
            continue
        line.label = None
        if weight > NEVER / 2:
            families["1.1" if label.kind == "1" else label.kind].append((line, label, weight))
    for kind, candidates in families.items():
        numbers = [(label.counted, weight) for _, label, weight in candidates]
        run = [candidates[position] for position in _best_run(numbers, nested=kind == "1.1")]
        for position, (line, label, weight) in enumerate(run):
            near = [other.counted for _, other, _ in run[max(position - 1, 0) : position + 2]]
            if kind != "1.1" or _is_supported(label, weight, near):
                line.label = label
    for line in lines:
        if not line.label and line.rest != line.text:
            line.rest, line.titled = (
                line.text,
                not line.barred and is_title(line.text, line.stands_out),
            )
    _mark_decimal_parents(lines)
    _restore_lost_numbers(lines)


def _drop_quoted(lines: list[Line]) -> None:
    """The articles that an amending decision sets out are its text."""
    amending = False
    for line in lines:
        if not (label := line.label):
            continue
        if label.kind == "一、":
            amending = bool(_AMENDS.search(line.text[:120]))
        elif label.tier is Tier.ANNEX or (label.number == (1,) and label.kind in ("条", "章")):
            amending = amending and lines[line.index - 1].text.endswith(("：", ":"))
        if amending and label.tier in (Tier.ARTICLE, Tier.DIVISION):
            line.label = None


def _is_supported(label: Label, weight: float, near: list[Number]) -> bool:
    """A figure with no neighbour in its count, as in "14 CFR Part 39", needs other evidence."""
    if weight >= 5 or (label.kind == "1.1" and weight >= 1):
        return True
    links = (pair for pair in pairwise(near) if label.counted in pair)
    return any(after in dict(_successors(before, True)) for before, after in links)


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


def _best_run(candidates: list[tuple[Number, float]], nested: bool) -> list[int]:
    scores: list[float] = []
    links: list[int] = []
    offers: dict[Number, tuple[float, int]] = {}
    best = -1
    for position, (number, weight) in enumerate(candidates):
        options = [(1.0 if set(number) == {1} else -0.5, -1), offers.get(number, (NEVER, -1))]
        for other in {best, *range(max(0, position - _WINDOW), position)} - {-1}:
            options.append((scores[other] + _step(candidates[other][0], number), other))
        score, link = max(options)
        scores.append(score + weight)
        links.append(link)
        for successor, gain in _successors(number, nested):
            offers[successor] = max(
                offers.get(successor, (NEVER, -1)), (scores[-1] + gain, position)
            )
        if scores[-1] > (scores[best] if best >= 0 else 0):
            best = position
    chosen = []
    while best >= 0:
        chosen.append(best)
        best = links[best]
    return chosen[::-1]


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


def _restore_lost_numbers(lines: list[Line]) -> None:
    """OCR can miss a lone figure. Where one number is skipped and one short title could have
    borne it, that title gets it."""
    previous: Number = (0,)
    titles: list[Line] = []
    for line, below in pairwise(lines):
        label = line.label
        if label and label.kind in ("1", "1.1") and is_scanned(line.block):
            *parents, last = label.counted
            depth = len(parents)
            under = previous[:depth] == tuple(parents)
            if under and len(titles) == 1 and last == (*previous, 0)[depth] + 2:
                lost = (*parents, last - 1)
                text = label.text.removesuffix(str(last)) + str(last - 1)
                titles[0].label = Label(Tier.DECIMAL, "1.1", lost, text, 0)
            previous, titles = label.counted, []
        elif not label and line.titled and len(line.text) <= 10 and not line.block.centred:
            titles += [line] if below.text.endswith(("。", "：")) and not below.label else []
