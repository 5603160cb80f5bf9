"""The words of a clause that answer a question, cut only where no condition is lost."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ...retrieval.documents import Hit
from ..verify.align import rank
from ..verify.cutting import ITEM

SHORT = 160  # a clause up to this many Chinese characters is quoted whole
LIST = 600  # and so is a list up to this many
GAP = "……"

_LABEL = re.compile(r"[\s#*]*第[^条\s]{1,8}条(?:之.)?[\s*]*")
_FULL_STOP = re.compile(r"(?<=。)(?![”）)])|(?<=[a-z)%]\.) (?=[A-Z])")
_QUALIFIES = re.compile(
    r"\s*(?:但|其中|前[款项述]|上述|否则|除|.{0,40}(?:除外|另有[规约]定|不适用|不受.{0,12}限制)"
    r"|However|But|Unless|Except|Provided|This does not|Th(?:at|is|ese) )"
)
_FIGURE_WANTED = re.compile(
    r"多[少久长大高]|几|[上下]限|最[高长低短多少]|比例"
    r"|(?i:how (?:much|many|long|old|often)|m..imum)"
)

Span = tuple[int, int]


def quote(question: str, hit: Hit) -> str:
    """Word for word, with an ellipsis wherever something between is left out."""
    text = hit.text
    start = label.end() if (label := _LABEL.match(text)) else 0
    scale = 4 if text.isascii() else 1
    spans = [(start, len(text))]
    if len(text) - start > SHORT * scale and (matches := rank(question, [hit])):
        if _FIGURE_WANTED.search(question):
            matches.sort(key=lambda match: -match.score - 0.15 * bool(match.provision.quantities))
        provision = matches[0].provision
        spans = _around(text, _units(text, start), (provision.start, provision.end), LIST * scale)
    body = GAP.join(text[first:last].strip() for first, last in _joined(text, spans))
    return "\n".join(filter(None, [hit.context.strip(), re.sub(r"\n\s*\n", "\n", body)]))


def _units(text: str, start: int) -> list[Span]:
    """Whole sentences, list items and table rows."""
    units = []
    for line in re.compile(r"[^\n]*\S[^\n]*").finditer(text, start):
        cuts = [] if _listed(line[0]) else [m.end() for m in _FULL_STOP.finditer(line[0])]
        edges = sorted({0, *cuts, len(line[0].rstrip())})
        units += [(line.start() + a, line.start() + b) for a, b in pairwise(edges)]
    return units


def _around(text: str, units: Sequence[Span], best: Span, longest_list: int) -> list[Span]:
    """The units of a provision, with its lead-in, its list and whatever qualifies it."""
    said = [text[first:last] for first, last in units]
    chosen = [n for n, (first, last) in enumerate(units) if first < best[1] and best[0] < last]
    if not chosen:
        return list(units)
    low, high = chosen[0], chosen[-1]
    while low and not _listed(said[low]) and _QUALIFIES.match(said[low]):
        low -= 1
    first, last = low, high
    while first and _listed(said[first]):
        first -= 1
    while last + 1 < len(units) and _listed(said[last + 1]):
        last += 1
    kept = set(range(first, last + 1))
    if units[last][1] - units[first][0] > longest_list and _listed(said[low]):
        header = [n for n in kept if "|" in said[n]][:1] if "|" in said[low] else []
        kept = {first, *header, *range(low, high + 1)}
    # An exception need not follow its rule directly.
    kept |= {n for n in range(last + 1, len(units)) if _QUALIFIES.match(said[n])}
    return [units[n] for n in sorted(kept)]


def _listed(line: str) -> bool:
    return bool(ITEM.match(line)) or "|" in line


def _joined(text: str, spans: Sequence[Span]) -> list[Span]:
    joined: list[Span] = []
    for first, last in spans:
        if joined and not text[joined[-1][1] : first].strip():
            first = joined.pop()[0]
        joined.append((first, last))
    return joined
