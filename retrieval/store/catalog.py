"""The truth about one collection: entries, chunks and vectors, in SQL."""

import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import sqlalchemy as sa
from pydantic import TypeAdapter

from ..database import open_database, write
from ..documents import Collection
from ..outline import Chunk, Outline
from ..settings import Settings
from .entries import Entry

T = TypeVar("T")

# A chunk's id is its document's id followed by its position, so either follows from the other.
POSITION_BITS = 20
DRIFT = 1.3  # how far the mean chunk length may move before BM25 weights are made again

_state = sa.table("state", *map(sa.column, ["revision", "name", "embedder", "average_terms"]))
_documents = sa.table("documents", *map(sa.column, ["id", "changed", "entry", "text"]))
_chunks = sa.table("chunks", sa.column("id", sa.BigInteger), *map(sa.column, ["chunk", "vector"]))
_vectors = sa.table("vectors", *map(sa.column, ["key", "embedder", "value"]))
_CHUNK = TypeAdapter(Chunk)
_READ_STATE = sa.select(_state)
_READ_CHUNKS = sa.select(_chunks.c.id, _chunks.c.chunk).where(
    _chunks.c.id.in_(sa.bindparam("ids", expanding=True))
)


class State(NamedTuple):
    revision: int  # rises with every write
    name: str  # tells this catalog's index from any other's
    embedder: str  # the model that searches use, until a reindex
    average_terms: int


@dataclass(frozen=True)
class Snapshot:
    state: State
    entries: Mapping[int, Entry]


class Catalog:
    def __init__(self, settings: Settings, collection: Collection) -> None:
        self.engine = open_database(settings, collection, Path(__file__).with_name("migrations"))
        self._snapshot = Snapshot(State(0, "", "", 0), {})
        self._lock = threading.Lock()

    def snapshot(self) -> Snapshot:
        """All entries as of now. Reads only what any process changed since the last call."""
        with self.engine.connect() as connection:
            return self._refresh(connection)

    def chunks(self, ids: Sequence[int]) -> dict[int, Chunk]:
        with self.engine.connect() as connection:
            return {
                key: _CHUNK.validate_json(chunk)
                for some in batches(ids, 5000)
                for key, chunk in connection.execute(_READ_CHUNKS, {"ids": some})
            }

    def chunks_of(self, document: int) -> list[Chunk]:
        query = sa.select(_chunks.c.chunk).where(_within(document)).order_by(_chunks.c.id)
        with self.engine.connect() as connection:
            return [_CHUNK.validate_json(chunk) for chunk in connection.scalars(query)]

    def text_of(self, document: int) -> str:
        with self.engine.connect() as connection:
            query = sa.select(_documents.c.text).where(_documents.c.id == document)
            return str(connection.scalar(query))

    def embedded(self, document: int, embedder: str) -> list[tuple[int, Chunk, bytes]]:
        """A document's chunks with their ids and vectors."""
        joined = (_vectors.c.key == _chunks.c.vector) & (_vectors.c.embedder == embedder)
        query = sa.select(_chunks.c.id, _chunks.c.chunk, _vectors.c.value).join(_vectors, joined)
        with self.engine.connect() as connection:
            rows = connection.execute(query.where(_within(document)))
            return [(key, _CHUNK.validate_json(chunk), value) for key, chunk, value in rows]

    def vectors(self, keys: Sequence[bytes], embedder: str) -> dict[bytes, bytes]:
        query = sa.select(_vectors.c.key, _vectors.c.value).where(_vectors.c.embedder == embedder)
        with self.engine.connect() as connection:
            return {
                key: value
                for some in batches(keys, 5000)
                for key, value in connection.execute(query.where(_vectors.c.key.in_(some)))
            }

    def unembedded(self, embedder: str) -> dict[bytes, int]:
        """Each vector key that has no vector from this model, with one chunk that uses it."""
        known = sa.exists().where(
            _vectors.c.key == _chunks.c.vector, _vectors.c.embedder == embedder
        )
        with self.engine.connect() as connection:
            rows = connection.execute(sa.select(_chunks.c.vector, _chunks.c.id).where(~known))
            return dict(iter(rows))

    @contextmanager
    def change(self) -> Iterator["Change"]:
        """One atomic write, against a snapshot that no other writer can move meanwhile."""
        with write(self.engine) as connection:
            change = Change(connection, self._refresh(connection))
            yield change
            change.finish()

    def _refresh(self, connection: sa.Connection) -> Snapshot:
        with self._lock:
            known = self._snapshot
            state = State(*connection.execute(_READ_STATE).one())
            if state.revision != known.state.revision:
                query = sa.select(_documents.c.id, _documents.c.entry).order_by(_documents.c.id)
                rows = connection.execute(query.where(_documents.c.changed > known.state.revision))
                changed = {key: Entry.model_validate_json(entry) for key, entry in rows}
                self._snapshot = Snapshot(state, {**known.entries, **changed})
            return self._snapshot


