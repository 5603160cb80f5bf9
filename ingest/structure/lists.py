"""一、（一）1.（1）: headings in a notice, and mere text under an article. Decide which."""

from dataclasses import replace

from .labels import Label, Tier
from .lines import Line, run_in_title
from .nodes import Node, deepest

_ARABIC = ("1.", "1、")
_LONG_ARTICLE = 2000  # characters


class Lists:
    def __init__(self, lines: list[Line], chinese: bool) -> None:
        self._lines, self._chinese = lines, chinese
        self._previous: dict[Line, Line] = {}  # the item that a line counts on from
        self._continued: set[Line] = set()
        expected: dict[tuple[str, int], Line] = {}
        for line in lines:
            if (label := line.label) and label.tier is Tier.LIST:
                if (
                    label.kind == "I."
                    and len(label.text) == 2
                    and (letter := ("A.", ord(label.text[0]) - 64)) in expected
                ):
                    line.label = label = replace(label, kind="A.", number=(letter[1],))
                if before := expected.pop((_family(label.kind), label.number[0]), None):
                    self._previous[line] = before
                    self._continued.add(before)
                expected[_family(label.kind), label.number[0] + 1] = line
        self._mark_groups()
        self._inside_articles = self._has_sprawling_article()
        named = sum(line.unnumbered or bool(line.label and line.titled) for line in lines)
        self._only_paragraphs = named < 3

    def _mark_groups(self) -> None:
        """In some instruments "一、总则" stands where 第一章 would."""
        articles_follow = False
        leading = []
        for line in reversed(self._lines):
            label = line.label
            if (
                articles_follow
                and label
                and label.kind in ("一、", "（一）", "I.", "壹、")
                and line.titled
            ):
                leading.append(line)
            else:
                articles_follow = label is not None and label.tier is Tier.ARTICLE
        grouped: dict[str, int] = {}
        for line in reversed(leading):
            if (label := line.label) and (
                line.block.level or label.number[0] in (1, grouped.get(label.kind, 0) + 1)
            ):
                before = self._previous.get(line)
                if line.block.level or not (
                    before and not before.groups_articles and before.index == line.index - 1
                ):
                    line.groups_articles = True
                    grouped[label.kind] = label.number[0]

    def _has_sprawling_article(self) -> bool:
        """Where an article runs for pages, as in insurance terms, people cite its 一、 parts."""
        size, divided, inside = 0, False, False
        for line in self._lines:
            label = line.label
            if (
                (label
                and (
                    label.tier in (Tier.ANNEX, Tier.DIVISION, Tier.ARTICLE) or line.groups_articles
                ))
                or line.top
            ):
                size, divided, inside = 0, False, label is not None and label.tier is Tier.ARTICLE
            if label and label.kind == "一、":
                divided = True
                if inside and size > _LONG_ARTICLE and self._has_article_after(line):
                    return True
            size += len(line.text) if divided else 0
        return False

    def _has_article_after(self, line: Line) -> bool:
        """What follows the last article is an annex without a name, and not its parts."""
        last = next(
            other
            for other in reversed(self._lines)
            if other.label and other.label.tier is Tier.ARTICLE
        )
        return last.index > line.index

    def depth(self, stack: list[Node], line: Line, label: Label) -> int | None:
        """How many open headings stay open above this item, or None if it is text."""
        article = deepest(stack, lambda node: node.tier is Tier.ARTICLE)
        floor = 0
        if article is not None:
            opened = any(node.kind == "一、" for node in stack[article:])
            if not (self._inside_articles and (opened or label.kind == "一、")):
                return self._beside_article(stack, line, label)
            floor = article + 1
        if line.parent_of_decimals:
            tops = (
                n
                for n, node in enumerate(stack)
                if n >= floor and (node.is_decimal or node.kind in _ARABIC)
            )
            return next(tops, len(stack))
        family, number = _family(label.kind), label.number[0]
        peers = [
            n
            for n in range(floor, len(stack))
            if _family(stack[n].kind) == family and not stack[n].line.groups_articles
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
        marked = line.block.level or line.block.numbered
        if number == 1:
            again = [n for n in peers if stack[n].kind == label.kind and not stack[n].is_decimal]
            if again and not (
                stack[again[-1]].line.stands_out
                and not line.stands_out
                and label.kind in _ARABIC
                and len(again) == 1
            ):
                return again[-1]
            return (
                self._below(stack, label, floor)
                if marked
                or line in self._continued
                or line.titled
                or label.kind != "1."
                or len(line.rest) > 4
                else None
            )
        near = [n for n in peers if 0 <= number - stack[n].number[0] <= 3]
        if near:
            return near[-1]
        if (
            marked
            or line in self._continued
            or line in self._previous
            or (number == 2 and not peers)
        ):
            return (
                peers[-1]
                if peers and not stack[peers[-1]].is_decimal
                else self._below(stack, label, floor)
            )
        return None

    def _beside_article(self, stack: list[Node], line: Line, label: Label) -> int | None:
        """An item under an article is its text, unless the file marks it as a higher heading."""
        level = line.block.level
        return next(
            (n for n, node in enumerate(stack) if level and (node.level or 0) >= level), None
        )

    def _below(self, stack: list[Node], label: Label, floor: int) -> int:
        """一、 is never under （一） or 1."""
        order = ("壹、", "一、", "（一）", "1.", "（1）")
        if label.kind not in order[:3]:
            return len(stack)
        lower = order[order.index(label.kind) + 1 :]
        inner = (
            n
            for n in range(floor, len(stack))
            if _family(stack[n].kind) in lower
            and not stack[n].is_decimal
            and not (stack[n].line.titled and n == len(stack) - 1 and stack[n].line.stands_out)
        )
        return next(inner, len(stack))

    def _may_follow(self, node: Node, line: Line) -> bool:
        return (
            self._chinese
            or ((node.line.look[0], node.line.stands_out) == (line.look[0], line.stands_out)
            and (
                not node.line.titled
                or line.titled
                or bool(run_in_title(line))
                or (not node.is_decimal
                and self._previous.get(line) is node.line)
            ))
        )

    def _may_head(self, stack: list[Node], line: Line, label: Label) -> bool:
        if line.block.level:
            return True
        parent = stack[-1] if stack else None
        if self._chinese:
            if label.kind == "A." or self._under_lettered_item(line, label):
                return False
            if label.kind == "（1）":
                return (
                    parent is None or parent.kind not in ("1", "1.1", "") or self._heads_text(line)
                )
            return (
                label.kind not in _ARABIC
                or parent is None
                or parent.label is not None
                or self._heads_text(line)
            )
        if label.kind == "（1）":
            return False
        if self._heads_text(line) or (line.titled and line.stands_out):
            return line.stands_out or parent is None or parent.kind != "1.1"
        if parent and parent.kind == "1.1":
            return False
        if run_in_title(line) and (
            line.block.lead or not parent or parent.tier is not None or self._only_paragraphs
        ):
            return True
        return (
            label.kind == "1."
            and (self._only_paragraphs or not stack)
            and not any(node.label for node in stack[1:])
        )

    def _heads_text(self, line: Line) -> bool:
        following = self._lines[line.index + 1 : line.index + 2]
        if not (line.titled or not line.rest) or not following or following[0].unnumbered:
            return False
        before = self._previous.get(line)
        in_a_row = self._previous.get(following[0]) is line or (
            before and before.index == line.index - 1
        )
        return not in_a_row

    def _under_lettered_item(self, line: Line, label: Label) -> bool:
        if label.kind != "（1）" or label.number != (1,) or not line.index:
            return False
        above = self._lines[line.index - 1].label
        return above is not None and above.tier is Tier.ITEM

    def returns_to(self, stack: list[Node], line: Line) -> int | None:
        """After the last of a list of one-paragraph items, text belongs to their parent again."""
        if len(stack) < 2 or line.label or line.barred:
            return None
        last = stack[-1].line
        if (
            stack[-1].tier is not Tier.LIST
            or last.index != line.index - 1
            or last in self._continued
        ):
            return None
        first = last
        while before := self._previous.get(first):
            if before.index != first.index - 1:
                return None
            first = before
        introduced = first is not last and self._lines[first.index - 1].text.endswith(("：", ":"))
        return len(stack) - 1 if introduced and last.text.endswith(("。", ".")) else None


def _family(kind: str) -> str:
    """Typists mix 1. and 1、 within a list."""
    return "1." if kind in _ARABIC else kind
