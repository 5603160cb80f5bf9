"""Gathering the clauses that a claim may be about. Only `policy` and `product` are grounds."""

from collections.abc import Sequence
from datetime import date

from ...retrieval.documents import BINDING, Collection, Document
from ...retrieval.filters import Condition
from ...retrieval.library import Library
from ...retrieval.search.naming import named_in, without_other_products
from ...retrieval.terms import terms
from .citations import Citation
from .claims import Statement
from .lexicon import lexicon
from .passages import Passage

BY_WORDS, BY_MEANING, OUT_OF_FORCE = 20, 10, 6


def about(claim: Statement, documents: Sequence[Document]) -> list[Document]:
    """Once a product is named, the sheets of its look-alikes are no evidence."""
    named = named_in(claim.whole, documents)
    if not named.documents:
        named = named_in("".join(word.text for word in claim.carried), documents)
    return without_other_products(documents, named)


class Evidence:
    """The library on one day, under one set of filters."""

    def __init__(self, library: Library, as_of: date, filters: Sequence[Condition]) -> None:
        self.library, self.as_of = library, as_of
        self.documents = [
            document
            for collection in (*BINDING, Collection.CASE)
            for document in library.documents(collection)
            if all(condition.matches(document) for condition in filters)
        ]
        rules = [document for document in self.documents if document.collection.binds]
        self.in_force = [d for d in rules if d.status(as_of) == "in_force"]
        self.retired = [d for d in rules if d.status(as_of) == "retired"]

    def rules(self, claim: Statement) -> list[Passage]:
        return self._recall(claim, self.in_force, BY_WORDS, BY_MEANING)

    def superseded(self, claim: Statement) -> list[Passage]:
        return self._recall(claim, self.retired, OUT_OF_FORCE)

    def cases(self, claim: Statement) -> list[Passage]:
        cases = [document for document in self.documents if not document.collection.binds]
        return self._recall(claim, cases, OUT_OF_FORCE)

    def named(self, citation: Citation) -> list[Document]:
        """The cited texts: those in force if any is."""
        found = citation.texts([*self.in_force, *self.retired])
        return [document for document in found if document in self.in_force] or found

    def cited(self, claim: Statement, citation: Citation, texts: list[Document]) -> list[Passage]:
        if not citation.labels:
            return self._recall(claim, texts, BY_WORDS, BY_MEANING)
        clauses = [self.library.shelf(d.collection).clauses(d, self.as_of) for d in texts]
        found = [Passage.of(hit, 1.0) for own in clauses for hit in citation.clauses(own)]
        return self._with_amendments(found)

    def _recall(
        self, claim: Statement, documents: list[Document], by_words: int, by_meaning: int = 0
    ) -> list[Passage]:
        wanted = {id(document) for document in about(claim, self.documents)}
        weights, found = _weights(claim), []
        for collection in Collection:
            texts = [d for d in documents if d.collection is collection and id(d) in wanted]
            if not texts:
                continue
            shelf = self.library.shelf(collection)
            lists = [shelf.sparse(weights, texts, by_words)]
            lists += [shelf.dense(claim.whole, texts, by_meaning)] if by_meaning else []
            ranks: dict[int, float] = {}
            for scored in lists:
                for place, (key, _) in enumerate(scored):
                    ranks[key] = ranks.get(key, 0) + 1 / (1 + place / 3) / len(lists)
            hits = shelf.hits_by_id(list(ranks), self.as_of)
            found += [Passage.of(hit, ranks[key]) for key, hit in hits.items()]
        return self._with_amendments(found)

    def _with_amendments(self, found: list[Passage]) -> list[Passage]:
        hits = [passage.hit for passage in found if passage.hit]
        refs = {amendment.ref for hit in hits for amendment in hit.amendments}
        refs -= {hit.ref for hit in hits}
        return found + [Passage.of(self.library.resolve(ref)) for ref in sorted(refs)]


def _weights(claim: Statement) -> dict[str, float]:
    """The claim's own terms, and its meanings as rules would word them."""
    weights = dict.fromkeys(terms(claim.whole), 1.0)
    words = lexicon()
    for own, share in ((claim.words, 1.0), (claim.carried, 0.5)):
        for word in own:
            spellings = [word.meaning, *words.spellings.get(word.meaning, ())[:4]]
            spellings += [meaning for offer in word.related[:3] for meaning in sorted(offer)]
            spellings += sorted(words.broader.get(word.meaning, ()))[:3]
            for place, spelling in enumerate(spellings):
                for term in terms(spelling):
                    weights.setdefault(term, share * word.weight * (0.4 if place else 0.9))
    return weights
