"""The jobs that keys have submitted: whose they are, how far they are, and the quotas on them."""

import time
import uuid
from datetime import UTC, datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import PositiveInt

from ...ingest.pipeline import IngestReport
from ...retrieval.database import write
from ...retrieval.documents import Value
from ...retrieval.errors import NotFound
from ...retrieval.settings import Section, Settings
from .errors import Overloaded
from .tables import JOBS, database

Priority = Literal["high", "normal", "low"]
PRIORITIES: dict[Priority, int] = {"high": 1, "normal": 5, "low": 9}
KEPT_SECONDS = 7 * 86_400
RETRY_SECONDS = 10


class Quotas(Section):
    """Jobs that may be waiting or running at once."""

    table = "quotas"
    jobs: PositiveInt = 10_000
    jobs_per_key: PositiveInt = 1_000
    megabytes_per_key: PositiveInt = 4_096


class Job(Value):
    id: str
    kind: Literal["ingest", "review"]
    status: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    submitted: datetime
    done: int = 0  # files, of an ingest
    total: int = 0
    case: str = ""  # of a review
    run: str = ""  # which review of that case
    report: IngestReport | None = None  # names the files that could not be read
    error: str = ""

    @property
    def ended(self) -> bool:
        return self.status not in ("queued", "running")


class Ledger:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._engine = settings, database(settings)

    def admit(self, owner: str, size: int, **fields: Any) -> Job:
        """Enter a job of `size` bytes for a key, if its quota and the queue have room."""
        quotas = self._settings.section(Quotas)
        job = Job(id=uuid.uuid4().hex, submitted=datetime.now(UTC), **fields)
        waiting = sa.select(sa.func.count(), sa.func.sum(JOBS.c.size)).where(JOBS.c.ended.is_(None))
        with write(self._engine) as connection:
            count, held = connection.execute(waiting.where(JOBS.c.owner == owner)).one()
            too_much = held and held + size > quotas.megabytes_per_key * 2**20
            if count >= quotas.jobs_per_key or too_much:
                raise Overloaded("This key has its full quota of jobs waiting.", RETRY_SECONDS)
            if connection.execute(waiting).one()[0] >= quotas.jobs:
                raise Overloaded("The queue is full.", RETRY_SECONDS)
            row = {"id": job.id, "owner": owner, "size": size, "body": job.model_dump_json()}
            connection.execute(sa.insert(JOBS).values(row))
        return job

    def job(self, owner: str, job_id: str) -> Job:
        found = self._select(JOBS.c.owner == owner, JOBS.c.id == job_id)
        if not found:
            raise NotFound(f"This key has no job {job_id}.")
        return found[0]

    def jobs(self, owner: str, limit: int) -> list[Job]:
        """Unfinished jobs, then those that ended last."""
        return self._select(JOBS.c.owner == owner, limit=limit)

    def unfinished(self) -> list[Job]:
        return self._select(JOBS.c.ended.is_(None))

    def update(self, job_id: str, **changes: Any) -> Job:
        """A job that has ended keeps its status and its error."""
        this = JOBS.c.id == job_id
        with write(self._engine) as connection:
            job = Job.model_validate_json(connection.scalar(sa.select(JOBS.c.body).where(this)))
            kept = {"status": job.status, "error": job.error} if job.ended else {}
            job = job.model_copy(update=changes | kept)
            row = {"body": job.model_dump_json(), "ended": time.time() if job.ended else None}
            connection.execute(sa.update(JOBS).where(this).values(row))
        return job

    def forget(self, job_id: str) -> None:
        with write(self._engine) as connection:
            connection.execute(sa.delete(JOBS).where(JOBS.c.id == job_id))

    def expire(self) -> None:
        with write(self._engine) as connection:
            connection.execute(sa.delete(JOBS).where(JOBS.c.ended < time.time() - KEPT_SECONDS))

    def _select(self, *where: sa.ColumnElement[bool], limit: int | None = None) -> list[Job]:
        query = sa.select(JOBS.c.body).where(*where).order_by(JOBS.c.ended.desc().nulls_first())
        with self._engine.connect() as connection:
            return [*map(Job.model_validate_json, connection.scalars(query.limit(limit)))]
