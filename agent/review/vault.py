"""A case's files, encrypted under a key of its own.

That key lies in the case's folder, itself encrypted with the home's key. Removing the folder
therefore also makes unreadable whatever a database or its backups still hold of the case.
"""

import os
import shutil
import zlib
from functools import cached_property
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ...retrieval.errors import Unavailable
from ...retrieval.files import write_whole

NONCE = 12
KEY = "key"


class Vault:
    def __init__(self, home: Path, master: bytes, case: str) -> None:
        self.folder = home / "cases" / case
        self._master, self._case = AESGCM(master), case

    def create(self) -> None:
        write_whole(self.folder / KEY, self._seal(self._master, KEY, AESGCM.generate_key(256)))

    def put(self, name: str, data: bytes) -> None:
        write_whole(self.folder / name, self._seal(self._key, name, data))

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def get(self, name: str) -> bytes:
        return self._open(self._key, name, self._read(name))

    def seal_state(self, data: bytes) -> bytes:
        return self._seal(self._key, "state", zlib.compress(data, 1))

    def open_state(self, sealed: bytes) -> bytes:
        return zlib.decompress(self._open(self._key, "state", sealed))

    def destroy(self) -> None:
        (self.folder / KEY).unlink(missing_ok=True)
        if self.folder.exists():
            shutil.rmtree(self.folder)

    @cached_property
    def _key(self) -> AESGCM:
        return AESGCM(self._open(self._master, KEY, self._read(KEY)))

    def _read(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            raise Unavailable(
                f"{self.folder / name} is missing. Restore it from a backup."
            ) from None

    # Bound to its case and name, so that a file moved to another case does not open there.
    def _seal(self, key: AESGCM, name: str, data: bytes) -> bytes:
        nonce = os.urandom(NONCE)
        return nonce + key.encrypt(nonce, data, f"{self._case}/{name}".encode())

    def _open(self, key: AESGCM, name: str, sealed: bytes) -> bytes:
        try:
            return key.decrypt(sealed[:NONCE], sealed[NONCE:], f"{self._case}/{name}".encode())
        except (InvalidTag, ValueError):
            raise Unavailable(
                f"Case {self._case} cannot be decrypted: a file of it is damaged, or "
                "keys/originals.key (or YIJU_KEYS_ORIGINALS) is not the key it was stored with."
            ) from None
