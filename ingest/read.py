"""From the bytes of a file to its blocks and its outline."""

import re
from pathlib import PurePath

from ..retrieval.errors import Unreadable
from ..retrieval.outline import Outline
from ..retrieval.settings import Settings
from . import limits
from .blocks import Reading
from .readers.kinds import Kind, kind_of, text_of
from .structure.parser import parse


def outline(
    name: str, data: bytes, settings: Settings, password: str | None = None, *, cache: bool = False
) -> Outline:
    """Raises `Unreadable`. With `cache`, what OCR reads is kept in the home for the next time."""
    return parse(read_blocks(name, data, settings, password, cache=cache), PurePath(name).stem)


def read_blocks(
    name: str, data: bytes, settings: Settings, password: str | None = None, *, cache: bool = False
) -> Reading:
    kind = kind_of(name, data)
    if kind is Kind.PAGED:
        from .pages.read import read_paged

        reading = read_paged(name, data, settings, password, cache=cache)
    else:
        reading = _read_flowing(name, data, kind)
    if not any(block.text.strip() for block in reading.blocks):
        raise Unreadable(" ".join([f"{name} holds no text.", *reading.warnings]))
    return reading


def _read_flowing(name: str, data: bytes, kind: Kind) -> Reading:
    if kind in (Kind.DOCX, Kind.OLD_WORD):
        from .readers.office import to_docx
        from .readers.word import read_word

        return read_word(name, data if kind is Kind.DOCX else to_docx(name, data))
    if kind in (Kind.XLSX, Kind.XLS, Kind.OTHER_SHEET, Kind.CSV):
        from .readers.workbook import read_workbook

        return read_workbook(name, data, kind)
    limits.check_size(name, len(data), limits.TEXT_BYTES)
    if kind in (Kind.HTML, Kind.MHTML):
        from .readers.html import read_html, unwrap_archive

        return read_html(name, text_of(name, data if kind is Kind.HTML else unwrap_archive(data)))
    from .readers.markdown import read_markdown
    from .readers.text import read_text

    text = text_of(name, data)
    marked_up = kind is Kind.MARKDOWN or re.search(r"(?m)^#{1,4} \S", text)
    return read_markdown(name, text) if marked_up else read_text(text)
