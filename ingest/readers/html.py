"""Web pages: the text a reader sees, as paragraphs, headings and table rows."""

import re
from collections.abc import Iterator
from itertools import count

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from ..blocks import Block, Reading
from .html_content import main_content, remove_unseen
from .tables import Cell, table_blocks

_BREAKS = {
    *("p", "div", "li", "ul", "ol", "dl", "dt", "dd", "section", "article", "main", "blockquote"),
    *("pre", "center", "header", "footer", "figure", "figcaption", "caption", "form", "hr", "br"),
    *("address", "aside", "details", "summary", "td", "th", "tr", "table"),
    *("h1", "h2", "h3", "h4", "h5", "h6"),
}
_BOLD = re.compile(r"font-weight:\s*(?:bold|[6-9]00)")
_CENTRED = re.compile(r"text-align:\s*center")
_SOURCE_WRAP = re.compile(r"(?<=[^\x00-\x7f]) ?\r(?=[^\x00-\x7f])")


def read_html(name: str, markup: str) -> Reading:
    page = parse(name, markup)
    titles = [page.css_first("meta[name=ArticleTitle i]"), page.css_first("title")]
    stated, tab = (
        " ".join((node.attributes.get("content") or node.text()).split()) if node else ""
        for node in titles
    )
    if page.body is None:
        return Reading([])
    remove_unseen(page)
    headings = [" ".join(node.text().split()) for node in page.css("h1, h2")]
    # The tab's title is the document's, followed by the site's.
    title = stated or next((text for text in headings if text and tab.startswith(text)), "")
    return Reading(_Flow(count()).read(main_content(page.body)), title)


def unwrap_archive(data: bytes) -> bytes:
    """The page inside a single-file web archive (.mht)."""
    import email

    pages = (
        p for p in email.message_from_bytes(data).walk() if p.get_content_type() == "text/html"
    )
    markup = next((page.get_payload(decode=True) for page in pages), b"")
    return markup if isinstance(markup, bytes) else b""


def parse(name: str, markup: str) -> LexborHTMLParser:
    return LexborHTMLParser(markup)


def fragment_blocks(markup: str) -> list[Block]:
    body = LexborHTMLParser(markup).body
    return _Flow(count()).read(body) if body else []


def table_rows(table: Node, tables: Iterator[int]) -> Iterator[tuple[list[Cell], bool]]:
    hanging: dict[int, tuple[Cell, int]] = {}  # by column: a cell and the rows it still covers
    for group in table.iter():
        for row in (child for child in group.iter() if child.tag == "tr"):
            own = [child for child in row.iter() if child.tag in ("td", "th")]
            places = {column: cell for column, (cell, _) in hanging.items()}
            hanging = {
                column: (cell, left - 1) for column, (cell, left) in hanging.items() if left > 1
            }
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
    text = (node.attributes.get(attribute) or "").strip()
    return int(text) if text.isdecimal() and len(text) < 7 and int(text) else default


class _Flow:
    """Gathers inline text until an element breaks the line."""

    def __init__(self, tables: Iterator[int]) -> None:
        self._tables = tables
        self._blocks: list[Block] = []
        self._runs: list[tuple[str, bool]] = []  # text, and whether it is bold
        self._marker = ""

    def read(self, root: Node) -> list[Block]:
        self._element(root, Block(""))
        self._flush(Block(""))
        return self._blocks

    def _element(self, node: Node, outer: Block) -> None:
        tag, attributes = node.tag or "", node.attributes
        style = (attributes.get("style") or "").lower()
        look = Block(
            "",
            level=int(tag[1]) if tag in _BREAKS and tag[1:].isdigit() else outer.level,
            bold=outer.bold or tag in ("b", "strong") or bool(_BOLD.search(style)),
            centred=outer.centred
            or "center" in (tag, attributes.get("align"))
            or bool(_CENTRED.search(style)),
        )
        if tag == "br" and look.level:
            self._runs.append(("\r", look.bold))
            return
        if tag in _BREAKS:
            self._flush(outer)
        if tag == "table":
            for caption in (child for child in node.iter() if child.tag == "caption"):
                self._element(caption, look)
            self._blocks += table_blocks(next(self._tables), list(table_rows(node, self._tables)))
        elif tag == "pre":
            self._blocks += [
                Block(line.strip()) for line in node.text().splitlines() if line.strip()
            ]
        else:
            self._children(node, look)
        if tag in _BREAKS:
            self._flush(look)

    def _children(self, node: Node, look: Block) -> None:
        style = (node.attributes.get("style") or "") if node.tag == "ol" else "none"
        position = _number(node, "start") - 1
        for child in node.iter(include_text=True):
            if child.is_text_node:
                text = re.sub(
                    r"[ \t\r\n]+",
                    lambda gap: "\r" if "\n" in gap[0] else " ",
                    child.text_content or "",
                )
                self._runs.append((text, look.bold))
            elif child.is_element_node:
                if child.tag == "li" and "none" not in style:
                    self._flush(look)
                    position = _number(child, "value", position + 1)
                    self._marker = list_marker(position, node.attributes.get("type") or style)
                self._element(child, look)

    def _flush(self, look: Block) -> None:
        runs, self._runs = self._runs, []
        text = _tidy("".join(piece for piece, _ in runs))
        if not text:
            return
        plain = next(
            (n for n, (piece, bold) in enumerate(runs) if piece.strip() and not bold), None
        )
        lead = len(_tidy("".join(piece for piece, _ in runs[: plain or 0])))
        marker, self._marker = self._marker, ""
        self._blocks.append(
            Block(
                marker + text,
                level=look.level,
                bold=plain is None,
                centred=look.centred,
                lead=lead and lead + len(marker),
                numbered=bool(marker),
            )
        )


def list_marker(position: int, style: str) -> str:
    from .word_numbers import spell

    if "cjk" in style or "chinese" in style:
        return spell(position, "chineseCounting") + "、"
    case = "upper" if style in ("A", "I") or "upper-" in style else "lower"
    if style in ("a", "A") or "-alpha" in style or "-latin" in style:
        return spell(position, case + "Letter") + ". "
    return (
        spell(position, case + "Roman" if style in ("i", "I") or "-roman" in style else "") + ". "
    )


def _tidy(text: str) -> str:
    """A line break in the source is no space between two Chinese characters."""
    text = _SOURCE_WRAP.sub("", text).replace("\r", " ").replace("\xa0", " ")
    return re.sub(" {2,}", " ", text.replace("\u200b", "").replace("\ufeff", "")).strip()
