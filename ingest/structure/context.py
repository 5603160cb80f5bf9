"""What a line needs in order to be read alone: its lead-in, or its table's header and unit."""

import re
from collections.abc import Iterator

from .labels import parse_label
from .lines import Line

_LONGEST = 300  # characters
_HEADER_LINES = 6
_TABLE_NOTE = re.compile(r"[单單]位|^续?附?表|(?i:^table|in (?:thousands|millions))")
_BOUNDARIES = (re.compile(r"[。！？；]|[.!?;]\s"), re.compile(r"[，、]|\s"))


def lead_in(line: Line) -> str:
    """The end of a paragraph that introduces a list, or nothing."""
    if line.block.row or not line.text.endswith(("：", ":", "—", "–")):
        return ""
    if len(line.text) <= _LONGEST:
        return line.text
    tail = line.text[-_LONGEST:]
    boundary = next(filter(None, (pattern.search(tail[:-1]) for pattern in _BOUNDARIES)), None)
    return tail[boundary.end() :] if boundary else tail


def contexts(lines: list[Line], headers: dict[int, list[str]]) -> Iterator[list[str]]:
    """One for each line of a section. `headers` is kept by table, since one may span sections."""
    lead_ins: list[tuple[str, str]] = []  # each with the kind of label that it bears itself
    in_header = False
    for position, line in enumerate(lines):
        if row := line.block.row:
            above = lines[position - 1].block.row if position else None
            if above and len(above.cells) == len(row.cells) and not row.header:
                headers.setdefault(row.table, headers[above.table])  # redrawn after a page break
            if row.table not in headers:
                headers[row.table], in_header = _notes(lines[max(position - 2, 0) : position]), True
            header = headers[row.table]
            yield [text for _, text in lead_ins] + header
            # Unless the file says otherwise, the first row of several cells is the header.
            in_header = in_header and (row.header or not any(" | " in text for text in header))
            if in_header and len(header) < _HEADER_LINES:
                header.append(line.text[: 3 * _LONGEST])
            continue
        label = parse_label(line.text) if position else None
        kinds = [kind for kind, _ in lead_ins]
        if label and label.kind in kinds:
            del lead_ins[kinds.index(label.kind) :]
        elif not label and not line.block.note and (lead_in(line) or _ends_list(lines, position)):
            lead_ins.clear()
        yield [text for _, text in lead_ins]
        if text := lead_in(line):
            lead_ins.append((label.kind if label else "", text))


def _ends_list(lines: list[Line], position: int) -> bool:
    """A plain paragraph after a numbered item, with no further item after it."""
    around = lines[max(position - 1, 0) : position + 2 : 2]
    numbered = [parse_label(line.text) is not None for line in around]
    return position > 1 and numbered[0] and not any(numbered[1:])


def _notes(above: list[Line]) -> list[str]:
    """The caption and the unit, which stand just above a table."""
    short = [line for line in above if not line.block.row and len(line.text) < 80]
    return [line.text for line in short if _TABLE_NOTE.search(line.text) or line.titled]
