"""Following and cancelling a key's own jobs, and clearing up after those that were lost."""

from datetime import UTC, datetime, timedelta

from ...retrieval.errors import Conflict, NotFound
from ...retrieval.library import Library
from ..jobs import open_jobs
from .caller import Caller
from .ledger import Job, Ledger
from .uploads import discard

# How long a job may stand in the ledger before it must also be in a queue.
HANDOVER = timedelta(minutes=10)


def follow(caller: Caller, job_id: str) -> Job:
    return _current(caller.base.library, Ledger(caller.base.settings).job(caller.key.id, job_id))


def own_jobs(caller: Caller, limit: int = 50) -> list[Job]:
    found = Ledger(caller.base.settings).jobs(caller.key.id, limit)
    return [_current(caller.base.library, job) for job in found]


def cancel(caller: Caller, job_id: str) -> Job:
    """Stop an ingest after the file that it is reading. What it has filed stays."""
    job = follow(caller, job_id)
    if job.kind != "ingest":
        raise Conflict("A review cannot be cancelled.")
    job = Ledger(caller.base.settings).update(job_id, status="cancelled")
    if job.status == "cancelled":
        discard(caller.base.settings, job_id)
    return job


def sweep(library: Library) -> None:
    """End the reviews that nobody followed, and the jobs that a crash or an outage left open."""
    ledger = Ledger(library.settings)
    for job in ledger.unfinished():
        _current(library, job)
    ledger.expire()


def _current(library: Library, job: Job) -> Job:
    """The job, brought level with what the queue knows of it."""
    if job.ended:
        return job
    try:
        status = open_jobs(library).status(job.run or job.id)
    except NotFound:
        status = "failed" if datetime.now(UTC) - job.submitted > HANDOVER else "queued"
    ledger = Ledger(library.settings)
    if status in ("queued", "running"):
        return job.model_copy(update={"status": status})
    if job.kind == "review" and status == "done":
        return ledger.update(job.id, status="done")
    # An ingest that ran to its end has said so itself, and then this changes nothing.
    discard(library.settings, job.id)
    return ledger.update(job.id, status="failed", error="The job was interrupted. Send it again.")
