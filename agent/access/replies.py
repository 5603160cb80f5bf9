"""Replies kept for a day, so that a write that is sent again is done once.

A reply may hold an applicant's data or a new key. It is sealed with the caller's own secret,
which the server does not store, so neither another key nor a copy of the database can read it.
"""

import hmac
import os
import time

import sqlalchemy as sa
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ...retrieval.database import write
from ...retrieval.errors import Conflict, InvalidInput
from ...retrieval.settings import Settings
from .tables import REPLIES, database

KEPT_SECONDS = 86_400
ABANDONED_SECONDS = 600  # no write takes this long, so the process that began it has died
NONCE_BYTES = 12


class Attempt:
    """One idempotency key of one caller."""

    def __init__(self, settings: Settings, secret: str, name: str, request: bytes) -> None:
        def derive(purpose: bytes) -> bytes:
            return hmac.digest(secret.encode(), name.encode() + b"\0" + purpose, "sha256")

        self._engine = database(settings)
        self._id, self._request = derive(b"id").hex(), derive(b"request" + request).hex()
        self._cipher = AESGCM(derive(b"seal"))
        self._this = REPLIES.c.id == self._id

    def begin(self) -> bytes | None:
        """The earlier reply; or None, after which the caller must `finish` or `abandon`."""
        now = time.time()
        dead = REPLIES.c.sealed.is_(None) & (REPLIES.c.at < now - ABANDONED_SECONDS)
        with write(self._engine) as connection:
            stale = (REPLIES.c.at < now - KEPT_SECONDS) | (self._this & dead)
            connection.execute(sa.delete(REPLIES).where(stale))
            found = connection.execute(sa.select(REPLIES).where(self._this)).first()
            if found is None:
                row = {"id": self._id, "request": self._request, "at": now}
                connection.execute(sa.insert(REPLIES).values(row))
                return None
        if found.request != self._request:
            raise InvalidInput("This idempotency key was used for another request. Use a new one.")
        if found.sealed is None:
            raise Conflict("The first request with this idempotency key is still running.")
        return self._cipher.decrypt(found.sealed[:NONCE_BYTES], found.sealed[NONCE_BYTES:], None)

    def finish(self, reply: bytes) -> None:
        nonce = os.urandom(NONCE_BYTES)
        sealed = nonce + self._cipher.encrypt(nonce, reply, None)
        with write(self._engine) as connection:
            connection.execute(sa.update(REPLIES).where(self._this).values(sealed=sealed))

    def abandon(self) -> None:
        """The write was refused, so it may be tried again."""
        with write(self._engine) as connection:
            connection.execute(sa.delete(REPLIES).where(self._this))
