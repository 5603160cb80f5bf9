"""A search, from the question to its hits."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date
from typing import get_args

from ..documents import BINDING, Collection, Document, Hit
from ..errors import InvalidInput
from ..filters import Condition
from ..library import Library
from ..text import unify
from .answerable import confidence
from .glossary import glossaries
from .learnt import learn
from .lookup import Lookup, look_up
from .naming import Named, named_in, without_other_products
from .question import Question
from .ranking import Ranked, fuse, probability, rerank
from .recall import Method, candidates
from .related import related as related_to
from .results import Explanation, Rewrite, SearchResult, Trace
from .rewriting import rewrite_query
from .selection import select
from .stopwatch import Stopwatch

LONGEST_QUERY = 4000
MOST_HITS = 100
MOST_VARIANTS = 3

Rewriter = Callable[[str], list[str]]


@dataclass
class _Found:
    """What one group of collections gave."""

    hits: list[Hit]
    confidence: float
    ranked: list[Ranked] = field(default_factory=list)
    candidates: int = 0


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
    min_score: float = 0.0,
    related: bool = False,
    explain: bool = False,
    history: bool = False,
    recall: Method = "hybrid",
    rewrite: bool = True,
    rewriter: Rewriter | None = None,
) -> SearchResult:
    """The `top` rules, then the `top` cases and templates if those are asked for.

    `documents` names the versions to search, in force or not, in place of `collections` and
    `filters`. `fast` skips the reranker. With `history`, a question that asks for an earlier text
    (旧版…办法) searches that text. `rewriter` may add other wordings of the query.
    """
    _check(query, top, min_score, recall)
    watch = Stopwatch()
    notes: list[str] = []
    if documents is None:
        collections = collections or BINDING
        documents, notes = select(library, query, collections, as_of, list(filters), history)
    else:
        documents = [document for document in documents if library.scope.allows(document)]
    with watch("rewrite"):
        question = _question(library, query, documents, rewrite, rewriter)
    documents = without_other_products(documents, question.named)

    groups: list[_Found] = []
    for kinds in (BINDING, (Collection.CASE,), (Collection.TEMPLATE,)):
        own = [document for document in documents if document.collection in kinds]
        if not own and (groups or kinds != BINDING or not _asks_for_rules(collections)):
            continue
        cited = Lookup()
        if rewrite and kinds == BINDING:
            with watch("lookup"):
                cited = look_up(library, question, own, as_of)
            notes += cited.notes
        groups.append(_search_group(library, question, own, cited, top, as_of, fast, recall, watch))

    hits = [hit for group in groups for hit in group.hits[:top] if hit.score >= min_score]
    sure = groups[0].confidence if groups and _leads(groups[0], min_score) else 0.0
    return SearchResult(
        query=query,
        answerable=sure >= 0.5,
        confidence=sure,
        hits=hits,
        rewrite=question.rewrite,
        notes=tuple(notes),
        related=tuple(related_to(library, hits, documents, as_of)) if related else (),
        explanation=_explanation(hits, groups, watch) if explain else None,
    )


def _check(query: str, top: int, min_score: float, recall: str) -> None:
    if not unify(query[:LONGEST_QUERY]).strip():
        raise InvalidInput("The query is empty.")
    if len(query) > LONGEST_QUERY:
        raise InvalidInput(f"A query may have {LONGEST_QUERY} characters; this has {len(query)}.")
    if not 1 <= top <= MOST_HITS:
        raise InvalidInput(f"top must be from 1 to {MOST_HITS}, not {top}.")
    if not 0 <= min_score <= 1:
        raise InvalidInput(f"The lowest score must be from 0 to 1, not {min_score}.")
    if recall not in get_args(Method):
        raise InvalidInput(f"recall must be one of {', '.join(get_args(Method))}, not {recall!r}.")


def _asks_for_rules(collections: Sequence[Collection] | None) -> bool:
    """If so, no case can make the question answerable, even where there are no rules."""
    return any(collection.binds for collection in collections or ())


def _leads(group: _Found, min_score: float) -> bool:
    return bool(group.hits) and group.hits[0].score >= min_score


def _question(
    library: Library,
    query: str,
    documents: Sequence[Document],
    rewrite: bool,
    rewriter: Rewriter | None,
) -> Question:
    if not rewrite:
        return Question(query, Rewrite(text=unify(query)), Named())
    learnt = learn(library, documents)
    wording = rewrite_query(query, glossaries(library.settings), learnt)
    named = named_in(wording.text, documents)
    offered = rewriter(query) if rewriter and documents else []
    variants = [text[:LONGEST_QUERY] for text in dict.fromkeys(offered) if text.strip()]
    update = {
        "variants": tuple(variants[:MOST_VARIANTS]),
        "documents": tuple(dict.fromkeys(document.title for document in named.documents)),
    }
    return Question(query, wording.model_copy(update=update), named, learnt.chinese)


def _search_group(
    library: Library,
    question: Question,
    documents: Sequence[Document],
    cited: Lookup,
    top: int,
    as_of: date | None,
    fast: bool,
    method: Method,
    watch: Stopwatch,
) -> _Found:
    exact = {hit.ref: hit.model_copy(update={"score": 1.0}) for hit in cited.hits}
    if cited.alone or not documents:
        return _Found(list(exact.values()), float(bool(exact)))
    with ThreadPoolExecutor(1) as background:  # in a new process, the two models load side by side
        reranker = None if fast else background.submit(lambda: library.models.reranker)
        found = candidates(library, question, documents, method, watch)
        with watch("fuse"):
            ranked = fuse(library, question, found, method, top, as_of)
        if reranker:
            with watch("rerank"):
                ranked = rerank(reranker.result(), question, ranked)
    hits = [
        each.hit.model_copy(update={"score": probability(each.odds)})
        for each in ranked[: top + len(exact)]
        if each.hit.ref not in exact
    ]
    sure = 1.0 if exact else 0.0 if cited.notes else confidence(question, ranked)
    return _Found([*exact.values(), *hits], sure, ranked, len(found))


def _explanation(hits: list[Hit], groups: list[_Found], watch: Stopwatch) -> Explanation:
    traces = {
        each.hit.ref: Trace(
            ref=each.hit.ref,
            bm25=each.candidate.bm25_rank,
            vector=each.candidate.vector_rank,
            fused=each.fused_rank,
            reranked=None if each.logit is None else place,
            reranker_score=None if each.logit is None else probability(each.logit),
        )
        for group in groups
        for place, each in enumerate(group.ranked, 1)
    }
    return Explanation(
        ranks=tuple(traces.get(hit.ref, Trace(ref=hit.ref)) for hit in hits),
        ms=watch.ms,
        candidates=sum(group.candidates for group in groups),
        reranked=sum(trace.reranked is not None for trace in traces.values()),
    )
