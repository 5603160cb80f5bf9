"""Web pages: the text a reader sees, as paragraphs, headings and table rows."""

import email
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count, takewhile

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from ...retrieval.errors import Unreadable
from .. import limits
from ..blocks import Block, Reading
from .html_content import main_content, remove_unseen
from .tables import Cell, table_blocks
from .word_numbers import integer, spell

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BREAKS = {
    *("p", "div", "li", "ul", "ol", "dl", "dt", "dd", "section", "article", "main", "blockquote"),
    *("pre", "center", "header", "footer", "figure", "figcaption", "caption", "form", "hr", "br"),
    *("address", "aside", "details", "summary", "td", "th", "tr", "table", *_HEADINGS),
}
_NESTING = re.compile(r"(?i)<(/?)(div|ul|ol|section|blockquote|table)\b")
_BOLD = re.compile(r"font-weight:\s*(?:bold|[6-9]00)")
_CENTRED = re.compile(r"text-align:\s*center")
_SOURCE_WRAP = re.compile(r"(?<=[^\x00-\x7f])\n(?=[^\x00-\x7f])")
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def read_html(name: str, markup: str) -> Reading:
    page = parse(name, markup)
    stated, tab = (
        " ".join((node.attributes.get("content") or node.text()).split()) if node else ""
        for node in (page.css_first("meta[name=ArticleTitle i]"), page.css_first("title"))
    )
    if page.body is None:
        return Reading([])
    warnings = ["Struck-through text was left out."] if page.css_first("del, s, strike") else []
    remove_unseen(page)
    # A tab shows the document's title and then the site's, so a heading must confirm it.
    headings = (" ".join(node.text().split()) for node in page.css("h1, h2, h3, [class*=title]"))
    title = stated or max((text for text in headings if tab.startswith(text)), key=len, default="")
    return Reading(_Flow(count()).read(main_content(page.body)), title, warnings)


def unwrap_archive(data: bytes) -> bytes:
    """The page inside a single-file web archive (.mht)."""
    parts = email.message_from_bytes(data).walk()
    pages = (
        part.get_payload(decode=True) for part in parts if part.get_content_type() == "text/html"
    )
    return next((page for page in pages if isinstance(page, bytes)), b"")


def parse(name: str, markup: str) -> LexborHTMLParser:
    depth = 0
    for closing, tag in _NESTING.findall(markup):
        depth = max(0, depth + (-1 if closing else 1) * (10 if tag.lower() == "table" else 1))
        if depth > limits.HTML_DEPTH:
            raise Unreadable(f"{name} nests its elements too deeply. Print it to PDF instead.")
    return LexborHTMLParser(markup)


def fragment_blocks(name: str, markup: str) -> list[Block]:
    body = parse(name, markup).body
    return _Flow(count()).read(body) if body else []


def table_rows(table: Node, tables: Iterator[int]) -> Iterator[tuple[list[Cell], bool]]:
    hanging: dict[int, tuple[Cell, int]] = {}  # by column: a cell and the rows it still covers
    for group in table.iter():
        for row in (child for child in group.iter() if child.tag == "tr"):
            own = [child for child in row.iter() if child.tag in ("td", "th")]
            places = {column: cell for column, (cell, _) in hanging.items()}
            hanging = {column: (cell, n - 1) for column, (cell, n) in hanging.items() if n > 1}
            column = 0
            for element in own:
                cell, height = _Flow(tables).read(element), _number(element, "rowspan")
                for _ in range(min(_number(element, "colspan"), 64)):
                    while column in places:
                        column += 1
                    places[column] = cell
                    if height > 1:
                        hanging[column] = cell, height - 1
            header = group.tag == "thead" or all(element.tag == "th" for element in own)
            yield [places.get(n, []) for n in range(max(places, default=-1) + 1)], header


def _number(node: Node, attribute: str, default: int = 1) -> int:
    return integer((node.attributes.get(attribute) or "").strip()) or default


