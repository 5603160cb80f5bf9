"""The document's title, and headings that carry no number."""

import re
from collections import Counter

from .labels import Tier
from .lines import HAN, Line, is_scanned

# Parts that stand beside the numbered clauses, and never above them.
_APART = re.compile(
    r"(?i)前言|引言|序言|参考文献|參考文獻|索引|foreword|preface|bibliography|executivesummary"
)
_INSTRUMENT = re.compile(
    r"(?:[办辦]法|[条條][例款]|[规規][定则則程范範]|[细細准準通守][则則]|指[引南]|通[知告]|公告|意[见見]|[决決]定"
    r"|批复|解释|制度|章程|方案|合同|契約|[协協][议議]书?|[说說]明书?|手册|要[点點]|政策|法典?|的函)"
    r"》?(?:\s?[(（][^()（）]{1,20}[)）])?$"
    r"|(?i:\b(?:act|agreement|policy|guidelines?|regulations?|rules|standard|code|manual|directive)\b)"
)
_MASTHEAD = re.compile(
    r"文件$|[令号號]$|[国行]家?业?标准$|^ICS|\d{4}\s?[年.-]\s?\d{1,2}\s?[月.-]|^[(（].*[)）]$|^\W*\d+\W*$|发布$|[:：]\s?\S"
)
_CAPTION = re.compile(
    r"(?i)(?:续?[表图圖]|table|figure|fig\.|chart|box|example|示?例|注|note|source)\s*(?:[A-Z]?[\d.]+|[:：一二三四五])|[单單]位"
)
_CAPITALS = re.compile(r"([A-Z][A-Z ,&/-]{3,50}):(?: |$)")
_BRACKETED = re.compile(r"【[^】]{1,40}】|〔[^〕]{1,30}〕")


def find_title(lines: list[Line], stated: str) -> tuple[str, list[Line]]:
    """The title, and the lines that print it."""
    front = []
    for line in lines[:30]:
        if line.label and line.label.tier not in (Tier.ANNEX, Tier.ITEM):
            break
        if not (line.barred or line.label or line.block.part) and not _APART.fullmatch(
            _squeezed(line.text)
        ):
            front.append(line)
    if stated:
        return stated, [
            line
            for line in front
            if len(line.text) > 3 and _squeezed(line.text) in _squeezed(stated)
        ]
    printed = _marked_title(lines, front) or _printed_title(front)
    if not printed:
        return "", []
    wrapped = not printed[0].block.level and HAN.search(printed[0].text)
    return ("" if wrapped else " ").join(line.text for line in printed), printed


def _marked_title(lines: list[Line], front: list[Line]) -> list[Line]:
    marked = [line for line in lines if line.block.level and not line.label and not line.barred]
    if (
        not marked
        or marked[0] not in front[:6]
        or any(len(line.text) > 60 and not line.titled for line in lines[: marked[0].index])
    ):
        return []
    level = marked[0].block.level or 0
    run = [
        line
        for n, line in enumerate(marked[:3])
        if line.index == marked[0].index + n and line.block.level == level
    ]
    rivals = [
        line
        for line in marked[len(run) :]
        if (line.block.level or 0) <= level
        and not _APART.fullmatch(_squeezed(line.text))
        and line.text != run[0].text
    ]
    if not rivals or (
        _INSTRUMENT.search(run[-1].text) and not any(_INSTRUMENT.search(r.text) for r in rivals)
    ):
        return run
    return run[:1] if len(run) > 1 else []


def _printed_title(front: list[Line]) -> list[Line]:
    candidates = [
        line
        for line in front
        if line.titled and not line.block.level and not _MASTHEAD.search(line.text)
    ]
    largest = max((line.block.size or 0 for line in candidates), default=0)

    def score(line: Line) -> float:
        named = bool(_INSTRUMENT.search(line.text))
        large = line.stands_out and (line.block.size or 0) >= 0.95 * largest
        return (
            2 * named
            + 2.5 * large
            + line.block.centred
            + 1.5 * (line.index == 0)
            - 0.1 * line.index
        )

    best = max(candidates, key=score, default=None)
    if best is None or score(best) < 1.2:
        return []
    alike = {
        line.index: line
        for line in candidates
        if abs(line.look[0] - best.look[0]) <= 0.08 * best.look[0] and line.look[2] == best.look[2]
    }
    first = last = best.index
    while (
        first - 1 in alike
        and best.index - first < 2
        and (best.stands_out or "关于" in alike[first - 1].text + best.text[:2])
    ):
        first -= 1
    while (
        last + 1 in alike
        and last - first < 2
        and best.stands_out
        and not (HAN.search(best.text) and _INSTRUMENT.search(alike[last].text))
    ):
        last += 1
    return [alike[index] for index in range(first, last + 1)]


