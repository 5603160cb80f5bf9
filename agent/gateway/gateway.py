"""Look a party up in the outside sources. A source's fault is a result, never an exception."""

import hashlib
import threading
from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from cachetools import TTLCache
from pydantic import ValidationError

from ...retrieval.settings import Settings
from ..audit.log import AuditLog
from ..materials.names import same_number
from . import files
from .bureau import Consents, Write
from .channel import Channel, Health
from .config import Source, Sources
from .records import (
    RECORDS,
    SEARCHED_BY,
    Account,
    BureauReport,
    Company,
    CourtRecords,
    Fault,
    Kind,
    Lookup,
    Party,
    Record,
    TaxRecord,
)

CACHED_LOOKUPS = 10_000
_LOCK = threading.Lock()


class Gateway:
    def __init__(self, settings: Settings) -> None:
        self._home = settings.home
        self._config = settings.section(Sources)
        self._log = AuditLog(settings)
        self._consents = Consents(self._log, self._config.consent_days)

    def account(self, party: Party, case: str = "", actor: str = "system") -> Lookup[Account]:
        return self._look_up("account", party, case, actor)

    def registry(self, party: Party, case: str = "", actor: str = "system") -> Lookup[Company]:
        return self._look_up("registry", party, case, actor)

    def courts(self, party: Party, case: str = "", actor: str = "system") -> Lookup[CourtRecords]:
        return self._look_up("courts", party, case, actor)

    def tax(self, party: Party, case: str = "", actor: str = "system") -> Lookup[TaxRecord]:
        return self._look_up("tax", party, case, actor)

    def bureau(
        self, party: Party, request_id: str, case: str = "", actor: str = "system"
    ) -> Lookup[BureauReport]:
        """Needs the party's consent. The same request id never makes a second query."""
        return self._look_up("bureau", party, case, actor, request_id)

    def consent(self, party: Party, evidence: str, actor: str = "system", case: str = "") -> None:
        self._consents.give(party, evidence, actor, case)

    def withdraw_consent(self, party: Party, actor: str) -> None:
        self._consents.withdraw(party, actor)

    def health(self) -> list[Health]:
        """As this process has seen the sources."""
        return [channel.health() for kind in RECORDS for channel in self._channels(kind)]

    def _look_up(
        self, kind: Kind, party: Party, case: str, actor: str, request_id: str = ""
    ) -> Lookup[Any]:
        query = party.model_dump(include=set(SEARCHED_BY[kind]), exclude_defaults=True)
        faults: dict[str, str] = {}
        cached = None
        try:
            channels = self._usable(kind, party, query)
            cache = _cache(self._home, self._config)
            key = (kind, request_id, *query.items())
            with _LOCK:
                cached = cache.get(key)
            lookup = cached or self._ask(channels, query, case, request_id, faults)
            if channels[0].source.url and not cached:
                with _LOCK:
                    cache[key] = lookup
        except Fault as fault:
            lookup = _lookup(kind, status="unavailable", code=fault.code, detail=str(fault))
        outcome = lookup.model_dump(exclude={"record", "kind"}, exclude_defaults=True)
        self._log.record(f"tool.{kind}", case, actor, **outcome, cached=bool(cached), faults=faults)
        return lookup

    def _usable(self, kind: Kind, party: Party, query: dict[str, str]) -> list[Channel]:
        channels = self._channels(kind)
        if not channels:
            raise Fault("not_configured", f"No {kind} source is configured.")
        if not query:
            raise Fault("no_identifier", f"It needs {' or '.join(SEARCHED_BY[kind])}.")
        channels = [c for c in channels if not c.source.invented or files.is_invented(party)]
        if not channels:
            raise Fault("not_configured", "The invented sources know only the demo's customers.")
        if kind == "bureau" and not self._consents.holds(party):
            raise Fault("no_consent", "No current consent to a bureau query is recorded.")
        return channels

    def _ask(
        self,
        channels: list[Channel],
        query: dict[str, str],
        case: str,
        request_id: str,
        faults: dict[str, str],
    ) -> Lookup[Any]:
        """Try the sources in order. One whose circuit is open is passed over at once."""
        kind, preferred = channels[0].kind, channels[0].source.name
        write = Write(self._log, request_id, query, case) if kind == "bureau" else None
        failed: list[Fault] = []
        for channel in channels:
            source = channel.source
            if write and write.sent_to not in (None, source.name):
                continue
            try:
                reply = channel.call(self._attempt(channel, query, write), self._alert)
                record = _trimmed(kind, reply, query)
            except Fault as fault:
                faults[source.name] = fault.code
                failed.append(Fault(fault.code, f"{source.name}: {fault}"))
                continue
            data = record.model_dump_json() if record else "null"
            return _lookup(
                kind,
                status="found" if record else "empty",
                record=record,
                source=source.name,
                substitute_for="" if source.name == preferred else preferred,
                invented=source.invented,
                sha256=hashlib.sha256(data.encode()).hexdigest(),
            )
        detail = " ".join(map(str, failed))
        if write and write.sent_to:
            raise Fault("outcome_unknown", f"{write.sent_to} may have run the query. {detail}")
        raise Fault(failed[0].code, detail)

    def _attempt(
        self, channel: Channel, query: dict[str, str], write: Write | None
    ) -> Callable[[], Any]:
        if file := channel.source.file:
            return partial(files.find, self._home / file, query)
        return partial(write.attempt, channel) if write else lambda: channel.endpoint.query(query)

    def _alert(self, health: Health) -> None:
        self._log.record("tool.alert", source=health.source, retried=health.retried)

    def _channels(self, kind: Kind) -> list[Channel]:
        sources = self._config.of(kind, self._home)
        with _LOCK:
            return [_channel(kind, source, self._config, self._home) for source in sources]


@lru_cache(maxsize=256)
def _channel(kind: Kind, source: Source, config: Sources, home: Path) -> Channel:
    return Channel(kind, source, config, home)


@lru_cache(maxsize=16)
def _cache(home: Path, config: Sources) -> TTLCache[object, Lookup[Any]]:
    return TTLCache(CACHED_LOOKUPS, config.cache_seconds)


def _lookup(kind: Kind, **fields: Any) -> Lookup[Any]:
    typed: type[Lookup[Any]] = Lookup[RECORDS[kind]]  # type: ignore[valid-type]
    return typed(kind=kind, fetched=datetime.now(UTC), **fields)


def _trimmed(kind: Kind, reply: Any, query: dict[str, str]) -> Record | None:
    if reply is None:
        return None
    try:
        record = RECORDS[kind].model_validate(reply)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "reply"
        raise Fault("bad_reply", f"{field}: {first['msg']}.") from None
    for name, asked in query.items():
        if (given := getattr(record, name)) and not same_number(given, asked):
            raise Fault("bad_reply", f"The record has another {name} than the one asked for.")
    return record
