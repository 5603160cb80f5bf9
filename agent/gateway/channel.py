"""One source with its rate limit, retries, circuit breaker and health, shared in a process."""

import logging
import math
import threading
from collections import deque
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import pybreaker
import tenacity

from ...retrieval.documents import Value
from .config import TIMEOUTS, Source, Sources
from .records import PASSING, Fault, Kind

if TYPE_CHECKING:
    from pyrate_limiter import Limiter

    from .endpoint import Endpoint

T = TypeVar("T")
WINDOW = 100  # calls
FEWEST_FOR_ALERT = 10
ALERT_SHARE = 0.10

logger = logging.getLogger("yiju.sources")


class Health(Value):
    kind: Kind
    source: str
    circuit: str  # closed, open or half-open
    calls: int  # of the latest hundred
    retried: float  # the share of them that needed a retry
    alert: bool


class Channel:
    def __init__(self, kind: Kind, source: Source, config: Sources, home: Path) -> None:
        self.kind, self.source, self._home = kind, source, home
        self._timeout = source.timeout or TIMEOUTS[kind]
        self._retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_passing),
            stop=tenacity.stop_after_attempt(len(config.waits) + 1),
            wait=tenacity.wait_chain(*map(tenacity.wait_fixed, (*config.waits, 0))),
            reraise=True,
        )
        # A bad record concerns one party, and must not shut the source for the others.
        self._breaker = pybreaker.CircuitBreaker(
            fail_max=config.breaker_failures,
            reset_timeout=config.breaker_seconds,
            exclude=[lambda error: not _passing(error)],
            throw_new_error_on_trip=False,
        )
        self._retried: deque[bool] = deque(maxlen=WINDOW)
        self._lock = threading.Lock()

    @cached_property
    def endpoint(self) -> "Endpoint":
        from .endpoint import Endpoint

        return Endpoint(self.source, self._home, self._timeout)

    def call(self, attempt: Callable[[], T], on_alert: Callable[[Health], None]) -> T:
        """Raises the last Fault when the retries are spent."""
        retrying = self._retrying.copy()
        try:
            # `call` would hold the breaker's lock, and let one request through at a time.
            with self._breaker.calling():
                result: T = retrying(self._in_turn, attempt)
            return result
        except pybreaker.CircuitBreakerError as error:
            raise Fault("circuit_open", "It failed repeatedly, and is being rested.") from error
        finally:
            if attempts := retrying.statistics.get("attempt_number"):
                self._note(attempts > 1, on_alert)

    def health(self) -> Health:
        recent = self._retried.copy()
        share = sum(recent) / max(len(recent), 1)
        return Health(
            kind=self.kind,
            source=self.source.name,
            circuit=self._breaker.current_state,
            calls=len(recent),
            retried=share,
            alert=len(recent) >= FEWEST_FOR_ALERT and share > ALERT_SHARE,
        )

    @cached_property
    def _limiter(self) -> "Limiter":
        from pyrate_limiter import Limiter, Rate

        calls = math.ceil(self.source.per_second)
        return Limiter(Rate(calls, round(1000 * calls / self.source.per_second)))

    def _in_turn(self, attempt: Callable[[], T]) -> T:
        if self.source.url:
            self._limiter.try_acquire()  # waits for its turn
        return attempt()

    def _note(self, retried: bool, on_alert: Callable[[Health], None]) -> None:
        with self._lock:
            before = self.health()
            self._retried.append(retried)
            after = self.health()
        if after.alert and not before.alert:
            logger.warning(
                "%.0f%% of calls to %s needed a retry", after.retried * 100, after.source
            )
            on_alert(after)


def _passing(error: BaseException) -> bool:
    return isinstance(error, Fault) and error.code in PASSING
