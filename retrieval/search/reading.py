"""What a candidate's text shows without a model: how much of the question it covers, and where."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..documents import Hit
from ..terms import search_text, terms
from ..text import HAN, unify
from .question import Question, Wording, content_terms
from .windows import body, sentences

_FIGURE = re.compile(
    r"[\d一二两三四五六七八九十百半]\)? ?(?:个?工作日|个月|[年日天万亿元%倍次]|周岁|小时)|百分之"
    r"|\d\)? (?:\w+ )?(?:days|months|years|per ?cent|million)|(?:USD|CNY|RMB|\$) ?\d"
)
_ASKS_PENALTY = re.compile(r"罚|后果|责任|处分|penalt|\bfine|sanction", re.IGNORECASE)
_PENALTY = re.compile("罚款|责令|给予.{0,8}处分")


def read(question: Question, hits: Sequence[Hit]) -> list[dict[str, float]]:
    """Signals for each hit. What few of these hits have counts for more: it tells them apart."""
    parts = [sentences(body(hit)) for hit in hits]
    texts = [unify(body(hit)) for hit in hits]
    whole = [
        _terms(search_text(hit.document, hit.path, hit.context, "")).union(*(s.terms for s in own))
        for hit, own in zip(hits, parts, strict=True)
    ]
    # BM25 counts a long name many times over, and each of its synonyms again. Here once.
    covered = [[_covers(ways, has) for ways in question.concepts] for has in whole]
    telling = [_rarity(sum(column), len(hits)) + 2 for column in zip(*covered, strict=True)]

    keywords = question.keywords
    counts = Counter(term for has in whole for term in has.intersection(keywords))
    rare = {term: keywords[term] * _rarity(count, len(hits)) for term, count in counts.items()}
    densest = [max((_total(rare, part.terms) for part in own), default=0) for own in parts]

    letters = set(re.findall(f"[{HAN}]", "".join(content_terms(question.rewrite.text))))
    scarce = {c: _rarity(sum(c in text for text in texts), len(hits)) for c in sorted(letters)}

    wants_penalty = bool(_ASKS_PENALTY.search(question.rewrite.text))
    return [
        {
            "coverage": sum(a * b for a, b in zip(row, telling, strict=True)) / (sum(telling) or 1),
            "sentence": best / (max(densest) or 1),
            "characters": _total(scarce, text) / (sum(scarce.values()) or 1),
            "figure": float(question.asks_figure and bool(_FIGURE.search(text))),
            # A penalty clause lists what other clauses forbid, and so looks like all of them.
            "penalty": (1 if wants_penalty else -1) * float(bool(_PENALTY.search(text))),
        }
        for row, best, text in zip(covered, densest, texts, strict=True)
    ]


@lru_cache(maxsize=4096)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _covers(ways: list[Wording], has: frozenset[str]) -> float:
    return max(worth * (len(pieces & has) / len(pieces)) ** 2 for pieces, worth in ways)


def _rarity(count: float, total: int) -> float:
    return math.log((total + 1) / (count + 0.5))


def _total(weights: dict[str, float], present: Iterable[str]) -> float:
    return math.fsum(weights[item] for item in weights.keys() & present)
