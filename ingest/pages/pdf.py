"""PDF: each page from its text layer where that is good, and by OCR where it is not."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING

import pypdfium2
import pypdfium2.raw as raw

from ...retrieval.errors import NotFound, Unreadable
from . import pdfium
from .garbled import mark_garbled
from .page import Bookmark, Page, Paged, span
from .pdf_drawing import Drawing
from .pdf_text import TextLayer
from .pieces import Piece, even_sizes
from .runs import set_runs
from .scanning import PIXELS, Scanner, check_length, is_thin

if TYPE_CHECKING:
    from PIL.Image import Image


def read(name: str, data: bytes, scanner: Scanner, password: str | None) -> Paged:
    with _opened(name, data, password) as document:
        with pdfium.LOCK:
            count, attached = len(document), document.count_attachments()
            check_length(name, count)
            bookmarks = _bookmarks(document)
        paged = Paged([_read_page(document, index, scanner) for index in range(count)], bookmarks)
    if attached:
        paged.warnings.append(f"{attached} file(s) attached to the PDF were not read")
    return paged


def picture(name: str, data: bytes, number: int, password: str | None) -> "Image":
    with _opened(name, data, password) as document, pdfium.LOCK:
        if not 1 <= number <= len(document):
            raise NotFound(f"{name} has no page {number}")
        return _render(document, number - 1, pixels=1600)


@contextmanager
def _opened(name: str, data: bytes, password: str | None) -> Iterator[pypdfium2.PdfDocument]:
    # PDFium repairs what it can, and would show half a download as a shorter document.
    if data.rfind(b"%%EOF") < data.rfind(b" obj"):
        raise Unreadable(f"{name} is a truncated PDF. Copy or download it again.")
    document = None
    try:
        with pdfium.LOCK:
            document = pypdfium2.PdfDocument(data, password)
        yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            remedy = "The password is wrong." if password else "Give its password."
            raise Unreadable(f"{name} is encrypted. {remedy}") from None
        if error.err_code == raw.FPDF_ERR_SECURITY:
            raise Unreadable(f"{name} is encrypted with DRM. Save an unprotected copy.") from None
        raise Unreadable(f"{name} is a damaged or empty PDF. Export it again.") from error
    finally:
        if document is not None:
            with pdfium.LOCK:
                document.close()


def _bookmarks(document: pypdfium2.PdfDocument) -> list[Bookmark]:
    bookmarks = []
    for mark in document.get_toc():
        target = mark.get_dest()
        index = target.get_index() if target else None
        if index is not None:
            bookmarks.append(Bookmark(mark.get_title(), mark.level + 1, index + 1))
    return bookmarks


def _load(document: pypdfium2.PdfDocument, index: int) -> pypdfium2.PdfPage:
    """What is typed into a form stands apart from the page until the two are flattened."""
    source = document[index]
    if document.get_formtype() and raw.FPDFPage_GetAnnotCount(source):
        with closing(source):
            raw.FPDFPage_Flatten(source, raw.FLAT_NORMALDISPLAY)
        source = document[index]
    return source


def _read_page(document: pypdfium2.PdfDocument, index: int, scanner: Scanner) -> Page:
    with pdfium.LOCK, closing(_load(document, index)) as source:
        layer = TextLayer(source)
        rotation = source.get_rotation() // 90
        quarter = layer.direction(rotation)
        left, bottom, right, top = bounds = source.get_bbox()
        width, height = max(right - left, 1), max(top - bottom, 1)
        page = Page(index + 1, *((height, width) if quarter % 2 else (width, height)))
        page.turn = (quarter - rotation) % 4
        frame = pdfium.upright(bounds, quarter)
        drawing = Drawing(source, page, frame)
        pieces = layer.pieces(page, frame, blank_paper=not drawing.shapes)
    pieces = _visible(page, pieces, drawing)
    mark_garbled(pieces)
    runs = set_runs(page, pieces)
    garbled = [run for run in runs if run.garbled]
    render = partial(_render, document, index)
    if sum(len(run.text) for run in garbled) > sum(len(run.text) for run in runs) / 3:
        page.runs = [run for run in runs if not run.garbled]
        return scanner.page(page, render)
    searchable = sum(len(run.text) for run in runs if run.hidden) > 20
    pictured = drawing.pictures > (0.2 if runs else 0.03) or drawing.curves > 1500
    if pictured and not searchable and is_thin(page):
        whole = drawing.pictures > 0.8
        return scanner.page(page, partial(render, text=not whole), overprinted=whole)
    if garbled:
        scanner.mend(page, garbled, render)
    if searchable:
        page.scanned = True
        even_sizes(page.runs)
        page.notes.append("The text is the scanner's own OCR, which gives no confidence")
    elif 0.2 < drawing.pictures < 0.8:
        page.notes.append("A large picture beside the text was not read")
    return page


def _visible(page: Page, pieces: list[Piece], drawing: Drawing) -> list[Piece]:
    """Invisible text over a picture is its transcript. Anywhere else no reader would see it."""
    shown = [piece for piece in pieces if not piece.hidden]
    if drawing.pictures > 0.2 or drawing.curves > 1500 or len(shown) == len(pieces):
        return pieces
    page.notes.append("Invisible text was left out")
    return shown


def _render(
    document: pypdfium2.PdfDocument, index: int, text: bool = True, pixels: int = PIXELS
) -> "Image":
    with pdfium.LOCK, closing(document[index]) as source:
        if not text:
            for drawn in source.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
                raw.FPDFPageObj_SetIsActive(drawn, False)
        scale = min(pixels / span(*source.get_size()), 30_000 / max(source.get_size()))
        with closing(source.render(scale=scale, draw_annots=text)) as bitmap:
            image: Image = bitmap.to_pil().convert("RGB")
    return image
