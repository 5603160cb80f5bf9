"""An OFD page's text and path objects, as pieces and rules."""

import math
import re
from collections.abc import Iterator, Mapping
from itertools import accumulate, chain, islice, repeat
from xml.etree.ElementTree import Element

from .page import Page
from .pieces import PALE, Piece, face

POINTS = 72 / 25.4  # in a millimetre
_ESCAPE = re.compile(r"\\([0-9A-Fa-f]{4})")
_COMMAND = re.compile(r"([SMLQBAC])([^A-Z]*)")


def numbers(text: str) -> list[float]:
    values = [float(word) for word in text.replace(",", " ").split()]
    if not all(map(math.isfinite, values)):
        raise ValueError(text)
    return values


def pieces(
    element: Element, x: float, y: float, resources: Mapping[str, Element]
) -> Iterator[Piece]:
    """A piece for each character, since one text code may step across a whole row of cells."""
    a, b, c, d, e, f = _matrix(element, x, y)
    size = float(element.attrib["Size"])
    em = max(round(size * math.hypot(c, d), 1), 0.1)
    font = resources.get(element.get("Font", ""), Element("Font"))
    bold, italic = face(font.get("FontName", ""))
    bold |= font.get("Bold") == "true" or float(element.get("Weight", 400)) >= 600
    italic |= "true" in (font.get("Italic"), element.get("Italic"))
    angle, pale = abs(math.degrees(math.atan2(b, a))), _is_pale(element)
    stretch = float(element.get("HScale", 1))
    start = [0.0, 0.0]
    for code in element.iterfind("TextCode"):
        text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), code.text or "")
        widths = [size * stretch * (0.5 if character.isascii() else 1) for character in text]
        start = [float(code.get("X", start[0])), float(code.get("Y", start[1]))]
        across, down = code.get("DeltaX", ""), code.get("DeltaY", "")
        steps = list(islice(_deltas(across), len(text)))
        steps += [0.0] * len(text) if down and not across else widths[len(steps) :]
        xs = accumulate(steps, initial=start[0])
        ys = accumulate(chain(_deltas(down), repeat(0.0)), initial=start[1])
        spaced = False
        for character, width, step, u, v in zip(text, widths, steps, xs, ys, strict=False):
            if not character.isspace():
                left, baseline = a * u + c * v + e, b * u + d * v + f
                right = left + (step if 0 < step < 1.1 * size else width) * math.hypot(a, b)
                yield Piece(
                    *(character, left, baseline - 0.8 * em, right, baseline + 0.2 * em, em),
                    bold=bold,
                    italic=italic,
                    font=hash(element.get("Font")),
                    angle=angle,
                    spaced=spaced,
                    pale=pale,
                    hidden=element.get("Visible") == "false",
                )
            spaced = character.isspace()


def add_rules(element: Element, x: float, y: float, page: Page) -> None:
    a, b, c, d, e, f = _matrix(element, x, y)
    strokes, first, last = [], (0.0, 0.0), (0.0, 0.0)
    for command, operands in _COMMAND.findall(element.findtext("AbbreviatedData", "")):
        point = first
        if len(values := numbers(operands)) >= 2:
            point = (a * values[-2] + c * values[-1] + e, b * values[-2] + d * values[-1] + f)
        if command in "LC":
            strokes.append((*last, *point))
        first, last = point if command in "SM" else first, point
    shading = (
        element.get("Stroke") == "false" and min(numbers(element.attrib["Boundary"])[2:]) > 1.5
    )
    if not shading:
        for stroke in strokes:
            page.draw(*stroke)


def _matrix(element: Element, x: float, y: float) -> list[float]:
    """From the object's own space to points on the page."""
    left, top = numbers(element.attrib["Boundary"])[:2]
    a, b, c, d, e, f = numbers(element.get("CTM") or "1 0 0 1 0 0")
    return [value * POINTS for value in (a, b, c, d, e + left + x, f + top + y)]


def _deltas(text: str) -> Iterator[float]:
    """ "g 3 4.2" stands for 4.2 three times."""
    words = iter(text.split())
    for word in words:
        if word == "g":
            count = int(next(words, "0"))
            yield from repeat(float(next(words, "0")), count)
        else:
            yield float(word)


def _is_pale(element: Element) -> bool:
    colour = element.find("FillColor")
    colour = Element("FillColor") if colour is None else colour
    channels = [
        int(v[1:], 16) if v[0] == "#" else float(v) for v in colour.get("Value", "0").split()
    ]
    light = sum(channels) / len(channels) / 255 if len(channels) in (1, 3) else 0
    opacity = float(colour.get("Alpha", 255)) * float(element.get("Alpha", 255)) / 255**2
    return 0.02 < (1 - light) * opacity < PALE
