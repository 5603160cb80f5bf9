"""Tell a web page's document from what is hidden and from the site around it."""

import re

from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from selectolax.lexbor import LexborNode as Node

from ..structure.labels import Tier, parse_label

_NEVER_TEXT = (
    "script, style, noscript, template, svg, iframe, object, select, button, textarea, nav, "
    "dialog, del, s, strike, [role=navigation], [role=search], [role=banner], [role=contentinfo]"
)
_HIDING_CLASSES = "[hidden], .hidden, .hide, .sr-only, .visually-hidden, .d-none"
_HIDES = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SIMPLE_SELECTOR = re.compile(r"\w*[.#][A-Za-z_][\w-]*")
_FURNITURE = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|menu|footer|foot|sidebar|breadcrumbs?|crumbs?|share|toolbar"
    r"|copyright|cookies?|modal|related)(?:$|[\s_-])",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[。；]|[a-z)][.;](?:\s|$)")
_TEXT_ELEMENTS = ("p", "h2", "h3", "h4", "h5", "h6", "ol", "pre", "blockquote", "-text")


def remove_unseen(page: LexborHTMLParser) -> None:
    selectors = [_HIDING_CLASSES]
    for sheet in page.css("style:not([media=print])"):
        selectors += _hiding_rules(sheet.text())
    _remove(page.css(_NEVER_TEXT))
    hidden = [
        node for node in page.css("body [style]") if _HIDES.search(node.attributes["style"] or "")
    ]
    try:
        matched = page.css(", ".join(f"body :is({selector})" for selector in selectors))
    except SelectolaxError:
        matched = []
    hidden += [node for node in matched if "display" not in (node.attributes.get("style") or "")]
    # Some sites hide the whole page until a script shows it.
    whole = _sentences(page.body) if page.body else 0
    _remove([node for node in hidden if not whole or _sentences(node) < 0.9 * whole])


def main_content(body: Node) -> Node:
    """The smallest element that holds the document. A page with no site around it is kept whole."""
    whole = _sentences(body)
    _remove(
        [
            node
            for node in body.css("div, ul, footer, aside, header, table, section")
            if _is_furniture(node, whole)
        ]
    )
    content, node = body, body
    while children := [
        c
        for c in node.iter(include_text=True)
        if c.is_element_node or (c.text_content or "").strip()
    ]:
        weights = [_sentences(child) for child in children]
        main = children[weights.index(max(weights))]
        others = [child for child in children if child.mem_id != main.mem_id]
        if main.tag in _TEXT_ELEMENTS or max(weights) < 0.8 * sum(weights) or not max(weights):
            break
        if any(map(_is_document_text, others)):
            break
        if main.tag == "tr" and any(map(_is_title_row, others)):
            _remove([row for row in others if _linked_share(row) > 0.3])
            return node.parent if node.parent and node.tag == "tbody" else node
        node = main
        if any(other.is_element_node and other.css_first("a[href], input") for other in others):
            content = main  # only what has links or forms is known to be the site's
    return content


def _remove(nodes: list[Node]) -> None:
    for node in {node.mem_id: node for node in nodes}.values():
        node.decompose(recursive=False)


def _hiding_rules(sheet: str) -> list[str]:
    """Plain class and id rules, outside @media blocks."""
    selectors: list[str] = []
    depth, before = 0, ""
    for text, brace in re.findall(r"([^{}]*)([{}]|$)", sheet):
        if brace == "}" and depth == 1 and _HIDES.search(text):
            selectors += filter(_SIMPLE_SELECTOR.fullmatch, map(str.strip, before.split(",")))
        depth, before = max(0, depth + (1 if brace == "{" else -1)), text.rpartition("*/")[2]
    return selectors


def _sentences(node: Node) -> int:
    return len(_SENTENCE_END.findall(node.text(separator=" ")))


def _linked_share(node: Node) -> float:
    linked = sum(len(link.text(strip=True)) for link in node.css("a[href]"))
    return linked / max(len(node.text(strip=True)), 1)


def _is_furniture(node: Node, whole: int) -> bool:
    attributes = node.attributes
    named = _FURNITURE.search(f"{node.tag} {attributes.get('id')} {attributes.get('class')}")
    if named:
        return _sentences(node) <= 0.3 * whole and not _has_clause(node)
    return (
        len(node.css("a[href]")) >= 3
        and _linked_share(node) > 0.7
        and _sentences(node) <= 0.1 * whole
    )


def _has_clause(node: Node) -> bool:
    lines = node.text(separator="\n", strip=True).split("\n")
    return _sentences(node) > 0 and any(
        (label := parse_label(line)) and (label.tier is Tier.ARTICLE or label.kind == "一、")
        for line in lines
    )


def _is_title_row(row: Node) -> bool:
    """A page laid out as a table keeps its title and date in a row of their own."""
    return row.is_element_node and bool(row.css_first("h1, h2, h3")) and not _linked_share(row)


def _is_document_text(node: Node) -> bool:
    if node.is_text_node:
        return _sentences(node) > 0
    if not node.text(strip=True) or _linked_share(node) > 0.3:
        return False
    return node.tag in (*_TEXT_ELEMENTS, "table") or _sentences(node) > 2 or _has_clause(node)
