"""A clause as its provisions: the narrowest spans that each state one rule."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Literal

from ...retrieval.quantities import Quantity
from .cutting import ITEM, phrases, sentences
from .grammar import MODALS, Word
from .overlap import Bag
from .phrases import Phrase, read_phrase
from .tables import lines, rows

_LABEL = re.compile(r"[\s#*]*(?:第[^条\s]{1,8}条(?:之.)?|\d{1,3}(?:\.\d{1,3})+(?= ))[\s*]*")
_LEADS = re.compile(r"[：:]\s*$")
_CASES = re.compile(r"(?:下列|以下|如下)[^，,。]{0,6}(?:情形|情况|信号|之一|行为的)")
_JOINT = re.compile(
    r"(?:下列|以下|如下)[^，,。]{0,4}(?:条件|要求|材料)(?!之一)|all of the following"
)
MOST_LEADS = 4
_POINTS = re.compile("下列|以下[^的罚]|如下")
_OPENS = ("但", "其中", "but ")
_OTHERWISE = re.compile(r"另有(?:约定|规定)的[，,](?:按照|依照|从|适用)其")


@dataclass(frozen=True)
class Provision:
    start: int  # in the clause; the lead-in and the exception may lie outside
    end: int
    text: str  # readable alone
    phrases: tuple[Phrase, ...]
    carried: tuple[Word, ...] = ()  # from the earlier part of its sentence
    lead: str = ""  # shared by the items of a list and the rows of a table
    among: Literal["", "alternatives", "requirements", "rows"] = ""

    @cached_property
    def bag(self) -> Bag:
        return Bag(self.words, self.quantities)

    @cached_property
    def earlier(self) -> Bag:
        return Bag(self.carried)

    @cached_property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]

    @property
    def quantities(self) -> list[Quantity]:
        return [quantity for phrase in self.phrases for quantity in phrase.quantities]


@lru_cache(maxsize=4096)
def provisions(text: str, context: str = "") -> tuple[Provision, ...]:
    """`context` is the lead-in or table header that an earlier piece of the clause holds."""
    table = rows(text, context)
    found: list[Provision] = []
    leads = _leads(_units(context, 0, len(context))) if _LEADS.search(context) else []
    listed = False
    for start, end in lines(text):
        if (start, end) in table:
            if table[start, end]:
                found.append(_row(start, end, table[start, end], leads[0] if leads else None))
            continue
        if label := _LABEL.match(text, start, end):
            start = label.end()
        item = ITEM.match(text, start, end)
        if listed and not item:
            leads = []
        units = _units(text, item.end() if item else start, end)
        cases = bool(leads and _CASES.search(leads[0].text))
        found += [_under(lead, u, u is units[0], cases) for lead in leads for u in units] or units
        listed = bool(item)
        if units and _LEADS.search(text, start, end) and not (leads and item):
            leads = _leads(units)
    return tuple(found)


def _leads(units: list[Provision]) -> list[Provision]:
    """有下列情形之一的，处以罚款；情节严重的，吊销许可证： puts two rules over one list."""
    points = [index for index, unit in enumerate(units) if _POINTS.search(unit.text)]
    return units[points[-1] :][:MOST_LEADS] if points else units[-1:]


def _units(text: str, start: int, end: int) -> list[Provision]:
    """The provisions of one paragraph."""
    found: list[Provision] = []
    opening = 0  # the first provision since the last full stop
    for first, last in sentences(text, start, end):
        parts = phrases(text, first, last)
        if _OTHERWISE.search(text, first, last) and len(parts) <= 2:
            parts = [replace(part, role="exception") for part in parts]
        if found and parts and all(part.role == "exception" for part in parts):
            found[opening:] = [
                replace(p, text=f"{p.text}。{text[first:last]}", phrases=(*p.phrases, *parts))
                for p in found[opening:]
            ]
            continue
        if not found or not re.search("[；;]", text[found[-1].end : first]):
            opening = len(found)
        for number, group in enumerate(_groups(parts)):
            carried = tuple(
                w for p in (*found[opening : opening + 1], *found[-1:]) for w in p.words
            )
            span = group[0].start, last if group[-1] is parts[-1] else group[-1].end
            own = Provision(*span, text[slice(*span)], tuple(group), carried)
            found.append(
                _as_limb(text, found[opening], own, bool(number)) if found[opening:] else own
            )
    return found


def _as_limb(text: str, first: Provision, limb: Provision, same_breath: bool) -> Provision:
    """In 未经同意变更合同，减轻债务的，…；加重债务的，…, the opening holds for both limbs."""
    opening = list(takewhile(lambda phrase: phrase.role == "condition", first.phrases))
    shared = [
        p
        for p in (opening if same_breath and not first.quantities else opening[:-1])
        if not p.quantities
    ]
    stated = Bag(word for phrase in limb.phrases for word in phrase.words)
    shared = [phrase for phrase in shared if stated.share(phrase.words) < 0.5]
    if not shared or limb.phrases[0].text.startswith("但"):
        return limb
    wording = "，".join(text[phrase.start : phrase.end] for phrase in shared)
    return replace(limb, text=f"{wording}，{limb.text}", phrases=(*shared, *limb.phrases))


def _groups(parts: list[Phrase]) -> list[list[Phrase]]:
    """A new condition after a stated rule begins the next rule."""
    groups: list[list[Phrase]] = []
    mode, stated = "", False
    for index, part in enumerate(parts):
        opens = part.role == "condition" or (part.role == "main" and part.text.startswith(_OPENS))
        if groups and part.role == "main" and len(part.words) > 2:
            # So does a second limit of one kind: 甲为一亿元，乙为五千万元.
            limits = {
                (q.unit, q.bound) for p in groups[-1] if p.role == "main" for q in p.quantities
            }
            opens = opens or any((q.unit, q.bound) in limits for q in part.quantities)
            if part.text[0] == "对" and any(
                p.text[0] == "对" for p in groups[-1]
            ):  # 对新车是指…，对二手车是指…
                opens = stated = True
        if not groups or (stated and opens and any(p.role == "main" for p in parts[index:])):
            groups.append([])
            mode, stated = "", False
        if mode != "forbid" or part.text.startswith(("以及", "或", "or ")) or part.text.isascii():
            part = part.governed(mode)
        groups[-1].append(part)
        if part.role == "main":
            mode = part.mode if part.mode in MODALS else ""
            stated = stated or bool(part.mode or part.quantities)
    return groups


def _under(lead: Provision, item: Provision, first: bool, cases: bool) -> Provision:
    among: Literal["", "alternatives", "requirements"] = ""
    mode = next((p.mode for p in reversed(lead.phrases) if p.role == "main" and p.mode), "")
    own = item.phrases
    states_a_rule = len(own) > 1 and own[0].role == "condition" and own[-1].role == "main"
    if cases and "不得" not in lead.text[-12:] and not states_a_rule:
        among = "alternatives"
        own = tuple(
            replace(read_phrase(p.text, 0, len(p.text), "condition"), start=p.start, end=p.end)
            if p.role == "main"
            else p
            for p in own
        )
    else:
        among = "requirements" if _JOINT.search(lead.text) else ""
        own = tuple(p.governed(mode) for p in own) if first and not states_a_rule else own
    words = tuple(replace(p, start=0, end=0) for p in lead.phrases)
    text = f"{lead.text.rstrip('：:')}：{item.text}"
    return replace(
        item,
        text=text,
        phrases=(*words, *own),
        lead=lead.text,
        among=among,
        carried=(*lead.carried, *item.carried),
    )


def _row(start: int, end: int, worded: list[str], lead: Provision | None) -> Provision:
    own = [read_phrase(cell, 0, len(cell), "main") for cell in worded]
    if len(own) > 1 and not (own[0].quantities and not own[1].words and not own[1].quantities):
        own[0] = replace(own[0], role="condition")
    own = [replace(phrase, start=start, end=end) for phrase in own]
    text = "，".join(worded)
    if not lead:
        return Provision(start, end, text, tuple(own), among="rows")
    text = f"{lead.text.rstrip('：:')}：{text}"
    return Provision(start, end, text, (*lead.phrases, *own), lead=lead.text, among="rows")
