"""Reading a page from its picture."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..pages.page import Page, Rule, Run, joined, span
from ..pages.pieces import even_sizes
from . import cleaning
from .engine import Engine, Grey, Quads, Recognised
from .runs import confidence, runs_of, weight

if TYPE_CHECKING:
    from PIL.Image import Image

_GLANCE = 1120  # pixels on the longer side: enough to find lines of ordinary type
_SMALLEST = 15  # pixels of line height below which the detector starts to miss figures
_SLANT = math.radians(12)
_NOISE = 0.5  # confidence below which one or two characters are a speck, not text


def read_image(image: "Image", number: int, points: float, engine: Engine) -> Page:
    """`points` is the length of the page's longer side."""
    grey, seals = cleaning.without_seals(np.asarray(image))
    grey, quads, turn = _upright(cleaning.evenly_lit(grey), engine)
    scale = points / max(grey.shape)
    page = Page(number, grey.shape[1] * scale, grey.shape[0] * scale, turn=turn, scanned=True)
    if seals:
        page.notes.append("A red seal was lifted off the text; its own words were not read")
    if not len(quads):
        return page
    page.skew = _skew(quads)
    grey, quads, border = cleaning.levelled(grey, quads, page.skew)
    lengths, heights, angles = _measure(quads)
    slanted = (np.abs(angles) > _SLANT) & (
        np.maximum(lengths, heights) > 2 * np.minimum(lengths, heights)
    )
    marks = [cleaning.cut_out(grey, _lengthwise(quad)) for quad in quads[slanted]]
    page.watermarks = [
        text for read in engine.recognise(marks) if (text := "".join(read.characters))
    ]
    em = float(np.median(heights)) / 1.3
    across, down = cleaning.lift_rules(grey, em)
    runs = _read(grey, quads[~slanted], down, engine)
    lone = _read(grey, cleaning.overlooked(grey, quads, em), down, engine)
    runs += [run for run in lone if run.text.isdecimal() and run.confidence > 0.9]
    runs += list(_spaced_numerals(grey, runs, engine))
    _mark_bold(grey, runs)
    for run in runs:
        left, top, right, bottom = (
            (v - border) * scale for v in (run.left, run.top, run.right, run.bottom)
        )
        page.runs.append(
            replace(run, left=left, top=top, right=right, bottom=bottom, size=run.size * scale)
        )
    page.across, page.down = (
        joined([Rule(*((v - border) * scale for v in rule)) for rule in rules], slack=3)
        for rules in (across, down)
    )
    even_sizes(page.runs)
    return page


def read_runs(image: "Image", page: Page, runs: Sequence[Run], engine: Engine) -> list[Run]:
    """Read the given places of a page whose text is level. Those that stay unclear are left out."""
    grey = np.rot90(np.asarray(image.convert("L")), -page.turn)
    scale = grey.shape[1] / page.width
    lines = [_line_at(grey, run, scale, 0.15) for run in runs]
    found = []
    for run, read in zip(runs, engine.recognise(lines), strict=True):
        text = "".join(read.characters).strip()
        if text and _mean([read]) > _NOISE:
            sure = confidence(read.characters, read.confidences)
            found.append(
                Run(text, run.left, run.top, run.right, run.bottom, run.size, run.bold, sure)
            )
    return found


def _upright(grey: Grey, engine: Engine) -> tuple[Grey, Quads, int]:
    """The picture turned so that its text reads normally, its lines, and the turns it took."""
    quads, turn = engine.detect(grey, _GLANCE), 0
    if not len(quads):
        return grey, quads, 0
    lengths, heights, _ = _measure(quads)
    sideways = heights[heights > 2 * lengths].sum() > lengths[lengths > 2 * heights].sum()
    pixels = _SMALLEST * span(*grey.shape) / np.median(np.minimum(lengths, heights))
    if sideways:
        grey, turn = np.ascontiguousarray(np.rot90(grey, -1)), 1
    if sideways or pixels > _GLANCE:
        quads = engine.detect(grey, int(np.clip(1.2 * pixels, _GLANCE, 2000)))
    if len(quads) and _is_upside_down(grey, quads, engine, sideways):
        corner = np.array(grey.shape[::-1], np.float32)
        return np.ascontiguousarray(np.rot90(grey, 2)), np.roll(corner - quads, 2, axis=1), turn + 2
    return grey, quads, turn


