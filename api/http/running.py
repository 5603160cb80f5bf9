"""What runs beside the requests: the workers, the warm-up and the clearing up."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import Literal

from starlette.datastructures import State

from ...agent.access.progress import sweep
from ...agent.jobs import close_jobs, open_jobs
from ...agent.knowledge_base import KnowledgeBase
from ...retrieval.documents import Collection
from ...retrieval.errors import YijuError

ModelState = Literal["loading", "ready", "unavailable"]

SAMPLE = "贷款期限不得超过五年。"
SWEEP_SECONDS = 15
PATIENCE_SECONDS = 10  # enough to finish loading a model, not to download one

log = logging.getLogger(__name__)


@contextmanager
def background(base: KnowledgeBase, state: State) -> Iterator[None]:
    stopping = threading.Event()

    def warm() -> None:
        state.models = warm_up(base, stopping)

    def tidy() -> None:
        while not stopping.wait(SWEEP_SECONDS):
            try:
                sweep(base.library)
            except Exception as error:  # the database may come back
                log.warning("Cannot clear up after jobs: %s", error)

    open_jobs(base.library, serve=True)
    threads = [threading.Thread(target=task, daemon=True) for task in (warm, tidy)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join(PATIENCE_SECONDS)
        close_jobs()


def warm_up(base: KnowledgeBase, stopping: threading.Event) -> ModelState:
    """Load what a search needs, then what a verification does. Requests are served meanwhile."""
    models = base.library.models
    # An empty home finds nothing and so would load nothing: each model is also called by itself.
    steps: list[Callable[[], object]] = [
        lambda: base.search(SAMPLE, list(Collection)),
        lambda: models.embedder.queries([SAMPLE]),
        lambda: models.reranker.scores(SAMPLE, [SAMPLE]),
        lambda: base.verify(SAMPLE),
        lambda: models.nli.probabilities([(SAMPLE, SAMPLE)]),
    ]
    try:
        for step in takewhile(lambda _: not stopping.is_set(), steps):
            step()
    except YijuError as error:
        log.error("%s", error)
        return "unavailable"
    return "ready"
