"""Preparing a page's picture: seals, uneven light, skew and ruled lines."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from ..pages.page import Rule
from .engine import Grey, Quads


def without_seals(colour: NDArray[np.uint8]) -> tuple[Grey, int]:
    """The page in grey, and how many seals it bore.

    Red ink vanishes in the red channel and black ink stays. That is done only inside a seal,
    because a notice's letterhead is red too.
    """
    grey = np.asarray(cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY), np.uint8)
    red, green, blue = colour[::2, ::2].astype(np.int16).transpose(2, 0, 1)
    reddish = (red - np.maximum(green, blue) > 45).astype(np.uint8)
    if not reddish.any():
        return grey, 0
    _, _, shapes, _ = cv2.connectedComponentsWithStats(cv2.dilate(reddish, np.ones((3, 3))))
    seals = 0
    for left, top, width, height, _ in 2 * shapes[1:]:
        narrow, wide = sorted((int(width), int(height)))
        if narrow > 0.1 * min(grey.shape) and wide < 1.7 * narrow:
            area = slice(top, top + height), slice(left, left + width)
            ink = colour[area].astype(np.int16)
            redness = ink[..., 0] - ink[..., 1:].max(axis=2)
            solid = ink[..., 0][redness > 45]
            paper = np.percentile(ink[..., 0], 90)
            # The seal's own red is darker than paper; lift it to paper wherever it lies.
            lift = max(paper / max(float(np.median(solid)), 90), 1) if len(solid) else 1
            gain = 1 + (lift - 1) * np.clip(redness / 45, 0, 1)
            grey[area] = np.minimum(ink[..., 0] * gain, paper)
            seals += 1
    return grey, seals


def evenly_lit(grey: Grey) -> Grey:
    """White paper, whatever its colour and the shadows on it."""
    small = cv2.resize(grey, (64, 64), interpolation=cv2.INTER_NEAREST)
    paper = cv2.blur(cv2.dilate(cv2.medianBlur(small, 3), np.ones((3, 3))), (3, 3))
    paper = cv2.resize(np.maximum(paper, 100), grey.shape[::-1])
    return np.asarray(cv2.divide(grey, paper, scale=255), np.uint8)


def levelled(grey: Grey, quads: Quads, skew: float) -> tuple[Grey, Quads, int]:
    """Turned about its centre, with a border so that no corner is cut. Returns the border too."""
    height, width = grey.shape
    border = int(abs(math.sin(skew)) * max(height, width) / 2)
    if not skew:
        return grey.copy(), quads, 0
    centre = (width / 2, height / 2)
    matrix = np.asarray(cv2.getRotationMatrix2D(centre, math.degrees(skew), 1), np.float64)
    matrix[:, 2] += border
    size = (width + 2 * border, height + 2 * border)
    turned = cv2.warpAffine(grey, matrix, size, flags=cv2.INTER_CUBIC, borderValue=(255,))
    moved = quads @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(turned, np.uint8), moved.astype(np.float32), border


def lift_rules(grey: Grey, em: float) -> tuple[list[Rule], list[Rule]]:
    """Find the ruled lines and wipe them off, or they would be read as 1, l and 一."""
    ink = (grey < 190).astype(np.uint8)
    level = _strokes(ink, (int(5 * em) | 1, 1), (1, 3), em)
    upright = _strokes(ink, (1, int(1.7 * em) | 1), (3, 1), em)
    across = [Rule(y + h / 2, x, x + w) for x, y, w, h in _boxes(level)]
    down = []
    for x, y, w, h in _boxes(upright):
        # The stem of a large character is as long as a table's row is high, but joins no line.
        if level[max(y - 4, 0) : y + h + 4, max(x - 4, 0) : x + w + 4].any():
            down.append(Rule(x + w / 2, y, y + h))
        else:
            upright[y : y + h, x : x + w] = 0
    grey[(level | upright) > 0] = 255
    return across, down


def overlooked(grey: Grey, quads: Quads, em: float) -> Quads:
    """Ink the size of a character, level with a line but in none: the detector skips a 1."""
    ink = (grey < 185).astype(np.uint8)
    for quad in quads:
        cv2.fillConvexPoly(ink, quad.astype(np.int32), (0,))
    middles = quads[:, :, 1].mean(axis=1)
    reach = int(0.3 * em)
    found = []
    for x, y, w, h in _boxes(np.asarray(cv2.dilate(ink, np.ones((2 * reach + 1,) * 2)), np.uint8)):
        middle, wide, high = y + h / 2, (w - 2 * reach) / em, (h - 2 * reach) / em
        if high > 0.55 and wide < 3 and high < 1.3 and np.abs(middles - middle).min() < em / 3:
            top, bottom = middle - 0.7 * em, middle + 0.7 * em
            found.append([[x, top], [x + w, top], [x + w, bottom], [x, bottom]])
    return np.array(found[:200], np.float32).reshape(-1, 4, 2)


def cut_out(grey: Grey, quad: Quads) -> Grey:
    width = max(round(float(np.linalg.norm(quad[1] - quad[0]))), 2)
    height = max(round(float(np.linalg.norm(quad[3] - quad[0]))), 2)
    corners = np.array([[0, 0], [width, 0], [0, height]], np.float32)
    matrix = cv2.getAffineTransform(quad[[0, 1, 3]], corners)
    line = cv2.warpAffine(grey, matrix, (width, height), flags=cv2.INTER_CUBIC, borderValue=(255,))
    return np.asarray(line, np.uint8)


def _strokes(ink: Grey, length: tuple[int, int], slack: tuple[int, int], em: float) -> Grey:
    thick = cv2.dilate(ink, np.ones(slack[::-1]))
    long = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones(length[::-1]))
    # A shaded band, or a line of small heavy type, is as long but far thicker.
    solid = cv2.morphologyEx(long, cv2.MORPH_OPEN, np.ones((int(0.3 * em) + 3 | 1,) * 2))
    return np.asarray(long > cv2.dilate(solid, np.ones((int(em) | 1,) * 2)), np.uint8)


def _boxes(mask: Grey) -> list[list[int]]:
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [list(cv2.boundingRect(outline)) for outline in outlines]
