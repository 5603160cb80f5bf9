"""A search, from the question to its hits."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from ..documents import BINDING, Collection, Document
from ..filters import Condition
from ..library import Library
from .glossary import glossaries
from .results import Rewrite, SearchResult
from .rewriting import keyword_weights, rewrite_query


def search(
    library: Library,
    query: str,
    *,
    collections: Sequence[Collection] | None = None,
    top: int = 5,
    as_of: date | None = None,
    filters: Iterable[Condition] = (),
    documents: Sequence[Document] | None = None,
    fast: bool = False,
    recall: str = "hybrid",
    rewrite: bool = True,
    **_: Any,
) -> SearchResult:
    wording = rewrite_query(query, glossaries(library.settings)) if rewrite else Rewrite(text=query)
    filters, scored = list(filters), []
    for collection in collections or BINDING:
        shelf = library.shelf(collection)
        pool = shelf.in_force(as_of, filters)
        if documents is not None:
            pool = [document for document in documents if document.collection is collection]
        words = (
            shelf.sparse(keyword_weights(query, wording), pool, 50) if recall != "vector" else []
        )
        near = shelf.dense(wording.text, pool, 50) if recall != "bm25" else []
        fused = {key: 0.7 * score / words[0][1] for key, score in words}
        for key, score in near:
            fused[key] = fused.get(key, 0) + 0.3 * max(score, 0)
        best = sorted(fused, key=lambda key: -fused[key])[: max(top, 16)]
        scored += [(fused[key], hit) for key, hit in shelf.hits_by_id(best, as_of).items()]
    scored = sorted(scored, key=lambda pair: -pair[0])[: max(top, 16)]
    if scored and not fast:
        texts = [f"{hit.document} {hit.text[:200]}" for _, hit in scored]
        marks = library.models.reranker.scores(wording.text, texts)
        scored = [((a + float(b)) / 2, hit) for (a, hit), b in zip(scored, marks, strict=True)]
    scored = sorted(scored, key=lambda pair: -pair[0])[:top]
    hits = [hit.model_copy(update={"score": score}) for score, hit in scored]
    return SearchResult(query=query, answerable=bool(hits), hits=hits, rewrite=wording)
