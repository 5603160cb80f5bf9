"""Plain text: a paragraph a line, unless the lines were wrapped at a fixed width."""

import re

from ..blocks import Block, Reading
from ..structure.labels import Tier, parse_label
from .tables import text_row

_CLOSED = tuple("。；：！？.;:!?")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\u200b\ufeff]")


def read_text(text: str) -> Reading:
    lines = clean_lines(text)
    wrapped = Wrapping(lines)
    blocks: list[Block] = []
    for paragraph in wrapped.join(lines):
        cells = paragraph.split("\t")
        if len(cells) > 2 and all(cells[:3]):  # pasted from a spreadsheet
            table = last.table if blocks and (last := blocks[-1].row) else len(blocks)
            blocks += filter(None, [text_row(table, map(str.strip, cells))])
        else:
            blocks.append(Block(paragraph))
    return Reading(blocks)


def clean_lines(text: str) -> list[str]:
    return _CONTROLS.sub("", text).splitlines()


class Wrapping:
    """Knows the column a file was wrapped at, if it was."""

    def __init__(self, lines: list[str]) -> None:
        filled = [line.rstrip() for line in lines if line.strip()]
        widths = sorted(map(_width, filled))
        edge = widths[len(widths) * 19 // 20] if widths else 0
        full = [line for line in filled if _width(line) >= 0.85 * edge]
        cut = sum(not line.endswith((*_CLOSED, "|")) and "\t" not in line for line in full)
        self._edge = (
            edge
            if 40 <= edge <= 130 and cut >= max(3, 0.6 * len(full), 0.2 * len(filled))
            else None
        )

    def join(self, lines: list[str]) -> list[str]:
        """The paragraphs that these lines make."""
        paragraphs: list[list[str]] = []
        previous = ""
        for line in lines:
            if text := line.strip():
                if not self._runs_on(previous, line):
                    paragraphs.append([])
                elif previous[-1].isascii() and text[0].isascii():
                    paragraphs[-1].append(" ")
                paragraphs[-1].append(text)
            previous = line.rstrip()
        return ["".join(parts) for parts in paragraphs]

    def _runs_on(self, previous: str, line: str) -> bool:
        if not previous or "\t" in line.strip():
            return False
        text = line.strip()
        label = parse_label(text)
        if text[0].islower() and not label and previous[-1].isascii():
            return len(previous) >= 40 and not previous.endswith(_CLOSED)
        if self._edge is None:
            return False
        word = len(text.split()[0]) if text[0].isascii() else 0
        if _width(previous) + word < 0.88 * self._edge or line.startswith("\u3000"):
            return False
        if label and (label.tier is Tier.ITEM or label.kind in ("一、", "（一）")):
            return False
        if label:  # a cross-reference has no space after it
            return bool(text[label.end : label.end + 1].strip()) and not previous.endswith(_CLOSED)
        return previous.isascii() or not previous.endswith(_CLOSED)


def _width(line: str) -> int:
    """Columns taken, a Chinese character counting two."""
    return (len(line) + len(line.encode(errors="replace"))) // 2
