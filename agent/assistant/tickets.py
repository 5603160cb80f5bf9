"""Requests for an operation. Yiju records the decision; the bank's own systems carry it out."""

import hashlib
import json
import re
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa

from ...retrieval.database import write
from ...retrieval.documents import Hit, Value
from ...retrieval.errors import Conflict, Forbidden, InvalidInput, NotFound, YijuError
from ...retrieval.library import Library
from ...retrieval.masking import mask_numbers
from ...retrieval.scope import Actor
from ...retrieval.text import fold
from ..audit.log import AuditLog
from .results import Operation
from .tables import TICKET_REQUESTS, TICKETS, database, may_see, now

Status = Literal["pending", "approved", "refused", "withdrawn"]


class Ticket(Value):
    id: str
    operation: Operation
    customer: str
    request: str  # the officer's words, with personal numbers masked
    clauses: tuple[Hit, ...]  # that govern it; none if none was found
    requested_by: str
    at: datetime
    status: Status
    decided_by: str
    decided_at: datetime | None
    note: str


class Tickets:
    """Those within the library's scope."""

    def __init__(self, library: Library, actor: Actor) -> None:
        self._library, self._actor = library, actor
        self._engine, self._log = database(library.settings), AuditLog(library.settings)

    def file(
        self,
        operation: Operation,
        customer: str,
        request: str,
        clauses: tuple[Hit, ...],
        request_id: str = "",
    ) -> tuple[Ticket, bool]:
        """The ticket, and whether it is new. One that is pending, or has this id, is reused."""
        if not may_see(self._library.scope, customer):
            raise NotFound(f"There is no customer {customer}.")
        refs = [hit.ref for hit in clauses]
        parts = [self._actor.name, request_id, operation, customer]
        key = hashlib.sha256(json.dumps(parts).encode()).hexdigest()
        seen = sa.select(TICKET_REQUESTS.c.ticket).where(TICKET_REQUESTS.c.key == key)
        same = {"operation": operation, "customer": customer, "status": "pending"}
        with write(self._engine) as connection:
            earlier = connection.scalar(seen)
            number = earlier or connection.scalar(sa.select(TICKETS.c.number).filter_by(**same))
            if new := number is None:
                row = same | {"request": mask_numbers(request), "refs": json.dumps(refs)}
                row |= {"requested_by": self._actor.name, "at": now(), "decided_by": "", "note": ""}
                number = connection.scalar(TICKETS.insert().values(row).returning(TICKETS.c.number))
                self._log.record("ticket.filed", f"T{number}", self._actor.name, **same, refs=refs)
            if request_id and not earlier:
                connection.execute(TICKET_REQUESTS.insert(), {"key": key, "ticket": number})
        return self.get(f"T{number}"), new

    def get(self, ticket: str) -> Ticket:
        with self._engine.connect() as connection:
            return self._ticket(self._row(connection, ticket))

    def find(self, status: Status | None = "pending") -> list[Ticket]:
        """Oldest first."""
        query = TICKETS.select().order_by(TICKETS.c.number)
        with self._engine.connect() as connection:
            rows = connection.execute(query.filter_by(status=status) if status else query).all()
        return [self._ticket(row) for row in rows if may_see(self._library.scope, row.customer)]

    def decide(self, ticket: str, status: Status, note: str = "") -> Ticket:
        """Another person approves or refuses it. Only who asked can withdraw it."""
        if status not in ("approved", "refused", "withdrawn"):
            raise InvalidInput("A ticket can be approved, refused or withdrawn.")
        name = self._actor.name
        with write(self._engine) as connection:
            row = self._row(connection, ticket)
            own = fold(row.requested_by).split() == fold(name).split()
            if status == "withdrawn" and not own:
                raise Forbidden(f"Only {row.requested_by}, who asked, can withdraw {ticket}.")
            if status != "withdrawn" and (own or not self._actor.person or not name.strip()):
                raise Forbidden(
                    f"{ticket} needs a person other than {row.requested_by}, who asked."
                )
            if row.status != "pending":
                raise Conflict(f"{ticket} is already {row.status}, by {row.decided_by}.")
            change = TICKETS.update().filter_by(number=row.number)
            connection.execute(
                change.values(
                    status=status, decided_by=name, decided_at=now(), note=mask_numbers(note)
                )
            )
            # Inside the transaction: a decision that cannot be audited is not made.
            self._log.record("ticket.decided", f"T{row.number}", name, status=status)
        return self.get(ticket)

    def _row(self, connection: sa.Connection, ticket: str) -> sa.Row[Any]:
        found = re.fullmatch(r"t?(\d{1,9})", fold(ticket).strip())
        query = TICKETS.select().filter_by(number=int(found[1]) if found else 0)
        row = connection.execute(query).first()
        if not row or not may_see(self._library.scope, row.customer):
            raise NotFound(f"There is no ticket {ticket}. `yiju tickets` lists them.")
        return row

    def _ticket(self, row: sa.Row[Any]) -> Ticket:
        clauses = []
        for ref in json.loads(row.refs):
            with suppress(YijuError):  # deleted since, or outside this reader's scope
                clauses.append(self._library.resolve(ref))
        return Ticket(**row._asdict(), id=f"T{row.number}", clauses=tuple(clauses))
