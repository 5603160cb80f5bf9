"""Cases at rest: a row to list and replay by, and the encrypted state."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import sqlalchemy as sa

from ...retrieval.database import open_database, scrub, write
from ...retrieval.documents import Collection
from ...retrieval.errors import NotFound
from ...retrieval.scope import CUSTOMER_TAG, Scope
from ...retrieval.settings import Settings
from ..keys import secret
from ..report.display import hide_name
from ..rules.replay import Measured, Past
from ..rules.rulebook import Rulebook, parse_rules
from .state import Case, CaseStatus, Summary
from .vault import Vault

MIGRATIONS = Path(__file__).parent / "migrations"
_TEXTS = (
    "id customer applicant product status created deadline amount recommendation decision "
    "fingerprint measured ended"
)
CASES = sa.table(
    "cases",
    *(sa.column(name, sa.Text) for name in _TEXTS.split()),
    sa.column("faulted", sa.Boolean),
    sa.column("tags", sa.JSON),
)
STATES = sa.table("states", sa.column("id"), sa.column("sealed", sa.LargeBinary))
RULEBOOKS = sa.table("rulebooks", sa.column("version"), sa.column("text"))

WAITING = ("in_progress", "awaiting_materials")
# The error rate is that of the last runs of the last hour, once there are enough to tell.
RECENT_RUNS, ENOUGH_RUNS, RECENT = 20, 5, timedelta(hours=1)


class CaseStore:
    def __init__(self, settings: Settings) -> None:
        self._engine = open_database(settings, "cases", MIGRATIONS)
        self._home, self._master = settings.home, secret(settings, "originals")

    def vault(self, case_id: str) -> Vault:
        return Vault(self._home, self._master, case_id)

    def add(self, case: Case, before_commit: Callable[[], object]) -> None:
        with write(self._engine) as connection:
            connection.execute(CASES.insert().values(id=case.id, **_row(case)))
            connection.execute(STATES.insert().values(id=case.id, sealed=self._sealed(case)))
            before_commit()

    def get(self, case_id: str, scope: Scope) -> Case:
        with self._engine.connect() as connection:
            return self._load(connection, case_id, scope)

    def update(self, case_id: str, scope: Scope, change: Callable[[Case], Case]) -> Case:
        """`change` sees the latest state, and no other writer comes between."""
        with write(self._engine) as connection:
            old = self._load(connection, case_id, scope)
            if (case := change(old)) is old:
                return old
            case = case.model_copy(update={"revision": old.revision + 1})
            row = _row(case)
            if old.status == "in_progress" != case.status:
                row["ended"] = _stamp(datetime.now(UTC))
            connection.execute(CASES.update().where(CASES.c.id == case.id).values(row))
            sealed = self._sealed(case)
            connection.execute(STATES.update().where(STATES.c.id == case.id).values(sealed=sealed))
            return case

    def erase(self, case_id: str) -> None:
        """The row stays, to say that the case was there and how it was decided."""
        blank = dict.fromkeys(("amount", "fingerprint", "measured"))
        with write(self._engine) as connection:
            row = CASES.update().where(CASES.c.id == case_id)
            connection.execute(row.values(status="erased", applicant="", **blank))
            connection.execute(STATES.delete().where(STATES.c.id == case_id))
        self.vault(case_id).destroy()
        scrub(self._engine)

    def summaries(
        self, scope: Scope, limit: int | None = None, offset: int = 0, **equal: str | None
    ) -> list[Summary]:
        """Newest first."""
        columns = [CASES.c[name] for name in Summary.model_fields if name != "status"]
        query = sa.select(*columns, _status().label("status")).where(*_within(scope))
        for name, value in equal.items():
            if value is not None:
                query = query.where((_status() if name == "status" else CASES.c[name]) == value)
        query = query.order_by(CASES.c.created.desc()).limit(limit).offset(offset)
        with self._engine.connect() as connection:
            return [_summary(**row._asdict()) for row in connection.execute(query)]

    def counts(self, scope: Scope) -> dict[CaseStatus, int]:
        statuses = sa.select(_status().label("status")).where(*_within(scope)).subquery()
        query = sa.select(statuses.c.status, sa.func.count()).group_by(statuses.c.status)
        with self._engine.connect() as connection:
            return {row[0]: row[1] for row in connection.execute(query)}

    def past(self, scope: Scope) -> Iterator[Past]:
        names = ("id", "product", "recommendation", "decision", "measured")
        query = sa.select(*(CASES.c[name] for name in names)).order_by(CASES.c.created)
        query = query.where(CASES.c.measured.is_not(None), *_within(scope))
        with self._engine.connect() as connection:
            for row in connection.execute(query.execution_options(yield_per=1000)):
                yield Past(row[0], row[1], row[2], row[3], Measured.model_validate_json(row[4]))

    def error_rate(self) -> float:
        recent = CASES.c.ended > _stamp(datetime.now(UTC) - RECENT)
        query = sa.select(CASES.c.faulted).where(recent).order_by(CASES.c.ended.desc())
        with self._engine.connect() as connection:
            faulted = connection.scalars(query.limit(RECENT_RUNS)).all()
        return sum(faulted) / len(faulted) if len(faulted) >= ENOUGH_RUNS else 0.0

    def pin(self, rulebook: Rulebook) -> None:
        stored = sa.select(RULEBOOKS.c.version).where(RULEBOOKS.c.version == rulebook.version)
        with write(self._engine) as connection:
            if not connection.scalar(stored):
                values = {"version": rulebook.version, "text": rulebook.text}
                connection.execute(RULEBOOKS.insert().values(values))

    def rulebook(self, version: str) -> Rulebook:
        query = sa.select(RULEBOOKS.c.text).where(RULEBOOKS.c.version == version)
        with self._engine.connect() as connection:
            return parse_rules(connection.execute(query).scalar_one())

    def _load(self, connection: sa.Connection, case_id: str, scope: Scope) -> Case:
        joined = CASES.outerjoin(STATES, STATES.c.id == CASES.c.id)
        query = sa.select(CASES.c.id, STATES.c.sealed).select_from(joined).where(*_within(scope))
        row = connection.execute(query.where(CASES.c.id == case_id.strip().upper())).first()
        if row is None:
            raise NotFound(f"There is no case {case_id}.")
        if row.sealed is None:
            raise NotFound(f"The materials of case {row.id} were erased.")
        return Case.model_validate_json(self.vault(row.id).open_state(row.sealed))

    def _sealed(self, case: Case) -> bytes:
        return self.vault(case.id).seal_state(case.model_dump_json().encode())


def _within(scope: Scope) -> list[sa.ColumnElement[bool]]:
    """`Scope.allows_tags` for the case collection, in SQL."""
    where = [CASES.c.tags[quote(key)].as_string().in_(values) for key, values in scope.tags.items()]
    if scope.customers is not None:
        where.append(CASES.c.customer.in_(scope.customers))
    return where if scope.allows_collection(Collection.CASE) else [sa.false()]


def _status() -> sa.ColumnElement[str]:
    """A case is a person's from the moment its deadline passes, though no process was watching."""
    overdue = CASES.c.status.in_(WAITING) & (CASES.c.deadline < _stamp(datetime.now(UTC)))
    return sa.case((overdue, "handed_over"), else_=CASES.c.status)


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def _summary(tags: dict[str, str], **fields: Any) -> Summary:
    return Summary(tags={unquote(key): value for key, value in tags.items()}, **fields)


