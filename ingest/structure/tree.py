"""Walk the lines with a stack of open headings, and give each the path it stands under."""

import re
from dataclasses import dataclass, field, replace

from ...retrieval.outline import Heading
from . import nesting
from .labels import Label, Tier
from .lines import Line, is_scanned, is_title, run_in_title, tidy
from .lists import Lists
from .nodes import Node
from .unnumbered import run_in_capitals

_ASIDE = re.compile(r"[(（][^()（）]{2,12}[)）]")  # such as （规范性附录）
_TOPIC = re.compile(r"([^，,。：:；]{2,24})(?:[。：].|：$)")  # of （一）严格准入。各行应…


@dataclass(slots=True)
class Section:
    """Consecutive lines under one path."""

    path: tuple[Heading, ...]
    lines: list[Line] = field(default_factory=list)
    named: int = 0  # how many of the lines do nothing but name the heading


def build_sections(lines: list[Line], chinese: bool) -> list[Section]:
    return _Tree(lines, chinese).build()


class _Tree:
    def __init__(self, lines: list[Line], chinese: bool) -> None:
        self._lines, self._chinese = lines, chinese
        self._lists = Lists(lines, chinese)
        self._stack: list[Node] = []
        self._sections = [Section(())]
        self._before_annex: list[Node] = []

    def build(self) -> list[Section]:
        taken = -1
        for line in self._lines:
            if line.index <= taken:
                continue
            if (depth := self._depth(line)) is not None:
                taken = self._open(line, depth)
                continue
            depth = 0 if line.top else self._lists.returns_to(self._stack, line)
            if depth is not None and depth < len(self._stack):
                del self._stack[depth:]
                self._sections.append(Section(self._path()))
            self._sections[-1].lines.append(line)
        return [section for section in self._sections if section.lines]

    def _path(self) -> tuple[Heading, ...]:
        return tuple(node.heading for node in self._stack)

    def _depth(self, line: Line) -> int | None:
        """How many open headings stay open above this line, or None if it is no heading."""
        label, stack = line.label, self._stack
        if line.unnumbered:
            below = next((x.label for x in self._lines[line.index + 1 : line.index + 2]), None)
            return nesting.unnumbered_depth(stack, line, below, self._chinese)
        if not label or label.tier is Tier.ITEM:
            return None
        self._track_annex(label)
        depth: int | None
        if label.tier is Tier.ANNEX:
            depth = nesting.annex_depth(stack, label)
        elif label.tier is Tier.DECIMAL or label.kind == "1":
            depth = nesting.decimal_depth(stack, label)
        elif label.tier is Tier.LIST and not line.groups_articles:
            depth = self._lists.depth(stack, line, label)
        else:
            depth = nesting.unit_depth(stack, line, label)
        return None if depth is None else nesting.past_unnumbered(stack, line, label, depth)

    def _track_annex(self, label: Label) -> None:
        """An annex set in the middle of the text ends where the text's count goes on."""
        if not any(node.tier is Tier.ANNEX for node in self._stack):
            self._before_annex = list(self._stack) if label.tier is Tier.ANNEX else []
        elif label.tier is not Tier.ANNEX:
            if label.number == (1,):
                self._before_annex = [
                    node for node in self._before_annex if node.kind != label.kind
                ]
            before = (*label.number[:-1], label.number[-1] - 1)
            if any((node.kind, node.number) == (label.kind, before) for node in self._before_annex):
                self._stack[:] = self._before_annex

    def _open(self, line: Line, depth: int) -> int:
        """Start a section at this heading, and return the index of its last line."""
        label = line.label
        title, own, named = self._title(line)
        if depth < len(self._stack) and self._follows_caption(line):
            self._sections.pop()
            title = self._stack[-1].heading.title
        del self._stack[depth:]
        if label and label.tier is Tier.DECIMAL and is_scanned(line.block):
            self._restore_parents(line, label)
        printed = "" if not label else label.text if self._chinese else label.text.removesuffix(".")
        self._stack.append(Node(line, Heading(printed, title)))
        self._sections.append(Section(self._path(), own, len(own) if named else 0))
        return own[-1].index

    def _follows_caption(self, line: Line) -> bool:
        """An unnumbered heading that an untitled clause closes at once is that clause's title."""
        above, section = self._stack[-1].line, self._sections[-1]
        if above.label or above.top or section.lines != [above] or not section.named:
            return False
        clause = line.label is not None and line.label.tier in (Tier.ARTICLE, Tier.DECIMAL)
        return clause and above.titled and not line.titled

    def _restore_parents(self, line: Line, label: Label) -> None:
        """OCR can lose a short heading, but 4.2.1 still stands under 4 and 4.2."""
        parts = label.text.split(".")
        top = self._stack[-1] if self._stack else None
        if len(parts) != len(label.number) or (top and top.label and not top.is_decimal):
            return
        for length in range(len(top.number) + 1 if top else 1, len(label.counted)):
            if label.number[length - 1]:
                lost = replace(label, number=label.number[:length], text=".".join(parts[:length]))
                self._stack.append(Node(replace(line, label=lost), Heading(lost.text)))

    def _title(self, line: Line) -> tuple[str, list[Line], bool]:
        """The heading's title, the lines it takes, and whether they hold nothing else."""
        if not line.label:
            capitals = run_in_capitals(line)
            return capitals or tidy(line.text), [line], not capitals or line.text == capitals + ":"
        wide = line.label.tier in (Tier.ANNEX, Tier.DIVISION)
        if line.rest and not (wide and _ASIDE.fullmatch(line.rest)):
            if line.titled:
                return tidy(line.rest), [line], True
            topic = _TOPIC.match(line.rest) if line.label.tier is Tier.LIST else None
            return run_in_title(line) or (topic[1] if topic else ""), [line], False
        own = [line]
        for other in self._lines[line.index + 1 : line.index + 3]:
            if other.label or other.barred or not is_title(other.text, other.stands_out):
                break
            own.append(other)
            if not _ASIDE.fullmatch(other.text):
                break
        return tidy(own[-1].rest), own, True
