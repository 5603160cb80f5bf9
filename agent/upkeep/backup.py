"""A backup is a ZIP of an embedded home without what can be derived, whatever it was taken from."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...retrieval.documents import Collection, Value
from ...retrieval.errors import Conflict, InvalidInput, Unreadable
from ...retrieval.library import Library
from ...retrieval.settings import Settings
from ..jobs import close_jobs
from ..review.store import CASES
from ..review.vault import KEY
from .databases import DATABASES, copy_database, is_empty, opened

MOVED = "moved"
DERIVED = {"index", "cache", "workers", "uploads", MOVED}
HEAD = "audit.head"
LABEL = b"Yiju backup"


class Copied(Value):
    documents: int
    cases: int
    unfinished: list[str]  # cases under review at the time: submit each again


def backup(settings: Settings, file: Path) -> Copied:
    """Safe while the home is in use. The file holds the home's keys, so only its owner reads it."""
    file = file.absolute()
    if file.exists():
        raise Conflict(f"{file} exists. Give a new name: a backup never overwrites another.")
    if file.resolve().is_relative_to(settings.home.resolve()):
        raise InvalidInput(f"{file} is inside the home. Put the backup elsewhere.")
    if not (settings.database_url or any(settings.home.glob("*.db"))):
        raise InvalidInput(f"There is nothing to back up in {settings.home}. Set YIJU_HOME.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".partial-") as folder:
        staged = _embedded(settings, Path(folder) / "home")
        staged.home.mkdir()
        # Before the log, which may then be ahead of its head but never behind it.
        with suppress(FileNotFoundError):
            shutil.copy(settings.home / HEAD, staged.home)
        for name in DATABASES:
            copy_database(settings, staged, name)
        partial = Path(folder) / "backup.zip"
        partial.touch(0o600)
        with zipfile.ZipFile(
            partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            archive.comment = LABEL
            for path in staged.home.glob("[!.]*"):
                archive.write(path, path.name)
            # After the rows: a file is always written before the row that names it.
            for path in _files(settings):
                with suppress(FileNotFoundError):
                    archive.write(path, path.relative_to(settings.home))
            copied = _contents(staged, set(archive.namelist()))
        partial.replace(file)
    return copied


def restore(settings: Settings, file: Path) -> Copied:
    """Into an empty home, and into the configured Postgres database if there is one."""
    home = settings.home
    if taken := [path.name for path in home.glob("[!.]*") if path.name != "yiju.toml"]:
        raise Conflict(f"{home} is not empty ({min(taken)}). Restore into a new home.")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home, prefix=".partial-") as folder:
        staged = _embedded(settings, Path(folder))
        try:
            with zipfile.ZipFile(file) as archive:
                if archive.comment != LABEL:
                    raise Unreadable(f"{file} is not a backup that `yiju backup` made.")
                for member in archive.infolist():
                    Path(archive.extract(member, folder)).chmod(0o600)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise Unreadable(f"{file} is damaged or is not a backup: {error}") from error
        for name in DATABASES:
            with opened(staged, name):  # migrates it, or refuses a newer format
                pass
        copied = _contents(staged)
        if settings.database_url:
            _copy_all(staged, settings)
        for path in staged.home.glob("[!.]*"):
            if not (settings.database_url and _is_database(path)):
                # This host's own settings stay, with those of the backup beside them.
                kept = (home / path.name).exists()
                path.rename(home / (path.name + ".restored" * kept))
    return copied


def move(settings: Settings) -> Copied:
    """Copy an embedded home's records to the configured Postgres, and build its indexes."""
    if not settings.database_url:
        raise InvalidInput("Set database_url (YIJU_DATABASE_URL) to the Postgres to move onto.")
    if not any(settings.home.glob("*.db")):
        raise InvalidInput(f"{settings.home} holds no embedded databases to move.")
    close_jobs()  # this process's own hold on the embedded queue
    embedded = _embedded(settings, settings.home)
    copied = _contents(embedded)
    _copy_all(embedded, settings)
    (settings.home / MOVED).mkdir(exist_ok=True)
    for path in filter(_is_database, list(settings.home.iterdir())):
        path.rename(settings.home / MOVED / path.name)
    library = Library(settings)
    for collection in Collection:
        library.shelf(collection).store.index.catch_up()
    library.close()
    return copied


def _copy_all(source: Settings, target: Settings) -> None:
    if used := [name for name in DATABASES if not is_empty(target, name)]:
        raise Conflict(f"The Postgres database already holds {used[0]} records. Use an empty one.")
    for name in DATABASES:
        copy_database(source, target, name)


def _embedded(settings: Settings, home: Path) -> Settings:
    return settings.model_copy(update={"home": home, "database_url": None, "qdrant_url": None})


def _is_database(path: Path) -> bool:
    return path.suffix in (".db", ".db-wal", ".db-shm")


def _files(settings: Settings) -> Iterator[Path]:
    for top in sorted(settings.home.glob("[!.]*")):
        if top.name not in (*DERIVED, HEAD) and not _is_database(top):
            found = top.rglob("[!.]*") if top.is_dir() else [top]
            yield from (f for f in found if f.is_file() and not f.is_relative_to(settings.models))


def _contents(settings: Settings, files: set[str] | None = None) -> Copied:
    """What an embedded home holds. Given a backup's files, checks that none of them is missing."""
    library = Library(settings)
    documents = library.documents()
    needed = [library.shelf(d.collection).store.original(d.sha256) for d in documents]
    library.close()
    with opened(settings, "cases") as engine, engine.connect() as connection:
        cases = connection.execute(CASES.select().where(CASES.c.status != "erased")).all()
    needed += [settings.home / "cases" / case.id / KEY for case in cases]
    names = [path.relative_to(settings.home).as_posix() for path in needed]
    if files is not None and (lost := [name for name in names if name not in files]):
        raise Conflict(
            f"{lost[0]} is missing, so no backup was made. If it was deleted just now, run the "
            "backup again; else `yiju doctor` says how to mend it."
        )
    unfinished = [case.id for case in cases if case.status == "in_progress"]
    return Copied(documents=len(documents), cases=len(cases), unfinished=unfinished)
