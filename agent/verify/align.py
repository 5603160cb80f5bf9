"""Finding the provision that a claim is about. Words choose it; figures only break ties."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ...retrieval.documents import Hit
from .claims import Statement, as_one
from .figures import Figures, compare
from .lexicon import lexicon
from .overlap import Bag
from .phrases import Phrase, Word, read_phrase
from .provisions import Provision, provisions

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
    "agrees": 0.12,
    "outside": -0.15,
    "recall": 0.4,
}
_CIRCUMSTANTIAL = ("agrees", "outside", "recall")


@dataclass(frozen=True)
class Passage:
    """A clause, a fact or a caller's own text."""

    text: str
    citation: str
    hit: Hit | None = None
    recall: float = 0.0  # how high search ranked it, from 0 to 1
    amends: "Passage | None" = None  # the clause that it rewrites, whose headings it takes on

    @classmethod
    def of(cls, hit: Hit, recall: float = 0.0) -> "Passage":
        return cls(hit.text, hit.citation, hit, recall)

    @cached_property
    def provisions(self) -> tuple[Provision, ...]:
        return provisions(self.text, self.hit.context if self.hit else "")

    @cached_property
    def bag(self) -> Bag:
        return Bag(word for provision in self.provisions for word in provision.words)

    @cached_property
    def title(self) -> Bag:
        return words_of(self.hit.document if self.hit else "")

    @cached_property
    def headings(self) -> Bag:
        if self.amends:
            return self.amends.headings
        path = self.hit.path if self.hit else ()
        return Bag([*self.title.words, *(word for h in path for word in words_of(h.title).words)])


@dataclass(frozen=True)
class Swap:
    """The claim has one of two meanings that exclude each other, and the clause the other."""

    kind: str
    claimed: Word
    stated: Word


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
        provision = _with_items(claim, passage, provision)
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
    swaps = _swaps(claim, passage, provision)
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
        "agrees": float(figures.restated),
        "outside": float(figures.outside),
        "recall": passage.recall,
    }
    coverage = _mean(own, [word.weight for word in claim.words]) if own else features["match"]
    return Match(passage, provision, tuple(own), coverage, figures, swaps, features)


def _with_items(claim: Statement, passage: Passage, provision: Provision) -> Provision:
    """A claim may name several items of one list, or join two sentences of one clause."""
    for other in passage.provisions if provision.among != "rows" else ():
        if other.quantities and provision.quantities:
            continue
        missing = [word for word in claim.words if provision.bag.credit(word) < 0.7]
        if provision.lead and other.lead == provision.lead:
            joins = other.bag.mass(missing) >= 1 and not other.quantities
            text = other.text[len(other.lead.rstrip("：:")) + 1 :]
        else:
            joins = any(_only_in(phrase, other, provision) for phrase in claim.phrases)
            text = other.text
        if joins:
            first = other.start < provision.start and not other.lead
            added = tuple(phrase for phrase in other.phrases if phrase not in provision.phrases)
            provision = replace(
                provision,
                start=min(provision.start, other.start),
                end=max(provision.end, other.end),
                text=f"{text}；{provision.text}" if first else f"{provision.text}；{text}",
                phrases=(*added, *provision.phrases) if first else (*provision.phrases, *added),
            )
    return provision


def _only_in(phrase: Phrase, other: Provision, provision: Provision) -> bool:
    """A circumstance may not come from another rule: that would move its effect."""
    if phrase.role != "main" or phrase.quantities or len(phrase.words) < 2:
        return False
    unconditional = not any(part.role == "condition" for part in other.phrases)
    held = other.bag.share(phrase.words)
    return (unconditional or bool(phrase.mode)) and held > 0.7 > provision.bag.share(
        phrase.words
    ) + 0.15


def _swaps(claim: Statement, passage: Passage, provision: Provision) -> tuple[Swap, ...]:
    found = []
    ruled = Bag(w for p in provision.phrases if p.role != "exception" for w in p.words)
    for word in [*claim.words, *claim.carried]:
        rivals = lexicon().rivals.get(word.meaning)
        if not rivals or provision.bag.names(word.meaning) or passage.title.names(word.meaning):
            continue
        for bag in (ruled, provision.earlier, passage.headings):
            if bag.names(word.meaning):
                break
            others = [
                w for w in bag.words if w.meaning in rivals and not claim.bag.names(w.meaning)
            ]
            if bag is not ruled or word not in claim.words:
                others = [w for w in others if rivals[w.meaning] == "scope"]
            if others:
                found.append(Swap(rivals[others[0].meaning], word, others[0]))
                break
    return tuple(found)


def _pairs(words: list[Word], provision: Provision) -> float:
    """The share of the claim's neighbouring words that are neighbours in the provision too."""
    stated = [word.meaning for word in provision.words]
    near = {frozenset((a, b)) for n, a in enumerate(stated) for b in stated[n + 1 : n + 3]}
    pairs = [frozenset((a.meaning, b.meaning)) for a, b in zip(words, words[1:], strict=False)]
    return sum(pair in near for pair in pairs) / max(len(pairs), 1)


def _rarity(word: Word, passages: Sequence[Passage]) -> float:
    having = sum(p.bag.covers(word.meaning) or p.headings.covers(word.meaning) for p in passages)
    return 0.5 + math.log((len(passages) + 2) / (max(having, 2) + 1) + 1)


def _mean(credits: Sequence[float], weights: Sequence[float]) -> float:
    total = sum(weights)
    return sum(c * w for c, w in zip(credits, weights, strict=True)) / total if total else 0.0


@lru_cache(maxsize=4096)
def words_of(text: str) -> Bag:
    return Bag(read_phrase(text, 0, len(text)).words)
