"""Checks of a home's models and stores, and that they agree. Each fault names its remedy."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from ...ingest.ocr.models import locate
from ...retrieval.documents import Collection, Value
from ...retrieval.errors import YijuError
from ...retrieval.library import Library
from ...retrieval.store.index import searchable
from ..audit.log import AuditLog
from ..review.store import CaseStore
from ..rules.grounds import stale_rules
from .backup import MOVED
from .databases import DATABASES, opened

LOW_DISK = 2**30
RESTORE = "Restore a backup into a new home with `yiju restore`."

Level = Literal["ok", "warning", "fault"]
Found = Iterator[tuple[Level, str]]


class Finding(Value):
    check: str
    level: Level
    detail: str


def examine(library: Library) -> list[Finding]:
    """A lost or damaged index is mended on the way, as any search would mend it."""
    checks: dict[str, Callable[[Library], Found]] = {
        "home": _home,
        "models": _models,
        "OCR": _ocr,
        "databases": _databases,
        **{str(each): partial(_collection, collection=each) for each in Collection},
        "cases": _cases,
        "rules": _rules,
        "audit log": _audit,
    }
    findings = []
    for name, check in checks.items():
        try:
            found = list(check(library)) or [("ok", "")]
        except (YijuError, OSError) as error:
            found = [("fault", str(error))]
        findings += [Finding(check=name, level=level, detail=detail) for level, detail in found]
    return findings


def _home(library: Library) -> Found:
    home = library.settings.home
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    free = shutil.disk_usage(home).free
    yield "ok" if free > LOW_DISK else "warning", f"{home}, {free / 2**30:.1f} GB free"
    if library.settings.database_url and any(home.glob("*.db")):
        yield "fault", "database_url is set, but the home has embedded records. Run `yiju move`."
    if (home / MOVED).exists():
        yield "warning", f"{home / MOVED} holds the records from before the move. Delete it."


def _models(library: Library) -> Found:
    models = library.models
    models.embedder.queries(["贷款"])
    models.reranker.scores("贷款", ["贷款期限"])
    models.nli.probabilities([("贷款", "贷款")])
    yield "ok", f"all three run, from {library.settings.models}"
    for collection, name in library.stale_embedders().items():
        yield "warning", f"{collection} still searches with {name}. Run `yiju reindex`."


def _ocr(library: Library) -> Found:
    try:
        yield "ok", str(locate(library.settings)[0].parent)
    except YijuError as error:
        yield "warning", f"Scans cannot be read. {error}"


def _databases(library: Library) -> Found:
    for name in DATABASES:
        with opened(library.settings, name) as engine, engine.connect() as connection:
            if engine.name == "sqlite":
                state = connection.exec_driver_sql("PRAGMA quick_check").scalar()
                if state != "ok":
                    yield "fault", f"{name}.db is damaged ({state}). {RESTORE}"


def _collection(library: Library, collection: Collection) -> Found:
    shelf = library.shelf(collection)
    store, documents = shelf.store, shelf.documents()
    for document in documents:
        if _digest(store.original(document.sha256)) != document.sha256:
            again = "Ingest the same file again."
            yield "fault", f"The original of {collection}:{document.id} is lost or altered. {again}"
    for file in store.strays():
        yield "warning", f"{file} belongs to no document. `yiju reindex` removes it."
    with store.index.current() as (engine, snapshot):
        wanted = searchable(snapshot)
        held = engine.held() if wanted else {}
    if any(held.get(key) != count for key, count in wanted.items()):
        yield "fault", "The index lacks chunks that the catalog has. Run `yiju reindex`."
    else:
        yield "ok", f"{len(documents)} documents, {sum(wanted.values())} chunks indexed"


def _cases(library: Library) -> Found:
    store = CaseStore(library.settings)
    cases = [case for case in store.summaries(library.scope) if case.status != "erased"]
    for summary in cases:
        try:
            case, vault = store.get(summary.id, library.scope), store.vault(summary.id)
            if not all(vault.has(file.sha256) for file in case.files):
                yield "fault", f"A file of case {case.id} is missing. {RESTORE}"
        except YijuError as error:
            yield "fault", str(error)
    yield "ok", f"{len(cases)} cases"


def _rules(library: Library) -> Found:
    for stale in stale_rules(library):
        yield "warning", f"Rule {stale.id} is stale: {stale.reason} See `yiju rules check`."


def _audit(library: Library) -> Found:
    integrity = AuditLog(library.settings).verify()
    for problem in integrity.problems:
        yield "fault", f"{problem} Keep this home as evidence. {RESTORE}"
    if integrity.intact:
        yield "ok", f"{integrity.records} records, chain intact"


def _digest(file: Path) -> str | None:
    if not file.is_file():
        return None
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
