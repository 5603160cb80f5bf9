"""The assistant's database, and who may see whose rows."""

from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

import sqlalchemy as sa

from ...retrieval.database import open_database
from ...retrieval.documents import Collection
from ...retrieval.scope import Scope
from ...retrieval.settings import Settings


def _table(name: str, columns: str) -> sa.TableClause:
    return sa.table(name, *map(sa.column, columns.split()))


CONVERSATIONS = _table("conversations", "key updated state")
CONFIRMATIONS = _table("confirmations", "number customer case text by at")
TICKETS = _table(
    "tickets",
    "number operation customer request refs requested_by at status decided_by note decided_at",
)
TICKET_REQUESTS = _table("ticket_requests", "key ticket")
FEEDBACK = _table("feedback", "number status scope item")


@lru_cache(maxsize=8)
def database(settings: Settings) -> sa.Engine:
    return open_database(settings, "assistant", Path(__file__).parent / "migrations")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def may_see(scope: Scope, customer: str) -> bool:
    """Accounts carry no tags, so a scope of tags reaches only the customers that it names."""
    if not scope.allows_collection(Collection.CASE):
        return False
    if scope.customers is None:
        return not scope.tags
    return customer in scope.customers
