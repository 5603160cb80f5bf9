"""A Qdrant server: one index that every process shares."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from qdrant_client import QdrantClient, models
from qdrant_client.http.exceptions import ApiException

from ..errors import Unavailable
from .index import DENSE, DOCUMENT, SPARSE, Point, Scored, Sparse


class ServedQdrant:
    def __init__(self, client: QdrantClient, prefix: str) -> None:
        self._client, self._prefix = client, prefix
        self._name = ""

    def open(self, name: str) -> None:
        self._name = f"{self._prefix}-{name}"

    def held(self) -> dict[int, int]:
        with _explained():
            if not self._client.collection_exists(self._name):
                return {}
            # Counting needs this index, and whoever made the collection may have died before it.
            if DOCUMENT not in self._client.get_collection(self._name).payload_schema:
                self._index_documents()
            found = self._client.facet(self._name, DOCUMENT, limit=2**24, exact=True)
        return {int(hit.value): hit.count for hit in found.hits if hit.count}

    def apply(self, remove: list[int], add: Iterable[list[Point]]) -> None:
        with _explained():
            if remove:
                self._client.delete(self._name, _among(remove))
            for points in add:
                if not self._client.collection_exists(self._name):
                    self._create(len(points[0].dense))
                self._client.upsert(self._name, [*map(_point, points)])

    def nearest(self, query: list[float] | Sparse, documents: list[int], limit: int) -> Scored:
        sparse = isinstance(query, Sparse)
        with _explained():
            found = self._client.query_points(
                self._name,
                _sparse(query) if isinstance(query, Sparse) else query,
                using=SPARSE if sparse else DENSE,
                query_filter=_among(documents),
                limit=limit,
                with_payload=False,
            )
        return [(int(point.id), point.score) for point in found.points]

    def discard(self, everything: bool) -> None:
        """Drop this catalog's older indexes. The open one stays: other hosts are searching it."""
        catalog = self._name.rpartition("-")[0]
        with _explained():
            for found in self._client.get_collections().collections:
                if found.name.startswith(catalog) and found.name != self._name:
                    self._client.delete_collection(found.name)

    def close(self) -> None:
        self._client.close()

    def _create(self, dimensions: int) -> None:
        try:
            self._client.create_collection(
                self._name,
                {DENSE: models.VectorParams(size=dimensions, distance=models.Distance.DOT)},
                {SPARSE: models.SparseVectorParams(modifier=models.Modifier.IDF)},
            )
        except ApiException:
            if not self._client.collection_exists(self._name):  # else another host was quicker
                raise
        self._index_documents()

    def _index_documents(self) -> None:
        self._client.create_payload_index(self._name, DOCUMENT, models.PayloadSchemaType.INTEGER)


def _among(documents: list[int]) -> models.Filter:
    match = models.MatchAny(any=documents)
    return models.Filter(must=[models.FieldCondition(key=DOCUMENT, match=match)])


def _sparse(vector: Sparse) -> models.SparseVector:
    return models.SparseVector(indices=vector.indices, values=vector.values)


def _point(point: Point) -> models.PointStruct:
    return models.PointStruct(
        id=point.id,
        vector={DENSE: point.dense, SPARSE: _sparse(point.sparse)},
        payload={DOCUMENT: point.document},
    )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ApiException as error:
        raise Unavailable(f"The Qdrant server failed: {error}") from error
