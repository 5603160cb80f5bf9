"""Table rows put into words, so that a cell is read with its header and unit."""

import re
from collections.abc import Iterator

from .cutting import Span

_RULE = re.compile(r"[\s|:+-]*")
_UNIT = re.compile(r"[（(](?:单位[：:])?([^（()）]{1,12})[）)]")
_TABLE_UNIT = re.compile(r"单位[：:]\s*(?:人民币)?([万亿千]?元|%)")
_BARE = re.compile(r"[≤≥<>]?[\d,.]+(?:[-~至][\d,.]+)?")


def cells(line: str) -> list[str]:
    if "|" not in line and "\t" not in line.strip():
        return []
    return [cell.strip(" *") for cell in re.split(r"[|\t]", line.strip().strip("|"))]


def lines(text: str) -> Iterator[Span]:
    return (line.span() for line in re.finditer(r"[^\n\r]+", text) if line[0].strip())


def rows(text: str, context: str = "") -> dict[Span, list[str]]:
    """For each line of a table, a `header value` for each cell. Headers and rules have none."""
    header = next(filter(None, map(cells, context.splitlines())), [])
    stated = _TABLE_UNIT.search(f"{context}\n{text}")
    found: dict[Span, list[str]] = {}
    spans = list(lines(text))
    for index, (start, end) in enumerate(spans):
        row = cells(text[start:end])
        if not row:
            header = []
        elif _RULE.fullmatch(text, start, end):
            found[start, end] = []
        elif not header and index + 1 < len(spans) and cells(text[slice(*spans[index + 1])]):
            header = row
            found[start, end] = []
        else:
            names = header + [""] * (len(row) - len(header))
            unit = stated[1] if stated else ""
            found[start, end] = [
                _worded(name, cell, unit) for name, cell in zip(names, row, strict=False) if cell
            ]
    return found


def _worded(name: str, cell: str, unit: str) -> str:
    if own := _UNIT.search(name):
        name, unit = name.replace(own[0], ""), own[1]
    if _BARE.fullmatch(cell):
        cell += f" {unit}" if unit.isascii() else "个月" if unit == "月" else unit
    return f"{name} {cell}".strip()
