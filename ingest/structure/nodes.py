"""An open heading: one entry of the stack that the parser keeps."""

from collections.abc import Callable
from dataclasses import dataclass

from ...retrieval.outline import Heading
from .labels import Label, Tier
from .lines import Line


@dataclass(slots=True, eq=False)
class Node:
    line: Line
    heading: Heading

    @property
    def label(self) -> Label | None:
        return self.line.label

    @property
    def tier(self) -> Tier | None:
        return self.label.tier if self.label else None

    @property
    def kind(self) -> str:
        return self.label.kind if self.label else ""

    @property
    def number(self) -> tuple[int, ...]:
        return self.label.counted if self.label else ()

    @property
    def level(self) -> int | None:
        return self.line.block.level

    @property
    def is_decimal(self) -> bool:
        return self.kind in ("1", "1.1") or self.line.parent_of_decimals


def deepest(stack: list[Node], wanted: Callable[[Node], bool]) -> int | None:
    return next((depth for depth in reversed(range(len(stack))) if wanted(stack[depth])), None)


def outermost(stack: list[Node], wanted: Callable[[Node], object], start: int = 0) -> int:
    """The depth of the first such heading, or of the whole stack if there is none."""
    return next((depth for depth in range(start, len(stack)) if wanted(stack[depth])), len(stack))
