"""What a search returns."""

from typing import Literal

from ..documents import Hit, Value

Origin = Literal["glossary", "translation", "documents", "amount"]
Relation = Literal["parent", "continuation", "sibling", "reference"]


class Expansion(Value):
    """Words of the query, and the wording that was searched for as well."""

    said: str
    means: tuple[str, ...]
    origin: Origin = "glossary"


class Rewrite(Value):
    text: str  # the query with its short forms written out
    expansions: tuple[Expansion, ...] = ()
    variants: tuple[str, ...] = ()  # from a language model
    documents: tuple[str, ...] = ()  # the titles that the query names


class Related(Value):
    to: str  # the `ref` of the hit that brought it
    relation: Relation
    passage: Hit


class Trace(Value):
    """Where one hit stood after each stage, from 1. None: that stage did not see it."""

    ref: str
    bm25: int | None = None
    vector: int | None = None
    fused: int | None = None
    reranked: int | None = None
    reranker_score: float | None = None


class Explanation(Value):
    ranks: tuple[Trace, ...]
    ms: dict[str, float]
    candidates: int
    reranked: int


class SearchResult(Value):
    query: str
    answerable: bool
    confidence: float  # from 0 to 1; `answerable` is whether it reaches one half
    hits: list[Hit]  # those that bind come first; then cases, then templates
    rewrite: Rewrite
    notes: tuple[str, ...] = ()
    related: tuple[Related, ...] = ()
    explanation: Explanation | None = None
