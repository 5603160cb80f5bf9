"""How a Word paragraph or run looks: its own settings over those of its style."""

import re
from typing import NamedTuple

from lxml.etree import _Element as Element

from .word_numbers import W, integer, switched_on, value

_VAL = W + "val"
_SWITCHES = {W + "b": "bold", W + "i": "italic", W + "vanish": "hidden"}
_SWITCHES |= {W + "strike": "struck", W + "dstrike": "struck"}
_HEADING = re.compile(r"(?:heading|标题|標題) ?(\d)")


class Face(NamedTuple):
    size: float = 10.0
    bold: bool = False
    italic: bool = False
    hidden: bool = False
    struck: bool = False


class Format(NamedTuple):
    face: Face = Face()
    name: str = ""
    level: int | None = None
    centred: bool = False
    list_id: str = ""
    depth: int | None = None


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(W + "style")
        self._elements = {style.get(W + "styleId"): style for style in styles}
        defaults = None if root is None else root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr")
        self._base = Format(_face(defaults, Face()))
        self._formats: dict[str | None, Format] = {}
        marked = (
            s
            for s in styles
            if s.get(W + "type") == "paragraph" and switched_on(s.get(W + "default"))
        )
        self._normal = next((style.get(W + "styleId") for style in marked), None)

    def paragraph(self, properties: Element | None) -> Format:
        return _format(properties, self._named(value(properties, "pStyle") or self._normal))

    def run(self, properties: Element | None, inherited: Face) -> Face:
        if properties is not None and len(properties) and properties[0].tag == W + "rStyle":
            style = self._elements.get(properties[0].get(_VAL))
            inherited = _face(None if style is None else style.find(W + "rPr"), inherited)
        return _face(properties, inherited)

    def _named(self, style_id: str | None) -> Format:
        if style_id not in self._formats:
            self._formats[style_id] = self._base  # ends a circle of styles based on each other
            if (style := self._elements.get(style_id)) is not None:
                base = self._named(value(style, "basedOn"))
                name = (value(style, "name") or "").lower()
                if heading := _HEADING.fullmatch(name):
                    base = base._replace(level=int(heading[1]))
                base = base._replace(name=name, face=_face(style.find(W + "rPr"), base.face))
                self._formats[style_id] = _format(style.find(W + "pPr"), base)
        return self._formats[style_id]


def _format(properties: Element | None, result: Format) -> Format:
    for child in (
        ()
        if properties is None
        else properties.iterchildren(W + "jc", W + "outlineLvl", W + "numPr")
    ):
        if child.tag == W + "jc":
            result = result._replace(centred=child.get(_VAL) == "center")
        elif child.tag == W + "outlineLvl":
            level = integer(child.get(_VAL), 9)  # 9 stands for body text
            result = result._replace(level=level + 1 if level < 9 else None)
        else:
            depth = value(child, "ilvl")
            result = result._replace(
                list_id=value(child, "numId") or result.list_id,
                depth=integer(depth) if depth else result.depth,
            )
    return result


def _face(properties: Element | None, result: Face) -> Face:
    for child in () if properties is None else properties:
        tag = child.tag
        if tag in _SWITCHES:
            result = result._replace(**{_SWITCHES[tag]: switched_on(child.get(_VAL, ""))})
        elif tag == W + "sz":
            result = Face(integer(child.get(_VAL), 20) / 2, *result[1:])
    return result
