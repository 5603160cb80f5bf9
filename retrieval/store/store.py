"""Writing to one collection: filing, retiring and deleting documents, and changing the embedder."""

import hashlib
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime
from pathlib import Path

from ..database import scrub
from ..documents import Collection, Document, Identity
from ..errors import Conflict, Unreadable
from ..files import write_whole
from ..models import Models
from ..outline import Chunk, Outline
from ..settings import Settings
from ..terms import embedding_text, search_text, terms
from ..titles import sketch
from .catalog import POSITION_BITS, Catalog, Snapshot, batches
from .entries import Entry, Filing
from .index import Engine, Index
from .succession import Succession


class Store:
    """Knows nothing of scopes: callers reach it through a `Shelf`."""

    def __init__(self, settings: Settings, collection: Collection, models: Models) -> None:
        self.collection, self.settings, self.models = collection, settings, models
        self.catalog = Catalog(settings, collection)
        self.index = Index(self.catalog, _engine(settings, collection))
        self._succession: tuple[Snapshot, Succession] | None = None

    def succession(self) -> Succession:
        snapshot, known = self.catalog.snapshot(), self._succession
        if known is None or known[0] is not snapshot:
            known = self._succession = snapshot, Succession(snapshot.entries)
        return known[1]

    def original(self, sha256: str) -> Path:
        return self.settings.home / "originals" / self.collection / sha256[:2] / sha256

    def keep_original(self, data: bytes) -> None:
        file = self.original(hashlib.sha256(data).hexdigest())
        if not (file.is_file() and file.read_bytes() == data):
            write_whole(file, data)

    def strays(self) -> list[Path]:
        """Originals that a crash left behind, between writing the file and its document."""
        files = list((self.settings.home / "originals" / self.collection).glob("*/*"))
        known = {entry.document.sha256 for entry in self.catalog.snapshot().entries.values()}
        return [file for file in files if file.name not in known]

    def add(
        self,
        identity: Identity,
        outline: Outline,
        source: str,
        data: bytes,
        filing: Filing,
    ) -> Document:
        """File one version, whole or not at all."""
        if not 0 < len(outline.chunks) < 2**POSITION_BITS:
            raise Unreadable(f"{source} has no text, or over a million clauses.")
        texts = [_embedding_text(identity.title, chunk) for chunk in outline.chunks]
        keys = [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts]
        embedder = self._embedder(self.catalog.snapshot())
        vectors = self.catalog.vectors(keys, embedder)
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}
        vectors |= self._embed(new, embedder)
        document = Document(
            **dict(identity),
            collection=self.collection,
            id=0,
            source=source,
            sha256=hashlib.sha256(data).hexdigest(),
            added=datetime.now(UTC),
            chunks=len(outline.chunks),
            tags={key: value for key, value in filing.overrides.tags.items() if value},
            notes=outline.warnings,
        )
        entry = Entry(
            document=document,
            filing=filing,
            sketch=sketch(outline.text),
            terms=_count_terms(identity.title, outline),
        )
        with self.catalog.change() as change:
            if self._embedder(Snapshot(change.state, change.entries)) != embedder:
                raise Conflict(f"The embedder changed while {source} was read. Ingest it again.")
            if twin := _twin(change.entries, entry):
                return twin
            document = document.model_copy(update={"id": max(change.entries, default=0) + 1})
            kept = change.entries[filing.corrects] if filing.corrects else entry
            update = {"document": document, "retired": kept.retired, "waived": kept.waived}
            # Inside the transaction, so that a deletion of the same bytes cannot come between.
            self.keep_original(data)
            change.use(embedder)
            change.put_vectors(vectors, embedder)
            change.insert(entry.model_copy(update=update), outline, keys)
        return document

    def retire(self, key: int, day: date) -> None:
        with self.catalog.change() as change:
            change.update(change.entries[key].model_copy(update={"retired": day}))

    def reinstate(self, key: int) -> None:
        with self.catalog.change() as change:
            if by := [k for k, entry in change.entries.items() if entry.filing.corrects == key]:
                raise Conflict(f"Document {by[0]} corrects document {key}. Correct that one again.")
            update = {"retired": None, "waived": max(change.entries)}
            change.update(change.entries[key].model_copy(update=update))

    def delete(self, key: int) -> list[bytes]:
        """Erase a version and those it corrected. Returns the originals that went with them."""
        with self.catalog.change() as change:
            hashes = set()
            next_key: int | None = key
            while next_key:
                entry = change.entries[next_key]
                hashes.add(entry.document.sha256)
                change.erase(next_key)
                next_key = entry.filing.corrects
                marker = Entry(document=_marker(entry.document), filing=Filing(corrects=next_key))
                change.update(marker)
        # After the commit: a crash in between leaves a stray file, never a document without one.
        with self.catalog.change() as change:
            hashes -= {"", *(entry.document.sha256 for entry in change.entries.values())}
            files = [file for file in map(self.original, hashes) if file.exists()]
            originals = [file.read_bytes() for file in files]
            for file in files:
                file.unlink()
        scrub(self.catalog.engine)
        self.index.purge()
        return originals

    def reindex(self, progress: Callable[[int, int], None]) -> int:
        """Move to the configured embedder. Searches use the old one until all vectors are in."""
        embedder, done = self.settings.embedder, 0
        while True:
            missing = self.catalog.unembedded(embedder)
            total = done + len(missing)
            for batch in batches(missing.items(), 256):
                chunks = self.catalog.chunks([chunk_id for _, chunk_id in batch])
                entries = self.catalog.snapshot().entries
                texts = {
                    key: _embedding_text(entries[n >> POSITION_BITS].document.title, chunks[n])
                    for key, n in batch
                    if n in chunks
                }
                vectors = self._embed(texts, embedder)
                with self.catalog.change() as change:
                    change.put_vectors(vectors, embedder)
                done += len(batch)
                progress(done, total)
            with self.catalog.change() as change:
                if not self.catalog.unembedded(embedder):  # else documents arrived meanwhile
                    change.use(embedder)
                    for file in self.strays():
                        file.unlink()
                    break
        self.index.rebuild()
        return done

    def close(self) -> None:
        self.index.close()
        self.catalog.engine.dispose()

    def _embedder(self, snapshot: Snapshot) -> str:
        return snapshot.state.embedder if snapshot.entries else self.settings.embedder

    def _embed(self, texts: Mapping[bytes, str], embedder: str) -> dict[bytes, bytes]:
        if not texts:
            return {}
        # Longest first: like lengths reuse their kernels, and the cores finish together.
        keys = sorted(texts, key=lambda key: -len(texts[key]))
        vectors = self.models.embedder_named(embedder).passages([texts[key] for key in keys])
        return {key: row.astype("<f4").tobytes() for key, row in zip(keys, vectors, strict=True)}


