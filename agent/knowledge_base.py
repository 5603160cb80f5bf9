"""The main job in a few calls. Every interface is a thin layer over this class."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from ..retrieval.documents import Collection, Document, Hit
from ..retrieval.filters import Condition, Filter
from ..retrieval.library import Library, collection_named
from ..retrieval.scope import Actor, Scope
from ..retrieval.settings import Settings
from ..retrieval.store.entries import Overrides

# Imported where used: a search should not wait for the readers, nor an ingest for the verifier.
if TYPE_CHECKING:
    from ..ingest.pipeline import IngestReport
    from ..ingest.sources import Source
    from ..retrieval.search.results import SearchResult
    from .answers.results import Answer
    from .curation import Curator
    from .verify.results import Fact, Verification
    from .verify.verifier import Verifier

Filters = dict[str, str] | Iterable[Condition]


class KnowledgeBase:
    """One home. Safe to share between threads, and the home between processes.

    >>> base = KnowledgeBase.open("bank")
    >>> base.ingest(["policies/"], into="policy")
    >>> base.search("消费贷最长几年").hits[0].citation
    >>> base.verify("消费贷款期限最长十年").verdict
    """

    def __init__(self, library: Library, actor: Actor | None = None) -> None:
        self.library = library
        self.settings = library.settings
        self.actor = actor or Actor.local()

    @classmethod
    def open(cls, home: Path | str | None = None, **settings: Any) -> KnowledgeBase:
        """`home` defaults to `YIJU_HOME`, then `~/.yiju`. Keywords override its settings."""
        return cls(Library(Settings.load(home, **settings)))

    def within(self, scope: Scope, actor: Actor | None = None) -> KnowledgeBase:
        """The same base, bounded by a scope, with changes audited under the actor's name."""
        return KnowledgeBase(self.library.within(scope), actor or self.actor)

    def ingest(
        self,
        paths: Iterable[Path | str] | Path | str,
        into: Collection | str = Collection.POLICY,
        progress: Callable[[Source], None] | None = None,
        **overrides: Any,
    ) -> IngestReport:
        """Read files, folders and archives. `overrides` takes the keys of a sidecar file."""
        from ..ingest.sources import walk

        sources = walk([paths] if isinstance(paths, Path | str) else paths)
        return self._curator.ingest(sources, into, overrides, progress)

    def ingest_bytes(
        self,
        name: str,
        data: bytes,
        into: Collection | str = Collection.POLICY,
        progress: Callable[[Source], None] | None = None,
        **overrides: Any,
    ) -> IngestReport:
        """Read one uploaded file or archive. `name` is only a name, never a path to open."""
        from ..ingest.sources import uploaded

        return self._curator.ingest(uploaded(name, data), into, overrides, progress)

    def search(
        self,
        query: str,
        collections: Iterable[Collection | str] | str | None = None,
        *,
        top: int = 5,
        as_of: date | None = None,
        filters: Filters = (),
        fast: bool = False,
        min_score: float = 0.0,
        related: bool = False,
        explain: bool = False,
        recall: Literal["bm25", "vector", "hybrid"] = "hybrid",
        rewrite: bool = True,
    ) -> SearchResult:
        """The clauses in force that best answer a question; policy and product unless told."""
        from ..retrieval.search.engine import search
        from .hints import rewriter

        names = [collections] if isinstance(collections, str) else collections
        return search(
            self.library,
            query,
            collections=[collection_named(name) for name in names] if names else None,
            top=top,
            as_of=as_of,
            filters=_conditions(filters),
            fast=fast,
            min_score=min_score,
            related=related,
            explain=explain,
            history=True,
            recall=recall,
            rewrite=rewrite,
            rewriter=None if fast else rewriter(self.settings),
        )

    def verify(
        self,
        text: str,
        *,
        as_of: date | None = None,
        facts: Sequence[Fact] = (),
        filters: Filters = (),
    ) -> Verification:
        """Judge each claim by the rules in force. `facts` ground only claims about an applicant."""
        return self._verifier.verify(text, as_of=as_of, facts=facts, filters=_conditions(filters))

    def check(self, text: str, passages: Sequence[Hit | str]) -> Verification:
        """Judge a text by the caller's own passages. This certifies nothing about policy."""
        return self._verifier.check(text, passages)

    def ask(self, question: str, *, as_of: date | None = None, filters: Filters = ()) -> Answer:
        """A short answer with its citations, or what is missing."""
        from .answers.ask import ask

        return ask(self.library, question, as_of=as_of, filters=_conditions(filters))

    def documents(self, collection: Collection | str | None = None) -> list[Document]:
        return self.library.documents(collection)

    def resolve(self, ref: str) -> Hit:
        return self.library.resolve(ref)

    def correct(self, collection: Collection | str, key: int, overrides: Overrides) -> Document:
        """File a new version with a changed field, tag, path or text."""
        return self._curator.correct(collection, key, overrides)

    def retire(self, collection: Collection | str, key: int, on: date | None = None) -> Document:
        """Take a document out of force from a day on; today unless told."""
        return self._curator.retire(collection, key, on or date.today())

    def reinstate(self, collection: Collection | str, key: int) -> Document:
        """Undo whatever ends a document now. One ingested later can still replace it."""
        return self._curator.reinstate(collection, key)

    def delete(self, collection: Collection | str, key: int) -> None:
        """Erase a document for good. Its citations then say that it was deleted."""
        self._curator.delete(collection, key)

    def reindex(self, progress: Callable[[int, int], None] | None = None) -> int:
        """Build the indexes again under the configured embedder; returns the chunks embedded."""
        return self._curator.reindex(progress or (lambda done, total: None))

    def close(self) -> None:
        self.library.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _curator(self) -> Curator:
        from .curation import Curator

        return Curator(self.library, self.actor)

    @cached_property
    def _verifier(self) -> Verifier:
        from .hints import paraphrase_judge
        from .verify.verifier import Verifier

        return Verifier(self.library, judge=paraphrase_judge(self.settings))


def _conditions(filters: Filters) -> list[Condition]:
    if isinstance(filters, dict):
        return [Filter(key, value) for key, value in filters.items()]
    return list(filters)
