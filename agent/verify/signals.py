"""How closely a claim keeps to a provision, as numbers between 0 and 1."""

import re

from .align import Match
from .claims import Statement
from .conditions import least_kept
from .lexicon import lexicon
from .overlap import Bag, counterpart
from .phrases import NEGATIVE, Phrase, Word

_ENUMERATED = re.compile(r"、|以及|或者?|\bor\b")


def signals(claim: Statement, match: Match) -> dict[str, float]:
    credits = dict(zip(map(id, claim.words), match.credits, strict=True))

    def covered(words: list[Word]) -> float:
        total = sum(word.weight for word in words)
        return sum(word.weight * credits[id(word)] for word in words) / total if total else 1.0

    def missing(words: list[Word]) -> float:
        return min(
            1.0, sum(w.weight * (1 - credits[id(w)]) for w in words if credits[id(w)] < 0.7) / 3
        )

    conclusion = claim.conclusion
    other = counterpart(conclusion, match.provision.phrases)
    measured = [word for pair in match.figures.pairs for word in pair.stated.near]
    return {
        "coverage": match.coverage,
        "own": match.provision.bag.share(claim.words),
        "conclusion": covered([w for w in conclusion.words if w.mode] or list(conclusion.words)),
        "weakest": min(covered(list(phrase.words)) for phrase in claim.phrases),
        "missing": missing(claim.words),
        "missing_terms": missing([w for w in claim.words if w.meaning in lexicon().known]),
        "pairs": match.features["pairs"],
        "precision": match.features["precision"],
        "conditions": least_kept(claim, match)[0],
        "kept": _kept(claim, other) if other else 0.5,
        "measured": claim.bag.share(measured) if measured else 0.0,
        "figures": float(bool(match.figures.pairs)),
        "restated": float(match.figures.restated),
        "unnamed": match.features["unnamed"],
        "recall": match.passage.recall,
        "banned": float(bool(other and other.mode in NEGATIVE))
        * (1 - _kept(claim, other) if other else 0),
    }


def _kept(claim: Statement, phrase: Phrase) -> float:
    """How much the claim has of the one enumerated part of a phrase that it takes up."""
    cuts = [0, *(mark.start() for mark in _ENUMERATED.finditer(phrase.text)), len(phrase.text)]
    ruled = [word for word in phrase.words if word.mode] or phrase.words
    parts = [[w for w in ruled if a <= w.at < b] for a, b in zip(cuts, cuts[1:], strict=False)]
    said = Bag(claim.words)
    return claim.bag.share(max(parts, key=said.mass))
