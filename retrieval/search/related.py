"""What a reader needs beside a hit: its parent, its siblings and the articles it refers to."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date

from ..documents import Collection, Document, Hit
from ..library import Library
from ..text import unify
from .articles import article, references
from .naming import named_last
from .results import Related, Relation
from .windows import body

MOST_REFERENCES = 8

_OTHER_TEXT = re.compile(r"(?:》|法|典|条例|规定|细则|解释|规程|指引|合同|协议)$")
_THIS_TEXT = re.compile(r"本[^，,。、]{0,4}$")
_OF_ANOTHER = re.compile(r" of (?!this|these)")

Clauses = Callable[[Document], list[Hit]]


def related(
    library: Library, hits: Sequence[Hit], documents: Sequence[Document], as_of: date | None
) -> Iterator[Related]:
    """Only from `documents`, so that scope, date and filters hold here too."""
    known = {(document.collection, document.id): document for document in documents}
    rules = [document for document in documents if document.collection.binds]
    read: dict[tuple[Collection, int], list[Hit]] = {}

    def clauses(document: Document) -> list[Hit]:
        key = document.collection, document.id
        if key not in read:
            read[key] = library.shelf(document.collection).clauses(document, as_of)
        return read[key]

    for hit in hits:
        own = known[hit.collection, hit.version]
        found = {passage.ref: (how, passage) for how, passage in _around(hit, clauses(own))}
        found |= {other.ref: ("reference", other) for other in _cited(hit, own, rules, clauses)}
        for ref, (relation, passage) in found.items():
            if ref != hit.ref:
                yield Related(to=hit.ref, relation=relation, passage=passage)


def _cited(hit: Hit, own: Document, rules: list[Document], clauses: Clauses) -> Iterator[Hit]:
    text, done, cited = body(hit), 0, [own]
    for reference in list(references(text))[:MOST_REFERENCES]:
        before, done = text[done : reference.start][-200:].rstrip(), reference.end
        if reference.bare or _OF_ANOTHER.match(text, done):
            continue
        if _THIS_TEXT.search(before):
            cited = [own]
        elif _OTHER_TEXT.search(before):
            cited = named_last(unify(before), rules)
        elif len(before) > 8:  # not the next in a list of articles
            cited = [own]
        for document in cited:
            yield from article(clauses(document), reference.number)


def _around(hit: Hit, clauses: list[Hit]) -> Iterator[tuple[Relation, Hit]]:
    parent = hit.path[:-1]
    for other in clauses if hit.path else ():
        if other.path == parent and parent:
            yield "parent", other
    before = [other for other in clauses if other.start < hit.start][-1:]
    after = [other for other in clauses if other.start > hit.start][:1]
    for other in before + after:
        if other.path == hit.path:
            yield "continuation", other
        elif other.path and other.path[:-1] == parent:
            yield "sibling", other
    if re.search("[前上]一?条", hit.text):
        yield from (("reference", other) for other in before if other.path != hit.path)
