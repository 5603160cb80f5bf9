"""Tables of any format as blocks, one a row."""

import re
from collections.abc import Iterable, Iterator

from ..blocks import Block, Row
from ..structure.labels import Tier, parse_label

# A row is its cells from left to right. A merged cell is one object in each place it covers.
Cell = list[Block]

_WRAP = re.compile(r"(?<=[^\x00-\x7f])\n(?=[^\x00-\x7f])")
_REPEATED = 30  # characters


def text_row(table: int, texts: Iterable[str], header: bool = False) -> Block | None:
    return row_block(table, [[Block(text)] if text else [] for text in texts], header)


def row_block(
    table: int, row: list[Cell], header: bool = False, columns: list[Cell] | None = None
) -> Block | None:
    """None for an empty row. Empty cells inside a row stay, so that columns line up, and a short
    merged value is repeated under each of the header's `columns` that it covers."""
    row = row[: max((n + 1 for n, cell in enumerate(row) if cell), default=0)]
    if not row:
        return None
    regular = columns and len(distinct(columns)) == len(columns) and row[0] is not row[-1]
    shown: list[str] = []
    spread: list[str] = []
    for position, cell in enumerate(row):
        merged = position > 0 and cell is row[position - 1]
        spread.append(spread[-1] if merged else _text(cell))
        if not merged or (regular and len(spread[-1]) <= _REPEATED):
            shown.append(spread[-1])
    bold = all(block.bold for cell in row for block in cell)
    return Block(" | ".join(shown).strip(), bold=bold, row=Row(table, tuple(spread), header))


def table_blocks(table: int, rows: list[tuple[list[Cell], bool]]) -> Iterator[Block]:
    """Rows, each with whether it is marked as a header. A mere frame gives the text inside it."""
    cells = distinct(cell for row, _ in rows for cell in row)
    if all(len(distinct(row)) <= 1 for row, _ in rows) or any(map(_holds_a_document, cells)):
        yield from (block for cell in cells for block in cell)
        return
    columns: list[Cell] = []
    in_header = True
    for row, marked in rows:
        if in_header and len(distinct(columns)) > 1:
            in_header = marked or continues_header(columns, row)
        if block := row_block(table, row, in_header, None if in_header else columns):
            columns = row if in_header else columns
            yield block


def continues_header(header: list[Cell], row: list[Cell]) -> bool:
    """A header's second tier: one cell reaches down into it, and another is split by it."""
    if (
        row
        and not row[0]
        and any(cell and not above for cell, above in zip(row[1:], header[1:], strict=False))
    ):
        return not any(
            block.text[:1].isdecimal() for cell in row for block in cell
        )  # unmerged, as in CSV
    reaches = any(cell and cell is above for cell, above in zip(row, header, strict=False))
    return reaches and len(distinct(row)) > len(distinct(header))


def distinct(cells: Iterable[Cell]) -> list[Cell]:
    return list({id(cell): cell for cell in cells}.values())


def _text(cell: Cell) -> str:
    return _WRAP.sub("", "\n".join(block.text for block in cell)).replace("\n", " ")


def _holds_a_document(cell: Cell) -> bool:
    if len(cell) < 4:
        return False
    labels = [label for block in cell if (label := parse_label(block.text))]
    articles = sum(label.tier is Tier.ARTICLE for label in labels)
    sections = sum(label.kind == "一、" for label in labels)
    return articles >= 3 or (sections >= 2 and sum(len(block.text) for block in cell) > 800)
