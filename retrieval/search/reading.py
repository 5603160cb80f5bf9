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
    whole = [_all_terms(hit) for hit in hits]
    # BM25 counts a long name many times over, and each of its synonyms again. Here once.
    covered = [[_covers(ways, has) for ways in question.concepts.values()] for has in whole]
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


def like_the_first(hits: Sequence[Hit]) -> list[dict[str, float]]:
    """An answer in several clauses has them in one section, or in much the same words."""
    texts = [_own_terms(hit) for hit in hits]
    counts = Counter(term for text in texts for term in text)
    weights = {term: _rarity(count, len(hits)) ** 2 for term, count in counts.items()}
    norms = [math.sqrt(math.fsum(weights[term] for term in text)) or 1 for text in texts]
    alike = [
        math.fsum(weights[term] for term in text & texts[0]) / norm / norms[0]
        for text, norm in zip(texts, norms, strict=True)
    ]
    alike[0] = max(alike[1:], default=0)  # no other overtakes the first for being like it
    sections = [(hit.collection, hit.version, hit.path[:-1]) for hit in hits]
    return [
        {"alike": score, "section": float(section == sections[0])}
        for score, section in zip(alike, sections, strict=True)
    ]


def missing(question: Question, hit: Hit) -> dict[str, float]:
    """How much of what the question is about a hit lacks. Verbs vary too freely to count."""
    has = _all_terms(hit)
    nouns = [1 - _covers(question.concepts[noun], has) for noun in question.nouns]
    subjects = [len(name.pieces - has) / len(name.pieces) for name in question.written_out]
    return {"no_nouns": sum(nouns) / (len(nouns) or 1), "no_subject": max(subjects, default=0)}


def _own_terms(hit: Hit) -> frozenset[str]:
    return frozenset[str]().union(*(sentence.terms for sentence in sentences(body(hit))))


def _all_terms(hit: Hit) -> frozenset[str]:
    return _own_terms(hit) | _terms(search_text(hit.document, hit.path, hit.context, ""))


@lru_cache(maxsize=4096)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _covers(ways: list[Wording], has: frozenset[str]) -> float:
    return max(worth * (len(pieces & has) / len(pieces)) ** 2 for pieces, worth in ways)


def _rarity(count: float, total: int) -> float:
    return math.log((total + 1) / (count + 0.5))


def _total(weights: dict[str, float], present: Iterable[str]) -> float:
    return math.fsum(weights[item] for item in weights.keys() & present)
