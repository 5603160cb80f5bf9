"""The keyed chain, and the sealed note of where it ends."""

import hmac
import json
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock


class Link(NamedTuple):
    """A place in the chain. Printed, it is an anchor that can be kept elsewhere."""

    seq: int
    mac: str

    def __str__(self) -> str:
        return f"{self.seq}:{self.mac}"


START = Link(0, "")


def sign(key: bytes, *parts: object) -> str:
    return hmac.new(key, json.dumps(parts).encode(), "sha256").hexdigest()


class Head:
    """A chain cut short is still a valid chain, so its end is also noted outside the database."""

    def __init__(self, file: Path, key: bytes) -> None:
        self.file = file
        self._key = key

    def read(self) -> Link | None:
        """None if the note is missing, damaged or sealed with another key."""
        try:
            seq, mac, seal = json.loads(self.file.read_bytes())
        except (FileNotFoundError, ValueError, TypeError):
            return None
        return Link(seq, mac) if seal == sign(self._key, "head", seq, mac) else None

    def advance(self, link: Link) -> None:
        with FileLock(f"{self.file}.lock"):
            noted = self.read()
            if noted is None or noted.seq < link.seq:
                draft = self.file.with_suffix(".new")
                draft.write_text(json.dumps([*link, sign(self._key, "head", *link)]))
                draft.replace(self.file)
