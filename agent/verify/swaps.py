"""A claim that has one of two meanings which exclude each other, where the clause has the other."""

from dataclasses import dataclass

from .claims import Statement
from .grammar import Word
from .lexicon import lexicon
from .overlap import Bag
from .passages import Passage
from .provisions import Provision


@dataclass(frozen=True)
class Swap:
    kind: str  # party, scope or term
    claimed: Word
    stated: Word


def find_swaps(claim: Statement, passage: Passage, provision: Provision) -> tuple[Swap, ...]:
    found = []
    ruled = Bag(w for p in provision.phrases if p.role != "exception" for w in p.words)
    for word in [*claim.words, *claim.carried]:
        rivals = lexicon().rivals.get(word.meaning)
        if not rivals or provision.bag.names(word.meaning) or passage.title.names(word.meaning):
            continue
        for bag in (ruled, provision.earlier, passage.headings, passage.bag):
            if bag.names(word.meaning):
                break
            # Further out, only a scope still governs, or an authority that the claim brings in.
            kinds = (
                {"scope", "party", "term"} if bag is ruled and word in claim.words else {"scope"}
            )
            if bag is passage.bag:
                kinds = {"party"} if word.slot == "agent" else set()
            others = [
                other
                for other in bag.words
                if rivals.get(other.meaning) in kinds and not claim.bag.names(other.meaning)
            ]
            if others:
                other = next((other for other in others if other.slot == word.slot), others[0])
                found.append(Swap(rivals[other.meaning], word, other))
                break
    return tuple(found)
