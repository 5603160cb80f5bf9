"""Loading the models in the background, while a server already answers."""

import logging
import threading
from collections.abc import Callable
from typing import Literal, Self

from ..agent.knowledge_base import KnowledgeBase
from ..retrieval.documents import Collection
from ..retrieval.errors import YijuError

ModelState = Literal["loading", "ready", "unavailable"]

SAMPLE = "贷款期限不得超过五年。"
PATIENCE_SECONDS = 10  # enough to finish loading a model, not to download one

log = logging.getLogger(__name__)


class WarmUp:
    """What a search needs comes first, then what a verification does."""

    def __init__(self, base: KnowledgeBase) -> None:
        self.state: ModelState = "loading"
        self._base, self._stopping = base, threading.Event()
        self._thread = threading.Thread(target=self._load, name="warm-up", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        # Python aborts if it exits while a thread is inside a model's runtime.
        self._stopping.set()
        self._thread.join(PATIENCE_SECONDS)

    def _load(self) -> None:
        base, models = self._base, self._base.library.models
        # An empty home finds nothing and would load nothing, so each model is also called alone.
        steps: list[Callable[[], object]] = [
            lambda: base.search(SAMPLE, list(Collection)),
            lambda: models.embedder.queries([SAMPLE]),
            lambda: models.reranker.scores(SAMPLE, [SAMPLE]),
            lambda: base.verify(SAMPLE),
            lambda: models.nli.probabilities([(SAMPLE, SAMPLE)]),
        ]
        try:
            for step in steps:
                if self._stopping.is_set():
                    return
                step()
            self.state = "ready"
        except YijuError as error:
            log.error("%s", error)
            self.state = "unavailable"