def _is_upside_down(grey: Grey, quads: Quads, engine: Engine, sideways: bool) -> bool:
    """By how much is read each way. Confidence alone will not do: 800 reads as 008."""
    lengths, heights, _ = _measure(quads)
    order = np.argsort(-lengths / heights)
    count = int(np.searchsorted(np.cumsum(np.minimum(lengths / heights, 6)[order]), 17)) + 1
    lines = [cleaning.cut_out(grey, quads[index]) for index in order[:count]]
    samples = [line[:, : 6 * len(line)] for line in lines]
    reads = engine.recognise(samples)
    han = sum(character >= "\u4e00" for read in reads for character in read.characters)
    if han >= 12 and _mean(reads) > 0.95:
        return False
    as_it_is, turned = (
        sum(score**4 for read in way for score in read.confidences)
        for way in (reads, engine.recognise([np.rot90(line, 2) for line in samples]))
    )
    return turned > (1 if sideways else 1.15) * as_it_is


def _read(grey: Grey, quads: Quads, down: list[Rule], engine: Engine) -> list[Run]:
    lines = [cleaning.cut_out(grey, quad) for quad in quads]
    return [
        run
        for read, line, quad in zip(engine.recognise(lines), lines, quads, strict=True)
        for run in runs_of(read, line, quad, down)
        if run.confidence > _NOISE or len(run.text) > 2 or run.text.isdecimal()
    ]


def _spaced_numerals(grey: Grey, runs: list[Run], engine: Engine) -> Iterator[Run]:
    """In a spaced-out 第 二 条 the detector takes the strokes for dashes, and skips them."""
    for first in [run for run in runs if run.text == "第"]:
        em = first.size
        level = [r for r in runs if abs(r.middle - first.middle) < em and r.left > first.right]
        last = min(level, key=lambda run: run.left, default=first)
        if last.text[0] in "条條章节節" and last.left - first.right < 8 * em:
            line = _line_at(grey, replace(first, right=last.left + last.size), 1, 0.35)
            (read,) = engine.recognise([line])
            if found := re.search("[一二三四五六七八九十]+", "".join(read.characters)):
                left, right = first.right + em / 2, last.left - em / 2
                sure = confidence(read.characters, read.confidences)
                yield replace(first, text=found[0], left=left, right=right, confidence=sure)


def _line_at(grey: Grey, run: Run, scale: float, margin: float) -> Grey:
    pad = margin * run.size
    edges = (run.left - pad, run.top - pad, run.right + pad, run.bottom + pad)
    left, top, right, bottom = (max(round(edge * scale), 0) for edge in edges)
    corners = [[left, top], [right, top], [right, bottom], [left, bottom]]
    return cleaning.cut_out(grey, np.array(corners, np.float32))


def _mark_bold(grey: Grey, runs: list[Run]) -> None:
    runs = [run for run in runs if len(run.text) > 1]
    weights = [
        weight(
            grey[
                max(int(r.top) - 1, 0) : int(r.bottom) + 2,
                max(int(r.left) - 1, 0) : int(r.right) + 2,
            ]
        )
        for r in runs
    ]
    usual = np.median(np.repeat(weights, [len(run.text) for run in runs])) if runs else 0
    for run, heavy in zip(runs, weights, strict=True):
        run.bold = bool(heavy > 1.35 * usual)


def _measure(quads: Quads) -> tuple[Quads, Quads, Quads]:
    along, down = quads[:, 1] - quads[:, 0], quads[:, 3] - quads[:, 0]
    lengths, heights = np.hypot(*along.T), np.maximum(np.hypot(*down.T), 1)
    return lengths, heights, np.arctan2(along[:, 1], along[:, 0])


def _skew(quads: Quads) -> float:
    """The lean of the long lines. A tiled watermark has many too, so nearly level ones win."""
    lengths, heights, angles = _measure(quads)
    long = lengths > 4 * heights
    level = long & (np.abs(angles) < _SLANT)
    chosen = level if lengths[level].sum() > 0.15 * lengths[long].sum() else long
    if not chosen.any():
        return 0.0
    near = chosen & (np.abs(angles - np.sort(angles[chosen])[chosen.sum() // 2]) < 0.02)
    skew = float(np.average(angles[near], weights=lengths[near] ** 2))
    return skew if abs(skew) > 0.001 else 0.0


def _lengthwise(quad: Quads) -> Quads:
    tall = np.linalg.norm(quad[3] - quad[0]) > np.linalg.norm(quad[1] - quad[0])
    return np.roll(quad, 1 if quad[0, 0] > quad[3, 0] else -1, axis=0) if tall else quad


def _mean(reads: Sequence[Recognised]) -> float:
    scores = [score for read in reads for score in read.confidences]
    return sum(scores) / len(scores) if scores else 0.0
