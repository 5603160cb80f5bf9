"""Secret keys of a home."""

import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from ..retrieval.errors import InvalidInput
from ..retrieval.settings import Section, Settings

SHORTEST = 32


class Keys(Section):
    """Keys kept outside the home, where whoever can edit its data cannot read them."""

    table = "keys"
    audit: str = Field(default="", repr=False)
    originals: str = Field(default="", repr=False)


def secret(settings: Settings, name: str) -> bytes:
    """32 bytes from the setting of that name, or else from a file made on first use."""
    text: str = getattr(settings.section(Keys), name).strip()
    origin = f"YIJU_KEYS_{name.upper()}"
    if not text:
        file = settings.home / "keys" / f"{name}.key"
        if not file.exists():
            _create(file)
        text, origin = file.read_text("utf-8").strip(), str(file)
    if len(text) < SHORTEST:
        raise InvalidInput(f"The key in {origin} must have at least {SHORTEST} characters.")
    return hashlib.sha256(text.encode()).digest()


def _create(file: Path) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft:
        draft.write(secrets.token_hex(32))
        draft.flush()
        os.fsync(draft.fileno())
        # A link never replaces: of two processes that start together, one key wins.
        with suppress(FileExistsError):
            file.hardlink_to(draft.name)