def mark_unnumbered(lines: list[Line], title: list[Line], chinese: bool) -> None:
    printed = {_squeezed(line.text) for line in title}
    printed.add(_squeezed("".join(line.text for line in title)))
    by_layout = []
    parted = any(line.block.part for line in lines)
    for line in lines:
        if line.barred or line.label or (len(line.text) > 300 and not run_in_capitals(line)):
            continue
        name = _squeezed(line.text)
        if line.block.part:
            line.unnumbered = line.top = True
        elif name in printed:
            line.top = not parted
        elif _APART.fullmatch(name) and (chinese or line.stands_out or line.block.level):
            line.unnumbered = line.top = not _within_clause(lines, line)
            line.unnumbered |= bool(line.block.level)
        elif line.block.level:
            line.unnumbered = line.titled or len(line.text) < 40
        elif _BRACKETED.fullmatch(line.text) or run_in_capitals(line):
            line.unnumbered = _BRACKETED.fullmatch(line.text) is None or _leads_text(lines, line)
        elif _looks_like_heading(line) and _leads_text(lines, line):
            by_layout.append(line)
    opening = next(
        (line.index for line in lines if not line.barred and (line.label or _is_sentence(line))), 0
    )
    by_layout = [line for line in by_layout if line.index >= opening - 1]
    looks = Counter(line.look for line in by_layout)
    for line in by_layout:
        line.unnumbered = looks[line.look] > 1
    if not parted:
        _mark_instruments(lines)


def run_in_capitals(line: Line) -> str:
    """A heading such as "SUMMARY:" at the start of its paragraph."""
    found = _CAPITALS.match(line.text) if line.block.lead or line.block.bold else None
    return found[1] if found and not _CAPTION.match(line.text) else ""


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _within_clause(lines: list[Line], line: Line) -> bool:
    """Such as 前言 in an example of a contents list."""
    return bool(line.block.level and line.block.level > 1) or not any(
        _is_sentence(other) or other.label for other in lines[line.index + 1 : line.index + 3]
    )


def _is_sentence(line: Line) -> bool:
    return (
        not line.titled
        and not line.barred
        and len(line.text) > (6 if HAN.search(line.text) else 25)
    )


def _looks_like_heading(line: Line) -> bool:
    named = line.titled or (
        line.block.bold and len(line.text) < 40 and line.text.endswith((":", "："))
    )
    if (
        not named
        or _CAPTION.match(line.text)
        or _MASTHEAD.search(line.text)
        or line.text.endswith(".")
    ):
        return False
    if is_scanned(line.block) and not line.block.centred and HAN.search(line.text):
        return False
    return line.stands_out or line.block.centred or (line.look[1] and len(line.text) > 5)


def _leads_text(lines: list[Line], line: Line) -> bool:
    for other in lines[line.index + 1 : line.index + 4]:
        if _is_sentence(other) or other.label or other.block.row:
            return True
        if (
            other.look == line.look
            and other.block.centred == line.block.centred
            and other.stands_out == line.stands_out
        ):
            return False
    return False


def _mark_instruments(lines: list[Line]) -> None:
    """A title above a count that starts again opens another instrument in the same file."""
    found: list[tuple[Line, bool]] = []
    candidate = None
    for line in lines:
        label = line.label
        if not label:
            recent = candidate and line.index - candidate.index <= 2
            if (
                line.titled
                and not line.barred
                and _INSTRUMENT.search(line.text)
                and not _MASTHEAD.search(line.text)
            ):
                candidate = candidate if recent and candidate and candidate.block.level else line
        elif label.tier is not Tier.ITEM:
            counts = label.tier in (Tier.DIVISION, Tier.ARTICLE) or label.kind == "一、"
            if candidate and counts and label.number == (1,) and line.index - candidate.index <= 8:
                above = lines[max(candidate.index - 2, 0) : candidate.index]
                names_a_heading = any(other.label and not other.rest for other in above)
                if (
                    not names_a_heading
                    and (candidate.block.level or 1) == 1
                    and (HAN.search(candidate.text) or candidate.block.centred or candidate.top)
                ):
                    found.append((candidate, label.kind != "一、"))
            candidate = None
    several = len({line.text for line, articles in found if articles}) > 1 or len(found) > 2
    for line, _ in found:
        if not line.block.level or several:
            line.top, line.unnumbered = True, several


def is_apart(line: Line) -> bool:
    return bool(_APART.fullmatch(_squeezed(line.text)))
