"""Spreadsheets as grids of text: XLSX, XLS and CSV."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from itertools import count

from ...retrieval.errors import Unreadable
from .. import limits
from .kinds import Kind, kind_of, text_of

Place = tuple[int, int]  # row and column, from 0

_FAR_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{2,3})\d+"[^>/]*>')
_ROW = re.compile(rb' r="[A-Z]*(\d+)"')


@dataclass(slots=True)
class Grid:
    name: str
    rows: list[list[str]]  # as in the sheet, empty ones too; cells are stripped
    merges: list[tuple[Place, Place]] = field(default_factory=list)  # first and last place
    hidden: bool = False


def grids(name: str, data: bytes) -> list[Grid]:
    """Every sheet's stored values: numbers in full, dates in ISO form.

    Banks also export web pages and tab-separated text under the name .xls, and those are read.
    """
    kind = kind_of(name, data)
    if kind in (Kind.XLSX, Kind.XLS, Kind.OTHER_SHEET):
        return _workbook(name, data, kind)
    if kind is Kind.HTML:
        return [_web_tables(name, text_of(name, data))]
    if kind in (Kind.CSV, Kind.TEXT, Kind.MARKDOWN):
        return [_delimited(name, text_of(name, data).replace("\0", ""))]
    raise Unreadable(f"{name} is not a spreadsheet. Save it as .xlsx or .csv.")


def _workbook(name: str, data: bytes, kind: Kind) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    found = []
    try:
        if kind is Kind.XLSX:
            _check_extent(name, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name)
            last_row, last_column = sheet.end or (0, 0)
            _check_cells(name, (last_row + 1) * (last_column + 1))
            rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            hidden = about.visible != SheetVisibleEnum.Visible
            found.append(Grid(about.name, rows, sheet.merged_cell_ranges or [], hidden))
    except PasswordError as error:
        raise Unreadable(f"{name} is encrypted. Save it without its password.") from error
    except (CalamineError, *limits.ZIP_ERRORS) as error:
        raise Unreadable(
            f"{name} is damaged ({error}). Open it in Excel and save it again."
        ) from error
    return found


def _check_extent(name: str, data: bytes) -> None:
    """The reader allots memory for the whole rectangle, so one far cell could end the process."""
    package = limits.open_package(name, data)
    for part in package.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part):
            markup = limits.read_part(package, part)
            if columns := set(_FAR_CELL.findall(markup)):
                letters = max(columns, key=lambda column: (len(column), column))
                width = sum((letter - 64) * 26**n for n, letter in enumerate(reversed(letters)))
                last = max(markup.rfind(b"v>"), markup.rfind(b"is>"))
                row = _ROW.match(markup, max(markup.rfind(b' r="', 0, last), 0))
                _check_cells(name, width * int(row[1] if row else 1))


def _check_cells(name: str, cells: int) -> None:
    if cells > limits.CELLS:
        raise Unreadable(
            f"{name} is too large: a sheet spans {cells:,} cells, and the limit is "
            f"{limits.CELLS:,}. Delete stray cells far from the table, or split the sheet."
        )


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float):  # Excel keeps 15 digits; the rest is binary noise
        return format(Decimal(f"{value:.15g}"), "f")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def _web_tables(name: str, markup: str) -> Grid:
    from .html import parse, table_rows

    rows = []
    for table in parse(name, markup).css("table:not(:has(table))"):
        for cells, _ in table_rows(table, count()):
            repeated = [n > 0 and cell is cells[n - 1] for n, cell in enumerate(cells)]
            rows.append(
                [
                    "" if again else " ".join(b.text for b in cell)
                    for cell, again in zip(cells, repeated, strict=True)
                ]
            )
    return Grid("", rows)


def _delimited(name: str, text: str) -> Grid:
    # Banks end each cell with a tab, so that Excel leaves its digits alone.
    sample = re.sub(r'\t(?="?[,;|])', "", text[:50_000])

    def agreement(delimiter: str) -> float:
        rows = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max((rows * (width - 1) ** 0.25 for width, rows in widths.items()), default=0)

    stated = re.match(r'"?sep=(.)"?\r?\n', text)
    try:
        delimiter = stated[1] if stated else max(",\t;|", key=agreement)
        body = io.StringIO(text[stated.end() :] if stated else text, newline="")
        reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True)
        rows = [[_unguarded(cell.strip()) for cell in row] for row in reader]
    except csv.Error as error:
        raise Unreadable(
            f"{name} is not valid CSV ({error}). Look for an unclosed quote."
        ) from error
    _check_cells(name, sum(map(len, rows)))
    return Grid("", [[], *rows] if stated else rows)


def _unguarded(cell: str) -> str:
    """Exports write ="0012" so that Excel keeps the zeros."""
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell
