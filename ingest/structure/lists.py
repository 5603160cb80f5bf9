"""一、（一）1.（1） are headings in a notice, and mere text under an article. Decide which."""

from dataclasses import replace

from .labels import Label, Tier
from .lines import Line, run_in_title
from .nodes import Node, deepest, outermost

_ARABIC = ("1.", "1、")
_ORDER = ("壹、", "一、", "（一）", "1.", "（1）")
_LONG_ARTICLE = 800  # characters in its 一、 parts


class Lists:
    def __init__(self, lines: list[Line], chinese: bool) -> None:
        self._lines, self._chinese = lines, chinese
        self._previous = _link_items(lines)
        self._continued = set(self._previous.values())
        self._inside_articles = _has_sprawling_article(lines)
        named = sum(line.unnumbered or bool(line.label and line.titled) for line in lines)
        self._only_paragraphs = named < 3

    def depth(self, stack: list[Node], line: Line, label: Label) -> int | None:
        """How many open headings stay open above this item, or None if it is text."""
        floor = 0
        if (article := deepest(stack, lambda node: node.tier is Tier.ARTICLE)) is not None:
            floor = article + 1
            kinds = {label.kind, *(node.kind for node in stack[floor:])}
            if not self._inside_articles or "一、" not in kinds:
                level = line.block.level  # unless the file marks it as the higher heading
                peer = outermost(stack, lambda node: level and (node.level or 0) >= level)
                return peer if peer < len(stack) else None
        if line.parent_of_decimals:
            return outermost(stack, lambda node: node.is_decimal or node.kind in _ARABIC, floor)
        number = label.number[0]
        peers = [
            n for n in range(floor, len(stack)) if _family(stack[n].kind) == _family(label.kind)
        ]
        counting = [
            n
            for n in peers
            if stack[n].number[0] + 1 == number and self._may_follow(stack[n], line)
        ]
        if counting:
            return max(counting, key=lambda n: (stack[n].line.look == line.look, n))
        if not self._may_head(stack, line, label):
            return None
        if number == 1:
            again = [
                n for n in peers if stack[n].kind == label.kind and not _contains(stack[n], line)
            ]
            return again[-1] if again else _below(stack, label, floor)
        if near := [n for n in peers if 0 <= number - stack[n].number[0] <= 3]:
            return near[-1]
        vouched = line.block.level or line.block.numbered or (number == 2 and not peers)
        if vouched or line in self._continued or line in self._previous:
            return (
                peers[-1]
                if peers and not stack[peers[-1]].is_decimal
                else _below(stack, label, floor)
            )
        return None

    def returns_to(self, stack: list[Node], line: Line) -> int | None:
        """After the last of a list of one-paragraph items, text belongs to their parent again."""
        if len(stack) < 2 or stack[-1].tier is not Tier.LIST or line.label or line.barred:
            return None
        first = last = stack[-1].line
        if last.index != line.index - 1 or last in self._continued:
            return None
        while before := self._previous.get(first):
            if before.index != first.index - 1:
                return None
            first = before
        introduced = first is not last and self._lines[first.index - 1].text.endswith(("：", ":"))
        return len(stack) - 1 if introduced and last.text.endswith(("。", ".")) else None

    def _may_follow(self, node: Node, line: Line) -> bool:
        """English numbers its paragraphs too, so paragraph 4 may come under heading 3."""
        if self._chinese:
            return True
        if (node.line.look[0], node.line.stands_out) != (line.look[0], line.stands_out):
            return False
        if line.titled or not node.line.titled:
            return True
        return self._previous.get(line) is node.line and (
            not node.is_decimal or bool(run_in_title(line))
        )

    def _may_head(self, stack: list[Node], line: Line, label: Label) -> bool:
        if line.block.level:
            return True
        parent = stack[-1] if stack else None
        if self._chinese:
            return self._may_head_chinese(parent, line, label)
        if label.kind == "（1）":
            return False
        in_clause = parent is not None and parent.kind == "1.1"
        if self._heads_text(line) or (line.titled and line.stands_out):
            return line.stands_out or not in_clause
        if in_clause:
            return False
        if run_in_title(line) and (line.block.lead or not parent or parent.label):
            before = self._previous.get(line)  # one of a run of plain paragraphs is one too
            return not before or any(node.line is before for node in stack) or not stack
        unheaded = self._only_paragraphs or not stack
        return label.kind == "1." and unheaded and not any(node.label for node in stack[1:])

    def _may_head_chinese(self, parent: Node | None, line: Line, label: Label) -> bool:
        if label.kind == "A.":
            return line.titled and line.stands_out
        if not parent or _family(label.kind) not in ("1.", "（1）"):
            return True
        # Directly under a named section or a decimal clause, these are a plain list.
        plain = ("", "1", "1.1") if label.kind == "（1）" else ("",)
        return parent.kind not in plain or self._heads_text(line)

    def _heads_text(self, line: Line) -> bool:
        """A name with text under it, and not one of several short items in a row."""
        below = next(iter(self._lines[line.index + 1 : line.index + 2]), None)
        if not below or not (line.titled if line.rest else below.titled):
            return False
        before = self._previous.get(line)
        in_a_row = self._previous.get(below) is line or (before and before.index == line.index - 1)
        return not in_a_row and (not below.unnumbered or not line.rest)