def _engine(settings: Settings, collection: Collection) -> Engine:
    if not settings.qdrant_url:
        from .embedded import EmbeddedQdrant

        return EmbeddedQdrant(settings.home / "index" / collection)
    from qdrant_client import QdrantClient

    from .served import ServedQdrant

    client = QdrantClient(settings.qdrant_url, api_key=settings.qdrant_key, timeout=60)
    return ServedQdrant(client, f"yiju-{collection}")


def _twin(entries: Mapping[int, Entry], new: Entry) -> Document | None:
    """What another process filed for the same file while this one was reading it."""
    corrected = {entry.filing.corrects for entry in entries.values()}
    filing, corrects = new.filing, new.filing.corrects
    for key, entry in entries.items():
        if entry.document.sha256 != new.document.sha256 or key == corrects or key in corrected:
            continue
        same = (entry.filing.origin, entry.filing.overrides) == (filing.origin, filing.overrides)
        if same and filing.origin:
            return entry.document
    if corrects and (corrects in corrected or entries[corrects].document.deleted):
        raise Conflict(f"Document {corrects} has since been changed. Work on the newest.")
    return None


def _marker(document: Document) -> Document:
    """What stays of a deleted document. A case's title and file name may name a person."""
    named = document.collection is not Collection.CASE
    return Document(
        collection=document.collection,
        id=document.id,
        title=document.title if named else "",
        source=document.source if named else "",
        tags=document.tags,
        sha256="",
        added=document.added,
        chunks=0,
        deleted=True,
        reason=f"deleted on {date.today()}",
    )


def _embedding_text(title: str, chunk: Chunk) -> str:
    return embedding_text(title, chunk.path, chunk.context, chunk.text)


def _count_terms(title: str, outline: Outline) -> int:
    sample = outline.chunks[:: len(outline.chunks) // 12 + 1]
    counted = sum(len(terms(search_text(title, c.path, c.context, c.text))) for c in sample)
    return counted * len(outline.chunks) // len(sample)
