"""Where a heading goes. Each function gives how many open headings stay open above it."""

from .labels import LETTERED, Label, Tier
from .lines import Line
from .nodes import Node, deepest, outermost
from .title import is_apart
from .unnumbered import run_in_capitals

# Other divisions, such as Part and Title, nest in the order that the document opens them.
_ORDER = {"卷": 0, "编": 1, "篇": 1, "分编": 2, "章": 3, "节": 4, "chapter": 3, "section": 4}
_WIDE = (Tier.ANNEX, Tier.DIVISION)


def annex_depth(stack: list[Node], label: Label) -> int:
    same = deepest(stack, lambda node: node.kind == label.kind)
    if same is not None:
        return same
    outer = deepest(stack, lambda node: node.kind in ("附件", "annex"))
    if outer is not None and label.kind in ("附表", "附", "appendix"):
        return outer + 1
    return outermost(stack, lambda node: node.label or not (node.line.top or node.level == 1))


def unit_depth(stack: list[Node], line: Line, label: Label) -> int:
    """For a division or an article."""

    def closes(node: Node) -> bool:
        if node.kind == label.kind:
            return True
        if not node.label or node.tier is Tier.ANNEX or label.kind == "principle":
            return False
        if node.level and node.level < (line.block.level or 0) and node.tier is not Tier.ARTICLE:
            return False
        if node.line.groups_articles:
            return label.kind in ("编", "篇", "章")
        return node.tier is not Tier.DIVISION or _ORDER.get(node.kind, -1) > _ORDER.get(
            label.kind, 9
        )

    return outermost(stack, closes)


def decimal_depth(stack: list[Node], label: Label) -> int | None:
    number = label.counted

    def is_parent(node: Node) -> bool:
        if node.is_decimal:
            return len(node.number) < len(number) and number[: len(node.number)] == node.number
        return (
            len(number) > 1
            and node.tier is not Tier.LIST
            and node.number == (number[0] % LETTERED,)
        )

    def closes(node: Node) -> bool:
        item = node.kind in ("1.", "1、", "（1）") or (len(number) == 1 and not node.line.titled)
        return node.is_decimal or (node.tier is Tier.LIST and item)

    parent = deepest(stack, is_parent)
    article = deepest(stack, lambda node: node.tier is Tier.ARTICLE)
    if article is not None and (parent is None or parent < article):
        return None
    if number[0] > LETTERED and label.text[1].isdecimal() and parent is None:
        return None  # outside annex A, "A1" is a grade or a paper size
    if parent is not None and (stack[parent].is_decimal or parent == article):
        return parent + 1
    return outermost(stack, closes)


def past_unnumbered(stack: list[Node], line: Line, label: Label, depth: int) -> int:
    """Close the unnumbered headings that a numbered one is no part of."""
    while depth and not stack[depth - 1].label and not _holds(stack[:depth], line, label):
        depth -= 1
    level = line.block.level
    return outermost(
        stack[:depth], lambda node: level and not node.label and (node.level or 0) >= level
    )


def _holds(stack: list[Node], line: Line, label: Label) -> bool:
    node = stack[-1]
    listed = label.tier is Tier.LIST and label.kind != "1" and not line.parent_of_decimals
    if is_apart(node.line):
        return listed and not line.stands_out and not line.block.level and label.kind != "一、"
    if node.line.top or run_in_capitals(node.line):
        return True
    if label.tier is Tier.DECIMAL and any(other.number[:1] == label.number[:1] for other in stack):
        return False  # a side heading between 1.3 and 1.3.2
    if node.level and line.block.level:
        return node.level < line.block.level
    if node.level:
        return label.tier is not Tier.DIVISION or not any(other.label for other in stack)
    peer = (
        line.stands_out and line.titled and node.line.look == line.look and label.kind != "（一）"
    )
    return listed and label.kind not in ("一、", "I.") and node.line.look >= line.look and not peer


def unnumbered_depth(
    stack: list[Node], line: Line, below: Label | None, chinese: bool
) -> int | None:
    if line.top:
        return 0
    if line.block.level:
        return _marked_depth(stack, line.block.level)
    if run_in_capitals(line):
        if any(node.tier is Tier.ARTICLE for node in stack):
            return None
        numbered = deepest(stack, lambda node: node.label is not None)
        return outermost(stack, lambda node: not node.label, numbered or 0)
    if below and below.tier is Tier.ARTICLE:
        return len(stack)  # its caption

    def is_peer(node: Node) -> bool:
        by_look = not (node.label or node.level or node.line.top or run_in_capitals(node.line))
        return by_look and node.line.look == line.look

    if (peer := deepest(stack, is_peer)) is not None:
        return peer
    # Chinese numbers its headings; a bold line under one is a table's name or emphasis.
    if any(node.tier is Tier.ARTICLE or (chinese and node.label) for node in stack):
        return None
    depth = len(stack)
    while depth and _yields(stack[depth - 1], line):
        depth -= 1
    return depth


def _marked_depth(stack: list[Node], level: int) -> int:
    if (peer := outermost(stack, lambda node: (node.level or 0) >= level)) < len(stack):
        return peer
    marked = deepest(stack, lambda node: node.level is not None)
    return outermost(
        stack,
        lambda node: not node.line.top and (level == 1 or node.tier not in _WIDE),
        0 if marked is None else marked + 1,
    )


def _yields(node: Node, line: Line) -> bool:
    """Whether a heading known by its look alone closes an open one."""
    if run_in_capitals(node.line) or (node.line.top and not is_apart(node.line)):
        return False
    if not node.label:
        return node.line.look < line.look or (node.line.look == line.look and not node.level)
    if node.tier in _WIDE:
        return line.larger and bool(node.line.rest) and line.look >= node.line.look
    is_paragraph = not node.heading.title or bool(node.line.rest and not node.line.titled)
    return is_paragraph or node.line.look[0] < line.look[0]
