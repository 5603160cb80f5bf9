"""Find the lines that list headings found elsewhere: contents pages and lists of annexes."""

import re
from itertools import zip_longest

from .labels import Tier
from .lines import CLOSING, Line

_TITLE = re.compile(r"(?i)目[录錄次]|(?:tableof)?contents?|arrangementof(?:sections|clauses)")
_LEADER = re.compile(r"(?:[.·．•_-] ?){4}|[…⋯‥]{2}|… ?\d")
_PAGE_NUMBER = re.compile(r"(?:[(（]? ?\d{1,4} ?[)）]?|\b[ivxIVX]{1,5}|[Ⅰ-Ⅻ])$")
_NOISE = re.compile(r"[\W_]+")


def bar_listings(lines: list[Line]) -> None:
    _bar_leaders(lines)
    for line in lines:
        if len(line.text) < 30 and _TITLE.fullmatch(_NOISE.sub("", line.text)):
            _bar(lines[line.index : _end_of_contents(lines, line.index + 1)])
    _bar_repeated_runs(lines)
    _bar_annex_lists(lines)


def _bar(lines: list[Line]) -> None:
    for line in lines:
        line.barred, line.label = True, None


def _key(line: Line) -> str:
    """The same for an entry and the heading it stands for."""
    if line.label and line.label.tier is not Tier.ITEM:
        return f"{line.label.kind}{line.label.number}"
    return _NOISE.sub("", line.text[:80]).rstrip("0123456789").lower()


def _has_leader(line: Line) -> bool:
    tail = line.text[-24:].rstrip()
    return bool(_LEADER.search(tail) and _PAGE_NUMBER.search(tail))


def _bar_leaders(lines: list[Line]) -> None:
    led = [_has_leader(line) for line in lines]
    for n, line in enumerate(lines):
        # An entry that wraps has its leader on the next line.
        wrapped = n > 0 and led[n - 1] and any(led[n + 1 : n + 2]) and not lines[n + 1].label
        if led[n] or wrapped:
            line.block.contents = True
    _bar([line for line in lines if line.block.contents])


def _is_prose(line: Line) -> bool:
    if line.barred or _LEADER.search(line.text) or _PAGE_NUMBER.search(line.text[-8:]):
        return False
    long_entry = line.label and len(line.text) < 200 and not line.text.endswith(CLOSING)
    return not line.titled and not long_entry and len(line.rest) > 8


def _end_of_contents(lines: list[Line], start: int) -> int:
    """Where the first entry comes again, or failing that, after the last page number."""
    end = start
    listed: dict[str, int] = {}
    for line in lines[start : start + 2000]:
        paged = line.block.contents or (line.rest and _PAGE_NUMBER.search(line.text[-8:]))
        if _is_prose(line):
            break
        if paged and (line.block.contents or line.index - end < 4):
            end = line.index + 1
        elif listed.get(_key(line), 9) < 3 and not _recounts(line, lines, start):
            return line.index if end == start else end
        listed.setdefault(_key(line), line.index - start)
    return end


def _recounts(line: Line, lines: list[Line], start: int) -> bool:
    """第一节 comes again within the contents, under each chapter; the first chapter does not."""
    first = next((entry.label for entry in lines[start : start + 3] if entry.label), None)
    return bool(line.label and first and line.label.kind != first.kind)


def _bar_repeated_runs(lines: list[Line]) -> None:
    """Contents with no title: headings with nothing under them, that all come again."""

    def name(line: Line) -> str:
        return _key(line) + _NOISE.sub("", line.rest).rstrip("0123456789").lower()

    headings = [
        line for line in lines if line.label and line.titled and line.label.tier is not Tier.ITEM
    ]
    names = {line.index: name(line) for line in headings}
    last = {text: index for index, text in names.items()}
    first = {text: index for index, text in reversed(names.items())}
    run: list[Line] = []
    for line in [*headings, None]:
        again = (
            line is not None and first[names[line.index]] == line.index < last[names[line.index]]
        )
        if run and (line is None or not again or line.index > run[-1].index + 1):
            if _is_untitled_contents(run, lines, [last[names[entry.index]] for entry in run]):
                _bar(run)
            run = []
        if line and again:
            run.append(line)


def _is_untitled_contents(run: list[Line], lines: list[Line], repeats: list[int]) -> bool:
    kinds = [line.label.kind for line in run if line.label]
    siblings = kinds.count(kinds[0]) >= 2 and len(run) >= 3
    spread_out = repeats[-1] - repeats[0] >= 1.5 * (len(run) - 1)
    return siblings and spread_out and run[0].index < max(40, len(lines) // 5)


def _bar_annex_lists(lines: list[Line]) -> None:
    """At the foot of a notice, 附件：1.… 2.… names annexes and is not one."""
    annexes = [line for line in lines if line.label and line.label.tier is Tier.ANNEX]
    if len(annexes) == 1 and annexes[0].index == 0:  # the whole file is that annex
        _bar(annexes)
    for line, following in zip_longest(annexes, annexes[1:]):
        if not (label := line.label) or line.block.level:
            continue
        below = lines[line.index + 1 : following.index if following else len(lines)]
        announces = not label.number and line.text[label.end :].lstrip().startswith(("：", ":"))
        items = _listed_items(below, 2 if line.rest else 1) if announces else []
        after = below[len(items) :]  # of a listing: a signature and a date at most
        bare = sum(len(x.text) for x in after) < 120 and not any(x.block.row for x in after)
        again = following and following.label and following.label.number <= max(label.number, (1,))
        if line.rest:
            signed = not any(x.label or x.text.endswith("。") for x in after)
            listing = items or not below or (bare and signed and (announces or again))
        else:
            listing = items and (again or (bare and not any("。" in x.text for x in items + after)))
        if listing:
            _bar([line, *items])


def _listed_items(below: list[Line], first: int) -> list[Line]:
    for count, line in enumerate(below):
        counts_on = line.label and line.label.number == (first + count,)
        if not counts_on or len(line.text) > 80 or "。" in line.text[:-1]:
            return below[:count]
    return below
