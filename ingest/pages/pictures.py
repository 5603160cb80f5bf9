"""PNG, JPEG and TIFF files: every frame is a page to be read by OCR."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PIL import Image, ImageOps

from ...retrieval.errors import NotFound, Unreadable
from .page import Page, Paged, span
from .scanning import PIXELS, Scanner, check_length

MAX_PIXELS = 120_000_000
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP")
_A4 = (595, 842)


def read(name: str, data: bytes, scanner: Scanner) -> Paged:
    with _opened(name, data) as image:
        count = _count(image)
    check_length(name, count)
    pages = [
        scanner.page(Page(number, *_A4), partial(picture, name, data, number))
        for number in range(1, count + 1)
    ]
    return Paged(pages)


def picture(name: str, data: bytes, number: int) -> Image.Image:
    """A frame as a viewer shows it: turned as the camera noted, on white, in RGB."""
    with _opened(name, data) as image:
        if not 1 <= number <= _count(image):
            raise NotFound(f"{name} has no page {number}")
        image.seek(number - 1)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        across, down = (float(value) for value in image.info.get("dpi", (1, 1)))
        frame = ImageOps.exif_transpose(image)
    if across > 1.5 * down > 0:  # a fax has half as many rows to the inch
        frame = frame.resize((frame.width, round(frame.height * min(across / down, 2.1))))
    if frame.mode.startswith("I"):  # 16 bits, which Pillow would clip and not scale
        frame = frame.convert("I").point(lambda value: value / 256).convert("L")
    if frame.has_transparency_data:
        frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
    frame = frame.convert("RGB")
    scale = PIXELS / span(*frame.size)
    if scale < 0.8:
        frame = ImageOps.scale(frame, scale)
    return frame


def _count(image: Image.Image) -> int:
    """A phone's JPEG may carry a depth map or a preview as a second frame."""
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


@contextmanager
def _opened(name: str, data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            yield image
    except Image.DecompressionBombError:
        limit = f"{MAX_PIXELS // 10**6} million pixels"
        raise Unreadable(f"{name} is too large: over {limit}. Scan it at 300 dpi.") from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError) as error:
        raise Unreadable(f"{name} is a truncated or damaged picture. Save it again.") from error
