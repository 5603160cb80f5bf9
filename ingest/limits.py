"""How much is read before a file is refused."""

import io
import zipfile
import zlib

from ..retrieval.errors import Unreadable

FILE_BYTES = 512 * 2**20
UNPACKED_BYTES = 4 * 2**30  # all members of an archive, nested ones included
XML_BYTES = 200 * 2**20  # the markup inside one Word or Excel file
TEXT_BYTES = 50 * 2**20  # a text, Markdown or HTML file
MEMBERS = 50_000
ARCHIVE_DEPTH = 3
HTML_DEPTH = 500  # open elements, a table counting ten
CELLS = 10_000_000

# What `zipfile` raises on a damaged archive.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise Unreadable(
            f"{name} is too large: {size / 2**20:,.0f} MB, and the limit is "
            f"{limit / 2**20:,.0f} MB. Split it into smaller files."
        )


def open_package(name: str, data: bytes) -> zipfile.ZipFile:
    """Open a Word or Excel file, which is a ZIP of XML, unless it unpacks to too much."""
    try:
        package = zipfile.ZipFile(io.BytesIO(data))
    except ZIP_ERRORS as error:
        raise Unreadable(f"{name} is truncated or damaged. Copy or save it again.") from error
    markup = (part for part in package.infolist() if "/media/" not in part.filename)
    check_size(f"{name}, unpacked,", sum(part.file_size for part in markup), XML_BYTES)
    return package


def read_part(archive: zipfile.ZipFile, member: str | zipfile.ZipInfo) -> bytes:
    """Never unpacks more than the stated size, which may be false."""
    info = archive.getinfo(member) if isinstance(member, str) else member
    with archive.open(info) as stream:
        return stream.read(info.file_size + 1)
