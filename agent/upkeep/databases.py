"""Every database of a home, and copying one between SQLite and Postgres."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from ...retrieval import store
from ...retrieval.database import open_database, write
from ...retrieval.documents import Collection
from ...retrieval.settings import Settings

_AGENT = Path(__file__).parents[1]
# The audit log comes last, so that a copy of it covers all that the other copies hold.
# Queued jobs are left out: they belong to the processes of one deployment.
DATABASES: dict[str, Path] = {
    **{str(collection): Path(store.__file__).with_name("migrations") for collection in Collection},
    "cases": _AGENT / "review" / "migrations",
    "assistant": _AGENT / "assistant" / "migrations",
    "access": _AGENT / "access" / "migrations",
    "audit": _AGENT / "audit" / "migrations",
}
_SEEDED = "state"  # a catalog's one row, which its migration makes


@contextmanager
def opened(settings: Settings, name: str) -> Iterator[sa.Engine]:
    engine = open_database(settings, name, DATABASES[name])
    try:
        yield engine
    finally:
        engine.dispose()


def is_empty(settings: Settings, name: str) -> bool:
    with opened(settings, name) as engine, engine.connect() as connection:
        tables = [table for table in _tables(connection) if table.name != _SEEDED]
        return not any(connection.execute(table.select().limit(1)).first() for table in tables)


def copy_database(source: Settings, target: Settings, name: str) -> None:
    """As of one moment, while others go on writing. The target must be empty."""
    with (
        opened(source, name) as theirs,
        opened(target, name) as ours,
        theirs.connect() as reading,
        write(ours) as writing,
    ):
        if theirs.name == "sqlite":
            reading.exec_driver_sql("BEGIN")
        else:
            reading.execution_options(isolation_level="REPEATABLE READ")
        originals = {table.name: table for table in _tables(reading)}
        for table in _tables(writing):
            if table.name == _SEEDED:
                writing.execute(table.delete())
            rows = reading.execute(originals[table.name].select().execution_options(yield_per=500))
            for some in rows.mappings().partitions():
                writing.execute(table.insert(), [dict(row) for row in some])
            if ours.name != "sqlite" and (key := table.autoincrement_column) is not None:
                sequence = sa.func.pg_get_serial_sequence(table.name, key.name)
                writing.execute(sa.select(sa.func.setval(sequence, sa.func.max(key))))


def _tables(connection: sa.Connection) -> list[sa.Table]:
    metadata = sa.MetaData()
    metadata.reflect(connection)
    return [table for table in metadata.sorted_tables if table.name != "alembic_version"]
