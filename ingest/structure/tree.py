"""Nest the headings, and give every block the path it stands under."""

import re
from dataclasses import dataclass, field

from ...retrieval.outline import Heading
from .labels import LETTERED, Label, Tier
from .lines import Line, is_scanned, is_title, run_in_title
from .lists import Lists
from .nodes import Node, deepest
from .sequences import counted
from .unnumbered import is_apart, run_in_capitals

_ORDER = {"卷": 0, "编": 1, "篇": 1, "分编": 2, "章": 3, "节": 4, "chapter": 3, "section": 4}


@dataclass(slots=True)
class Section:
    """Consecutive lines under one path. The first `named` of them only name the heading."""

    path: tuple[Heading, ...]
    lines: list[Line] = field(default_factory=list)
    named: int = 0
    caption: int = 0  # lines above the label that give it its title
    tier: Tier | None = None


def build_sections(lines: list[Line], chinese: bool) -> list[Section]:
    return _Tree(lines, chinese).build()


class _Tree:
    def __init__(self, lines: list[Line], chinese: bool) -> None:
        self.lines, self.chinese = lines, chinese
        self.stack: list[Node] = []
        self.lists = Lists(lines, chinese)
        self.sections = [Section(())]
        self.latest: dict[str, list[Node]] = {}  # by kind: the stack at its last heading

    def build(self) -> list[Section]:
        taken = -1
        for line in self.lines:
            if line.index <= taken:
                continue
            depth = self._depth(line)
            if depth is not None:
                taken = self._open(line, depth)
                continue
            depth = 0 if line.top else self.lists.returns_to(self.stack, line)
            if depth is not None and depth < len(self.stack):
                del self.stack[depth:]
                self.sections.append(Section(self._path()))
            self.sections[-1].lines.append(line)
        return [section for section in self.sections if section.lines]

    def _path(self) -> tuple[Heading, ...]:
        return tuple(node.heading for node in self.stack)

    def _depth(self, line: Line) -> int | None:
        """How many open headings stay open above this line, or None if it is no heading."""
        label = line.label
        if line.unnumbered:
            return self._unnumbered_depth(line)
        if not label or label.tier is Tier.ITEM:
            return None
        if label.tier is Tier.ANNEX:
            depth = self._annex_depth(line, label)
        elif label.tier is Tier.DECIMAL or label.kind == "1":
            depth = self._decimal_depth(label)
        elif label.tier is Tier.LIST and not line.groups_articles:
            depth = self.lists.depth(self.stack, line, label)
        else:
            depth = self._unit_depth(line, label)
        return depth if depth is None else self._past_unnumbered(line, label, depth)

    def _annex_depth(self, line: Line, label: Label) -> int | None:
        same = deepest(self.stack, lambda node: node.kind == label.kind)
        if same is not None:
            if label.kind == "form" and self.stack[same].number == label.number:
                return same
            return same
        if (
            label.kind == "附表"
            and (outer := deepest(self.stack, lambda n: n.kind == "附件")) is not None
        ):
            return outer + 1
        return next(
            (
                n
                for n, node in enumerate(self.stack)
                if node.label or not (node.line.top or node.level == 1)
            ),
            len(self.stack),
        )

    def _unit_depth(self, line: Line, label: Label) -> int:
        earlier = self.latest.get(label.kind)
        is_open = any(node.kind == label.kind for node in self.stack)
        if (
            earlier
            and not is_open
            and label.number > earlier[-1].number
            and label.number[0] - earlier[-1].number[0] == 1
        ):
            if (
                any(node.tier is Tier.ANNEX and node not in earlier for node in self.stack)
                and self.stack[-1].tier is not Tier.DIVISION
            ):
                self.stack[:] = earlier  # the annex was set inside the text, which now goes on
        for depth, node in enumerate(self.stack):
            if node.kind == label.kind and (
                node.line.groups_articles or label.tier is not Tier.LIST
            ):
                return depth
            if not node.label or node.tier is Tier.ANNEX:
                continue
            if (
                node.level
                and line.block.level
                and node.level < line.block.level
                and node.tier is not Tier.ARTICLE
            ):
                continue
            if node.line.groups_articles:
                if label.tier is Tier.DIVISION:
                    return depth
            elif node.tier is not Tier.DIVISION or _ORDER.get(node.kind, -1) > _ORDER.get(
                label.kind, 9
            ):
                return depth
        return len(self.stack)

    def _decimal_depth(self, label: Label) -> int | None:
        number = counted(label)

        def is_parent(node: Node) -> bool:
            if node.is_decimal:
                return len(node.number) < len(number) and number[: len(node.number)] == node.number
            first = number[0] % LETTERED
            return len(number) > 1 and node.number == (first,) and node.tier is not Tier.LIST

        article = deepest(self.stack, lambda node: node.tier is Tier.ARTICLE)
        parent = deepest(self.stack, is_parent)
        if article is not None and (parent is None or parent < article):
            return None
        first = next((n for n, node in enumerate(self.stack) if node.is_decimal), None)
        if parent is not None and (self.stack[parent].is_decimal or parent == article):
            return parent + 1
        if first is not None:
            return first
        # A list in the text before does not hold the numbered clauses.
        listed = (
            n
            for n, node in enumerate(self.stack)
            if node.tier is Tier.LIST
            and (node.kind in ("1.", "1、", "（1）") or (len(number) == 1 and not node.line.titled))
        )
        return next(listed, len(self.stack))

    def _past_unnumbered(self, line: Line, label: Label, depth: int) -> int:
        """Close the unnumbered headings that a numbered one is not part of."""
        while (
            depth
            and not (node := self.stack[depth - 1]).label
            and not self._holds(node, line, label)
        ):
            depth -= 1
        level = line.block.level
        peer = next(
            (
                n
                for n, node in enumerate(self.stack[:depth])
                if level and not node.label and (node.level or 0) >= level
            ),
            None,
        )
        return depth if peer is None else peer

    def _holds(self, node: Node, line: Line, label: Label) -> bool:
        listed = label.tier is Tier.LIST and label.kind != "1" and not line.parent_of_decimals
        if is_apart(node.line):
            return listed and not line.stands_out and not line.block.level
        if node.line.top or run_in_capitals(node.line):
            return True
        if node.level and line.block.level:
            return node.level < line.block.level
        if label.tier is Tier.DECIMAL and any(
            other.number == label.number[:1] for other in self.stack
        ):
            return False
        if node.level:
            return (
                label.tier is not Tier.DIVISION
                or node.level == 1
                or not any(other.label for other in self.stack)
            )
        return (
            listed
            and label.kind not in ("一、", "I.")
            and node.line.look >= line.look
            and not (line.stands_out and not self.chinese and node.line.look == line.look)
        )

    def _unnumbered_depth(self, line: Line) -> int | None:
        stack, level = self.stack, line.block.level
        if line.top or (run_in_capitals(line) and not any(node.label for node in stack)):
            return 0
        if level:
            for depth, node in enumerate(stack):
                if (node.level or 0) >= level:
                    return depth
            marked = deepest(stack, lambda node: node.level is not None)
            inner = (
                n
                for n, node in enumerate(stack)
                if (marked is None or n > marked)
                and not node.line.top
                and (level == 1 or node.tier not in (Tier.ANNEX, Tier.DIVISION))
            )
            return next(inner, len(stack))
        following = self.lines[line.index + 1].label if line.index + 1 < len(self.lines) else None
        if following and following.tier is Tier.ARTICLE:
            return len(stack)  # its caption
        same = deepest(
            stack,
            lambda node: (
                not node.label
                and not node.level
                and node.line.look == line.look
                and not run_in_capitals(node.line)
            ),
        )
        if same is not None:
            return same
        if any(node.tier is Tier.ARTICLE or (self.chinese and node.label) for node in stack):
            return None
        depth = len(stack)
        while depth and _yields(stack[depth - 1], line):
            depth -= 1
        return depth

    def _open(self, line: Line, depth: int) -> int:
        """Start a section at this heading, and return the index of its last line."""
        label, previous = line.label, self.sections[-1]
        title, own, named = self._title(line)
        caption: list[Line] = []
        if label and depth < len(self.stack) and _is_caption(self.stack[-1], previous, line):
            caption = self.sections.pop().lines
            title = title or self.stack[-1].heading.title
        del self.stack[depth:]
        if label and label.tier is Tier.DECIMAL and is_scanned(line.block):
            self._restore_parents(line, label)
        self.stack.append(Node(line, Heading(self._printed(label), title)))
        if label:
            self.latest[label.kind] = list(self.stack)
        named = len(caption) + len(own) if named else 0
        self.sections.append(
            Section(self._path(), caption + own, named, len(caption), label.tier if label else None)
        )
        return own[-1].index

    def _restore_parents(self, line: Line, label: Label) -> None:
        """OCR can lose a short heading, but 4.2.1 still stands under 4 and 4.2."""
        parts = label.text.split(".")
        known = len(self.stack[-1].number) if self.stack and self.stack[-1].is_decimal else 0
        if len(parts) != len(label.number) or (
            not known and any(node.label for node in self.stack)
        ):
            return
        for length in range(known + 1, len(parts)):
            if label.number[length - 1]:
                lost = Label(
                    Tier.DECIMAL, "1.1", label.number[:length], ".".join(parts[:length]), 0
                )
                self.stack.append(
                    Node(
                        Line(line.index, line.block, lost, "", True, False, False),
                        Heading(lost.text),
                    )
                )

    def _printed(self, label: Label | None) -> str:
        if not label:
            return ""
        return label.text if self.chinese else label.text.removesuffix(".")

    def _title(self, line: Line) -> tuple[str, list[Line], bool]:
        """The heading's title, the lines it takes, and whether they hold nothing else."""
        if not line.label:
            if capitals := run_in_capitals(line):
                return capitals, [line], len(line.text) <= len(capitals) + 1
            return _tidy(line.text), [line], line.titled
        if line.titled:
            return _tidy(line.rest), [line], True
        if line.rest and not re.fullmatch(r"[(（].{2,12}[)）]", line.rest):
            return run_in_title(line) or _topic(line), [line], False
        own = [line]
        for other in self.lines[line.index + 1 : line.index + 3]:
            if other.label or other.barred or not is_title(other.text, other.stands_out):
                break
            own.append(other)
            if not re.fullmatch(r"[(（].*[)）]", other.text):  # （规范性附录） precedes the title
                break
        return _tidy(own[-1].rest), own, True


