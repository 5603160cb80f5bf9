"""How a workbook shows its cells. A rate stored as 0.0345 is read as the 3.45% people see."""

import io
import re
import warnings
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from .kinds import Kind
from .sheets import Place

_LITERAL = r'"[^"]*"|\\.'
_DIRECTIVE = re.compile(r"\[[^\]$]*\]|\[\$(?=-)[^\]]*\]|[_*].")
_DIGITS = re.compile(rf"{_LITERAL}|(General|[#0?][#0?,]*(?:\.[#0?]*,*)?)")


class Look(NamedTuple):
    number_format: str = ""  # only where the cell holds a number
    bold: bool = False
    centred: bool = False


def looks(data: bytes, kind: Kind) -> dict[str, dict[Place, Look]]:
    sheets: dict[str, dict[Place, Look]] = {}
    found = _xlsx(data) if kind is Kind.XLSX else _xls(data) if kind is Kind.XLS else ()
    for sheet, place, look in found:
        if any(look):
            sheets.setdefault(sheet, {})[place] = look
    return sheets


def _xlsx(data: bytes) -> Iterator[tuple[str, Place, Look]]:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # about features it would lose on saving
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # exports often state them wrongly
            for cell in (c for row in sheet.iter_rows() for c in row if c.value is not None):
                shown = cell.number_format if cell.data_type == "n" else ""
                look = Look(shown, bool(cell.font.b), cell.alignment.horizontal == "center")
                yield sheet.title, (cell.row - 1, cell.column - 1), look


def _xls(data: bytes) -> Iterator[tuple[str, Place, Look]]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    for sheet in book.sheets():
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                style = book.xf_list[cell.xf_index]
                number = cell.ctype == xlrd.XL_CELL_NUMBER
                shown = book.format_map[style.format_key].format_str if number else ""
                bold = book.font_list[style.font_index].weight > 500
                yield (
                    sheet.name,
                    (row, column),
                    Look(shown or "", bold, style.alignment.hor_align == 2),
                )


def as_shown(stored: str, number_format: str) -> str:
    """Apply percent signs, decimal places and units. Any other format leaves the number alone."""
    if number_format == "General":
        return stored
    pattern = _DIRECTIVE.sub("", number_format.split(";")[0])
    pattern = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r'"\1"', pattern)
    digits = [found for found in _DIGITS.finditer(pattern) if found[1]]
    if len(digits) != 1 or digits[0][1].endswith(",") or not re.fullmatch(r"-?[\d.]{1,24}", stored):
        return stored
    before, shape, after = pattern[: digits[0].start()], digits[0][1], pattern[digits[0].end() :]
    number = Decimal(stored) * (100 if "%" in re.sub(_LITERAL, "", before + after) else 1)
    whole, _, fraction = shape.partition(".")
    if shape != "General" and len(stored) < 20 and len(fraction) < 9:
        # A figure that someone typed is never rounded; only the long tail of a result is.
        exact = -int(number.normalize().as_tuple().exponent)
        places = max(len(fraction), exact) if exact <= 6 else len(fraction)
        number = number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    body = format(number, ",f" if "," in shape else "f").zfill(whole.count("0"))
    return re.sub(r'["\\]', "", before + body + after).strip()
