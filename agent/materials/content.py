"""Any file as lines of cells, by the readers of `ingest`. Nothing is written to disk."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from ...ingest.blocks import Block
from ...ingest.limits import ZIP_ERRORS, open_package, read_part
from ...ingest.pages.layout.flow import lay_out
from ...ingest.pages.layout.lines import lines_of, phrases
from ...ingest.pages.page import Page, Run
from ...ingest.pages.read import read_pages
from ...ingest.read import read_blocks
from ...ingest.readers.kinds import Kind, kind_of, text_of
from ...ingest.readers.sheets import grids
from ...retrieval.settings import Settings
from .text import Cell, Line, around

_INVOICE = re.compile(rb"[^\w<]{0,200}(?:<[?!].{0,1000}?)?<(?:\w+:)?EInvoice\b", re.DOTALL)


@dataclass(slots=True)
class Content:
    sheets: list[list[Line]] = field(default_factory=list)  # where a table may be
    lines: list[Line] = field(default_factory=list)  # for reading as a document
    pages: list[Page] = field(default_factory=list)
    markup: str = ""  # of an XML file

    def paragraphs(self) -> Iterator[Cell]:
        """With wrapped lines joined."""
        if not self.pages:
            yield from (cell for line in self.lines for cell in line.located())
            return
        for number, block in enumerate(lay_out(self.pages).blocks, 1):
            page = block.regions[0].page if block.regions else None
            box = around(region.box for region in block.regions if region.page == page)
            sure = min((region.confidence for region in block.regions), default=1)
            for text in block.row.cells if block.row else (block.text,):
                yield Cell(text, number, None, page, box, sure)


def open_content(name: str, data: bytes, settings: Settings, password: str | None) -> Content:
    if _INVOICE.match(data[:2000].replace(b"\0", b"")):
        return Content(markup=text_of(name, data))
    kind = kind_of(name, data)
    if kind is Kind.PAGED:
        if markup := _attached_invoice(name, data):
            return Content(markup=markup)
        pages = read_pages(name, data, settings, password)
        printed = ((page, line) for page in pages for line in lines_of(page.runs, page))
        lines = [
            printed_line(number, [printed_cell(number, page, run) for run in phrases(line)])
            for number, (page, line) in enumerate(printed, 1)
        ]
        return Content(lines=lines, pages=pages)
    if kind in (Kind.DOCX, Kind.OLD_WORD, Kind.HTML, Kind.MHTML):
        lines = _of_blocks(read_blocks(name, data, settings).blocks)
        return Content([lines], lines)
    sheets = [
        [Line(number, row, grid.name or None) for number, row in enumerate(grid.rows, 1)]
        for grid in grids(name, data)
        if not grid.hidden
    ]
    if kind in (Kind.TEXT, Kind.MARKDOWN):  # prose must not be cut at the comma of 1,000
        return Content(sheets, _of_text(text_of(name, data)))
    return Content(sheets, [line for sheet in sheets for line in sheet])


def printed_cell(number: int, page: Page, run: Run) -> Cell:
    return Cell(run.text, number, None, page.number, page.box(run), run.confidence)


def printed_line(number: int, cells: list[Cell]) -> Line:
    return Line(number, [cell.text for cell in cells], None, cells)


def _attached_invoice(name: str, data: bytes) -> str:
    """The tax office's own XML, where an OFD package carries it."""
    if data.startswith(b"PK"):
        with suppress(*ZIP_ERRORS, RuntimeError), open_package(name, data) as package:
            for member in package.infolist():
                markup = member.filename.lower().endswith(".xml")
                if markup and _INVOICE.match(part := read_part(package, member)):
                    return text_of(name, part)
    return ""


def _of_blocks(blocks: Iterable[Block]) -> list[Line]:
    return [
        Line(number, list(block.row.cells) if block.row else [block.text])
        for number, block in enumerate(blocks, 1)
    ]


def _of_text(text: str) -> list[Line]:
    """Markdown's tables, bullets and bold are undone, but not the stars of a masked number."""
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        line = line.strip().lstrip("#> ").removeprefix("- ")
        if line.startswith("**") and line.count("**") % 2 == 0:
            line = line.replace("**", "")
        if line.strip("|-: "):
            cells = line.strip("|").replace("|", "\t").split("\t")
            lines.append(Line(number, [cell.strip() for cell in cells]))
    return lines
