"""Text as a PDF or OFD draws it, in pieces of one style, and measures of its type."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .page import Run

PALE = 0.52  # of black; watermarks are lighter than this
_BOLD = re.compile(r"bold|black|heavy|demi|simhei|fzht|fzxbs|黑体|标宋", re.IGNORECASE)
_ITALIC = re.compile(r"italic|oblique", re.IGNORECASE)


@dataclass(slots=True)
class Piece(Run):
    """Characters in one style. The baseline lies a fifth of `size` above `bottom`."""

    font: int = 0
    angle: float = 0.0  # degrees from the page's own direction, 0 to 180
    spaced: bool = False  # drawn after a space
    pale: bool = False
    hidden: bool = False
    garbled: bool = False


def face(font_name: str) -> tuple[bool, bool]:
    """Bold and italic. Chinese documents change to a Hei or title face in place of bold."""
    return bool(_BOLD.search(font_name)), bool(_ITALIC.search(font_name))


def body_size(runs: Iterable[Run]) -> float:
    """The size in which most of the text is set."""
    sizes: Counter[float] = Counter()
    for run in runs:
        sizes[run.size] += len(run.text)
    seen, half = 0, sizes.total() / 2
    for size in sorted(sizes):
        seen += sizes[size]
        if seen >= half:
            return size
    return 10.0


def even_sizes(runs: Sequence[Run]) -> None:
    """OCR measures a size roughly, and layout would take each difference for a heading."""
    body = max(round(body_size(runs) * 2) / 2, 0.5)
    for run in runs:
        low = run.text.isascii() or len(run.text) < 3  # no character of the full height
        run.size = body if (0.55 if low else 0.86) < run.size / body < 1.2 else round(run.size, 1)


def merge_faces(run: Run, following: Run) -> None:
    """Keep the emphasis that both share. Figures and punctuation often come from another face."""
    if not any(map(str.isalpha, following.text)):
        return
    if not any(map(str.isalpha, run.text)):
        run.bold, run.italic = following.bold, following.italic
        return
    emphasised = run.bold or run.italic
    run.bold, run.italic = run.bold and following.bold, run.italic and following.italic
    if emphasised and not (run.bold or run.italic):
        run.lead = len(run.text) + following.lead
