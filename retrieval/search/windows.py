"""The part of a clause that the reranker reads."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ..documents import Hit
from ..terms import short_title, terms

WINDOW = 130  # in Chinese characters, each of which costs as much as three English letters
LONGEST_SENTENCE = 90

_SENTENCE = re.compile(r"[^。；;！？\n]+?(?:[。；;！？\n]+|\. (?=[A-Z])|$)")
_CLAUSE = re.compile(r"[^，,、]{1,90}[A-Za-z0-9]{0,30}[，,、]*")


class Sentence(NamedTuple):
    text: str
    size: int
    terms: frozenset[str]


@lru_cache(maxsize=20_000)
def sentences(text: str) -> tuple[Sentence, ...]:
    pieces: list[str] = []
    for sentence in _SENTENCE.findall(text):
        start = len(pieces)
        for part in _CLAUSE.findall(sentence) if size(sentence) > LONGEST_SENTENCE else [sentence]:
            if len(pieces) > start and size(pieces[-1] + part) <= LONGEST_SENTENCE:
                pieces[-1] += part
            else:
                pieces.append(part)
    return tuple(Sentence(p, size(p), frozenset(terms(p))) for p in pieces if p.strip())


def size(text: str) -> int:
    return len(text.encode()) // 3


def body(hit: Hit) -> str:
    return hit.text.removeprefix(hit.path[-1].label if hit.path else "").strip()


def window(hit: Hit, weights: Mapping[str, float]) -> str:
    """The headings, and the sentences that add most of the question's terms, in their order."""
    parts = sentences(body(hit))
    left, room, chosen = dict(weights), WINDOW, set()
    while fitting := [n for n, part in enumerate(parts) if n not in chosen and part.size <= room]:
        # On a tie the earlier sentence wins, which is the lead-in of a list.
        best = max(fitting, key=lambda n: (sum(left.get(t, 0) for t in parts[n].terms), -n))
        chosen.add(best)
        room -= max(parts[best].size, 1)
        left |= {term: left[term] / 3 for term in parts[best].terms if term in left}
    heading = next((heading.title for heading in reversed(hit.path) if heading.title), "")
    above = [short_title(hit.document), heading, hit.context]
    text = "".join(parts[n].text for n in sorted(chosen))
    return " ".join([*(_cut(line) for line in above if line), text])


def _cut(line: str, most: int = 30) -> str:
    return line.encode()[: 3 * most].decode(errors="ignore")
