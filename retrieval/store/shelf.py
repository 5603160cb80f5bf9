"""One collection as a caller sees it: within a scope, and as quoted passages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import Any

from ..documents import Amendment, Document, Hit, Identity
from ..errors import Forbidden, NotFound, Unavailable
from ..filters import Condition
from ..models import Models
from ..numerals import parse_number
from ..outline import Chunk, Outline
from ..scope import Scope
from ..titles import ARTICLE
from .catalog import POSITION_BITS
from .entries import Entry, Filing, Overrides
from .index import Scored, sparse_vector
from .store import Store
from .succession import Succession

_UNBOUNDED = Scope()


class Shelf:
    def __init__(self, store: Store, scope: Scope) -> None:
        self.store, self.scope = store, scope
        self.collection = store.collection

    def revision(self) -> int:
        return self.store.catalog.snapshot().state.revision

    def documents(self) -> list[Document]:
        """Every version in scope that is not deleted, oldest first."""
        known = self.store.succession().documents
        found = [document for document in known.values() if not document.deleted]
        if self.scope == _UNBOUNDED:
            return found
        return [self._bounded(d, known) for d in found if self.scope.allows(d)]

    def in_force(
        self, as_of: date | None = None, filters: Iterable[Condition] = ()
    ) -> list[Document]:
        day = as_of or date.today()
        found = [document for document in self.documents() if document.status(day) == "in_force"]
        for condition in filters:
            found = [document for document in found if condition.matches(document)]
        return found

    def document(self, key: int) -> Document:
        known = self.store.succession().documents
        if key not in known or not self.scope.allows(known[key]):
            raise NotFound(f"There is no document {key} in {self.collection}.")
        if known[key].deleted:
            raise NotFound(f"Document {key} of {self.collection} was {known[key].reason}.")
        return self._bounded(known[key], known)

    def entries(self, sha256: str, origin: str) -> list[Entry]:
        """The versions in scope that have these bytes or came from this place."""
        entries = self.store.catalog.snapshot().entries
        corrected = {entry.filing.corrects for entry in entries.values()}
        return [
            entry
            for key, entry in entries.items()
            if entry.document.sha256 == sha256 or entry.filing.origin == origin
            if key not in corrected and not entry.document.deleted
            if self.scope.allows(entry.document)
        ]

    def original(self, document: Document) -> bytes:
        try:
            return self.store.original(document.sha256).read_bytes()
        except FileNotFoundError:
            raise Unavailable(f"The original of {document.source} is missing.") from None

    def outline(self, document: Document) -> Outline:
        catalog = self.store.catalog
        chunks = tuple(catalog.chunks_of(document.id))
        return Outline(document.title, catalog.text_of(document.id), chunks)

    def dense(self, text: str, documents: Sequence[Document], limit: int) -> Scored:
        """The chunks nearest in meaning, by cosine."""
        while documents:
            embedder = self.store.catalog.snapshot().state.embedder
            vector = _query_vector(self.store.models, embedder, text)
            with self.store.index.current() as (engine, snapshot):
                if snapshot.state.embedder == embedder:  # else a reindex has just finished
                    return _ranked(engine.nearest(vector, [d.id for d in documents], limit))
        return []

    def sparse(
        self, weights: Mapping[str, float], documents: Sequence[Document], limit: int
    ) -> Scored:
        """The chunks that have any of these terms, by BM25 times each term's weight."""
        if not (documents and weights):
            return []
        with self.store.index.current() as (engine, _):
            found = engine.nearest(sparse_vector(weights), [d.id for d in documents], limit)
        return _ranked([(key, score) for key, score in found if score > 0])

    def hits(self, chunk_ids: Sequence[int], as_of: date | None = None) -> list[Hit]:
        """In the order given, with the amendments in force on that day."""
        return list(self.hits_by_id(chunk_ids, as_of).values())

    def hits_by_id(self, chunk_ids: Sequence[int], as_of: date | None = None) -> dict[int, Hit]:
        """A chunk whose document has just been deleted is left out."""
        chunks = self.store.catalog.chunks(chunk_ids)
        known = self.store.succession()
        return {
            key: self._hit(known, known.documents[key >> POSITION_BITS], chunks[key], as_of)
            for key in chunk_ids
            if key in chunks
        }

    def clauses(self, document: Document, as_of: date | None = None) -> list[Hit]:
        known = self.store.succession()
        chunks = self.store.catalog.chunks_of(document.id)
        return [self._hit(known, document, chunk, as_of) for chunk in chunks]

    def passage(self, key: int, start: int, end: int) -> Hit:
        """Any span of a document, under the path where it begins."""
        document = self.document(key)
        outline = self.outline(document)
        touched = [chunk for chunk in outline.chunks if chunk.start < end and start < chunk.end]
        if not touched or not start < end <= len(outline.text):
            raise NotFound(f"Document {key} of {self.collection} has no passage {start}-{end}.")
        regions = tuple(
            replace(
                region,
                start=max(region.start + chunk.start - start, 0),
                end=min(region.end + chunk.start, end) - start,
            )
            for chunk in touched
            for region in chunk.regions
            if region.start + chunk.start < end and start < region.end + chunk.start
        )
        span = replace(
            touched[0], text=outline.text[start:end], start=start, end=end, regions=regions
        )
        return self._hit(self.store.succession(), document, span, None)

    def add(
        self, identity: Identity, outline: Outline, source: str, data: bytes, tags: dict[str, str]
    ) -> Document:
        """File text that is already cut into chunks."""
        self.check_writable(tags)
        return self.store.add(
            identity,
            outline,
            source,
            data,
            Filing(overrides=Overrides(tags=tags), bound=self.scope),
        )

    def check_writable(self, tags: dict[str, str]) -> None:
        if not self.scope.allows_tags(self.collection, tags):
            raise Forbidden(f"A document in {self.collection} with these tags is out of scope.")

    def _bounded(self, document: Document, known: Mapping[int, Document]) -> Document:
        """Without the names of other documents, where the caller may not see them."""
        update: dict[str, Any] = {}
        if document.doubts and (self.scope.tags or self.scope.customers is not None):
            update["doubts"] = ()
        if document.replaced_by and not self.scope.allows(known[document.replaced_by]):
            update |= {"replaced_by": None, "reason": "replaced"}
        return document.model_copy(update=update) if update else document

    def _hit(self, known: Succession, document: Document, chunk: Chunk, as_of: date | None) -> Hit:
        amended = document.id in known.amended
        return Hit(
            collection=self.collection,
            document=document.title,
            source=document.source,
            version=document.id,
            path=chunk.path,
            text=chunk.text,
            start=chunk.start,
            end=chunk.end,
            context=chunk.context,
            regions=chunk.regions,
            effective=document.effective,
            until=document.until,
            tags=document.tags,
            amendments=tuple(self._amendments(known, document, chunk, as_of)) if amended else (),
        )

    def _amendments(
        self, known: Succession, document: Document, chunk: Chunk, as_of: date | None
    ) -> Iterator[Amendment]:
        cited = _articles(chunk.path[-1].label) if chunk.path else set()
        for notice, named in known.amended[document.id]:
            notice = known.documents[notice.id]
            in_force = notice.status(as_of or date.today()) == "in_force"
            if (
                in_force
                and self.scope.allows(notice)
                and cited & _articles("".join(named.articles))
            ):
                for passage in self.store.catalog.chunks_of(notice.id):
                    if passage.start <= named.at < passage.end:
                        hit = self._hit(known, notice, passage, date.min)
                        yield Amendment(
                            ref=hit.ref,
                            citation=hit.citation,
                            text=hit.text,
                            effective=hit.effective,
                        )


def _articles(text: str) -> set[tuple[int, str]]:
    return {(int(parse_number(number)), extra) for number, extra in ARTICLE.findall(text)}


def _ranked(found: Scored) -> Scored:
    """Equal scores in one order, whichever copy of the index answered."""
    return sorted(found, key=lambda pair: (-pair[1], pair[0]))


@lru_cache(maxsize=16)  # one search asks several collections
def _query_vector(models: Models, embedder: str, text: str) -> list[float]:
    return list(models.embedder_named(embedder).queries([text])[0].tolist())
