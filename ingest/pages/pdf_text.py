"""The text layer of one PDF page, as pieces. The caller holds PDFium's lock."""

import ctypes
import math
import re
from collections import Counter, deque
from itertools import repeat

import numpy as np
import pypdfium2
import pypdfium2.raw as raw
from numpy.typing import NDArray

from . import pdfium
from .page import Page
from .pieces import PALE, Piece, face

_BLANK = np.zeros(0x10000, bool)
_BLANK[[0x09, 0x0A, 0x0D, 0x20, 0xA0, 0x3000, 0xFEFF, *range(0x2000, 0x200C)]] = True
_NAMELESS = re.compile(r"(?:^|\+)(?:F|TT\w*|T)\d+$")
_ITALIC, _FORCE_BOLD = 1 << 6, 1 << 18  # among a font descriptor's flags


class TextLayer:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._owner = page.get_textpage()
        self._text = pdfium.address(self._owner.raw)
        self._count: int = self._owner.count_chars()
        self._matrix = (ctypes.c_float * 6)()
        self._origin = (ctypes.c_double * 2)()
        self._colour = (ctypes.c_uint * 4)()
        self._origin_at = [ctypes.addressof(self._origin) + 8 * i for i in range(2)]
        self._colour_at = [ctypes.addressof(self._colour) + 4 * i for i in range(4)]
        self._faces: dict[int, tuple[bool, bool]] = {}

    def direction(self, default: int) -> int:
        """The quarter turn in which most of the text runs."""
        votes: Counter[int] = Counter()
        for index in range(0, self._count, self._count // 24 + 1):
            if pdfium.char_object(self._text, index):
                pdfium.char_matrix(self._text, index, self._matrix)
                turns = math.atan2(self._matrix[1], self._matrix[0]) / (math.pi / 2)
                if abs(turns - round(turns)) < 0.1:
                    votes[round(turns) % 4] += 1
        return max(votes, key=votes.__getitem__, default=default)

    def pieces(self, page: Page, frame: pdfium.Matrix, blank_paper: bool) -> list[Piece]:
        """Cut the text where its place or height changes, and ask for each piece's style once."""
        codes = self._codes()
        inked = np.flatnonzero(~_BLANK[np.minimum(codes, 0xFFFF)])
        if not len(inked):
            return []
        text = codes.tobytes().decode("utf-32-le", "surrogatepass")
        left, top, right, bottom = self._boxes(inked, frame)
        height = bottom - top
        lower = np.minimum(height[1:], height[:-1])
        gaps = (left[1:] - right[:-1]) / np.maximum(lower, 0.1)
        skipped, han = np.diff(inked) > 1, codes[inked] >= 0x2E80
        unspaced = _unmarked_spaces(gaps * ~skipped, codes[inked])
        cut = (
            unspaced
            | (skipped & han[1:] & han[:-1])
            | ((gaps > 0.2) & (han[1:] | han[:-1]))
            | (gaps > 0.4)
            | (left[1:] < left[:-1] - 0.3 * lower)
            | (np.abs(top[1:] - top[:-1]) + np.abs(bottom[1:] - bottom[:-1]) > 0.2 * lower)
        )
        if page.down:
            column = np.searchsorted([rule.at for rule in page.down], (left + right) / 2)
            cut |= column[1:] != column[:-1]
        starts = np.concatenate(([0], np.flatnonzero(cut) + 1))
        ends = np.concatenate((starts[1:], [len(inked)])) - 1
        spaced = np.concatenate(([False], unspaced | skipped))[starts]
        boxes = (left[starts], top[starts], right[ends], bottom[ends])
        columns = (column.tolist() for column in (inked[starts], inked[ends], spaced, *boxes))
        pieces = []
        for first, last, after_space, x0, y0, x1, y1 in zip(*columns, strict=True):
            if x1 > 0 and y1 > 0 and x0 < page.width and y0 < page.height:
                piece = Piece(_clean(text[first : last + 1]), x0, y0, x1, y1, y1 - y0)
                piece.spaced = after_space
                self._style(piece, first, last, frame, blank_paper)
                pieces.append(piece)
        return pieces

    def _codes(self) -> NDArray[np.uint32]:
        units = np.zeros(2 * self._count + 1, np.uint16)
        buffer = units.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort))
        written = raw.FPDFText_GetText(self._owner, 0, self._count, buffer) - 1
        units = units[: self._count]
        if written == self._count and not (units >> 11 == 0xD800 >> 11).any():
            codes = units.astype(np.uint32)
        else:  # the bulk call drops or doubles some characters, and positions would slip
            each = map(pdfium.char_code, repeat(self._text), range(self._count))
            codes = np.minimum(np.fromiter(each, np.uint32, self._count), 0x10FFFF)
        # PDFium's marks for a hyphen that ends a line, and the soft hyphen, which PDFs print.
        codes[(codes == 2) | (codes == 0xFFFE) | (codes == 0xAD)] = ord("-")
        return codes

    def _boxes(self, indices: NDArray[np.intp], frame: pdfium.Matrix) -> list[NDArray[np.float32]]:
        boxes = np.zeros((len(indices), 4), np.float32)
        places = range(boxes.ctypes.data, boxes.ctypes.data + boxes.nbytes, 16)
        deque(map(pdfium.char_box, repeat(self._text), indices.tolist(), places), maxlen=0)
        a, b, c, d, e, f = frame
        xs = a * boxes[:, 0::2].T + c * boxes[:, 1::2].T + e
        ys = b * boxes[:, 0::2].T + d * boxes[:, 1::2].T + f
        return [np.minimum(*xs), np.minimum(*ys), np.maximum(*xs), np.maximum(*ys)]

    def _style(
        self, piece: Piece, first: int, last: int, frame: pdfium.Matrix, blank_paper: bool
    ) -> None:
        text = self._text
        drawn = pdfium.char_object(text, first)
        pdfium.char_matrix(text, first, self._matrix)
        a, b, c, d = self._matrix[:4]
        along, aside = a * frame[0] + b * frame[2], a * frame[1] + b * frame[3]
        piece.angle = abs(math.degrees(math.atan2(aside, along)))
        size = abs(pdfium.char_size(text, first) * (a * d - b * c)) / (math.hypot(a, b) or 1)
        # Boxes follow a font's claims about its height, which are often wild. Baselines do not.
        if piece.angle >= 10:
            piece.size = size
        elif piece.size < 4 * size:
            pdfium.char_origin(text, first, *self._origin_at)
            baseline = self._origin[0] * frame[1] + self._origin[1] * frame[3] + frame[5]
            piece.size, piece.top, piece.bottom = size, baseline - 0.8 * size, baseline + 0.2 * size
        piece.size = max(int(piece.size * 10 + 0.5) / 10, 0.1)
        piece.font = pdfium.object_font(drawn) or 0
        piece.garbled = pdfium.char_unmapped(text, first) == 1
        mode = pdfium.render_mode(drawn)
        piece.bold, piece.italic = opening = self._face(first, piece.font, mode)
        if any(opening) and self._face_at(last) != opening:  # a label or a run-in heading
            piece.lead = next(i for i in range(first, last + 1) if self._face_at(i) != opening)
            piece.lead = len(piece.text[: piece.lead - first].rstrip())
            piece.bold = piece.italic = False
        if pdfium.fill_colour(drawn, *self._colour_at):
            red, green, blue, alpha = self._colour[:]
            ink = (1 - (0.3 * red + 0.59 * green + 0.11 * blue) / 255) * alpha / 255
            white = ink < 0.02 and mode != raw.FPDF_TEXTRENDERMODE_STROKE
            piece.pale = ink < PALE and not white
            piece.hidden = white and blank_paper
        piece.hidden |= mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE

    def _face(self, index: int, font: int, mode: int) -> tuple[bool, bool]:
        if font not in self._faces:
            name, flags = ctypes.create_string_buffer(256), ctypes.c_int()
            raw.FPDFText_GetFontInfo(self._owner, index, name, len(name), flags)
            label = name.value.decode("gb18030", "ignore")
            style = _embedded_style(font) if _NAMELESS.search(label) else 0
            bold, italic = face(label)
            self._faces[font] = (
                bold or bool(flags.value & _FORCE_BOLD or style & 1),
                italic or bool(flags.value & _ITALIC or style & 2),
            )
        bold, italic = self._faces[font]
        return bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE, italic

    def _face_at(self, index: int) -> tuple[bool, bool]:
        # A space that PDFium put between two words belongs to no object.
        drawn = pdfium.char_object(self._text, index)
        if not drawn:
            return self._face_at(index - 1)
        return self._face(index, pdfium.object_font(drawn) or 0, pdfium.render_mode(drawn))


