"""Sessions. They are in the database, so every server process knows them and signing out is final.

The browser holds a random token, never the key. Only the token's hash is stored.
"""

import hashlib
import hmac
import secrets
import time
from functools import lru_cache
from pathlib import Path

import sqlalchemy as sa
from pydantic import PositiveFloat

from ...agent.access.caller import Caller
from ...agent.access.errors import Unauthenticated
from ...agent.knowledge_base import KnowledgeBase
from ...retrieval.database import open_database, write
from ...retrieval.errors import Forbidden
from ...retrieval.settings import Section, Settings

COOKIE = "yiju_session"
SESSIONS = sa.table("sessions", *map(sa.column, ["digest", "key", "started", "seen"]))
NOTED_SECONDS = 30  # activity is written down no more often than this


class ConsoleSettings(Section):
    table = "console"
    session_hours: PositiveFloat = 12
    idle_minutes: PositiveFloat = 60


class Sessions:
    def __init__(self, base: KnowledgeBase) -> None:
        self._base, self._engine = base, _database(base.settings)
        self._limits = base.settings.section(ConsoleSettings)

    def start(self, secret: str) -> str:
        """The token of a new session for the holder of this key."""
        caller = Caller.authenticate(self._base, secret)
        if not caller.key.person:
            raise Forbidden("This key belongs to a service. Sign in with a person's key.")
        token, now = secrets.token_urlsafe(32), time.time()
        row = {"digest": _digest(token), "key": caller.key.id, "started": now, "seen": now}
        caller.record("console.signed_in")
        with write(self._engine) as connection:
            connection.execute(sa.delete(SESSIONS).where(~self._live(now)))
            connection.execute(sa.insert(SESSIONS).values(row))
        return token

    def caller(self, token: str) -> Caller:
        this, now = SESSIONS.c.digest == _digest(token), time.time()
        with self._engine.connect() as connection:
            row = connection.execute(sa.select(SESSIONS).where(this & self._live(now))).first()
        if row is None:
            raise Unauthenticated("The session has ended. Sign in again.")
        if now - row.seen > NOTED_SECONDS:
            with write(self._engine) as connection:
                connection.execute(sa.update(SESSIONS).where(this).values(seen=now))
        return Caller.recall(self._base, row.key)

    def end(self, token: str) -> None:
        with write(self._engine) as connection:
            connection.execute(sa.delete(SESSIONS).where(SESSIONS.c.digest == _digest(token)))

    def _live(self, now: float) -> sa.ColumnElement[bool]:
        young = SESSIONS.c.started > now - self._limits.session_hours * 3600
        return sa.and_(young, SESSIONS.c.seen > now - self._limits.idle_minutes * 60)


def form_token(token: str) -> str:
    """What each form of this session carries. Another site can neither read nor work it out."""
    return hmac.digest(token.encode(), b"form", "sha256").hex()


@lru_cache(maxsize=8)
def _database(settings: Settings) -> sa.Engine:
    return open_database(settings, "console", Path(__file__).parent / "migrations")


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
