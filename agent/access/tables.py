"""The access database."""

from functools import lru_cache
from pathlib import Path

import sqlalchemy as sa

from ...retrieval.database import open_database
from ...retrieval.settings import Settings

KEYS = sa.table("keys", *map(sa.column, ["id", "digest", "body"]))
JOBS = sa.table("jobs", *map(sa.column, ["id", "owner", "size", "ended", "body"]))
REPLIES = sa.table("replies", *map(sa.column, ["id", "request", "at", "sealed"]))


@lru_cache(maxsize=8)
def database(settings: Settings) -> sa.Engine:
    return open_database(settings, "access", Path(__file__).parent / "migrations")


def ping(settings: Settings) -> None:
    """Raises `Unavailable` if keys cannot be looked up."""
    with database(settings).connect() as connection:
        connection.execute(sa.select(KEYS.c.id).limit(1))
