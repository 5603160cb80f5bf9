"""Joining pieces of text that touch into runs."""

from bisect import bisect_left
from collections import defaultdict
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median

from .page import Rule, Run
from .pieces import Piece, merge_faces

GAP = 0.7  # in ems; wider than any word space
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def level_runs(pieces: list[Piece], down: list[Rule]) -> list[Piece]:
    runs = []
    for _, group in groupby(_touching(_left_to_right(pieces), down), key=attrgetter("bottom")):
        line = list(group)
        if len(line) > 2 and not any(_ruled_between(a, b, down) for a, b in pairwise(line[1:])):
            gaps = [after.left - before.right for before, after in pairwise(line)]
            line = _letter_spaced(line, gaps) or _justified(line, gaps) or line
        runs += line
    return runs


def _touching(pieces: list[Piece], down: list[Rule]) -> list[Piece]:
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


def _left_to_right(pieces: list[Piece]) -> list[Piece]:
    """Some programs draw a line font by font, and go back to fill in its figures and quotes."""
    lines: dict[tuple[int, bool], list[Piece]] = defaultdict(list)
    keys = [(round(piece.bottom - piece.size / 5), piece.pale) for piece in pieces]
    for key, piece in zip(keys, pieces, strict=True):
        lines[key].append(piece)
    jumbled = {
        key for key, line in lines.items() if any(a.left > b.left for a, b in pairwise(line))
    }
    if not jumbled:
        return pieces
    ordered = []
    for key, piece in zip(keys, pieces, strict=True):
        ordered += sorted(lines.pop(key, []), key=attrgetter("left")) if key in jumbled else [piece]
    return ordered


def _letter_spaced(line: list[Piece], gaps: list[float]) -> list[Piece] | None:
    """Chinese set on a wide character grid, or a title spread over the page."""
    step = median(gaps)
    lone = sum(len(run.text) == 1 and run.text >= "\u2e80" for run in line)
    if lone < max(5, 0.6 * len(line)) or min(gaps) < 0 or step > 1.5 * line[0].size:
        return None
    runs = [line[0]]
    for piece, gap in zip(line[1:], gaps, strict=True):
        if gap > 1.6 * step:
            runs.append(piece)
        else:
            _extend(runs[-1], piece, 0)
    return runs


def _justified(line: list[Piece], gaps: list[float]) -> list[Piece] | None:
    """Justifying a narrow line stretches all its spaces alike, until its words look like cells."""
    start = len(gaps) - 1
    while start and abs(gaps[start - 1] - gaps[-1]) < 0.4:
        start -= 1
    first, *words = line[start:]
    lower = sum("a" <= word.text[0] <= "z" for word in line[start:])
    if len(words) < 2 or 2 * lower <= len(words) or not 0 < gaps[-1] < 6 * first.size:
        return None
    for word in words:
        _extend(first, word, gaps[-1])
    return line[: start + 1]


def _ruled_between(run: Run, piece: Run, down: list[Rule]) -> bool:
    first = bisect_left(down, (run.right - run.size / 4,))
    last = bisect_left(down, (piece.left + piece.size / 4,))
    return any(rule.start < piece.middle < rule.end for rule in down[first:last])


def _extend(run: Piece, piece: Piece, gap: float) -> None:
    han = run.text[-1] >= "\u2e80" and piece.text[0] >= "\u2e80"  # justifying spreads these
    space = " " if gap > (0.45 if not piece.spaced else 0.2 if han else 0.08) * run.size else ""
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


def chained(pieces: list[Piece]) -> list[Piece]:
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
