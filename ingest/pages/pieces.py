"""From text as a PDF or OFD draws it, in pieces, to runs without watermarks."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter

from .page import Page, Rule, Run

PALE = 0.52  # of black; watermarks are lighter than this
GAP = 0.7  # in ems; wider than any word space
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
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


def overlap(one: Run, other: Run) -> bool:
    margin = min(one.size, other.size) / 4
    return (
        one.left + margin < other.right
        and other.left + margin < one.right
        and one.top + margin < other.bottom
        and other.top + margin < one.bottom
    )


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


def set_runs(page: Page, pieces: list[Piece]) -> list[Piece]:
    """Give the page its runs and watermarks. Returns the runs, which still know their style."""
    level = [piece for piece in pieces if piece.angle < 10]
    slanted = [piece for piece in pieces if 10 <= piece.angle <= 80 or 100 <= piece.angle <= 170]
    turned = [piece for piece in pieces if 80 < piece.angle < 100 or piece.angle > 170]
    runs = _rejoined(_level_runs(level, page.down), page.down)
    page.watermarks += [run.text for run in _chained(slanted)]
    for run in _chained(turned):
        across, down = (run.left + run.right) / 2 / page.width, run.middle / page.height
        if run.pale or not (0.09 < across < 0.91 and 0.05 < down < 0.95):
            page.watermarks.append(run.text)
        else:
            runs.append(run)  # such as the heading of a narrow column
    body = body_size(run for run in runs if not run.pale)
    suspects = [run for run in runs if run.pale or run.size > 3 * body]
    if suspects:
        copies = Counter(run.text for run in suspects)
        ink = [run for run in runs if not run.pale and run.size <= 3 * body]
        marks = {id(run): run.text for run in suspects if _is_watermark(run, body, ink)}
        tiled = {text for text in marks.values() if copies[text] > 1}
        marks |= {id(run): run.text for run in suspects if run.text in tiled}
        page.watermarks += marks.values()
        runs = [run for run in runs if id(run) not in marks]
    page.runs = list(runs)
    return runs


def _is_watermark(run: Piece, body: float, ink: list[Piece]) -> bool:
    if run.pale and run.size > max(2 * body, 28):
        return True
    # A drop capital is large too, and reaches into the lines beside it.
    return (run.pale or len(run.text) > 1) and any(overlap(run, other) for other in ink)


def _level_runs(pieces: list[Piece], down: list[Rule]) -> list[Piece]:
    runs: list[Piece] = []
    run = None
    for piece in pieces:
        if run is not None and piece.pale == run.pale:
            small, large = sorted((run.size, piece.size))
            gap = piece.left - run.right
            if (
                -large < gap < GAP * large
                and piece.left > run.left
                and large < 2.2 * small
                and abs(piece.bottom - run.bottom) < 0.65 * large
                and not (down and _ruled_between(run, piece, down))
            ):
                _extend(run, piece, gap)
                continue
        run = piece
        runs.append(run)
    return runs


def _rejoined(runs: list[Piece], down: list[Rule]) -> list[Piece]:
    """Justifying a narrow line stretches all its spaces alike, until its words look like cells."""
    whole: list[Piece] = []
    for _, level in groupby(runs, key=attrgetter("bottom")):
        line = list(level)
        gaps = [after.left - before.right for before, after in pairwise(line)]
        start = len(gaps)
        while (
            start
            and abs(gaps[start - 1] - gaps[-1]) < 0.4
            and not _ruled_between(line[start - 1], line[start], down)
        ):
            start -= 1
        words = line[start:]
        lower = sum("a" <= word.text[0] <= "z" for word in words)
        if len(words) > 2 and 2 * lower >= len(words) and 0 < gaps[-1] < 6 * words[0].size:
            for word in words[1:]:
                _extend(words[0], word, gaps[-1])
            del line[start + 1 :]
        whole += line
    return whole


def _ruled_between(run: Run, piece: Run, down: list[Rule]) -> bool:
    first = bisect_left(down, (run.right - run.size / 4,))
    last = bisect_left(down, (piece.left + piece.size / 4,))
    return any(rule.start < piece.middle < rule.end for rule in down[first:last])


def _extend(run: Piece, piece: Piece, gap: float) -> None:
    space = " " if gap > (0.08 if piece.spaced else 0.45) * run.size else ""
    # A footnote mark or a power must not become one more digit of the figure before it.
    if _is_raised(piece, run):
        piece.text = piece.text.translate(_RAISED)
    else:
        if _is_raised(run, piece):
            run.text = run.text.translate(_RAISED)
        # Small capitals and formulas are smaller than their line, and a drop capital larger.
        larger = piece.size > run.size and len(piece.text) > 2
        if larger or len(run.text) < min(len(piece.text), 3):
            run.size, run.top, run.bottom = piece.size, piece.top, piece.bottom
        if run.bold != piece.bold or run.italic != piece.italic:
            merge_faces(run, piece)
    run.text += space + piece.text
    run.right = max(run.right, piece.right)
    run.garbled |= piece.garbled


def _is_raised(mark: Run, text: Run) -> bool:
    return mark.size < 0.85 * text.size and mark.bottom < text.bottom - 0.25 * text.size


def _chained(pieces: list[Piece]) -> list[Piece]:
    """Text that is not level arrives a character at a time, each touching the one before."""
    runs: list[Piece] = []
    for piece in pieces:
        run = runs[-1] if runs else piece
        apart = max(piece.left - run.right, run.left - piece.right)
        apart = max(apart, piece.top - run.bottom, run.top - piece.bottom)
        if run is piece or apart > piece.size:
            runs.append(piece)
            continue
        run.text += " " * piece.spaced + piece.text
        run.left, run.right = min(run.left, piece.left), max(run.right, piece.right)
        run.top, run.bottom = min(run.top, piece.top), max(run.bottom, piece.bottom)
    return runs
