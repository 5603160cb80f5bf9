"""Spreadsheets as grids of text: XLSX, XLS and CSV."""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal

from ...retrieval.decoding import decode
from ...retrieval.errors import Unreadable


@dataclass(slots=True)
class Grid:
    name: str
    rows: list[list[str]]  # as in the sheet, empty ones too; cells are stripped


def grids(name: str, data: bytes) -> list[Grid]:
    """Every sheet's stored values: numbers in full, dates in ISO form."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(name, data)
    return [_delimited(name, decode(data))]


def _workbook(name: str, data: bytes) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            Grid(
                title,
                [
                    [_text(v) for v in row]
                    for row in book.get_sheet_by_name(title).to_python(skip_empty_area=False)
                ],
            )
            for title in book.sheet_names
        ]
    except CalamineError as error:
        raise Unreadable(f"{name} cannot be read as a workbook: {error}") from error


def _text(value: object) -> str:
    if isinstance(value, float):
        return format(Decimal(f"{value:.15g}"), "f")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value).strip()


def _delimited(name: str, text: str) -> Grid:
    def agreement(delimiter: str) -> int:
        rows = csv.reader(io.StringIO(text[:50_000], newline=""), delimiter=delimiter)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max((count * (width - 1) for width, count in widths.items()), default=0)

    rows = csv.reader(io.StringIO(text, newline=""), delimiter=max(",\t;|", key=agreement))
    return Grid("", [[cell.strip() for cell in row] for row in rows])
