"""What kind of file this is. The content decides; the name only tells kinds of text apart."""

import io
import re
from enum import Enum, auto
from pathlib import PurePath

from ...retrieval.decoding import decode
from ...retrieval.errors import Unreadable
from .. import limits


class Kind(Enum):
    PAGED = auto()  # PDF, OFD and images
    DOCX = auto()
    OLD_WORD = auto()  # whatever LibreOffice must convert
    XLSX = auto()
    XLS = auto()
    OTHER_SHEET = auto()  # ODS and XLSB
    HTML = auto()
    MHTML = auto()
    CSV = auto()
    MARKDOWN = auto()
    TEXT = auto()


_OLE = b"\xd0\xcf\x11\xe0"
_TEXT_SUFFIXES = (
    dict.fromkeys((".csv", ".tsv", ".xls"), Kind.CSV)
    | dict.fromkeys((".md", ".markdown"), Kind.MARKDOWN)
    | dict.fromkeys((".txt", ".text", ".doc", ""), Kind.TEXT)
)
_BINARY_SUFFIX = re.compile(r"\.(?:pdf|ofd|docx|xlsx|wps|et|png|jpe?g|tiff?)")
_MARKUP = re.compile(rb"(?i)<(?:!doctype html|html|head|body|meta|table|div|p|h1)[\s>]")
_REMEDIES = {
    ".rar": "Unpack it, or pack it as ZIP.",
    ".7z": "Unpack it, or pack it as ZIP.",
    ".zip": "Give it to `yiju ingest`, which reads the files inside.",
}


def kind_of(name: str, data: bytes) -> Kind:
    """Raises `Unreadable` for a file that is empty, too large, encrypted or of no known kind."""
    limits.check_size(name, len(data), limits.FILE_BYTES)
    if not data or data.isspace():
        raise Unreadable(f"{name} is empty.")
    suffix = PurePath(name).suffix.lower()
    if data.startswith(b"PK\x03\x04"):
        kind = _packaged(name, data)
    elif data.startswith(_OLE):
        kind = _compound(name, data)
    elif data.startswith(b"{\\rtf"):
        kind = Kind.OLD_WORD
    else:
        kind = _paged_or_text(data, suffix)
    if kind:
        return kind
    if _BINARY_SUFFIX.fullmatch(suffix):
        raise Unreadable(
            f"{name} is not a valid {suffix} file: it is damaged, or encrypted by security "
            "software. Export it again."
        )
    remedy = _REMEDIES.get(suffix, "Save it as PDF, DOCX, XLSX, HTML or text.")
    raise Unreadable(f"{name} is of a kind that cannot be read. {remedy}")


def text_of(name: str, data: bytes) -> str:
    try:
        return decode(data).removeprefix("\ufeff")
    except Unreadable as error:
        raise Unreadable(f"{name} cannot be read. {error}") from error


def _packaged(name: str, data: bytes) -> Kind | None:
    package = limits.open_package(name, data)
    parts = set(package.namelist())
    if parts & {"word/document.xml", "word/document2.xml"}:
        return Kind.DOCX
    if "xl/workbook.xml" in parts:
        return Kind.XLSX
    if "xl/workbook.bin" in parts or b"opendocument.spreadsheet" in data[:100]:
        return Kind.OTHER_SHEET
    if b"opendocument.text" in data[:100]:
        return Kind.OLD_WORD
    return Kind.PAGED if any(part.lower() == "ofd.xml" for part in parts) else None


def _compound(name: str, data: bytes) -> Kind | None:
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            streams = {path[0] for path in file.listdir()}
    except (OSError, ValueError, IndexError) as error:
        raise Unreadable(f"{name} is truncated or damaged. Copy or save it again.") from error
    if "EncryptedPackage" in streams:
        raise Unreadable(f"{name} is encrypted. Save it without its password.")
    if streams & {"Workbook", "Book"}:
        return Kind.XLS
    return Kind.OLD_WORD if "WordDocument" in streams or name.lower().endswith(".wps") else None


def _paged_or_text(data: bytes, suffix: str) -> Kind | None:
    head = data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if re.search(rb"(?i)content-type: multipart/related", head) and b"<" not in head[:1]:
        return Kind.MHTML
    if head.startswith(b"<") and _MARKUP.search(head) and suffix not in (".md", ".markdown"):
        return Kind.HTML
    if head.startswith(b"<?xml") and suffix in (".xls", ".doc"):
        return Kind.OLD_WORD if suffix == ".doc" else None
    if suffix in _TEXT_SUFFIXES and not re.match(
        rb"%PDF-|\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*", data
    ):
        return _TEXT_SUFFIXES[suffix]
    if suffix in (".html", ".htm", ".xhtml", ".shtml"):
        return Kind.HTML
    from ..pages.read import is_paged

    return Kind.PAGED if is_paged(data) else None
