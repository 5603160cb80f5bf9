"""What stands between a request and the library: the key, the quotas and a place in a queue."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

from pydantic import PositiveInt
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection

from ...agent.access.caller import Caller
from ...agent.access.errors import Overloaded, Unauthenticated
from ...agent.knowledge_base import KnowledgeBase
from ...retrieval.errors import Unavailable
from ...retrieval.settings import Section
from .metrics import Metrics

T = TypeVar("T")

log = logging.getLogger(__name__)


class ServerSettings(Section):
    table = "server"
    workers: PositiveInt = 8  # that run at once, for each kind of slow request
    requests: PositiveInt = 512  # running or waiting
    requests_per_key: PositiveInt = 128
    upload_megabytes: PositiveInt = 256


class MalformedKey(Unauthenticated):
    """The request has no key to look up."""


def bearer(request: HTTPConnection) -> str:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise MalformedKey(
            "Send a key as `Authorization: Bearer KEY`. `yiju keys create` makes one."
        )
    return secret.strip()


class Gate:
    """One for each app, at `app.state.gate`. Used only from its event loop."""

    def __init__(self, base: KnowledgeBase) -> None:
        self.base = base
        self.limits = base.settings.section(ServerSettings)
        self.metrics = Metrics()
        self._admitted: Counter[str] = Counter()
        self._lanes: dict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(self.limits.workers)
        )

    async def authenticate(self, request: HTTPConnection) -> Caller:
        return await self.for_anyone(Caller.authenticate, self.base, bearer(request))

    async def for_anyone(self, action: Callable[..., T], *args: object) -> T:
        """Run something for a stranger, who should not learn where the database is."""
        try:
            return await run_in_threadpool(action, *args)
        except Unavailable as error:
            log.error("%s", error)
            raise Unavailable("The database cannot be used. The server's log says why.") from None

    @contextmanager
    def admit(self, caller: Caller) -> Iterator[None]:
        key = caller.key.id
        if self._admitted[key] >= self.limits.requests_per_key:
            raise Overloaded("This key has too many requests under way.", 1)
        if self._admitted.total() >= self.limits.requests:
            raise Overloaded("The server has too many requests under way.", 1)
        self._admitted[key] += 1
        try:
            with self.metrics.under_way.track_inprogress():
                yield
        finally:
            self._admitted -= Counter([key])

    @asynccontextmanager
    async def lane(self, name: str) -> AsyncIterator[None]:
        """Wait for a turn. Each kind of slow work queues by itself, so none blocks another."""
        async with self._lanes[name]:
            yield
