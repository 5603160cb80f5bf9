"""PDFium's per-character and per-object calls, and the frame its answers are turned into.

pypdfium2's typed pointers cost several times the call itself, so these take plain addresses.
"""

import ctypes
import threading
from ctypes import c_double, c_int, c_uint, c_void_p
from typing import Any

import pypdfium2.raw as raw

# PDFium is not thread-safe, even across documents. Every use of it holds this lock.
LOCK = threading.RLock()

Matrix = tuple[float, float, float, float, float, float]


def _plain(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *arguments)(address(getattr(raw, name)))


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, c_void_p).value or 0


char_box = _plain("FPDFText_GetLooseCharBox", c_int, c_void_p, c_int, c_void_p)
char_code = _plain("FPDFText_GetUnicode", c_uint, c_void_p, c_int)
char_matrix = _plain("FPDFText_GetMatrix", c_int, c_void_p, c_int, c_void_p)
char_object = _plain("FPDFText_GetTextObject", c_void_p, c_void_p, c_int)
char_origin = _plain("FPDFText_GetCharOrigin", c_int, c_void_p, c_int, c_void_p, c_void_p)
char_size = _plain("FPDFText_GetFontSize", c_double, c_void_p, c_int)
char_unmapped = _plain("FPDFText_HasUnicodeMapError", c_int, c_void_p, c_int)
clip_count = _plain("FPDFClipPath_CountPaths", c_int, c_void_p)
clip_length = _plain("FPDFClipPath_CountPathSegments", c_int, c_void_p, c_int)
clip_segment = _plain("FPDFClipPath_GetPathSegment", c_void_p, c_void_p, c_int, c_int)
fill_colour = _plain("FPDFPageObj_GetFillColor", c_int, *[c_void_p] * 5)
form_count = _plain("FPDFFormObj_CountObjects", c_int, c_void_p)
form_object = _plain("FPDFFormObj_GetObject", c_void_p, c_void_p, ctypes.c_ulong)
object_bounds = _plain("FPDFPageObj_GetBounds", c_int, *[c_void_p] * 5)
object_clip = _plain("FPDFPageObj_GetClipPath", c_void_p, c_void_p)
object_font = _plain("FPDFTextObj_GetFont", c_void_p, c_void_p)
object_matrix = _plain("FPDFPageObj_GetMatrix", c_int, c_void_p, c_void_p)
object_type = _plain("FPDFPageObj_GetType", c_int, c_void_p)
page_count = _plain("FPDFPage_CountObjects", c_int, c_void_p)
page_object = _plain("FPDFPage_GetObject", c_void_p, c_void_p, c_int)
path_count = _plain("FPDFPath_CountSegments", c_int, c_void_p)
path_mode = _plain("FPDFPath_GetDrawMode", c_int, c_void_p, c_void_p, c_void_p)
path_segment = _plain("FPDFPath_GetPathSegment", c_void_p, c_void_p, c_int)
render_mode = _plain("FPDFTextObj_GetTextRenderMode", c_int, c_void_p)
segment_point = _plain("FPDFPathSegment_GetPoint", c_int, c_void_p, c_void_p, c_void_p)
segment_type = _plain("FPDFPathSegment_GetType", c_int, c_void_p)


def upright(bounds: tuple[float, float, float, float], quarter: int) -> Matrix:
    """From PDF space to points from the top left, for text that runs `quarter` turns round."""
    left, bottom, right, top = bounds
    return (
        (1, 0, 0, -1, -left, top),
        (0, 1, 1, 0, -bottom, -left),
        (-1, 0, 0, 1, right, -bottom),
        (0, -1, -1, 0, top, right),
    )[quarter]


def compose(first: Matrix, then: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    p, q, r, s, t, u = then
    x, y = e * p + f * r + t, e * q + f * s + u
    return a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, x, y