def _family(kind: str) -> str:
    """Typists mix 1. and 1、 within a list."""
    return "1." if kind in _ARABIC else kind


def _contains(node: Node, line: Line) -> bool:
    """Whether a new "1." is a list within this heading, rather than a restart beside it."""
    return node.is_decimal or (node.kind in _ARABIC and node.line.stands_out > line.stands_out)


def _below(stack: list[Node], label: Label, floor: int) -> int:
    """一、 is never under a （一） or 1. of the running text."""
    lower = _ORDER[_ORDER.index(label.kind) + 1 :] if label.kind in _ORDER[:3] else ()

    def closes(node: Node) -> bool:
        heading = node.is_decimal or (
            node is stack[-1] and node.line.titled and node.line.stands_out
        )
        return _family(node.kind) in lower and not heading

    return outermost(stack, closes, floor)


def _link_items(lines: list[Line]) -> dict[Line, Line]:
    """Each item with the one it counts on from. Titles that count on across articles group them."""
    previous: dict[Line, Line] = {}
    expected: dict[tuple[str, int], Line] = {}
    article = -1
    for line in lines:
        label = line.label
        if label and label.tier is Tier.ARTICLE:
            article = line.index
        if not label or label.tier is not Tier.LIST:
            continue
        letter = ord(label.text[0]) - ord("A") + 1
        if label.kind == "I." and len(label.text) == 2 and ("A.", letter) in expected:
            line.label = label = replace(label, kind="A.", number=(letter,))  # I. after H.
        if before := expected.pop((_family(label.kind), label.number[0]), None):
            previous[line] = before
            if before.index < article and before.titled and line.titled and label.kind != "1":
                before.groups_articles = line.groups_articles = True
        expected[_family(label.kind), label.number[0] + 1] = line
        below = next((x.label for x in lines[line.index + 1 : line.index + 2]), None)
        if line.titled and label.number == (1,) and below and below.tier is Tier.ARTICLE:
            line.groups_articles = label.kind in ("一、", "（一）", "I.")
    return previous


def _has_sprawling_article(lines: list[Line]) -> bool:
    """Where an article runs for a page, as in insurance terms, people cite its 一、 parts."""
    size, inside = 0, False
    for line in lines:
        tier = line.label.tier if line.label else None
        if tier in (Tier.ANNEX, Tier.DIVISION, Tier.ARTICLE) or line.groups_articles or line.top:
            if inside and tier is Tier.ARTICLE and size > _LONG_ARTICLE:
                return True
            size, inside = 0, tier is Tier.ARTICLE
        elif size or (line.label and line.label.kind == "一、"):
            size += len(line.text)
    return False
