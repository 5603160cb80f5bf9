"""OFD (GB/T 33190): a ZIP of XML that places text and paths on pages, in millimetres."""

import posixpath
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from ...retrieval.errors import Unreadable
from ..limits import ZIP_ERRORS, open_package
from . import ofd_objects
from .garbled import mark_garbled
from .ofd_objects import POINTS, numbers
from .page import Bookmark, Page, Paged, joined
from .pieces import Piece
from .runs import set_runs
from .scanning import Scanner, check_length, is_thin

_NESTING = 8  # of composite objects
_MAX_OBJECTS = 200_000  # on one page, with its templates and composites unfolded


def read(name: str, data: bytes, scanner: Scanner) -> Paged:
    package = _Package(name, data)
    paged = Paged([])
    try:
        for root in package.xml("OFD.xml").iterfind("DocBody/DocRoot"):
            _Document(package, _resolve("", root.text)).read_into(paged, scanner)
    except (*ZIP_ERRORS, ParseError, LookupError, RuntimeError, ArithmeticError) as error:
        raise Unreadable(f"{name} is a damaged or encrypted OFD file. Export it again.") from error
    return paged


class _Package:
    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self._archive = open_package(name, data)
        # Writers disagree with themselves about letter case and leading slashes.
        self._members = {_resolve("", member): member for member in self._archive.namelist()}

    def __contains__(self, path: str) -> bool:
        return path in self._members

    def read(self, path: str) -> bytes:
        return self._archive.read(self._members[path.lower()])

    def xml(self, path: str) -> Element:
        """Without namespaces: the standard's and its draft's are both in use."""
        root: Element = fromstring(self.read(path))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        return root


class _Document:
    def __init__(self, package: _Package, path: str) -> None:
        self._package, self._path = package, path
        self._root = package.xml(path)
        self._resources: dict[str, Element] = {}
        self._media: dict[str, str] = {}
        for tag in ("PublicRes", "DocumentRes"):
            for element in self._root.iterfind(f"CommonData/{tag}"):
                self._add_resources(_resolve(path, element.text))
        self._templates = {
            element.get("ID"): package.xml(_resolve(path, element.get("BaseLoc")))
            for element in self._root.iterfind("CommonData/TemplatePage")
        }

    def read_into(self, paged: Paged, scanner: Scanner) -> None:
        entries = self._root.findall("Pages/Page")
        check_length(self._package.name, len(paged.pages) + len(entries))
        places = {}
        for entry in entries:
            places[entry.get("ID")] = number = len(paged.pages) + 1
            path = _resolve(self._path, entry.get("BaseLoc"))
            paged.pages.append(self._page(path, number, scanner))
        level, marks = 1, self._root.findall("Outlines/OutlineElem")
        while marks:
            for mark in marks:
                target = mark.find("Actions//Dest")
                if target is not None and target.get("PageID") in places:
                    page = places[target.get("PageID")]
                    paged.bookmarks.append(Bookmark(mark.get("Title", ""), level, page))
            level, marks = level + 1, [m for mark in marks for m in mark.iterfind("OutlineElem")]

    def _add_resources(self, path: str) -> None:
        if path not in self._package:
            return
        root = self._package.xml(path)
        folder = _resolve(path, root.get("BaseLoc", ".")) + "/"
        for element in root.iterfind("*/*[@ID]"):
            self._resources[element.attrib["ID"]] = element
            if file := element.findtext("MediaFile"):
                near = _resolve(folder, file)
                self._media[element.attrib["ID"]] = (
                    near if near in self._package else _resolve(path, file)
                )

    def _page(self, path: str, number: int, scanner: Scanner) -> Page:
        root = self._package.xml(path)
        for element in root.iterfind("PageRes"):
            self._add_resources(_resolve(path, element.text))
        area = root.findtext("Area/PhysicalBox") or self._root.findtext(
            "CommonData/PageArea/PhysicalBox"
        )
        width, height = (max(side * POINTS, 1) for side in numbers(area or "0 0 210 297")[2:])
        page = Page(number, width, height)
        layers = [self._templates[used.get("TemplateID")] for used in root.iterfind("Template")]
        pieces: list[Piece] = []
        scans = []
        placed = (found for layer in [*layers, root] for found in self._objects(layer, 0, 0, 0))
        for count, (element, x, y) in enumerate(placed):
            if count > _MAX_OBJECTS:
                raise Unreadable(f"{self._package.name} has too many objects on page {number}.")
            if element.tag == "TextObject":
                pieces += ofd_objects.pieces(element, x, y, self._resources)
            elif element.tag == "PathObject":
                ofd_objects.add_rules(element, x, y, page)
            elif element.tag == "ImageObject":
                _, _, across, down = numbers(element.attrib["Boundary"])
                if across * down * POINTS**2 > 0.5 * width * height:
                    scans.append(self._media[element.attrib["ResourceID"]])
        page.across, page.down = joined(page.across), joined(page.down)
        pieces = [piece for piece in pieces if scans or not piece.hidden]
        mark_garbled(pieces)
        runs = set_runs(page, pieces)
        page.runs = [run for run in runs if not run.garbled]
        if len(page.runs) < len(runs):
            page.unread = "An OFD file's garbled text cannot be drawn for OCR. Export it as PDF."
        if scans and is_thin(page):
            from .pictures import picture

            render = partial(picture, self._package.name, self._package.read(scans[0]), 1)
            return scanner.page(page, render, overprinted=True)
        if not pieces and sum(1 for _ in root.iter("PathObject")) > 100:
            page.unread = "An OFD file's outlined text cannot be drawn for OCR. Export it as PDF."
        return page

    def _objects(
        self, parent: Element, x: float, y: float, depth: int
    ) -> Iterator[tuple[Element, float, float]]:
        for element in parent.iter():
            yield element, x, y
            if element.tag == "CompositeObject" and depth < _NESTING:
                left, top = numbers(element.attrib["Boundary"])[:2]
                unit = self._resources[element.attrib["ResourceID"]]
                yield from self._objects(unit, x + left, y + top, depth + 1)


def _resolve(beside: str, location: str | None) -> str:
    path = posixpath.join(posixpath.dirname(beside), (location or "").strip().replace("\\", "/"))
    return posixpath.normpath(path).lstrip("/").lower()