class Change:
    def __init__(self, connection: sa.Connection, snapshot: Snapshot) -> None:
        self.entries = dict(snapshot.entries)
        self.state = snapshot.state._replace(
            revision=snapshot.state.revision + 1, name=snapshot.state.name or uuid.uuid4().hex[:12]
        )
        self._execute = connection.execute

    def insert(self, entry: Entry, outline: Outline, keys: Sequence[bytes]) -> None:
        key = entry.document.id
        self._execute(sa.insert(_documents).values(id=key, text=outline.text, **self._row(entry)))
        rows = [
            {"id": key << POSITION_BITS | n, "chunk": _CHUNK.dump_json(c).decode(), "vector": v}
            for n, (c, v) in enumerate(zip(outline.chunks, keys, strict=True))
        ]
        self._execute(sa.insert(_chunks), rows)

    def update(self, entry: Entry) -> None:
        this = _documents.c.id == entry.document.id
        self._execute(sa.update(_documents).where(this).values(**self._row(entry)))

    def erase(self, document: int) -> None:
        """Drop a document's words, and the vectors that no other document shares."""
        self._execute(sa.update(_documents).where(_documents.c.id == document).values(text=""))
        gone = sa.delete(_chunks).where(_within(document)).returning(_chunks.c.vector)
        used = sa.exists().where(_chunks.c.vector == _vectors.c.key)
        for keys in batches(self._execute(gone).scalars().all(), 5000):
            self._execute(sa.delete(_vectors).where(_vectors.c.key.in_(keys), ~used))

    def put_vectors(self, vectors: Mapping[bytes, bytes], embedder: str) -> None:
        query = sa.text(
            "INSERT INTO vectors VALUES (:key, :embedder, :value) ON CONFLICT DO NOTHING"
        )
        if rows := [{"key": k, "embedder": embedder, "value": v} for k, v in vectors.items()]:
            self._execute(query, rows)

    def use(self, embedder: str) -> None:
        if embedder != self.state.embedder:
            self._execute(sa.delete(_vectors).where(_vectors.c.embedder == self.state.embedder))
            self.state = self.state._replace(embedder=embedder)

    def finish(self) -> None:
        chunks = sum(entry.document.chunks for entry in self.entries.values())
        average = sum(entry.terms for entry in self.entries.values()) // max(chunks, 1) + 1
        if not average / DRIFT <= self.state.average_terms <= average * DRIFT:
            self.state = self.state._replace(average_terms=average)
        self._execute(sa.update(_state).values(**self.state._asdict()))

    def _row(self, entry: Entry) -> dict[str, Any]:
        self.entries[entry.document.id] = entry
        return {"changed": self.state.revision, "entry": entry.model_dump_json()}


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    source = iter(items)
    while batch := list(islice(source, size)):
        yield batch


def _within(document: int) -> sa.ColumnElement[bool]:
    return _chunks.c.id.between(document << POSITION_BITS, ((document + 1) << POSITION_BITS) - 1)
