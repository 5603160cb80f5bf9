"""Durable jobs on DBOS, shared by any number of processes.

A job is a function of a library and some ids, cut into steps. A finished step is never run
again. Arguments and step results are stored in the clear, so they must hold no personal data.
"""

import atexit
import copy
import logging
import sqlite3
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import closing
from importlib import import_module
from typing import Any, Literal, TypeVar, get_args

from dbos import DBOS, DBOSConfig, SetEnqueueOptions, SetWorkflowID, StepOptions
from pydantic import Field

from ..retrieval.errors import Conflict, NotFound, Unavailable
from ..retrieval.library import Library
from ..retrieval.scope import Scope
from ..retrieval.settings import Section, Settings
from .presence import presence

T = TypeVar("T")
Queue = Literal["reviews", "ingest"]
JobStatus = Literal["queued", "running", "done", "failed"]

QUEUES: tuple[Queue, ...] = get_args(Queue)
# DBOS resumes only work of its own version. Raise this when the order of a job's steps changes.
STEPS_VERSION = "1"
# The modules that define jobs. Any process may be handed any of them after a crash.
MODULES = (".review.workflow", ".access.uploads")
RESUMES = 10  # a job that has outlived so many processes may be what kills them
POLL_SECONDS = 0.1
WATCH_SECONDS = 1.0
_STATUS: dict[str, JobStatus] = {"ENQUEUED": "queued", "PENDING": "running", "SUCCESS": "done"}

log = logging.getLogger(__name__)


class JobSettings(Section):
    table = "jobs"

    concurrency: int = Field(default=2, ge=1)  # jobs from each queue, in each worker


def job(name: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Register `function(library, *args)`. Its module belongs in `MODULES`."""

    def register(function: Callable[..., None]) -> Callable[..., None]:
        def workflow(*args: Any) -> None:
            assert _open is not None
            function(_open.library, *args)

        return DBOS.workflow(name=name, max_recovery_attempts=RESUMES)(workflow)

    return register


def step(name: str, action: Callable[[], T]) -> T:
    """Run one step of a job. A crash inside it runs it again, so it must be safe to repeat.

    So does `Unavailable`, a few times, since a database that is restarting will be back.
    """
    options: StepOptions = {
        "name": name,
        "retries_allowed": True,
        "max_attempts": 5,
        "should_retry": lambda error: isinstance(error, Unavailable),
    }
    return DBOS.run_step(options, action)


def unbounded(library: Library) -> Library:
    """A job's result must not depend on who asked: callers are checked on the way in and out."""
    view = copy.copy(library)
    view.scope = Scope()
    return view


class Jobs:
    """This process's part in the jobs of one home. Get it from `open_jobs`."""

    def __init__(self, library: Library, serving: bool) -> None:
        settings = library.settings
        self.library = unbounded(library)
        self.serving = serving
        # Every process has an id of its own, so that none takes live work for its own lost work.
        self.id = uuid.uuid4().hex
        self._presence = presence(settings, self.id)
        self._stopping = threading.Event()
        for module in MODULES:
            import_module(module, __package__)
        try:
            DBOS(config=_config(settings, self.id))
            DBOS.listen_queues(QUEUES if serving else ())
            DBOS.launch()
            for queue in QUEUES:
                DBOS.register_queue(
                    queue,
                    worker_concurrency=settings.section(JobSettings).concurrency,
                    polling_interval_sec=POLL_SECONDS,
                    on_conflict="always_update" if serving else "never_update",
                )
        except BaseException:
            DBOS.destroy()
            self._presence.leave()
            raise
        self._watcher = threading.Thread(target=self._watch, name="jobs-watcher", daemon=True)
        self._watcher.start()

    def start(self, job_id: str, work: Callable[..., None], *args: Any) -> Callable[[], None]:
        """Begin a job in this process, ahead of any queue. Call the result to wait for it."""
        with SetWorkflowID(job_id):
            return DBOS.start_workflow(work, *args).get_result

    def enqueue(
        self, queue: Queue, job_id: str, work: Callable[..., None], *args: Any, priority: int = 5
    ) -> None:
        """Leave a job for any worker, once for each id. A lower priority number goes first."""
        with SetWorkflowID(job_id), SetEnqueueOptions(priority=priority):
            DBOS.enqueue_workflow(queue, work, *args)
        if self.serving:
            DBOS.wake_queue(queue)

    def status(self, job_id: str) -> JobStatus:
        return _STATUS.get(self._lookup(job_id).status, "failed")

    def backlog(self, queue: Queue | None = None) -> int:
        """How many jobs are waiting or running."""
        return len(_listed(["ENQUEUED", "PENDING"], queue))

    def finish(self, job_id: str) -> None:
        """Wait for a job, and run it here if no living process has it."""
        while (found := self._lookup(job_id)).status in ("ENQUEUED", "PENDING"):
            if found.status == "PENDING":
                self._take_over({found.executor_id})
            elif found.queue_name in QUEUES and not self.serving:
                DBOS.resume_workflow(job_id)
            time.sleep(POLL_SECONDS)

    def _lookup(self, job_id: str) -> Any:
        found = DBOS.get_workflow_status(job_id)
        if found is None:
            raise NotFound(f"There is no job {job_id}.")
        return found

    def _take_over(self, owners: set[str]) -> None:
        if dead := [owner for owner in owners - {self.id} if not self._presence.alive(owner)]:
            DBOS.recover_workflows(dead)

    def _watch(self) -> None:
        while not self._stopping.wait(WATCH_SECONDS):
            try:
                self._presence.renew()
                if self.serving:
                    self._take_over({found.executor_id for found in _listed(["PENDING"])})
            except Exception as error:  # the database may come back
                log.warning("Cannot look for abandoned jobs: %s", error)

    def _close(self) -> None:
        self._stopping.set()
        self._watcher.join()
        DBOS.destroy()
        self._presence.leave()


_open: Jobs | None = None
_lock = threading.RLock()


def open_jobs(library: Library, serve: bool = False) -> Jobs:
    """Join a home's jobs. With `serve`, also work its queues and take over from dead processes.

    DBOS allows a process one database at a time, so opening another home leaves the last.
    """
    global _open
    with _lock:
        if _open is not None:
            if _open.library.settings == library.settings and (_open.serving or not serve):
                return _open
            busy = DBOS.list_workflows(status="PENDING", executor_id=DBOS.executor_id, limit=1)
            if _open.serving or busy:
                raise Conflict(
                    f"This process is running the jobs of {_open.library.settings.home}. "
                    "Use one process for each home."
                )
            close_jobs()
        _open = Jobs(library, serve)
        return _open


@atexit.register
def close_jobs() -> None:
    """Leave. Work that is unfinished here is taken over by another process."""
    global _open
    with _lock:
        if _open is not None:
            _open._close()
            _open = None


def _listed(statuses: list[str], queue: Queue | None = None) -> list[Any]:
    return DBOS.list_workflows(
        status=statuses, queue_name=queue, load_input=False, load_output=False
    )


def _config(settings: Settings, executor: str) -> DBOSConfig:
    url = settings.database_url
    if url is None:
        file = settings.home / "jobs.db"
        # In the default journal mode, every poll of a queue would hold up a step's commit.
        with closing(sqlite3.connect(file, timeout=30)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
        url = f"sqlite:///{file}"
    return {
        "name": "yiju",
        "system_database_url": url,
        "dbos_system_schema": "yiju_jobs",
        "application_version": STEPS_VERSION,
        "executor_id": executor,
        "enable_otlp": False,
        "use_listen_notify": False,
        "log_level": "ERROR",
    }