class _Flow:
    """Gathers inline text until an element breaks the line."""

    def __init__(self, tables: Iterator[int]) -> None:
        self._tables = tables
        self._blocks: list[Block] = []
        self._runs: list[tuple[str, bool]] = []  # text, and whether it is bold
        self._marker = ""
        # A stack instead of recursion: old pages leave thousands of <font> tags open.
        self._steps: list[Callable[[], None]] = []

    def read(self, root: Node) -> list[Block]:
        self._enter(root, Block(""))
        while self._steps:
            self._steps.pop()()
        self._flush(Block(""))
        return self._blocks

    def _enter(self, node: Node, outer: Block, marker: str = "") -> None:
        tag = node.tag or ""
        if node.is_text_node or tag == "sup" or (tag == "br" and outer.level):
            text = node.text() or "\n"
            raised = tag == "sup" and text.isdecimal()  # or 5<sup>1</sup> would read as 51
            self._runs.append((text.translate(_SUPERSCRIPT) if raised else text, outer.bold))
            return
        if not node.is_element_node:
            return
        look = _look(node, outer)
        if tag in _BREAKS:
            self._flush(outer)
            self._steps.append(partial(self._flush, look))
            self._marker = marker or self._marker
        if tag == "table":
            for caption in (child for child in node.iter() if child.tag == "caption"):
                self._blocks += _Flow(self._tables).read(caption)
            self._blocks += table_blocks(next(self._tables), list(table_rows(node, self._tables)))
        elif tag == "pre":
            self._blocks += [Block(line.strip()) for line in node.text().splitlines()]
        else:
            steps = [partial(self._enter, child, look, mark) for child, mark in _children(node)]
            self._steps += reversed(steps)

    def _flush(self, look: Block) -> None:
        runs, self._runs = self._runs, []
        if not (text := _joined(runs)):
            return
        lead = len(_joined(list(takewhile(lambda run: run[1] or not run[0].strip(), runs))))
        marker, self._marker = self._marker, ""
        bold = lead == len(text)
        lead = 0 if bold or not lead else lead + len(marker)
        self._blocks.append(
            replace(look, text=marker + text, bold=bold, lead=lead, numbered=bool(marker))
        )


def _look(node: Node, outer: Block) -> Block:
    attributes = node.attributes
    style = (attributes.get("style") or "").lower()
    centred = "center" in (node.tag, attributes.get("align")) or _CENTRED.search(style)
    return Block(
        "",
        level=_HEADINGS.get(node.tag or "", outer.level),
        bold=outer.bold or node.tag in ("b", "strong") or bool(_BOLD.search(style)),
        centred=outer.centred or bool(centred),
    )


def _children(node: Node) -> Iterator[tuple[Node, str]]:
    """Each child, with the number that a browser draws before it."""
    style = node.attributes.get("type") or node.attributes.get("style") or ""
    position = _number(node, "start") - 1
    for child in node.iter(include_text=True):
        if node.tag == "ol" and child.tag == "li" and "none" not in style:
            position = _number(child, "value", position + 1)
            yield child, _marker(position, style)
        else:
            yield child, ""


def _marker(position: int, style: str) -> str:
    if "cjk" in style or "chinese" in style:
        return spell(position, "chineseCounting") + "、"
    case = "upper" if style in ("A", "I") or "upper-" in style else "lower"
    if style in ("a", "A") or "-alpha" in style or "-latin" in style:
        return spell(position, case + "Letter") + ". "
    roman = style in ("i", "I") or "-roman" in style
    return spell(position, case + "Roman" if roman else "decimal") + ". "


def _joined(runs: list[tuple[str, bool]]) -> str:
    """A line break in the source is no space between two Chinese characters."""
    text = re.sub("[\u200b\ufeff]", "", "".join(piece for piece, _ in runs))
    text = re.sub(r"[ \t\r\n\xa0]+", lambda gap: "\n" if "\n" in gap[0] else " ", text)
    return _SOURCE_WRAP.sub("", text).replace("\n", " ").strip()
