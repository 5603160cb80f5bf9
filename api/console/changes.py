"""Which clauses differ between two versions, and in which words."""

import re
from collections import defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import Literal

from ...retrieval.documents import Document, Hit

Kind = Literal["changed", "added", "removed", "moved"]
Run = tuple[str, bool]  # words, and whether they differ

ALIKE = 0.3  # the share of word pairs at which a clause is a rewording, not a new one
REACH = 40  # unmatched clauses to either side that are tried as its earlier wording
LONGEST = 3_000  # tokens; a longer difference is marked whole
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*%?|[A-Za-z]+|\s+|.", re.DOTALL)


@dataclass(frozen=True)
class Change:
    kind: Kind
    old: Hit | None
    new: Hit | None
    before: list[Run]
    after: list[Run]


def lineage(document: Document, documents: list[Document]) -> list[Document]:
    """It, and all that it replaced or was replaced by, the latest first."""
    known = {each.id: each for each in documents}
    linked: dict[int, list[int]] = defaultdict(list)
    for each in documents:
        if each.replaced_by in known:
            linked[each.id].append(each.replaced_by)
            linked[each.replaced_by].append(each.id)
    found: dict[int, Document] = {}
    waiting = [document.id]
    while waiting:
        if (key := waiting.pop()) not in found:
            found[key] = known[key]
            waiting += linked[key]
    return sorted(found.values(), key=lambda d: (str(d.effective or ""), d.id), reverse=True)


def compare(older: list[Hit], newer: list[Hit]) -> list[Change]:
    """In the order of the newer text, then what it dropped. Renumbering is no rewording."""
    olds, news = _whole(older), _whole(newer)
    by_body = defaultdict(list)
    for n, old in enumerate(olds):
        by_body[_body(old)].append(n)
    partner = {n: same.pop(0) for n, new in enumerate(news) if (same := by_body[_body(new)])}
    left = sorted(set(range(len(olds))) - set(partner.values()))
    right = [n for n in range(len(news)) if n not in partner]
    for old_at, new_at in _rewordings([olds[n] for n in left], [news[n] for n in right]):
        partner[right[new_at]] = left[old_at]

    changes = []
    for n, new in enumerate(news):
        if n not in partner:
            changes.append(Change("added", None, new, [], [(new.text, True)]))
        elif _body(old := olds[partner[n]]) != _body(new):
            changes.append(Change("changed", old, new, *_runs(old.text, new.text)))
        elif old.path != new.path:
            changes.append(Change("moved", old, new, [], []))
    kept = set(partner.values())
    dropped = (old for n, old in enumerate(olds) if n not in kept)
    return changes + [Change("removed", old, None, [(old.text, True)], []) for old in dropped]


def _whole(pieces: list[Hit]) -> list[Hit]:
    """A long clause may be cut at other places in each version."""
    groups = (list(group) for _, group in groupby(pieces, lambda hit: hit.path))
    return [
        group[0].model_copy(update={"text": "\n".join(h.text for h in group), "end": group[-1].end})
        for group in groups
    ]


def _body(clause: Hit) -> str:
    label = clause.path[-1].label if clause.path else ""
    return " ".join(clause.text.removeprefix(label).split())


def _rewordings(olds: list[Hit], news: list[Hit]) -> list[tuple[int, int]]:
    before, after = ([set(pairwise(_TOKEN.findall(_body(c)))) for c in cs] for cs in (olds, news))
    scored = []
    for n, new in enumerate(after):
        middle = n * len(olds) // len(news)
        for o in range(max(middle - REACH, 0), min(middle + REACH + 1, len(olds))):
            share = 2 * len(before[o] & new) / (len(before[o]) + len(new) or 1)
            same_place = olds[o].path == news[n].path
            if share >= ALIKE or same_place:
                scored.append((share + 0.1 * same_place, o, n))
    pairs: dict[int, int] = {}
    taken = set()
    for _, o, n in sorted(scored, reverse=True):
        if o not in pairs and n not in taken:
            pairs[o] = n
            taken.add(n)
    return list(pairs.items())


def _runs(old: str, new: str) -> tuple[list[Run], list[Run]]:
    first, second = _TOKEN.findall(old), _TOKEN.findall(new)
    if max(len(first), len(second)) > LONGEST:
        return [(old, True)], [(new, True)]
    steps = SequenceMatcher(None, first, second, autojunk=len(second) > 500).get_opcodes()
    before = [("".join(first[a:b]), step != "equal") for step, a, b, _, _ in steps if a < b]
    after = [("".join(second[a:b]), step != "equal") for step, _, _, a, b in steps if a < b]
    return before, after
