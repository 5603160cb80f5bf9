"""Append to the audit log, read it and verify it."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic import Field
from pydantic_core import to_jsonable_python

from ...retrieval.database import open_database, write
from ...retrieval.documents import Value
from ...retrieval.errors import InvalidInput, Unavailable
from ...retrieval.masking import mask_numbers
from ...retrieval.settings import Settings
from ..keys import secret
from .chain import START, Head, Link, sign

SIGNED = ("seq", "at", "kind", "subject", "actor", "data")
RECORDS = sa.table("records", *map(sa.column, (*SIGNED, "mac")))
HEAD_LOST = "audit.head_lost"
PAGE = 2000
MOST_PROBLEMS = 100
DIGEST = re.compile(r"[0-9a-f]{32}|[0-9a-f]{40}|[0-9a-f]{64}")


class Event(Value):
    kind: str
    subject: str = ""  # the case, ticket or request that it concerns
    actor: str = "system"
    data: dict[str, Any] = Field(default_factory=dict)


class Record(Event):
    seq: int
    at: datetime
    mac: str


class Integrity(Value):
    intact: bool
    records: int
    head: str  # keep it elsewhere, and pass it back as `anchor`
    problems: tuple[str, ...]


class AuditLog:
    def __init__(self, settings: Settings) -> None:
        self._engine = _database(settings)
        self._key = secret(settings, "audit")
        self._head = Head(settings.home / "audit.head", self._key)

    def record(self, kind: str, /, subject: str = "", actor: str = "system", **data: Any) -> None:
        self.append([Event(kind=kind, subject=subject, actor=actor, data=data)])

    def append(self, events: Iterable[Event]) -> None:
        """Add all the events or none, in one transaction."""
        rows = [_row(event) for event in events]
        if not rows:
            return
        with write(self._engine) as connection:
            link, head_lost = self._end(connection)
            if head_lost:
                rows.insert(0, _row(Event(kind=HEAD_LOST)))
            at = datetime.now(UTC).isoformat()
            for row in rows:
                row.update(seq=link.seq + 1, at=at)
                row["mac"] = sign(self._key, link.mac, *(row[name] for name in SIGNED))
                link = Link(row["seq"], row["mac"])
            connection.execute(RECORDS.insert(), rows)
        self._head.advance(link)

    def records(
        self,
        subject: str | None = None,
        kind: str | None = None,
        after: int = 0,
        limit: int | None = None,
    ) -> Iterator[Record]:
        """Oldest first. A kind of "case" also covers "case.step"."""
        where = [] if subject is None else [RECORDS.c.subject == _masked(subject)]
        if kind:
            kinds = RECORDS.c.kind
            where.append((kinds == kind) | kinds.startswith(f"{kind}.", autoescape=True))
        for count, row in enumerate(self._rows(after, *where)):
            if count == limit:
                return
            yield Record(**{**row._asdict(), "data": json.loads(row.data)})

    def pseudonym(self, text: str) -> str:
        """A stable subject for a person, from which their number cannot be guessed."""
        return sign(self._key, "pseudonym", text)

    def verify(self, anchor: str | None = None) -> Integrity:
        """Check every link. An earlier `head` as anchor also exposes a rollback of the home."""
        noted = self._head.read()  # before the rows, which others may still be adding to
        expected = {link for link in (noted, _link(anchor)) if link and link.seq}
        link, count, problems = START, 0, []
        for row in self._rows(0):
            if row.seq != link.seq + 1:
                problems.append(f"Records {link.seq + 1} to {row.seq - 1} are missing.")
            elif not self._signed(row, link.mac):
                problems.append(f"Record {row.seq} was altered, or signed with another key.")
            elif row.kind == HEAD_LOST:
                problems.append(f"Records may have been cut off before record {row.seq}.")
            link, count = Link(row.seq, row.mac), count + 1
            expected.discard(link)
        problems = problems[:MOST_PROBLEMS]
        problems += [f"Record {lost.seq} was written, and is gone." for lost in sorted(expected)]
        if count and not (noted or self._head.read()):
            problems.append(f"{self._head.file.name} is missing or does not match the key.")
        return Integrity(
            intact=not problems, records=count, head=str(link), problems=tuple(problems)
        )

    def _end(self, connection: sa.Connection) -> tuple[Link, bool]:
        """Where the next record attaches, and whether the note of that was lost."""
        last = connection.execute(sa.select(RECORDS).order_by(RECORDS.c.seq.desc()).limit(2)).all()
        stored = Link(last[0].seq, last[0].mac) if last else START
        if noted := self._head.read():
            # Going on from the note leaves a gap for good where records were cut off.
            return max(stored, noted), False
        if not last:
            lost = self._head.file.exists()
            self._head.advance(START)
            return START, lost
        if not self._signed(last[0], last[1].mac if last[1:] else ""):
            raise Unavailable(
                "The audit log was signed with another key. "
                "Restore keys/audit.key in the home, or set YIJU_KEYS_AUDIT to it."
            )
        return stored, True

    def _signed(self, row: sa.Row[Any], previous: str) -> bool:
        return bool(row.mac == sign(self._key, previous, *row[: len(SIGNED)]))

    def _rows(self, after: int, *where: sa.ColumnElement[bool]) -> Iterator[sa.Row[Any]]:
        # In pages, so that a slow reader holds neither memory nor a connection.
        query = sa.select(RECORDS).where(*where).order_by(RECORDS.c.seq).limit(PAGE)
        while True:
            with self._engine.connect() as connection:
                page = connection.execute(query.where(RECORDS.c.seq > after)).all()
            yield from page
            if len(page) < PAGE:
                return
            after = page[-1].seq


@lru_cache(maxsize=8)
def _database(settings: Settings) -> sa.Engine:
    return open_database(settings, "audit", Path(__file__).parent / "migrations")


def _row(event: Event) -> dict[str, Any]:
    row: dict[str, Any] = _masked(to_jsonable_python(event))
    return row | {"data": json.dumps(row["data"], ensure_ascii=False)}


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {_masked(key): _masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item) for item in value]
    if isinstance(value, int) and (hidden := mask_numbers(str(value))) != str(value):
        return hidden
    if isinstance(value, str) and not DIGEST.fullmatch(value):
        return mask_numbers(value).replace("\0", " ")  # Postgres stores no NUL
    return value


def _link(anchor: str | None) -> Link | None:
    if anchor is None:
        return None
    if not (found := re.fullmatch(r"(\d{1,18}):([0-9a-f]*)", anchor.strip().lower())):
        raise InvalidInput(f"An anchor is NUMBER:HASH, as `yiju audit` prints it; got {anchor!r}.")
    return Link(int(found[1]), found[2])
