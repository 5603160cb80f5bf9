"""From a recognised line to runs, measured by its ink: the detector's boxes are too loose."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..pages.layout.lines import is_label
from ..pages.page import Rule, Run
from .engine import Grey, Quads, Recognised

_SUSPECT = 0.6  # the confidence left to a figure with a sign of misreading
_PUNCTUATION = set("，。、；：！？（）《》“”‘’「」【】〔〕,.;:!?()")
_NUMERALS = set("〇零一二两三四五六七八九十百千万亿壹贰叁肆伍陆柒捌玖拾佰仟%‰")
# Misreadings that the recogniser is sure of: a point for a comma, a letter for a digit.
_MISSPELT = re.compile(r"\d\.\d{3}[.,]\d{3}(?!\d)|\d,\d{3}\.\d{3}(?!\d)|\d[OoIl]+[\d%万元]")


def runs_of(read: Recognised, line: Grey, quad: Quads, down: Sequence[Rule]) -> Iterator[Run]:
    """Split where a wide gap or a ruled line shows that the detector joined two cells."""
    height, width = line.shape
    darkest = int(line.min())
    ink = line < (darkest + int(line.max())) / 2
    if ink.mean() > 0.6:  # light type on a dark band
        ink = ~ink
    top, bottom = _ink_rows(ink.sum(axis=1))
    em = max((bottom - top) / 0.92, 0.6 * height)
    size = _size_by_x_height(read, ink) or em
    inked = np.flatnonzero(ink[top:bottom].any(axis=0))
    if not len(inked) or not "".join(read.characters).strip():
        return
    left, middle = float(quad[[0, 3], 0].mean()), float(quad[:, 1].mean())
    walls = [rule.at - left for rule in down if rule.start < middle < rule.end]
    characters = list(read.characters)
    for index in range(1, len(characters) - 1):
        # The recogniser sees spaces beside a narrow character. Real ones show in the ink, below.
        between_han = min(characters[index - 1], characters[index + 1]) >= "\u2e80"
        if characters[index] == " " and between_han and not is_label("".join(characters[:index])):
            characters[index] = ""
    if characters in (["1"], ["/"]) and inked[-1] - inked[0] > 2.5 * (bottom - top):
        characters = ["—"]  # the recogniser also reads sideways, so an empty cell's dash is a 1
    cuts = [(0, 0, int(inked[0]))]
    for gap in np.flatnonzero(np.diff(inked) > 0.2 * em).tolist():
        start, end = int(inked[gap]), int(inked[gap + 1])
        index = bisect_left(read.places, (start + end) / 2)
        if not cuts[-1][0] < index < len(characters):
            continue
        # A full-width comma fills a third of its place, and leaves a gap that means nothing.
        marks = sum(character in _PUNCTUATION for character in characters[index - 1 : index + 1])
        blank = (end - start) / em - 0.7 * marks
        pair = "".join(characters[index - 1 : index + 1])
        han = min(pair, default="") >= "\u2e80"
        labelled = blank > 0.3 and not pair.isdecimal() and "." not in pair
        labelled = labelled and is_label("".join(characters[cuts[-1][0] : index]))
        if blank > (1.1 if han or pair.isdecimal() else 0.85) or any(
            start < x < end for x in walls
        ):
            cuts.append((index, start, end))
        elif labelled or (blank > 0.5 and pair.isascii() and pair.isalpha()):
            characters[index - 1] += " "
    scores = list(read.confidences)
    for index in _beside_unread_ink(read, line[top:bottom], em):
        scores[index] = min(scores[index], _SUSPECT)
    cuts.append((len(characters), int(inked[-1]), 0))
    for (first, _, start), (last, end, _) in pairwise(cuts):
        text = " ".join("".join(characters[first:last]).split())
        if text:
            along = (start + end) / 2 / width
            y = float(quad[0, 1] + along * (quad[1, 1] - quad[0, 1])) + (top + bottom) / 2
            sure = confidence(read.characters[first:last], scores[first:last])
            yield Run(text, left + start, y - em / 2, left + end + 1, y + em / 2, size, False, sure)


def weight(line: Grey) -> float:
    """How thick the strokes are, in pixels: their ink over the length of their outline."""
    dark = np.maximum(np.percentile(line, 80) - 12 - line.astype(np.float32), 0)
    outline = np.abs(np.diff(dark, axis=0)).sum() + np.abs(np.diff(dark, axis=1)).sum()
    return float(2 * dark.sum() / max(outline, 1) * np.percentile(dark, 98) / 255)


def _beside_unread_ink(read: Recognised, band: Grey, em: float) -> Iterator[int]:
    """Digits next to a smudge. The recogniser skips one, and is then sure that 500 is 5."""
    marked = band.min(axis=0) < int(band.max()) - 30
    halves = [(0.28 if c < "\u2000" and c not in "%MWmw" else 0.5) * em for c in read.characters]
    for index, pair in enumerate(pairwise(read.characters)):
        start = read.places[index] + halves[index]
        end = read.places[index + 1] - halves[index + 1]
        if end - start > 0.5 * em and marked[int(start) : int(end) + 1].mean() > 0.8:
            yield from (index + side for side in (0, 1) if pair[side].isdecimal())


def _size_by_x_height(read: Recognised, ink: np.ndarray) -> float:
    """For English, whose full height depends on whether the line happens to have a p or a g."""
    lower = sum("a" <= character <= "z" for character in read.characters)
    if lower < max(4, len(read.characters) / 2):
        return 0
    counts = ink.sum(axis=1)
    dense = np.flatnonzero(counts > 0.45 * counts.max())
    return min(float(dense[-1] - dense[0] + 1) / 0.5, len(counts))


def _ink_rows(counts: np.ndarray) -> tuple[int, int]:
    """The band of rows that holds the text, without the edges of the lines above and below."""
    rows = np.flatnonzero(counts > 0.04 * counts.max())
    if not len(rows):
        return 0, len(counts)
    bands = np.split(rows, np.flatnonzero(np.diff(rows) > 2) + 1)
    inner = [
        band for band in bands if band[0] < 0.85 * len(counts) and band[-1] > 0.15 * len(counts)
    ]
    inner = inner or bands
    return int(inner[0][0]), int(inner[-1][-1]) + 1


def confidence(characters: Sequence[str], confidences: Sequence[float]) -> float:
    """The mean, but no more than that of the least certain digit or decimal point."""
    scores = [c for character, c in zip(characters, confidences, strict=True) if character != " "]
    lowest = sum(scores) / len(scores)
    for index, character in enumerate(characters):
        around = "".join(characters[max(index - 1, 0) : index + 2 : 2])
        point = character in ".," and len(around) == 2 and around.isdecimal()
        if character.isdecimal() or character in _NUMERALS or point:
            lowest = min(lowest, confidences[index])
    if _MISSPELT.search("".join(characters)):
        lowest = min(lowest, _SUSPECT)
    return min(round(lowest, 3), 0.999)
