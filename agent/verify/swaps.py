"""A claim that has one of two meanings which exclude each other, where the clause has the other."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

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
                if rivals.get(other.meaning) in kinds
                # 个人贷款管理办法 does not govern a 流动资金贷款, even one said to go to a 个人.
                if not claim.bag.names(other.meaning)
                or (
                    bag is passage.headings
                    and word.meaning in lexicon().narrow
                    and other.meaning not in lexicon().narrow
                )
            ]
            if others:
                other = next((other for other in others if other.slot == word.slot), others[0])
                found.append(Swap(rivals[other.meaning], word, other))
                break
    return tuple(found) or tuple(_exchanged(claim, provision))


def _exchanged(claim: Statement, provision: Provision) -> Iterator[Swap]:
    """Both have both meanings, but before different words: 给付定金 for 收受定金."""
    for role in ("condition", "main"):
        said, stated = (
            [pair for p in each.phrases if p.role == role for pair in pairwise(p.words)]
            for each in (claim, provision)
        )
        for word, after in said:
            rivals = lexicon().rivals.get(word.meaning, {})
            fellows = [twin for twin, following in stated if rivals and _same(following, after)]
            others = [twin for twin in fellows if rivals.get(twin.meaning, "party") != "party"]
            kept = Bag(each for each, following in said if _same(following, after))
            if others and not (
                Bag(fellows).names(word.meaning) or others[0].meaning in kept.meanings
            ):
                yield Swap(rivals[others[0].meaning], word, others[0])


def _same(first: Word, second: Word) -> bool:
    return first.meaning.startswith(second.meaning) or second.meaning.startswith(first.meaning)
