"""Finding the provision that a claim is about. Words choose it; figures only break ties."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...retrieval.documents import Hit
from .claims import Statement, as_one
from .figures import Figures, Pair, compare
from .grammar import Word
from .lexicon import lexicon
from .passages import Passage
from .provisions import Provision
from .swaps import Swap, find_swaps
from .widening import widened

# What a word counts for when the provision itself lacks it.
IN_HEADINGS, IN_SENTENCE, IN_CLAUSE = 0.95, 0.8, 0.55
CARRIED = 0.4  # the weight of a word from the claim's earlier clauses
WEIGHTS = {
    "match": 1.0,
    "pairs": 0.35,
    "precision": 0.35,
    "conditions": 0.2,
    "scope": -0.3,
    "swap": -0.08,
    "unnamed": -0.25,
    "measured": 0.3,
    "direction": 0.08,
    "agrees": 0.1,
    "outside": -0.15,
    "recall": 0.4,
}
_CIRCUMSTANTIAL = ("agrees", "outside", "recall")


@dataclass(frozen=True)
class Match:
    passage: Passage
    provision: Provision
    credits: tuple[float, ...]  # for each word of the claim
    coverage: float
    figures: Figures
    swaps: tuple[Swap, ...]
    features: dict[str, float]

    @property
    def score(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.features.items())

    @property
    def fit(self) -> float:
        """The score by words alone, whatever the figures and wherever search ranked it."""
        return self.score - sum(WEIGHTS[name] * self.features[name] for name in _CIRCUMSTANTIAL)

    @property
    def hit(self) -> Hit | None:
        return self.passage.hit


def rank(question: str, hits: Sequence[Hit]) -> list[Match]:
    """The provisions of these hits, those that best fit the text first."""
    passages = [Passage.of(hit, 1 / (1 + n / 3)) for n, hit in enumerate(hits)]
    return align(as_one(question), passages)


def align(claim: Statement, passages: Sequence[Passage], limit: int = 8) -> list[Match]:
    # A word that few of the candidates have is what tells them apart.
    weights = [
        word.weight * share * _rarity(word, passages)
        for words, share in ((claim.words, 1.0), (claim.carried, CARRIED))
        for word in words
    ]
    words = [*claim.words, *claim.carried]
    rough = []
    for passage in passages:
        around = [_around(word, passage) for word in words]
        for provision in passage.provisions:
            credits = _credits(words, around, provision)
            rough.append((_mean(credits, weights), passage, provision, around))
    rough.sort(key=lambda row: -row[0] - 0.2 * row[1].recall)
    found = []
    for _, passage, provision, around in rough[: 3 * limit]:
        provision = widened(claim, passage.provisions, provision)
        found.append(_match(claim, passage, provision, _credits(words, around, provision), weights))
    return sorted(found, key=lambda match: -match.score)[:limit]


def _around(word: Word, passage: Passage) -> float:
    return max(IN_HEADINGS * passage.headings.credit(word), IN_CLAUSE * passage.bag.credit(word))


def _credits(words: list[Word], around: list[float], provision: Provision) -> list[float]:
    return [
        max(provision.bag.credit(word), IN_SENTENCE * provision.earlier.credit(word), outer)
        for word, outer in zip(words, around, strict=True)
    ]


def _match(
    claim: Statement,
    passage: Passage,
    provision: Provision,
    credits: list[float],
    weights: list[float],
) -> Match:
    own = credits[: len(claim.words)]
    figures = compare(claim, provision)
    swaps = find_swaps(claim, passage, provision)
    conditions = [w for p in provision.phrases if p.role == "condition" for w in p.words]
    narrow = [w for w in passage.title.words if w.meaning in lexicon().narrow]
    features = {
        "match": _mean(credits, weights),
        "pairs": _pairs(claim.words, provision),
        "precision": claim.bag.share(provision.words),
        "conditions": claim.bag.share(conditions),
        "scope": float(any(swap.kind == "scope" for swap in swaps)),
        "swap": float(any(swap.kind != "scope" for swap in swaps)),
        "unnamed": float(bool(narrow) and not any(claim.bag.names(w.meaning) for w in narrow)),
        "measured": float(bool(figures.pairs)),
        "direction": float(any(_same_way(claim, pair) for pair in figures.pairs)),
        "agrees": float(figures.restated),
        "outside": float(figures.outside),
        "recall": passage.recall,
    }
    coverage = _mean(own, [word.weight for word in claim.words]) if own else features["match"]
    return Match(passage, provision, tuple(own), coverage, figures, swaps, features)


def _same_way(claim: Statement, pair: Pair) -> bool:
    """A ceiling goes with a ceiling, and so does a case that is said to exceed one."""
    way = pair.claimed.quantity.bound.rstrip("=") or {">": "<", "<": ">"}.get(claim.way, "")
    return bool(way) and pair.stated.quantity.bound.startswith(way)


def _pairs(words: list[Word], provision: Provision) -> float:
    """The share of the claim's neighbouring words that are neighbours in the provision too."""
    stated = [word.meaning for word in provision.words]
    near = {frozenset((a, b)) for n, a in enumerate(stated) for b in stated[n + 1 : n + 3]}
    pairs = [frozenset((a.meaning, b.meaning)) for a, b in pairwise(words)]
    return sum(pair in near for pair in pairs) / max(len(pairs), 1)


def _rarity(word: Word, passages: Sequence[Passage]) -> float:
    having = sum(p.bag.covers(word.meaning) or p.headings.covers(word.meaning) for p in passages)
    return 0.5 + math.log((len(passages) + 2) / (max(having, 2) + 1) + 1)


def _mean(credits: Sequence[float], weights: Sequence[float]) -> float:
    total = sum(weights)
    return sum(c * w for c, w in zip(credits, weights, strict=True)) / total if total else 0.0
