"""What a PDF page draws besides text: ruled lines and pictures. The caller holds the lock."""

import ctypes
from itertools import repeat

import pypdfium2
import pypdfium2.raw as raw

from . import pdfium
from .page import THIN, Page, joined

_MAX_SEGMENTS = 2000  # a longer path is artwork


class Drawing:
    """Sets the page's rules, and counts the rest."""

    def __init__(self, source: pypdfium2.PdfPage, page: Page, frame: pdfium.Matrix) -> None:
        self.pictures = 0.0  # share of the page that they cover
        self.shapes = 0
        self.curves = 0  # segments in paths too intricate for a border: perhaps outlined letters
        self._page = page
        self._numbers = (ctypes.c_float * 6)()
        self._at = [ctypes.addressof(self._numbers) + 4 * i for i in range(4)]
        handle = pdfium.address(source.raw)
        count = pdfium.page_count(handle)
        self._visit(list(map(pdfium.page_object, repeat(handle), range(count))), frame)
        page.across, page.down = joined(page.across), joined(page.down)

    def _visit(self, objects: list[int], frame: pdfium.Matrix) -> None:
        for drawn, kind in zip(objects, map(pdfium.object_type, objects), strict=True):
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                continue
            if kind == raw.FPDF_PAGEOBJ_FORM:
                inside = map(pdfium.form_object, repeat(drawn), range(pdfium.form_count(drawn)))
                self._visit(list(inside), self._frame_of(drawn, frame))
                continue
            self.shapes += 1
            pdfium.object_bounds(drawn, *self._at)
            x0, y0, x1, y1 = self._numbers[:4]
            a, b, c, d, e, f = frame
            x0, y0 = a * x0 + c * y0 + e, b * x0 + d * y0 + f
            x1, y1 = a * x1 + c * y1 + e, b * x1 + d * y1 + f
            width, height = abs(x1 - x0), abs(y1 - y0)
            if width <= THIN or height <= THIN:
                if min(y0, y1) < 0.12 * self._page.height or max(y0, y1) > 0.88 * self._page.height:
                    low, high = self._clip(drawn, frame)
                    y0, y1 = max(min(y0, y1), low), min(max(y0, y1), high)
                    if y0 > y1:
                        continue
                self._page.draw(x0, y0, x1, y1)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictures += width * height / (self._page.width * self._page.height)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._path(drawn, frame)

    def _clip(self, drawn: int, frame: pdfium.Matrix) -> tuple[float, float]:
        """Browsers draw a table on through the page's margin, and clip it at the text's edge."""
        low, high = 0.0, self._page.height
        clip = pdfium.object_clip(drawn)
        for path in range(pdfium.clip_count(clip) if clip else 0):
            ys = []
            for index in range(min(pdfium.clip_length(clip, path), _MAX_SEGMENTS)):
                pdfium.segment_point(pdfium.clip_segment(clip, path, index), *self._at[:2])
                ys.append(frame[1] * self._numbers[0] + frame[3] * self._numbers[1] + frame[5])
            low, high = max(low, min(ys, default=low)), min(high, max(ys, default=high))
        return low, high

    def _frame_of(self, drawn: int, frame: pdfium.Matrix) -> pdfium.Matrix:
        pdfium.object_matrix(drawn, self._numbers)
        a, b, c, d, e, f = self._numbers[:]
        return pdfium.compose((a, b, c, d, e, f), frame)

    def _path(self, drawn: int, frame: pdfium.Matrix) -> None:
        count = pdfium.path_count(drawn)
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        pdfium.path_mode(drawn, ctypes.byref(filled), ctypes.byref(stroked))
        if count <= 5 and not stroked.value:
            return  # shading
        segments = [pdfium.path_segment(drawn, i) for i in range(min(count, _MAX_SEGMENTS))]
        kinds = list(map(pdfium.segment_type, segments))
        if not stroked.value and (count > _MAX_SEGMENTS or raw.FPDF_SEGMENT_BEZIERTO in kinds):
            self.curves += count
            return
        a, b, c, d, e, f = self._frame_of(drawn, frame)
        x0 = y0 = 0.0
        for segment, kind in zip(segments, kinds, strict=True):
            pdfium.segment_point(segment, *self._at[:2])
            x, y = self._numbers[:2]
            x, y = a * x + c * y + e, b * x + d * y + f
            if kind == raw.FPDF_SEGMENT_LINETO:
                self._page.draw(x0, y0, x, y)
            x0, y0 = x, y
