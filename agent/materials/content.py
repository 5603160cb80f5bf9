"""Any file as lines of cells, by the readers of `ingest`. Nothing is written to disk."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...ingest.blocks import Block
from ...ingest.limits import open_package
from ...ingest.pages.layout.flow import lay_out
from ...ingest.pages.layout.lines import lines_of, phrases
from ...ingest.pages.page import Page, Run
from ...ingest.pages.read import is_paged, read_pages
from ...ingest.read import read_blocks
from ...ingest.readers.sheets import grids
from ...retrieval.decoding import decode
from ...retrieval.settings import Settings
from .text import Cell, Line, around

_OLE = b"\xd0\xcf\x11\xe0"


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
    if is_paged(data):
        pages = read_pages(name, data, settings, password)
        printed = ((page, line) for page in pages for line in lines_of(page.runs, page))
        lines = [
            printed_line(number, [printed_cell(number, page, run) for run in phrases(line)])
            for number, (page, line) in enumerate(printed, 1)
        ]
        return Content(lines=lines, pages=pages)
    packed = data.startswith((b"PK\x03\x04", _OLE))
    text = "" if packed else decode(data)
    start = text[:2000].lstrip("\ufeff \t\r\n").lower()
    if start.startswith("<") and "<einvoice" in start.replace(":einvoice", "<einvoice"):
        return Content(markup=text)
    if start.startswith(("<", "{\\rtf")) or (packed and not _is_workbook(name, data)):
        lines = _of_blocks(read_blocks(name, data, settings, password).blocks)
        return Content([lines], lines)
    sheets = [
        [Line(number, row, grid.name or None) for number, row in enumerate(grid.rows, 1)]
        for grid in grids(name, data)
    ]
    if packed:
        return Content(sheets, [line for sheet in sheets for line in sheet])
    # Prose must not be cut at its commas, as 1,000 would be.
    lines = sheets[0] if name.lower().endswith(".csv") else _of_text(text)
    return Content(sheets, lines)


def printed_cell(number: int, page: Page, run: Run) -> Cell:
    return Cell(run.text, number, None, page.number, page.box(run), run.confidence)


def printed_line(number: int, cells: list[Cell]) -> Line:
    return Line(number, [cell.text for cell in cells], None, cells)


def _is_workbook(name: str, data: bytes) -> bool:
    if data.startswith(_OLE):
        return "WordDocument".encode("utf-16-le") not in data
    package = open_package(name, data)
    parts = package.namelist()
    opendocument = "mimetype" in parts and b"spreadsheet" in package.read("mimetype")
    return opendocument or any(part.startswith("xl/") for part in parts)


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
