"""What a reader needs beside a hit: its parent, its siblings and the articles it refers to."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache

from ..documents import Document, Hit
from ..library import Library
from .articles import article, references
from .naming import called
from .results import Related, Relation
from .windows import body

MOST_REFERENCES = 8

_OTHER_TITLE = re.compile(
    r"《([^《》]{1,80})》(?:第[^第]{1,8}条[^第。；]{0,6}(?:第.{1,3}[款项].?)?)*$"
)


def related(
    library: Library, hits: Sequence[Hit], documents: Sequence[Document], as_of: date | None
) -> Iterator[Related]:
    """Only from `documents`, so that scope, date and filters hold here too."""
    known = {(document.collection, document.id): document for document in documents}

    @cache
    def clauses(key: tuple[str, int]) -> list[Hit]:
        return library.shelf(key[0]).clauses(known[key], as_of)  # type: ignore[index]

    for hit in hits:
        own = clauses((hit.collection, hit.version))
        found = list(_around(hit, own))
        text = body(hit)
        for reference in list(references(text))[:MOST_REFERENCES]:
            if text[reference.start : reference.end].replace(".", "").isdecimal():
                continue
            other = _OTHER_TITLE.search(text[max(reference.start - 150, 0) : reference.start])
            rules = [d for d in documents if d.collection.binds]
            texts = (
                [clauses((d.collection, d.id)) for d in called(other[1], rules)] if other else [own]
            )
            found += [("reference", h) for each in texts for h in article(each, reference.number)]
        relations = {passage.ref: (relation, passage) for relation, passage in found}
        for ref, (relation, passage) in relations.items():
            if ref != hit.ref:
                yield Related(to=hit.ref, relation=relation, passage=passage)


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
