"""The text that a claim is held against."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from ...retrieval.documents import Hit
from .overlap import Bag
from .phrases import read_phrase
from .provisions import Provision, provisions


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


@lru_cache(maxsize=4096)
def words_of(text: str) -> Bag:
    return Bag(read_phrase(text, 0, len(text)).words)
