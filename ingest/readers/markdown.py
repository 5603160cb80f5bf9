"""Markdown, read by line, since rulebooks put a paragraph on each without blank lines between."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from ..blocks import Block, Reading
from ..structure.labels import parse_label
from .tables import text_row
from .text import Wrapping, clean_lines

_HEADING = re.compile(r"(#{1,6})(?:\s+|(?=[^\x00-\x7f]))(.*)")
_RULE = re.compile(r"[-=*_ ]{3,}")
_DIVIDER = re.compile(r"[-:| ]+")
_LINK = re.compile(r"(!?)\[([^\[\]]*)\]\((?:[^()\s/#.]*[/#.][^()\s]*)?(?: \"[^\"]*\")?\)")
_PAIRED = re.compile(
    r"\*\*(?=[^\s*\d、，。；）])([^*]+)\*\*|(?<![\d*])\*\*(\d[^*]*)\*\*|`([^`]+)`|(?<![\w_])__([^_\s][^_]*)__(?!_)"
)
_STRUCK = re.compile(r"~~[^~]+~~|<(del|s)>[^<]*</\1>")
_TAG = re.compile(r"</?(?:a|b|i|u|p|em|strong|span|font|center|div|sup|sub|br|img)(?: [^<>]*)?/?>")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&#?\w{1,8};")


def read_markdown(name: str, text: str) -> Reading:
    lines = clean_lines(_without_comments(text))
    reading = Reading([], _front_title(lines))
    wrapping = Wrapping(lines)
    at = 0
    pending: list[str] = []
    while at < len(lines):
        blocks, after = _construct(name, lines, at)
        if blocks is None:
            pending.append(re.sub(r"^(?: {0,3}> )+|^>$", "", lines[at]))
        else:
            reading.blocks += [*map(_paragraph, wrapping.join(pending)), *blocks]
            pending = []
        at = after
    reading.blocks += map(_paragraph, wrapping.join(pending))
    reading.blocks = [block for block in reading.blocks if block.text]
    if "~~" in text and _STRUCK.search(text):
        reading.warnings.append("Struck-through text was left out.")
    return reading


def _without_comments(text: str) -> str:
    first, *others = text.split("<!--")
    return first + "".join(
        part.partition("-->")[2] if "-->" in part else "<!--" + part for part in others
    )


def _front_title(lines: list[str]) -> str:
    """Front matter stays as text, since it often holds the dates."""
    if lines[:1] != ["---"] or "---" not in lines[1:40]:
        return ""
    end = lines.index("---", 1)
    lines[end] = ""
    titles = (line[6:].strip(" '\"") for line in lines[:end] if line.startswith("title:"))
    return next(titles, "")


def _construct(name: str, lines: list[str], at: int) -> tuple[list[Block] | None, int]:
    """The heading, table or fenced text that starts at a line, and where it ends."""
    line = lines[at].strip()
    below = lines[at + 1].strip() if at + 1 < len(lines) else ""

    def until(ends: str, wanted: bool = True) -> int:
        found = (n for n in range(at + 1, len(lines)) if (ends in lines[n]) == wanted)
        return next(found, len(lines))

    if heading := _HEADING.fullmatch(line):
        title = heading[2].rstrip("#").strip() if heading[2].endswith((" #", "##")) else heading[2]
        return [Block(_inline(title), level=len(heading[1]))], at + 1
    if line.startswith("```"):
        end = until("```")  # converters fence whole documents, so this is read as any other text
        return [Block(text.strip()) for text in lines[at + 1 : end]], end + 1
    if "|" in line and "-" in below and "|" in below and _DIVIDER.fullmatch(below):
        end = until("|", wanted=False)
        return list(_table(at, [line, *lines[at + 2 : end]])), end
    if line.startswith(("<table", "<html><body><table")):
        from .html import fragment_blocks

        end = at + 1 if "</table>" in line else until("</table>") + 1
        blocks = fragment_blocks(name, "\n".join(lines[at:end]))
        return [replace(b, row=b.row and replace(b.row, table=at)) for b in blocks], end
    if _RULE.fullmatch(line) and line.strip("_"):
        return [], at + 1
    alone = at == 0 or not lines[at - 1].strip()
    if line and alone and re.fullmatch(r"={3,}|-{3,}", below) and not line.endswith(("。", ".")):
        return [Block(_inline(line), level=1 if below[0] == "=" else 2)], at + 2
    return None, at + 1


def _table(table: int, lines: list[str]) -> Iterator[Block]:
    for position, line in enumerate(lines):
        cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
        if block := text_row(table, map(_inline, cells), position == 0):
            yield block


def _paragraph(line: str) -> Block:
    if line.startswith(("- ", "* ", "+ ")) and (label := parse_label(_inline(line[2:]))):
        line = line if label.kind in ("1", "1.1") else line[2:]
    text = _inline(line)
    strong = _PAIRED.match(line) if line.startswith(("**", "__")) else None
    lead = len(_inline(strong[0])) if strong else 0
    return Block(text, bold=lead == len(text), lead=lead if lead < len(text) else 0)


def _inline(text: str) -> str:
    """Drop markup. Single asterisks stay: in a rule they mean multiplication."""
    text = _LINK.sub(lambda link: "" if link[1] else link[2], _STRUCK.sub("", text))
    text = _PAIRED.sub(lambda pair: pair[pair.lastindex or 0], text)
    text = _TAG.sub(lambda tag: " " if tag[0].startswith("<br") else "", text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPE.sub(r"\1", text)).strip()
