"""Files made of pages: PDF, OFD, and PNG, JPEG and TIFF pictures."""

import io
import re
import zipfile

from ...retrieval.errors import Unreadable
from ...retrieval.settings import Settings
from ..blocks import Reading
from ..limits import ZIP_ERRORS
from .bookmarks import set_levels
from .layout.flow import lay_out
from .page import Page, Paged
from .pieces import even_sizes
from .scanning import Scanner, is_thin
from .warnings import describe, name_pages

_PICTURE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\x00|MM\x00[*+]|RIFF....WEBP|BM....\0{4}", re.S
)
_PDF = re.compile(rb"%PDF-\d\.\d[ \t]*[\r\n%]")


def is_paged(data: bytes) -> bool:
    return _kind(data) is not None


def read_paged(
    name: str, data: bytes, settings: Settings, password: str | None = None, *, cache: bool = False
) -> Reading:
    """Paragraphs and table rows in reading order. `cache` keeps OCR results under the home."""
    paged = _read(name, data, settings, password, cache)
    layout = lay_out(paged.pages)
    set_levels(layout.blocks, paged.bookmarks)
    warnings = [*paged.warnings, *describe(paged.pages, layout.furniture)]
    return Reading(layout.blocks, warnings=warnings)


def read_pages(
    name: str, data: bytes, settings: Settings, password: str | None = None, *, cache: bool = False
) -> list[Page]:
    """Positioned runs of text, before layout. Look at each page's `unread`."""
    return _read(name, data, settings, password, cache).pages


def page_image(data: bytes, page: int, password: str | None = None) -> bytes:
    """A page as displayed, in PNG. Boxes are fractions of this picture."""
    name, kind = "The file", _kind(data)
    if kind == "pdf":
        from . import pdf

        image = pdf.picture(name, data, page, password)
    elif kind == "picture":
        from . import pictures

        image = pictures.picture(name, data, page)
    else:
        raise Unreadable("Only a PDF or a picture can be shown as a page. Open the original.")
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def _kind(data: bytes) -> str | None:
    if data.startswith(b"PK"):
        try:
            names = zipfile.ZipFile(io.BytesIO(data)).namelist()
        except ZIP_ERRORS:
            return None
        return "ofd" if "ofd.xml" in (name.lower().lstrip("/") for name in names) else None
    if _PICTURE.match(data):
        return "picture"
    # Download scripts leave a few bytes before the header, and PDF viewers allow it.
    late = _PDF.search(data, 0, 1024) and b"endobj" in data
    return "pdf" if data.startswith(b"%PDF-") or late else None


def _read(name: str, data: bytes, settings: Settings, password: str | None, cache: bool) -> Paged:
    kind = _kind(data)
    scanner = Scanner(data, settings, cache and not password)
    if kind == "pdf":
        from . import pdf

        paged = pdf.read(name, data, scanner, password)
    elif kind == "picture":
        from . import pictures

        paged = pictures.read(name, data, scanner)
    elif kind == "ofd":
        from . import ofd

        paged = ofd.read(name, data, scanner)
    else:
        raise Unreadable(f"{name} is not a PDF, an OFD file or a picture.")
    even_sizes([run for page in paged.pages if page.scanned for run in page.runs])
    # A cover or a figure may go unread, with a warning. Half a document is not the document.
    unread = [page for page in paged.pages if page.unread and is_thin(page)]
    if unread and 2 * len(unread) >= len(paged.pages):
        numbers = name_pages(page.number for page in unread)
        raise Unreadable(f"{name} needs OCR for {numbers}. {unread[0].unread}")
    if not any(page.runs for page in paged.pages):
        raise Unreadable(f"{name} has no text: its pages are empty, or too faint to read.")
    return paged
