"""One database for each kind of record: a SQLite file in the home, or a Postgres schema."""

import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine import ExceptionContext

from .errors import InvalidInput, Unavailable
from .settings import Settings

WRITER_WAIT_SECONDS = 120
_ALEMBIC = threading.Lock()  # its context is global


def open_database(settings: Settings, name: str, migrations: Path) -> sa.Engine:
    """Connect, and bring the tables up to the newest revision in `migrations`."""
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    url = settings.database_url
    engine = _postgres(url, name) if url else _sqlite(settings.home / f"{name}.db")
    engine.update_execution_options(name=name)

    @sa.event.listens_for(engine, "handle_error")
    def explain(context: ExceptionContext) -> None:
        error = context.sqlalchemy_exception
        lost = isinstance(error, sa.exc.OperationalError) or type(error) is sa.exc.DatabaseError
        if lost and not context.is_pre_ping:
            raise Unavailable(f"The {name} database failed: {context.original_exception}")

    known = sorted(file.name.partition("_")[0] for file in migrations.glob("[0-9]*.py"))
    with engine.connect() as connection:
        stored = _revision(connection)
    if stored and stored not in known:
        raise Unavailable(
            f"The {name} database has format {stored}, from a newer Yiju than this one "
            f"(format {known[-1]}). Upgrade Yiju; nothing was changed."
        )
    if stored != known[-1]:
        _migrate(engine, name, migrations)
    return engine


@contextmanager
def write(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A transaction that excludes this database's other writers, in any process."""
    with engine.begin() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            key = zlib.crc32(engine.get_execution_options()["name"].encode())
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))
        yield connection


def scrub(engine: sa.Engine) -> None:
    """After a deletion, drop the copies of old pages that SQLite's log still holds."""
    if engine.name == "sqlite":
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _sqlite(file: Path) -> sa.Engine:
    from filelock import FileLock

    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(file)),
        connect_args={"timeout": WRITER_WAIT_SECONDS},
        max_overflow=-1,
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.execute("PRAGMA secure_delete=ON")
        if connection.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
            # SQLite does not wait for other connections when it changes mode.
            with FileLock(file.with_name(".databases.lock")):
                connection.execute("PRAGMA journal_mode=WAL")

    return engine


def _postgres(url: str, name: str) -> sa.Engine:
    if not url.startswith("postgres") or "://" not in url:
        raise InvalidInput("Setting database_url must look like postgresql://user@host/database.")
    return sa.create_engine(
        sa.make_url(url).set(drivername="postgresql+psycopg"),
        connect_args={"options": f"-c search_path=yiju_{name}", "connect_timeout": 10},
        pool_pre_ping=True,
        pool_size=2,
        max_overflow=30,
        hide_parameters=True,
    )


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _migrate(engine: sa.Engine, name: str, migrations: Path) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    options = {
        "script_location": str(Path(__file__).with_name("alembic")),
        "version_locations": str(migrations),
        "path_separator": "newline",
    }
    for key, value in options.items():
        config.set_main_option(key, value.replace("%", "%%"))
    with _ALEMBIC, write(engine) as connection:
        if engine.name != "sqlite":
            connection.execute(sa.schema.CreateSchema(f"yiju_{name}", if_not_exists=True))
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
