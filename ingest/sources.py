"""The files behind the paths a user gives: single files, folders and ZIP archives."""

import io
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from ..retrieval.errors import Unreadable
from . import limits

_JUNK = {"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "system volume information"}
_ENCRYPTED, _UTF8 = 0x1, 0x800  # flags of a ZIP member


@dataclass(frozen=True, slots=True)
class Source:
    """One file. What cannot be opened is a source too, whose `read` raises `Unreadable`."""

    name: str
    origin: str  # the full path; a member follows its archive, as in /a/b.zip/c.pdf
    read: Callable[[], bytes]
    sibling: Callable[[str], bytes | None] = lambda name: None  # a file beside this one


def walk(paths: Iterable[Path | str]) -> Iterator[Source]:
    """Every file once, in a stable order."""
    seen: set[Path] = set()
    for path in paths:
        yield from _visit(Path(os.path.normpath(Path(path).expanduser().absolute())), seen)


def uploaded(name: str, data: bytes) -> Iterator[Source]:
    """A file that came as bytes, or its members. Its name is never a path to open."""
    name = name.replace("\\", "/").rpartition("/")[2] or "upload"
    return unpack(Source(name, f"upload:{name}", lambda: data))


def unpack(source: Source) -> Iterator[Source]:
    """The members of a ZIP archive, or the source itself if it is anything else."""
    return _unpack(source, 1, [limits.UNPACKED_BYTES, limits.MEMBERS])


def _visit(path: Path, seen: set[Path]) -> Iterator[Source]:
    real = Path(os.path.realpath(path))
    if real in seen:  # given twice, or a link that leads back
        return
    seen.add(real)
    name, origin = _spelled(os.fsencode(path.name)), _spelled_path(path)
    try:
        children = sorted(path.iterdir()) if path.is_dir() else None
    except OSError as error:
        yield _refused(name, origin, f"{name} cannot be opened: {error.strerror}.")
        return
    if children is None:
        yield from unpack(Source(name, origin, partial(_read_file, path), partial(_beside, path)))
        return
    for child in children:
        if not _is_junk(child.name) and not _is_page_assets(child):
            yield from _visit(child, seen)


def _is_junk(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _JUNK


def _is_page_assets(path: Path) -> bool:
    """The scripts and icons that a browser saves beside a page."""
    stem = path.name.removesuffix("_files").removesuffix(".files")
    return stem != path.name and any(
        (path.parent / f"{stem}.{e}").exists() for e in ("html", "htm")
    )


def _spelled(raw: bytes) -> str:
    """Chinese Windows writes names in GBK, and does not say so."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("gb18030", "replace")


def _spelled_path(path: Path) -> str:
    return str(Path(*(_spelled(os.fsencode(part)) for part in path.parts)))


def _read_file(path: Path) -> bytes:
    name = _spelled(os.fsencode(path.name))
    try:
        limits.check_size(name, path.stat().st_size, limits.FILE_BYTES)
        if not path.is_file():
            raise Unreadable(f"{name} is not an ordinary file.")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"{_spelled_path(path)} cannot be opened: {error.strerror}.") from error


def _beside(path: Path, name: str) -> bytes | None:
    other = path.parent / name
    return _read_file(other) if os.path.isfile(other) else None  # noqa: PTH113 (never raises)


def _refused(name: str, origin: str, reason: str) -> Source:
    def read() -> bytes:
        raise Unreadable(reason)

    return Source(name, origin, read)


def _unpack(source: Source, depth: int, allowance: list[int]) -> Iterator[Source]:
    """`allowance` is the bytes and members left, shared with the archives inside this one."""
    if not source.name.lower().endswith(".zip"):
        yield source
        return
    try:
        archive = _open_archive(source, depth, allowance)
    except Unreadable as error:
        yield _refused(source.name, source.origin, str(error))
        return
    members = [(_member_path(info), info) for info in archive.infolist() if not info.is_dir()]
    by_path = dict(members)

    def beside(path: PurePosixPath, name: str) -> bytes | None:
        info = by_path.get(path.parent / name)
        return _read_member(archive, info) if info else None

    for path, info in sorted(members, key=lambda member: member[0]):
        if not any(_is_junk(part) for part in path.parts):
            read = partial(_read_member, archive, info)
            member = Source(path.name, f"{source.origin}/{path}", read, partial(beside, path))
            yield from _unpack(member, depth + 1, allowance)


def _open_archive(source: Source, depth: int, allowance: list[int]) -> zipfile.ZipFile:
    name = source.name
    if depth > limits.ARCHIVE_DEPTH:
        raise Unreadable(f"{name} lies over {limits.ARCHIVE_DEPTH} archives deep. Unpack it first.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.read()))
    except limits.ZIP_ERRORS as error:
        raise Unreadable(f"{name} is truncated or is not a ZIP archive. Copy it again.") from error
    members = [info for info in archive.infolist() if not info.is_dir()]
    if not members:
        raise Unreadable(f"{name} is an empty archive.")
    size = sum(info.file_size for info in members)
    if size > allowance[0] or len(members) > allowance[1]:
        raise Unreadable(
            f"{name} is too large: an archive may unpack to {limits.UNPACKED_BYTES // 2**30} GB "
            f"and {limits.MEMBERS:,} files. Unpack it and give the folder."
        )
    allowance[0] -= size
    allowance[1] -= len(members)
    return archive


def _member_path(info: zipfile.ZipInfo) -> PurePosixPath:
    name = info.filename
    if not info.flag_bits & _UTF8:
        name = _spelled(info.orig_filename.encode("cp437"))
    parts = name.replace("\\", "/").split("/")
    return PurePosixPath(*(part for part in parts if part != ".."))


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    name = _member_path(info).name
    if info.flag_bits & _ENCRYPTED:
        raise Unreadable(f"{name} is encrypted inside its archive. Unpack it with the password.")
    limits.check_size(name, info.file_size, limits.FILE_BYTES)
    try:
        return limits.read_part(archive, info)
    except limits.ZIP_ERRORS as error:
        raise Unreadable(f"{name} cannot be unpacked from its archive: {error}.") from error
