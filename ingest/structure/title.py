"""Find the document's own title."""

import re
from itertools import pairwise

from .labels import Tier
from .lines import HAN, Line, squeezed, tidy

_INSTRUMENT = re.compile(
    r"(?:[办辦]法|[条條][例款]|[规規][定则則程范範]|[细細准準通守][则則]|指[引南]|通[知告]|公告"
    r"|意[见見]|[决決]定|批复|解释|制度|章程|方案|合同|契約|[协協][议議]书?|[说說]明书?|手册"
    r"|要[点點]|政策|法典?|的函)》?(?:\s?[(（][^()（）]{1,20}[)）])?$"
    r"|(?i:\b(?:act|agreement|policy|guidelines?|regulations?|rules|standard|code|manual)\b)"
)
_STANDARD = re.compile(r"[国行地方团体企业家]{2}标准$")
# What stands around a title: letterheads, numbers, dates and fields.
_MASTHEAD = re.compile(
    r"文件$|令$|\d\s?[号號]$|^ICS|^代替|^[A-Z/]{2,5}\s?\d|\d{4}\s?[年.-]\s?\d{1,2}\s?[月.-]|发布$|[:：]\s?\S"
    r"|^[(（].*[)）]$|(?i:^(?:final report|consultation paper|(?:proposed|final) rules?)$)"
)
_EDITION = re.compile(r"[(（][^()（）月号]{2,14}[)）]")
_FIELD = re.compile(
    r"(?:(?:制度|文件)名称|标\s?题|(?i:(?:policy|document) (?:title|name)))"
    r"(?:\s?[:：]\s?| \| )([^|]{4,80})"
)
_APART = re.compile(
    r"(?i)(?:ISO|IEC)?前言|引言|序言|参考文献|參考文獻|foreword|preface|bibliography|executivesummary"
)


def is_apart(line: Line) -> bool:
    """A foreword or the like, which stands beside the numbered clauses and never above them."""
    return len(line.text) < 30 and bool(_APART.fullmatch(squeezed(line.text)))


def is_masthead(line: Line) -> bool:
    return bool(_MASTHEAD.search(line.text) or _STANDARD.search(squeezed(line.text)))


def names_instrument(line: Line) -> bool:
    return line.titled and bool(_INSTRUMENT.search(line.text)) and not is_masthead(line)


def find_title(lines: list[Line], stated: str) -> tuple[str, list[Line]]:
    """The title, and the lines that print it. `stated` is the one the file itself marks."""
    front = []
    for line in lines[:60]:
        if line.label and line.label.tier not in (Tier.ANNEX, Tier.ITEM):
            break
        if not (line.barred or line.label or line.block.part or is_apart(line)):
            front.append(line)
    if stated:
        whole = squeezed(stated)
        return stated, [
            line for line in front if len(line.text) > 3 and squeezed(line.text) in whole
        ]
    for above, line in pairwise(lines[:60]):  # an older standard prints its number beside it
        if line.block.row and _STANDARD.search(squeezed(above.text)) and HAN.match(line.text):
            return tidy(line.block.row.cells[0]), []
    printed = _marked(lines, front) or _by_layout(lines, front)
    if not printed and (
        field := next(filter(None, (_FIELD.match(x.text) for x in lines[:8])), None)
    ):
        return tidy(field[1].strip()), []  # a controlled document's cover table
    wrapped = any(not line.block.level and HAN.search(line.text) for line in printed)
    return ("" if wrapped else " ").join(tidy(line.text) for line in printed), printed


def _marked(lines: list[Line], front: list[Line]) -> list[Line]:
    """Opening headings of a level that nothing later shares."""
    marked = [line for line in lines if line.block.level and not line.label and not line.barred]
    if not marked or marked[0] not in front[:8]:
        return []
    first = marked[0]
    if any(len(line.text) > 60 and not line.titled for line in lines[: first.index]):
        return []
    level = first.block.level or 0
    run = [
        line
        for n, line in enumerate(marked[:3])
        if line.index == first.index + n and line.block.level == level
    ]
    rivals = [
        line
        for line in marked[len(run) :]
        if (line.block.level or 0) <= level and line.text != first.text and not is_apart(line)
    ]
    if not rivals:
        titled_above = level > 1 and any(map(names_instrument, lines[: first.index]))
        return [] if titled_above else run
    alone = names_instrument(first) and not any(map(names_instrument, rivals))
    return run[:1] if alone or len(run) > 1 else []


def _by_layout(lines: list[Line], front: list[Line]) -> list[Line]:
    names = [
        line for line in front if line.titled and not line.block.level and not is_masthead(line)
    ]
    largest = max((line.block.size or 0 for line in names), default=0)
    standard = next((n for n, x in enumerate(lines[:60]) if _STANDARD.search(squeezed(x.text))), 60)
    of_standard = next(
        (line for line in names if line.index > standard and HAN.search(line.text)), None
    )

    def score(line: Line) -> float:
        large = line.stands_out and line.index < 25 and (line.block.size or 0) >= 0.95 * largest
        place = 1.5 * (line.index == 0) + 4 * (line is of_standard) - min(line.index / 10, 2)
        return 2 * names_instrument(line) + 2.5 * large + line.block.centred + place

    best = max(names, key=score, default=None)
    if best is None or score(best) < 1.2:
        return []
    run = _wrapped(best, names)
    return run + [x for x in lines[run[-1].index + 1 :][:1] if _EDITION.fullmatch(x.text)]


def _wrapped(best: Line, names: list[Line]) -> list[Line]:
    """A long title takes up to three lines, set alike."""
    chinese = bool(HAN.search(best.text))
    size, _, bold, _ = best.look
    alike = {
        line.index: line
        for line in names
        if abs(line.look[0] - size) <= 0.08 * size
        and (line.look[2], bool(HAN.search(line.text))) == (bold, chinese)
    }
    run = [best]
    while len(run) < 3 and (above := alike.get(run[0].index - 1)):
        if not best.stands_out and "关于" not in above.text + best.text[:2]:
            break
        run.insert(0, above)
    while len(run) < 3 and best.stands_out and (below := alike.get(run[-1].index + 1)):
        if chinese and names_instrument(run[-1]):
            break
        run.append(below)
    return run
