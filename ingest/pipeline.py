"""Ingesting many files. Each is filed whole or not at all, and a bad one never stops the rest."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import filterfalse

from ..retrieval.documents import Document, Value
from ..retrieval.errors import Unavailable, YijuError
from ..retrieval.store.entries import Overrides
from ..retrieval.store.shelf import Shelf
from .filing import Outcome, file_document
from .sidecar import is_sidecar, read_sidecar
from .sources import Source

log = logging.getLogger(__name__)


class Failure(Value):
    source: str
    reason: str


class Filed(Value):
    outcome: Outcome
    document: Document


class IngestReport(Value):
    added: int
    updated: int
    unchanged: int
    failed: list[Failure]
    files: list[Filed]  # with what was inferred, and what is doubtful
    retired: list[Document]  # documents filed before, that this run brought to an end
    stale_rules: list[str] = []  # review rules that no longer agree with their clause


def ingest(
    shelf: Shelf,
    sources: Iterable[Source],
    given: Overrides,
    on_change: Callable[[Outcome, Document], None],
    progress: Callable[[Source], None] | None = None,
) -> IngestReport:
    ends_before = {document.id: document.until for document in shelf.documents()}
    filed, failed = [], []
    for source in filterfalse(is_sidecar, sources):
        if progress:
            progress(source)
        try:
            data, sidecar = source.read(), read_sidecar(source)
            filed.append(file_document(shelf, source.name, data, source.origin, sidecar, given))
            if filed[-1][0] != "unchanged":
                on_change(*filed[-1])
        except Unavailable:
            raise  # no fault of this file, and the next would meet it too
        except (YijuError, OSError) as error:
            failed.append(Failure(source=source.name, reason=str(error)))
        except Exception as error:
            log.debug("Reading %s failed", source.name, exc_info=True)
            reason = f"{source.name} could not be read ({type(error).__name__}: {error})."
            failed.append(Failure(source=source.name, reason=reason))
    shelf.store.index.catch_up()  # now, so that the first search does not pay for it

    # Only now is it known what replaces what.
    now = {document.id: document for document in shelf.documents()}
    counts = Counter(outcome for outcome, _ in filed)
    return IngestReport(
        added=counts["added"],
        updated=counts["updated"],
        unchanged=counts["unchanged"],
        failed=failed,
        files=[Filed(outcome=outcome, document=now.get(d.id, d)) for outcome, d in filed],
        retired=[d for d in now.values() if d.until and ends_before.get(d.id, d.until) != d.until],
    )
