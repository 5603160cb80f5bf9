"""Ingesting uploaded files in the background, within the scope of the key that sent them."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from pydantic import BaseModel

from ...ingest.sidecar import is_sidecar, overrides_from
from ...ingest.sources import Source, unpack
from ...retrieval.documents import Collection
from ...retrieval.errors import Forbidden, InvalidInput, YijuError
from ...retrieval.files import write_whole
from ...retrieval.library import Library, collection_named
from ...retrieval.settings import Settings
from ..curation import Curator
from ..jobs import job, open_jobs, step
from ..knowledge_base import KnowledgeBase
from .caller import Caller
from .ledger import PRIORITIES, Job, Ledger, Priority

ORDER = "order.json"

log = logging.getLogger(__name__)


class Order(BaseModel):
    """Kept beside the waiting files, not in the queue: a file's name can be a person's."""

    key: str
    names: list[str]
    into: Collection
    overrides: dict[str, Any]


def submit_upload(
    caller: Caller,
    files: Sequence[tuple[str, bytes]],
    into: Collection | str,
    priority: Priority = "normal",
    **overrides: Any,
) -> Job:
    """Queue files, archives and their sidecars. `overrides` takes the keys of a sidecar."""
    caller.require("curate")
    settings, scope, into = caller.base.settings, caller.key.scope, collection_named(into)
    if not files:
        raise InvalidInput("Send at least one file.")
    if not scope.allows_collection(into):
        raise Forbidden(f"The {into} collection is out of scope.")
    overrides["tags"] = caller.implied_tags | overrides_from(overrides).tags
    names = [file_name(name) for name, _ in files]
    order = Order(key=caller.key.id, names=names, into=into, overrides=overrides)

    ledger = Ledger(settings)
    size = sum(len(data) for _, data in files)
    entered = ledger.admit(caller.key.id, size, kind="ingest", total=len(files))
    folder = _folder(settings, entered.id)
    try:
        for number, (_, data) in enumerate(files):
            write_whole(folder / str(number), data)
        write_whole(folder / ORDER, order.model_dump_json().encode())
        jobs = open_jobs(caller.base.library)
        jobs.enqueue("ingest", entered.id, _ingest, entered.id, priority=PRIORITIES[priority])
    except BaseException:
        discard(settings, entered.id)
        ledger.forget(entered.id)
        raise
    return entered


def file_name(given: str) -> str:
    """Some browsers send the whole path. It is only ever a name."""
    return "".join(filter(str.isprintable, PureWindowsPath(given).name))[-255:] or "upload"


def discard(settings: Settings, job_id: str) -> None:
    shutil.rmtree(_folder(settings, job_id), ignore_errors=True)


@job("ingest")
def _ingest(library: Library, job_id: str) -> None:
    step("ingest", partial(_run, library, job_id))


def _run(library: Library, job_id: str) -> None:
    ledger = Ledger(library.settings)
    outcome: dict[str, Any] = {}
    try:
        if not ledger.update(job_id, status="running").ended:
            outcome = _file(library, job_id, ledger)
    except YijuError as error:
        outcome = {"status": "failed", "error": str(error)}
    except Exception:
        log.exception("Job %s failed", job_id)
        outcome = {"status": "failed", "error": "The ingest failed. The server's log says why."}
    # The files go first: once a job has ended, nothing comes back for them.
    discard(library.settings, job_id)
    ledger.update(job_id, **outcome)


def _file(library: Library, job_id: str, ledger: Ledger) -> dict[str, Any]:
    folder = _folder(library.settings, job_id)
    order = Order.model_validate_json((folder / ORDER).read_bytes())
    caller = Caller.recall(KnowledgeBase(library), order.key)
    ledger.update(job_id, total=sum(1 for _ in _documents(folder, order.names)))

    def until_cancelled() -> Iterator[Source]:
        for done, source in enumerate(_documents(folder, order.names), 1):
            yield source
            if ledger.update(job_id, done=done).ended:
                return

    curator = Curator(caller.base.library, caller.actor)
    report = curator.ingest(until_cancelled(), order.into, order.overrides, None)
    if report.failed and not report.files:
        return {"status": "failed", "report": report, "error": report.failed[0].reason}
    return {"status": "done", "report": report}


def _documents(folder: Path, names: list[str]) -> Iterator[Source]:
    def sibling(name: str) -> bytes | None:
        return (folder / str(names.index(name))).read_bytes() if name in names else None

    for number, name in enumerate(names):
        sent = Source(name, f"upload:{name}", (folder / str(number)).read_bytes, sibling)
        yield from (source for source in unpack(sent) if not is_sidecar(source))


def _folder(settings: Settings, job_id: str) -> Path:
    return settings.home / "uploads" / job_id
