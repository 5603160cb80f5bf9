"""What runs beside the requests: the workers, and the clearing up after them."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ...agent.access.progress import sweep
from ...agent.assistant.memory import expire_conversations
from ...agent.jobs import close_jobs, open_jobs
from ...agent.upkeep.expiry import expire_caches
from ...retrieval.library import Library
from ..warming import WarmUp

SWEEP_SECONDS = 60

log = logging.getLogger(__name__)


@contextmanager
def background(library: Library, warm_up: WarmUp) -> Iterator[None]:
    stopping = threading.Event()

    def tidy() -> None:
        while not stopping.wait(SWEEP_SECONDS):
            try:
                sweep(library)
                expire_caches(library.settings)
                expire_conversations(library.settings)
            except Exception as error:  # the database may come back
                log.warning("Cannot clear up: %s", error)

    open_jobs(library, serve=True)
    threading.Thread(target=tidy, name="sweeper", daemon=True).start()
    try:
        with warm_up:
            yield
    finally:
        stopping.set()
        close_jobs()