def _unmarked_spaces(gaps: NDArray[np.float32], codes: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """PDFium misses a narrow word space. Unlike letter-spacing, it is wider than its neighbours."""
    letter = (codes | 0x20) - ord("a") < 26
    found: NDArray[np.bool_] = (gaps > 0.11) & letter[1:] & letter[:-1]
    if found.any():
        around = np.concatenate(([0], gaps, [0]))
        found &= gaps > np.minimum(around[2:], around[:-2]).clip(0) + 0.1
    return found


def _embedded_style(font: int) -> int:
    """TrueType's `macStyle`, for a printer driver that names its fonts F1, F2 and so on."""
    handle, length = ctypes.cast(font, raw.FPDF_FONT), ctypes.c_size_t()
    raw.FPDFFont_GetFontData(handle, None, 0, length)
    buffer = (ctypes.c_uint8 * length.value)()
    raw.FPDFFont_GetFontData(handle, buffer, length.value, length)
    entry = bytes(buffer[:512]).find(b"head")
    table = int.from_bytes(bytes(buffer[entry + 8 : entry + 12])) if entry > 0 else length.value
    return int.from_bytes(bytes(buffer[table + 44 : table + 46]))


def _clean(text: str) -> str:
    if text.isprintable():
        return text
    paired = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return " ".join(paired.split()) or "\ufffd"