def _row(case: Case) -> dict[str, Any]:
    review, form, ended = case.review, case.form, case.status != "in_progress"
    tags = case.tags | {CUSTOMER_TAG: case.customer}
    return {
        "customer": case.customer,
        "applicant": hide_name(form.name or ""),
        "product": form.product or "",
        "amount": None if form.amount is None else str(form.amount),
        "status": case.status,
        "recommendation": review.recommendation if ended else None,
        "decision": case.decision.outcome if case.decision else None,
        "created": _stamp(case.created),
        "deadline": _stamp(case.deadline),
        "fingerprint": next((file.sha256 for file in case.files if file.kind == "form"), None),
        "measured": _measured(case) if ended and review.findings and not review.stuck else None,
        "faulted": bool({"error", "report"} & {*review.handover}),
        # SQLite finds a JSON key only as it is spelled in the text, where 分行 is escaped.
        "tags": {quote(key): value for key, value in tags.items()},
    }


def _measured(case: Case) -> str:
    review = case.review
    known = {name: each for name, each in review.measured.items() if each.value is not None}
    return Measured(
        values={name: str(each.value) for name, each in known.items()},
        partial=tuple(name for name, each in known.items() if each.gaps),
        statuses={f.rule: f.status for f in review.findings if f.status != "passed"},
        held=bool(review.concerns or {*review.handover} - {"rule"}),
    ).model_dump_json()
