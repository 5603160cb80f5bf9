"""What a caller may see, and who is acting."""

import getpass
from typing import TypeVar

from .documents import Collection, Document, Value

T = TypeVar("T")

CUSTOMER_TAG = "customer"


class Scope(Value):
    """Bounds every read and write. `None` sets no bound."""

    collections: frozenset[Collection] | None = None
    tags: dict[str, frozenset[str]] = {}  # a document needs each key, with one of its values
    customers: frozenset[str] | None = None

    def narrowed(self, other: "Scope") -> "Scope":
        """What both scopes allow."""
        tags = {key: values & other.tags.get(key, values) for key, values in self.tags.items()}
        return Scope(
            collections=_both(self.collections, other.collections),
            tags=other.tags | tags,
            customers=_both(self.customers, other.customers),
        )

    def allows_collection(self, collection: Collection) -> bool:
        return self.collections is None or collection in self.collections

    def allows_customer(self, customer: str) -> bool:
        return self.customers is None or customer in self.customers

    def allows_tags(self, collection: Collection, tags: dict[str, str]) -> bool:
        if not self.allows_collection(collection):
            return False
        if any(tags.get(key) not in values for key, values in self.tags.items()):
            return False
        # A case that names no customer could be anyone's.
        if CUSTOMER_TAG in tags or collection is Collection.CASE:
            return self.allows_customer(tags.get(CUSTOMER_TAG, ""))
        return True

    def allows(self, document: Document) -> bool:
        return self.allows_tags(document.collection, document.tags)


def _both(first: frozenset[T] | None, second: frozenset[T] | None) -> frozenset[T] | None:
    return second if first is None else first if second is None else first & second


class Actor(Value):
    """The named person or service behind a change."""

    name: str
    person: bool = True

    @classmethod
    def local(cls) -> "Actor":
        """Whoever is signed in to this machine."""
        try:
            return cls(name=getpass.getuser())
        except (KeyError, OSError):  # a container's user may have no name
            return cls(name="local")
