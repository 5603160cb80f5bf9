"""The derived index: what an engine must do, and how it is brought level with the catalog."""

import hashlib
import threading
import zlib
from collections import Counter
from collections.abc import Collection as Many
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, Protocol

import numpy as np

from .. import terms
from .catalog import Catalog, Snapshot, batches

DENSE, SPARSE, DOCUMENT = "dense", "bm25", "document"

Scored = list[tuple[int, float]]


class Sparse(NamedTuple):
    indices: list[int]
    values: list[float]


class Point(NamedTuple):
    id: int
    document: int
    dense: list[float]
    sparse: Sparse


class Engine(Protocol):
    """Holds vectors and ids, never text."""

    def open(self, name: str) -> None:
        """Turn to the index of this name. One that is absent or damaged reads as empty."""

    def held(self) -> dict[int, int]:
        """How many points each document has."""

    def apply(self, remove: list[int], add: Iterable[list[Point]]) -> None: ...

    def nearest(self, query: list[float] | Sparse, documents: list[int], limit: int) -> Scored: ...

    def discard(self, everything: bool) -> None:
        """Drop the copies that no process is using, and the open one too if that is safe."""

    def close(self) -> None: ...


class Index:
    """Catches up with the catalog before every search, whichever process wrote to it."""

    def __init__(self, catalog: Catalog, engine: Engine) -> None:
        self._catalog, self._engine = catalog, engine
        self._snapshot: Snapshot | None = None
        self._lock = threading.RLock()

    @contextmanager
    def current(self) -> Iterator[tuple[Engine, Snapshot]]:
        with self._lock:
            snapshot = self._catalog.snapshot()
            try:
                if snapshot is not self._snapshot and snapshot.entries:
                    snapshot = self._snapshot = self._catch_up(snapshot)
                yield self._engine, snapshot
            except BaseException:
                self._snapshot = None  # look again next time: the index may have gone
                raise

    def catch_up(self) -> None:
        with self.current():
            pass

    def rebuild(self) -> None:
        with self.current() as (engine, snapshot):
            if snapshot.entries:
                engine.discard(everything=True)
                self._snapshot = None
                self.catch_up()

    def purge(self) -> None:
        """After a deletion: idle copies would otherwise keep its points until their next use."""
        with self.current() as (engine, _):
            engine.discard(everything=False)

    def close(self) -> None:
        with self._lock:
            self._engine.close()
            self._snapshot = None

    def _catch_up(self, before: Snapshot) -> Snapshot:
        self._engine.open(_name(before))
        held = self._engine.held()
        # Read after the index, so that a document another host has just added is known here.
        snapshot = self._catalog.snapshot()
        if _name(snapshot) != _name(before):
            return self._catch_up(snapshot)
        wanted = searchable(snapshot)
        stale = [key for key in held if key not in wanted]
        missing = [key for key, count in wanted.items() if held.get(key) != count]
        if stale or missing:
            self._engine.apply(stale, batches(self._points(snapshot, missing), 500))
        return snapshot

    def _points(self, snapshot: Snapshot, documents: Many[int]) -> Iterator[Point]:
        for key in documents:
            title = snapshot.entries[key].document.title
            for chunk_id, chunk, vector in self._catalog.embedded(key, snapshot.state.embedder):
                words = terms.terms(terms.search_text(title, chunk.path, chunk.context, chunk.text))
                weights = bm25_weights(words, snapshot.state.average_terms)
                dense = np.frombuffer(vector, "<f4").tolist()
                yield Point(chunk_id, key, dense, sparse_vector(weights))


def searchable(snapshot: Snapshot) -> dict[int, int]:
    """The chunk count of each version that is in force on some date."""
    entries = snapshot.entries
    corrected = {entry.filing.corrects for entry in entries.values()}
    return {
        key: entry.document.chunks
        for key, entry in entries.items()
        if not entry.document.deleted and key not in corrected
    }


def bm25_weights(words: list[str], average: float) -> dict[str, float]:
    """BM25 without its IDF factor, which Qdrant applies at search time."""
    damping = terms.K1 * (1 - terms.B + terms.B * len(words) / average)
    return {word: n * (terms.K1 + 1) / (n + damping) for word, n in Counter(words).items()}


def sparse_vector(weights: Mapping[str, float]) -> Sparse:
    hashed = {zlib.crc32(word.encode()): weight for word, weight in weights.items()}
    return Sparse(list(hashed), list(hashed.values()))


def _name(snapshot: Snapshot) -> str:
    """Changes with anything that would make the stored vectors or weights differ."""
    state = snapshot.state
    recipe = f"{state.embedder} {state.average_terms} {terms.TERMS_VERSION} {terms.K1} {terms.B}"
    return f"{state.name}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"
