"""Conversations, which expire, and customers' confirmations, which never do."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from ...retrieval.database import scrub, write
from ...retrieval.documents import Value
from ...retrieval.scope import Actor, Scope
from ...retrieval.settings import Settings
from ..audit.log import AuditLog
from .config import AssistantSettings
from .results import Intent
from .tables import CONFIRMATIONS, CONVERSATIONS, database, may_see, now
from .understanding import Focus

KEPT_TURNS = 10
KEPT_TOPICS = 50


class Turn(Value):
    message: str  # with personal numbers masked
    reply: str
    intents: tuple[Intent, ...]
    topics: tuple[str, ...]  # such as "account C002"
    refs: tuple[str, ...]
    personal: bool  # it concerns a customer or a case


class Conversation(Value):
    focus: Focus = Focus()
    turns: tuple[Turn, ...] = ()
    older: dict[str, int] = Field(default_factory=dict)  # the topics of earlier turns, counted

    @property
    def summary(self) -> str:
        return "; ".join(topic + (f" ({n}x)" if n > 1 else "") for topic, n in self.older.items())

    def after(self, turn: Turn, focus: Focus) -> "Conversation":
        turns, older = (*self.turns, turn), Counter(self.older)
        for leaving in turns[:-KEPT_TURNS]:
            for topic in leaving.topics:
                older[topic] = older.pop(topic, 0) + 1
        latest = dict(list(older.items())[-KEPT_TOPICS:])
        return Conversation(focus=focus, turns=turns[-KEPT_TURNS:], older=latest)


class Conversations:
    """Those of one actor under one scope. Anyone else's of the same name is another one."""

    def __init__(self, settings: Settings, scope: Scope, actor: Actor) -> None:
        self._settings, self._engine = settings, database(settings)
        self._owner = json.dumps([actor.name, scope.model_dump()], default=sorted, sort_keys=True)

    def read(self, name: str) -> Conversation:
        with self._engine.connect() as connection:
            row = connection.execute(self._live(name)).first()
        return Conversation.model_validate_json(row.state) if row else Conversation()

    def change(self, name: str, change: Callable[[Conversation], Conversation]) -> None:
        key = self._key(name)
        with write(self._engine) as connection:
            row = connection.execute(self._live(name)).first()
            state = change(Conversation.model_validate_json(row.state) if row else Conversation())
            connection.execute(CONVERSATIONS.delete().where(CONVERSATIONS.c.key == key))
            values = {"key": key, "updated": now(), "state": state.model_dump_json()}
            connection.execute(CONVERSATIONS.insert(), values)
        expire_conversations(self._settings)

    def _live(self, name: str) -> sa.Select[Any]:
        columns = CONVERSATIONS.c
        return CONVERSATIONS.select().where(
            columns.key == self._key(name), columns.updated >= _oldest(self._settings)
        )

    def _key(self, name: str) -> str:
        return hashlib.sha256(json.dumps([self._owner, name]).encode()).hexdigest()


def expire_conversations(settings: Settings) -> int:
    """Erase those past their time, and say how many."""
    engine = database(settings)
    expired = CONVERSATIONS.delete().where(CONVERSATIONS.c.updated < _oldest(settings))
    with write(engine) as connection:
        erased = connection.execute(expired).rowcount
    if erased:
        scrub(engine)
    return erased


def _oldest(settings: Settings) -> str:
    lasts = timedelta(days=settings.section(AssistantSettings).conversation_days)
    return (datetime.now(UTC) - lasts).isoformat(timespec="microseconds")


class Confirmation(Value):
    number: int
    customer: str
    case: str
    text: str  # exactly as typed
    by: str
    at: datetime


class Confirmations:
    def __init__(self, settings: Settings, scope: Scope, actor: Actor) -> None:
        self._engine, self._log = database(settings), AuditLog(settings)
        self._scope, self._actor = scope, actor

    def keep(self, customer: str, case: str, text: str) -> None:
        values = {"customer": customer, "case": case, "text": text, "by": self._actor.name}
        with write(self._engine) as connection:
            connection.execute(CONFIRMATIONS.insert(), values | {"at": now()})
        digest = hashlib.sha256(text.encode()).hexdigest()
        self._log.record("confirmation.kept", case or customer, self._actor.name, sha256=digest)

    def of(self, customer: str) -> list[Confirmation]:
        """Oldest first."""
        if not may_see(self._scope, customer):
            return []
        query = CONFIRMATIONS.select().where(CONFIRMATIONS.c.customer == customer)
        with self._engine.connect() as connection:
            rows = connection.execute(query.order_by(CONFIRMATIONS.c.number))
            return [Confirmation(**row._asdict()) for row in rows]
