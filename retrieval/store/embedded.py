"""Qdrant's engine, in process.

It locks its folder, so each process takes the first copy of the index that is free. Copies are
derived from the catalog and catch up with it, so it does not matter which one a process gets.
"""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import qdrant_edge as edge
from filelock import BaseFileLock, FileLock, Timeout

from ..errors import Unavailable
from .index import DENSE, DOCUMENT, SPARSE, Point, Scored, Sparse

# Present only while the files are known to be whole: a kill during a write leaves none.
WHOLE = "whole"
# Below this many points an exact scan takes milliseconds, and a graph would cost minutes to build.
GRAPH_FROM = 100_000
SPARE_MB = 128


class EmbeddedQdrant:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock: BaseFileLock | None = None
        self._folder = root
        self._shard: edge.EdgeShard | None = None

    def open(self, name: str) -> None:
        if self._lock and self._folder.name == name and (self._folder / WHOLE).exists():
            return
        self.close()
        self._lock = next(lock for n in count() if (lock := _take(self._root / f"{n}.lock")))
        self._folder = Path(self._lock.lock_file).with_suffix("") / name
        with suppress(Unavailable), _explained():
            if (self._folder / WHOLE).read_text() == _sizes(self._folder):
                self._shard = edge.EdgeShard.load(str(self._folder))
                self.held()
                self._mark_whole()  # loading tidies the files
                return
        self._empty()

    def held(self) -> dict[int, int]:
        if self._shard is None:
            return {}
        found = self._shard.facet(edge.FacetRequest(DOCUMENT, limit=2**24, exact=True))
        return {int(hit.value): hit.count for hit in found.hits if hit.count}

    def apply(self, remove: list[int], add: Iterable[list[Point]]) -> None:
        self._check_space()
        with _explained():
            (self._folder / WHOLE).unlink(missing_ok=True)
            if remove and self._shard:
                self._shard.update(edge.UpdateOperation.delete_points_by_filter(_among(remove)))
            for points in add:
                self._check_space()
                self._shard = self._shard or self._create(len(points[0].dense))
                self._shard.update(edge.UpdateOperation.upsert_points([*map(_point, points)]))
            if self._shard:
                if self._shard.info().points_count >= GRAPH_FROM:
                    self._shard.optimize()
                self._shard.flush()
                self._mark_whole()

    def nearest(self, query: list[float] | Sparse, documents: list[int], limit: int) -> Scored:
        if self._shard is None:
            return []
        nearest = (
            edge.Query.Nearest(edge.SparseVector(*query), using=SPARSE)
            if isinstance(query, Sparse)
            else edge.Query.Nearest(query, using=DENSE)
        )
        with _explained():
            found = self._shard.search(edge.SearchRequest(nearest, limit, filter=_among(documents)))
        return [(int(point.id), point.score) for point in found]

    def discard(self, everything: bool) -> None:
        if everything:
            self._empty()
        for file in self._root.glob("*.lock"):
            if lock := _take(file):
                shutil.rmtree(file.with_suffix(""), ignore_errors=True)
                lock.release()

    def close(self) -> None:
        self._drop_shard()
        if self._lock:
            self._lock.release()
            self._lock = None

    def _check_space(self) -> None:
        """Writing to a mapped file on a full disk would kill the process, with no message."""
        if shutil.disk_usage(self._root).free < SPARE_MB * 2**20:
            raise Unavailable(
                f"The disk of {self._root} is full: indexing needs {SPARE_MB} MB free."
            )

    def _mark_whole(self) -> None:
        (self._folder / WHOLE).write_text(_sizes(self._folder))

    def _drop_shard(self) -> None:
        shard, self._shard = self._shard, None
        if shard:
            with suppress(Unavailable), _explained():  # its folder may have been deleted
                shard.close()

    def _empty(self) -> None:
        self._drop_shard()
        shutil.rmtree(self._folder.parent, ignore_errors=True)

    def _create(self, dimensions: int) -> edge.EdgeShard:
        self._folder.mkdir(parents=True, exist_ok=True)
        config = edge.EdgeConfig(
            vectors={DENSE: edge.EdgeVectorParams(dimensions, edge.Distance.Dot)},
            sparse_vectors={SPARSE: edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf)},
            wal_enabled=False,  # the catalog is the log
        )
        shard = edge.EdgeShard.create(str(self._folder), config)
        index = edge.UpdateOperation.create_field_index(DOCUMENT, edge.PayloadSchemaType.Integer)
        shard.update(index)
        return shard


def _take(file: Path) -> BaseFileLock | None:
    lock = FileLock(file, timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        return None
    return lock


def _sizes(folder: Path) -> str:
    """The engine maps its files into memory, where a truncated one would crash the process."""
    files = sorted(file for file in folder.rglob("*") if file.is_file() and file.name != WHOLE)
    return " ".join(str(file.stat().st_size) for file in files)


def _among(documents: list[int]) -> edge.Filter:
    return edge.Filter(must=[edge.FieldCondition(DOCUMENT, match=edge.MatchAny(documents))])


def _point(point: Point) -> edge.Point:
    sparse = edge.SparseVector(*point.sparse)
    return edge.Point(point.id, {DENSE: point.dense, SPARSE: sparse}, {DOCUMENT: point.document})


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit, Unavailable):
        raise
    except BaseException as error:  # a panic in the engine is no `Exception`
        raise Unavailable(f"The index failed: {error}. `yiju reindex` builds it again.") from error
