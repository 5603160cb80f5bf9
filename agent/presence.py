"""Which processes are alive, told by a lock that each holds until it dies.

A heartbeat would mistake a busy process for a dead one, and run its work twice.
"""

import threading
from typing import Protocol

from filelock import FileLock, Timeout
from sqlalchemy import Connection, NullPool, create_engine, make_url, text
from sqlalchemy.exc import SQLAlchemyError

from ..retrieval.settings import Settings

# So that Postgres drops the lock of a host that vanished, within about half a minute.
KEEPALIVE = "SET tcp_keepalives_idle=15; SET tcp_keepalives_interval=5; SET tcp_keepalives_count=3"


class Presence(Protocol):
    def alive(self, process: str) -> bool: ...

    def renew(self) -> None:
        """Take the lock again if it was lost."""

    def leave(self) -> None: ...


def presence(settings: Settings, process: str) -> Presence:
    """Announce a process, whose id is hexadecimal."""
    if settings.database_url:
        return _InPostgres(settings.database_url, process)
    return _InFolder(settings, process)


class _InFolder:
    def __init__(self, settings: Settings, process: str) -> None:
        self._folder = settings.home / "workers"
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(exist_ok=True)
        self._process = process
        self._lock = FileLock(self._folder / process, thread_local=False)
        self._lock.acquire()

    def alive(self, process: str) -> bool:
        try:
            with FileLock(self._folder / process, blocking=False):
                pass
        except Timeout:
            return True
        (self._folder / process).unlink(missing_ok=True)
        return False

    def renew(self) -> None:
        pass

    def leave(self) -> None:
        self._lock.release()
        (self._folder / self._process).unlink(missing_ok=True)


class _InPostgres:
    def __init__(self, url: str, process: str) -> None:
        self._engine = create_engine(
            make_url(url).set(drivername="postgresql+psycopg"),
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",
        )
        self._process = process
        self._guard = threading.Lock()
        self._connection = self._hold()

    def _hold(self) -> Connection:
        connection = self._engine.connect()
        connection.execute(text(KEEPALIVE))
        connection.execute(text("SELECT pg_advisory_lock(:key)"), _key(self._process))
        return connection

    def alive(self, process: str) -> bool:
        probe = text("SELECT pg_try_advisory_xact_lock_shared(:key)")
        with self._guard:
            return not self._connection.scalar(probe, _key(process))

    def renew(self) -> None:
        with self._guard:
            try:
                self._connection.execute(text("SELECT 1"))
            except SQLAlchemyError:
                self._connection.close()
                self._connection = self._hold()

    def leave(self) -> None:
        self._connection.close()


def _key(process: str) -> dict[str, int]:
    return {"key": int(process[:15], 16)}
