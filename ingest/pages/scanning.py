"""Sending pages of one file to OCR, through the cache, and saying so when there is none."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ...retrieval.errors import Unavailable, Unreadable
from ...retrieval.settings import Settings
from ..ocr.cache import Cache
from .page import Page, Run

if TYPE_CHECKING:
    from PIL.Image import Image

    from ..ocr.engine import Engine

PIXELS = 2340  # on a page's longer side: A4 at 200 dpi
MAX_PAGES = 10_000


def check_length(name: str, pages: int) -> None:
    if pages > MAX_PAGES:
        raise Unreadable(f"{name} has {pages:,} pages, over the limit of {MAX_PAGES:,}. Split it.")


def is_thin(page: Page) -> bool:
    """Whether a text layer holds no more than a header, a stamp or a download site's name."""
    inner = [run for run in page.runs if 0.08 < run.middle / page.height < 0.92]
    text = "".join({run.text for run in inner})
    lines = len(set({run.text: round(run.bottom) for run in inner}.values()))
    sentences = len(re.findall(r"[。；]|[a-z]\.(?: |$)", text))
    return len(text) < 200 and lines <= 4 and sentences < 2


class Scanner:
    def __init__(self, data: bytes, settings: Settings, cache: bool) -> None:
        self._settings = settings
        self._cache = Cache(data, settings) if cache else None

    def page(self, layer: Page, render: Callable[[], "Image"], overprinted: bool = False) -> Page:
        """A page read from its picture. `overprinted`: the picture leaves out the layer's text."""
        try:
            page = self._cached(layer.number, lambda: self._scan(layer, render))
        except Unavailable as error:
            layer.unread = str(error)
            return layer
        if 2 * _length(page) < _length(layer):
            return layer  # a cover, or a photograph with a caption
        page.watermarks += layer.watermarks
        if overprinted:
            page.watermarks += [run.text for run in layer.runs]
        return page

    def mend(self, page: Page, garbled: Sequence[Run], render: Callable[[], "Image"]) -> None:
        """Read again only the garbled runs of a page whose other text is good."""

        def reread() -> Page:
            ocr = self._engine()
            from ..ocr.scan import read_runs

            runs = read_runs(render(), page, garbled, ocr)
            return Page(page.number, page.width, page.height, runs)

        bad = set(map(id, garbled))
        page.runs = [run for run in page.runs if id(run) not in bad]
        try:
            found = self._cached(page.number, reread).runs
        except Unavailable as error:
            page.unread = str(error)
            return
        page.runs += found
        lost = len(found) < len(garbled)
        page.notes.append(f"Garbled text {'stays unreadable' if lost else 'was read by OCR'}")

    def _scan(self, layer: Page, render: Callable[[], "Image"]) -> Page:
        ocr = self._engine()
        from ..ocr.scan import read_image

        return read_image(render(), layer.number, max(layer.width, layer.height), ocr)

    def _engine(self) -> "Engine":
        """Asked for before OpenCV is imported, since it explains a missing model or library."""
        from ..ocr.engine import engine

        return engine(self._settings)

    def _cached(self, number: int, read: Callable[[], Page]) -> Page:
        page = self._cache.get(number) if self._cache else None
        if page is None:
            page = read()
            if self._cache:
                self._cache.put(page)
        return page


def _length(page: Page) -> int:
    return sum(map(len, {run.text for run in page.runs}))
