"""DOCX: paragraphs with their automatic numbers, tables, text boxes and notes."""

import posixpath
import zipfile
from collections.abc import Iterator
from itertools import count, takewhile

from lxml import etree
from lxml.etree import _Element as Element

from ...retrieval.errors import Unreadable
from .. import limits
from ..blocks import Block, Reading
from .tables import Cell, table_blocks
from .word_numbers import Numbering, W, integer, switched_on, value
from .word_styles import Face, Format, Styles

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_P, _R, _T, _RPR, _TABLE = (W + tag for tag in ("p", "r", "t", "rPr", "tbl"))
_WRAPPERS = {W + tag for tag in ("sdt", "sdtContent", "customXml", "ins", "moveTo", "smartTag")}
_SPACING = {W + "tab": " ", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
_NOTES = {W + "footnoteReference": "footnote", W + "endnoteReference": "endnote"}
_DRAWINGS = {
    W + "drawing",
    W + "pict",
    W + "object",
    _FALLBACK.replace("Fallback", "AlternateContent"),
}
# Tick boxes, and the signs of the Symbol font that change what a rule says.
_SYMBOLS = {
    "wingdings": {0xA8: "□", 0x6F: "□", 0xFE: "☑", 0xFC: "✓", 0xFD: "☒"},
    "wingdings 2": {0xA3: "□", 0x52: "☑", 0x50: "✓", 0x54: "☒"},
    "symbol": {0xA3: "≤", 0xB3: "≥", 0xB4: "×", 0xB8: "÷", 0xB1: "±", 0xB9: "≠", 0x2D: "-"}
    | {ord(sign): sign for sign in "<=>+%"},
}


def read_word(name: str, data: bytes) -> Reading:
    try:
        return _Document(limits.open_package(name, data)).read()
    except (*limits.ZIP_ERRORS, etree.XMLSyntaxError, RuntimeError, KeyError) as error:
        raise Unreadable(f"{name} is damaged. Open it in Word and save it again.") from error


class _Document:
    def __init__(self, package: zipfile.ZipFile) -> None:
        self._package = package
        self._warnings: dict[str, None] = {}
        self._styles = Styles(self._part("styles"))
        self._numbering = Numbering(self._part("numbering"))
        self._notes = {
            (kind, note.get(W + "id")): note
            for kind in _NOTES.values()
            if (part := self._part(kind + "s")) is not None
            for note in part
        }
        self._tables = count()
        self._pictures = self._paragraphs = 0
        self._title = ""

    def read(self) -> Reading:
        root = self._part("document")
        if root is None:
            root = self._part("document2")  # as Word for the web names it
        if root is None or (body := root.find(W + "body")) is None:
            raise KeyError("body")
        blocks = list(self._blocks(body))
        if self._pictures:
            self._warn(
                f"Pictures were not read ({self._pictures}). For their text, save it as PDF."
            )
        if body.find(W + "altChunk") is not None:
            self._warn(
                "An inserted file was not read. Open the document in Word and save it again."
            )
        return Reading(blocks, self._title, list(self._warnings))

    def _warn(self, message: str) -> None:
        self._warnings[message] = None

    def _part(self, stem: str) -> Element | None:
        path = posixpath.join("word", stem + ".xml")
        if path not in self._package.namelist():
            return None
        markup = limits.read_part(self._package, path).replace(_STRICT, W[1:-1].encode())
        root = etree.fromstring(
            markup, etree.XMLParser(resolve_entities=False, remove_comments=True)
        )
        etree.strip_elements(root, _FALLBACK, W + "pPrChange", W + "rPrChange")
        self._accept_changes(root)
        return root

    def _accept_changes(self, root: Element) -> None:
        for change in list(root.iter(W + "ins", W + "del", W + "moveFrom", W + "moveTo")):
            self._warn("The file has unaccepted tracked changes, and was read as if accepted.")
            parent = change.getparent()
            if change.tag in (W + "ins", W + "moveTo") or parent is None:
                continue
            if parent.tag == W + "trPr":
                next(parent.iterancestors()).clear()
            elif parent.tag == _RPR:  # a deleted paragraph mark
                for paragraph in change.iterancestors(_P):
                    paragraph.set("joined", "1")
                    break
            else:
                change.clear()

    def _blocks(self, container: Element) -> Iterator[Block]:
        carried: list[Element] = []
        for child in _children(container):
            if child.tag == _P and child.get("joined"):
                carried.append(child)
            elif child.tag == _P:
                yield from self._paragraph([*carried, child])
                carried = []
            elif child.tag == _TABLE:
                yield from table_blocks(next(self._tables), list(self._rows(child)))
        if carried:
            yield from self._paragraph(carried)

    def _rows(self, table: Element) -> Iterator[tuple[list[Cell], bool]]:
        above: list[Cell] = []
        for row in _children(table):
            if row.tag != W + "tr" or not len(row):
                continue
            settings = row.find(W + "trPr")
            cells: list[Cell] = [[] for _ in range(min(integer(value(settings, "gridBefore")), 64))]
            for element in (child for child in _children(row) if child.tag == W + "tc"):
                properties = element.find(W + "tcPr")
                cell = list(self._blocks(element))
                if not cell and value(properties, "vMerge") in ("", "continue"):
                    cell = above[len(cells)] if len(cells) < len(above) else cell
                cells += [cell] * min(max(integer(value(properties, "gridSpan")), 1), 64)
            above = cells
            yield cells, switched_on(value(settings, "tblHeader"))

    def _paragraph(self, elements: list[Element]) -> Iterator[Block]:
        properties = elements[-1].find(W + "pPr")
        form = self._styles.paragraph(properties)
        label = self._numbering.next(form.list_id, form.depth, value(properties, "pStyle"))
        after: list[Block] = []
        runs = [run for element in elements for run in self._runs(element, form.face, after)]
        text = "".join(piece for piece, _ in runs).strip()
        if text or label.strip("• "):
            self._paragraphs += 1
            if form.name == "title" and not self._title and self._paragraphs <= 10:
                self._title = " ".join(text.split())
            yield from _lines(label, text, runs, form)
        yield from after

    def _runs(
        self, paragraph: Element, base: Face, after: list[Block]
    ) -> Iterator[tuple[str, Face]]:
        """Pieces of visible text. Text boxes and notes go into `after`."""
        for run in list(paragraph.iter(_R, _MATH + "oMath")):
            if run.tag != _R:
                yield _formula(run), base
                continue
            face = base
            for child in run:
                tag = child.tag
                if tag == _RPR:
                    face = self._styles.run(child, base)
                elif face.hidden or face.struck:
                    if tag == _T and (child.text or "").strip():
                        self._warn("Hidden or struck-through text was left out.")
                elif tag == _T:
                    yield child.text or "", face
                elif tag in _SPACING:
                    yield _SPACING[tag], face
                elif tag == W + "sym":
                    code = int(child.get(W + "char", "0"), 16) & 0xFF
                    yield _SYMBOLS.get(child.get(W + "font", "").lower(), {}).get(code, "□"), face
                elif tag in _NOTES or tag in _DRAWINGS:
                    after += self._aside(child)

    def _aside(self, element: Element) -> list[Block]:
        if kind := _NOTES.get(element.tag):
            note = self._notes.pop((kind, element.get(W + "id")), None)
            return [] if note is None else [Block(b.text, note=True) for b in self._blocks(note)]
        blocks: list[Block] = []
        for box in list(element.iter(W + "txbxContent")):
            blocks += self._blocks(box)
            for run in list(box.iter(_R)):  # or the enclosing paragraph would read it again
                run.clear()
        self._pictures += next(element.iter("{*}blip", "{*}imagedata"), None) is not None
        return blocks


def _children(container: Element) -> Iterator[Element]:
    for child in container:
        if child.tag in _WRAPPERS:
            yield from _children(child)
        else:
            yield child


def _lines(label: str, text: str, runs: list[tuple[str, Face]], form: Format) -> Iterator[Block]:
    """A manual line break starts a new block, except within a heading."""
    faces = [face for piece, face in runs if piece.strip()] or [form.face]
    opening = "".join(
        piece for piece, _ in takewhile(lambda r: r[1].bold or not r[0].strip(), runs)
    )
    bold = all(face.bold for face in faces)
    lines = [line.strip() for line in text.split("\n") if line.strip()] or [""]
    if form.level and len(text) < 80:
        lines = [" ".join(lines)]
    for line in lines:
        yield Block(
            (label + line).strip(),
            level=form.level,
            size=max(face.size for face in faces),
            bold=bold or opening.strip() == line,
            centred=form.centred,
            italic=all(face.italic for face in faces),
            lead=len(label + opening.strip()) if 0 < len(opening.strip()) < len(line) else 0,
            numbered=bool(label),
            contents=form.name.startswith(("toc", "目录")),
        )
        label, opening, form = "", "", form._replace(level=None)


def _formula(element: Element) -> str:
    if element.tag == _MATH + "t":
        return element.text or ""
    parts = [text for child in element if (text := _formula(child))]
    if element.tag == _MATH + "f":
        return "/".join(f"({part})" for part in parts)
    if element.tag == _MATH + "d":
        return f"({','.join(parts)})"
    return ("^" if element.tag == _MATH + "sSup" else "").join(parts)