def _yields(node: Node, line: Line) -> bool:
    """Whether an unnumbered heading, known by its look alone, closes an open one."""
    if run_in_capitals(node.line) or (node.line.top and not is_apart(node.line)):
        return False
    if not node.label:
        return node.line.look <= line.look and not (node.level and node.line.look == line.look)
    if not node.heading.title or (not node.line.titled and node.line.rest):
        return node.tier not in (Tier.ANNEX, Tier.DIVISION)
    return node.line.look[0] < line.look[0] and node.tier not in (Tier.ANNEX, Tier.DIVISION)


def _is_caption(node: Node, section: Section, line: Line) -> bool:
    """An unnumbered heading with nothing under it but the clause that closes it."""
    clause = line.label is not None and line.label.tier in (Tier.ARTICLE, Tier.DECIMAL)
    return (
        clause
        and not line.titled
        and not node.label
        and section.lines == [node.line]
        and node.line.titled
    )


def _topic(line: Line) -> str:
    """The first words of "（一）严格准入。各行应…" name it."""
    opening = re.match(r"([^，,。：:；]{2,24})(?:[。：].|：$)", line.rest)
    return opening[1] if opening and line.label and line.label.tier is Tier.LIST else ""


def _tidy(title: str) -> str:
    title = " ".join(title.split()).rstrip(":：.")
    if title.startswith("【") and title.endswith("】"):
        title = title[1:-1]
    return (
        title.replace(" ", "") if re.fullmatch(r"[^\x00-\x7f](?: [^\x00-\x7f])+", title) else title
    )
