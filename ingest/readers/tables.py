"""Tables of any format as blocks, one a row."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from ..blocks import Block, Row
from ..structure.labels import Tier, parse_label

# A row is its cells from left to right. A merged cell is one object in each place it covers.
Cell = list[Block]

_WRAP = re.compile(r"(?<=[^\x00-\x7f])\n(?=[^\x00-\x7f])")


def row_block(table: int, cells: Iterable[Cell], header: bool = False) -> Block | None:
    """None for an empty row. Empty cells inside a row stay, so that columns line up."""
    places = list(cells)
    while places and not places[-1]:
        places.pop()
    if not places:
        return None
    shown: list[str] = []
    spread: list[str] = []
    for _, run in groupby(places, key=id):
        cell, *others = run
        shown.append(_WRAP.sub("", "\n".join(b.text for b in cell)).replace("\n", " "))
        spread += [shown[-1]] * (len(others) + 1)
    bold = all(block.bold for cell in places for block in cell)
    return Block(" | ".join(shown).strip(), bold=bold, row=Row(table, tuple(spread), header))


def table_blocks(table: int, rows: list[tuple[list[Cell], bool]]) -> Iterator[Block]:
    """Rows, each with whether it is a header. A table that only frames text gives that text."""
    framing = all(len({id(cell) for cell in cells}) <= 1 for cells, _ in rows) or any(
        _holds_a_document(cell) for cell in _distinct(rows)
    )
    if framing:
        for cell in _distinct(rows):
            yield from cell
        return
    for cells, header in rows:
        if block := row_block(table, cells, header):
            yield block


def _distinct(rows: list[tuple[list[Cell], bool]]) -> Iterable[Cell]:
    return {id(cell): cell for cells, _ in rows for cell in cells}.values()


def _holds_a_document(cell: Cell) -> bool:
    if len(cell) < 4:
        return False
    labels = [label for block in cell if (label := parse_label(block.text))]
    articles = sum(label.tier is Tier.ARTICLE for label in labels)
    sections = sum(label.kind == "一、" for label in labels)
    return articles >= 3 or (sections >= 2 and sum(len(block.text) for block in cell) > 800)
