"""OCR results kept under the home, by the file's content, a page at a time."""

import hashlib
import shutil
import uuid
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ...retrieval.settings import Settings
from ..pages.page import Page

VERSION = 1  # raise it with any change to what OCR makes of a page


class Cache:
    def __init__(self, data: bytes, settings: Settings) -> None:
        self._data = data
        self._settings = settings

    def get(self, number: int) -> Page | None:
        try:
            return _adapter().validate_json(self._file(number).read_bytes())
        except (OSError, ValidationError):
            return None

    def put(self, page: Page) -> None:
        with suppress(OSError):  # a full or read-only disk costs only time
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            partial = self._folder / f"{uuid.uuid4().hex}.partial"
            partial.write_bytes(_adapter().dump_json(page))
            partial.replace(self._file(page.number))

    @cached_property
    def _folder(self) -> Path:
        return _folder_of(self._data, self._settings)

    def _file(self, number: int) -> Path:
        return self._folder / f"{number}.v{VERSION}.json"


def forget(data: bytes, settings: Settings) -> None:
    """Remove what OCR made of a file."""
    with suppress(FileNotFoundError):
        shutil.rmtree(_folder_of(data, settings))


def _folder_of(data: bytes, settings: Settings) -> Path:
    return settings.home / "cache" / "ocr" / hashlib.sha256(data).hexdigest()


@cache
def _adapter() -> TypeAdapter[Page]:
    return TypeAdapter(Page)
