"""A page's runs from the pieces that its file draws, with the watermarks set aside."""

from collections import Counter
from itertools import pairwise

from .joining import chained, level_runs
from .page import Page, Rule, Run
from .pieces import Piece, body_size


def set_runs(page: Page, pieces: list[Piece]) -> list[Piece]:
    """Give the page its runs and watermarks. Returns the runs, which still know their style."""
    if _is_vertical(pieces):
        _turn_level(page, pieces)
    level = [piece for piece in pieces if piece.angle < 10]
    slanted = [piece for piece in pieces if 10 <= piece.angle <= 80 or 100 <= piece.angle <= 170]
    turned = [piece for piece in pieces if 80 < piece.angle < 100 or piece.angle > 170]
    runs = level_runs(level, page.down)
    page.watermarks += [run.text for run in chained(slanted)]
    for run in chained(turned):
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


def _is_vertical(pieces: list[Piece]) -> bool:
    """Whether upright characters follow one another down the page, as in traditional Chinese."""
    steps = sum(
        len(a.text) == 1
        and abs(a.left - b.left) < a.size / 3
        and 0.8 < (b.top - a.top) / a.size < 1.6
        for a, b in pairwise(pieces[:200])
    )
    return steps > max(0.7 * sum(len(piece.text) for piece in pieces[:200]), 10)


def _turn_level(page: Page, pieces: list[Piece]) -> None:
    """Laid on its left side, a page of columns read from the right is a page of lines."""
    width = page.width
    for p in pieces:
        p.left, p.top, p.right, p.bottom = p.top, width - p.right, p.bottom, width - p.left
    page.across, page.down = (
        sorted(Rule(width - rule.at, rule.start, rule.end) for rule in page.down),
        [Rule(rule.at, width - rule.end, width - rule.start) for rule in page.across],
    )
    page.width, page.height, page.turn = page.height, width, (page.turn + 3) % 4


def _is_watermark(run: Piece, body: float, ink: list[Piece]) -> bool:
    if run.pale and run.size > max(2 * body, 28):
        return True
    # A drop capital is large too, and reaches into the lines beside it.
    return (run.pale or len(run.text) > 1) and any(_overlap(run, other) for other in ink)


def _overlap(one: Run, other: Run) -> bool:
    margin = min(one.size, other.size) / 4
    return (
        one.left + margin < other.right
        and other.left + margin < one.right
        and one.top + margin < other.bottom
        and other.top + margin < one.bottom
    )
