"""Gathering the clauses that a claim may be about. Only `policy` and `product` are grounds."""

import re
from collections.abc import Iterable, Sequence
from datetime import date

from ...retrieval.documents import BINDING, Collection, Document
from ...retrieval.filters import Condition
from ...retrieval.library import Library
from ...retrieval.terms import terms
from ...retrieval.titles import title_key
from .align import Passage
from .citations import Citation
from .claims import Statement
from .lexicon import lexicon

BY_WORDS, BY_MEANING, OUT_OF_FORCE = 20, 10, 6
_SHEET = re.compile(
    r"^.*?(?:银行|公司|bank)|(?:产品)?(?:说明书?|介绍|手册|大纲|方案|管理办法)$|product(?:sheet|terms|guide)$"
)


def product_name(title: str) -> str:
    return _SHEET.sub("", title_key(title))


def of_product(claim: Statement, titles: Iterable[str]) -> set[str]:
    """The product sheets that a claim is not about. 云易贷尊享版 is no mention of 云易贷."""
    names = {title: product_name(title) for title in titles}
    for text in (claim.whole, "".join(word.text for word in claim.carried)):
        said, named = title_key(text), set()
        for name in sorted(set(names.values()), key=lambda name: (-len(name), name)):
            if name and name in said:
                said = said.replace(name, "|")
                named.add(name)
        if named:
            return {title for title, name in names.items() if name not in named}
    return set()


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
        titled = [(t, d) for d in (*self.in_force, *self.retired) for t in (d.title, *d.aliases)]
        found = list({id(document): document for document in citation.among(titled)}.values())
        return [document for document in found if document in self.in_force] or found

    def cited(self, claim: Statement, citation: Citation, texts: list[Document]) -> list[Passage]:
        if not citation.labels:
            return self._recall(claim, texts, BY_WORDS, BY_MEANING)
        found = [
            Passage.of(hit, 1.0)
            for document in texts
            for hit in self.library.shelf(document.collection).clauses(document, self.as_of)
            if citation.points_to(hit)
        ]
        return self._with_amendments(found)

    def _recall(
        self, claim: Statement, documents: list[Document], by_words: int, by_meaning: int = 0
    ) -> list[Passage]:
        products = (d.title for d in self.documents if d.collection is Collection.PRODUCT)
        others = of_product(claim, products)
        weights, found = _weights(claim), []
        for collection in Collection:
            texts = [d for d in documents if d.collection is collection and d.title not in others]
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
            spellings += sorted(words.broader.get(word.meaning, ()))[:3]
            for place, spelling in enumerate(spellings):
                for term in terms(spelling):
                    weights.setdefault(term, share * word.weight * (0.4 if place else 0.9))
    return weights
