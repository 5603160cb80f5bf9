"""Changes to the collections, each within the caller's scope and entered in the audit log."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from ..ingest.filing import correct
from ..ingest.pipeline import IngestReport, ingest
from ..ingest.sidecar import overrides_from
from ..ingest.sources import Source
from ..retrieval.documents import Collection, Document
from ..retrieval.errors import Forbidden, InvalidInput
from ..retrieval.library import Library
from ..retrieval.scope import Actor
from ..retrieval.store.entries import Overrides
from .audit.log import AuditLog
from .rules.grounds import stale_rules
from .upkeep.expiry import expire_caches


class Curator:
    def __init__(self, library: Library, actor: Actor) -> None:
        self._library, self._actor = library, actor
        self._audit = AuditLog(library.settings)

    def ingest(
        self,
        sources: Iterable[Source],
        into: Collection | str,
        overrides: dict[str, Any],
        progress: Callable[[Source], None] | None,
    ) -> IngestReport:
        shelf = self._library.shelf(into)
        if not shelf.scope.allows_collection(shelf.collection):
            raise Forbidden(f"The {shelf.collection} collection is out of scope.")
        report = ingest(shelf, sources, overrides_from(overrides), self._record, progress)
        expire_caches(self._library.settings)
        if report.added + report.updated and shelf.collection.binds:
            return report.model_copy(update={"stale_rules": self._stale_rules()})
        return report

    def correct(self, collection: Collection | str, key: int, overrides: Overrides) -> Document:
        shelf = self._library.shelf(collection)
        document = correct(shelf, key, overrides)
        if document.id != key:
            # Which fields, not their values: the log cannot be erased, and a document can.
            fields = sorted(overrides.model_dump(exclude_defaults=True))
            self._record("corrected", document, corrects=key, fields=fields)
        return shelf.document(document.id)

    def retire(self, collection: Collection | str, key: int, on: date) -> Document:
        shelf = self._library.shelf(collection)
        document = shelf.document(key)
        shelf.store.retire(key, on)
        self._record("retired", document, on=on)
        return shelf.document(key)

    def reinstate(self, collection: Collection | str, key: int) -> Document:
        shelf = self._library.shelf(collection)
        document = shelf.document(key)
        shelf.store.reinstate(key)
        self._record("reinstated", document)
        return shelf.document(key)

    def delete(self, collection: Collection | str, key: int) -> None:
        from ..ingest.ocr.cache import forget

        shelf = self._library.shelf(collection)
        document = shelf.document(key)
        for original in shelf.store.delete(key):
            forget(original, self._library.settings)
        self._record("deleted", document)

    def reindex(self, progress: Callable[[int, int], None]) -> int:
        done = sum(self._library.shelf(each).store.reindex(progress) for each in Collection)
        embedder = self._library.settings.embedder
        self._audit.record("index.rebuilt", actor=self._actor.name, embedder=embedder)
        return done

    def _stale_rules(self) -> list[str]:
        try:
            return [f"{found.id}: {found.reason}" for found in stale_rules(self._library)]
        except InvalidInput as error:  # the documents are filed, whatever is wrong with the rules
            return [str(error)]

    def _record(self, kind: str, document: Document, **data: Any) -> None:
        subject = f"{document.collection}:{document.id}"
        self._audit.record(
            f"document.{kind}", subject, self._actor.name, sha256=document.sha256, **data
        )
