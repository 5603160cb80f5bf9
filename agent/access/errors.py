"""Refusals that only a caller with a key can meet."""

from ...retrieval.errors import Forbidden, YijuError


class Unauthenticated(Forbidden):
    """No key, or one that is unknown, revoked or expired."""


class Overloaded(YijuError):
    """A queue or a quota is full. Nothing was done, and the same request may succeed later."""

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after  # seconds
