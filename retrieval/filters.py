"""Conditions on a document's tags and fields. They only ever narrow."""

from dataclasses import dataclass
from typing import Protocol

from .documents import Document
from .errors import InvalidInput
from .text import fold


class Condition(Protocol):
    def matches(self, document: Document) -> bool: ...


def fields(document: Document) -> dict[str, str]:
    """What a condition can test: the tags, and the document's own fields."""
    own = {
        "document": document.title,
        "title": document.title,
        "source": document.source,
        "number": document.number,
        "issuer": document.issuer,
        "version": str(document.id),
        "effective": str(document.effective or ""),
    }
    return own | document.tags


@dataclass(frozen=True)
class Filter:
    """The tag or field `key` is `value`, whatever the letter case or width."""

    key: str
    value: str

    def __post_init__(self) -> None:
        if not (self.key.strip() and self.value.strip()):
            raise InvalidInput(f"A filter needs a key and a value, got {self.key}={self.value}.")

    def matches(self, document: Document) -> bool:
        return any(
            key.casefold() == self.key.casefold() and fold(value) == fold(self.value)
            for key, value in fields(document).items()
        )
