"""The four collections of a home."""

import copy
import re
import threading
from collections.abc import Iterable
from datetime import date

from .documents import Collection, Document, Hit
from .errors import InvalidInput, NotFound
from .filters import Condition
from .models import Models
from .scope import Scope
from .settings import Settings
from .store.shelf import Shelf
from .store.store import Store
from .titles import title_key

_REF = re.compile(r"(\w+):(\d{1,9}):(\d{1,12})-(\d{1,12})")


class Library:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.models = Models(settings)
        self.scope = Scope()
        self._stores: dict[Collection, Store] = {}
        self._lock = threading.Lock()

    def within(self, scope: Scope) -> "Library":
        """The same library as a caller with this scope sees it. A scope can only narrow."""
        view = copy.copy(self)
        view.scope = self.scope.narrowed(scope)
        return view

    def shelf(self, collection: Collection | str) -> Shelf:
        collection = collection_named(collection)
        with self._lock:
            if collection not in self._stores:
                self._stores[collection] = Store(self.settings, collection, self.models)
        return Shelf(self._stores[collection], self.scope)

    def documents(self, collection: Collection | str | None = None) -> list[Document]:
        """Every version that is not deleted, in force or not."""
        collections = [collection] if collection else list(Collection)
        return [document for each in collections for document in self.shelf(each).documents()]

    def in_force(
        self,
        collection: Collection | str,
        as_of: date | None = None,
        filters: Iterable[Condition] = (),
    ) -> list[Document]:
        return self.shelf(collection).in_force(as_of, filters)

    def find(self, name: str) -> Document:
        """The document that `policy:3`, a title or a file name stands for."""
        if found := re.fullmatch(r"(\w+):(\d{1,9})", name):
            return self.shelf(found[1]).document(int(found[2]))
        key = title_key(name)
        named = [d for d in self.documents() if name == d.source or key == title_key(d.title)]
        named = [d for d in named if not d.corrected]
        if not named:
            raise NotFound(f"No document is called {name}. `yiju docs` lists them.")
        if len(named) > 1:
            keys = ", ".join(f"{d.collection}:{d.id} ({d.source})" for d in named)
            raise InvalidInput(f"{name} could be {keys}. Give one of these ids.")
        return named[0]

    def resolve(self, ref: str) -> Hit:
        """The words that a citation points to, whether or not they are still in force."""
        found = _REF.fullmatch(ref.strip())
        if not found:
            raise InvalidInput(f"{ref!r} is not a citation. One looks like policy:3:120-188.")
        return self.shelf(found[1]).passage(int(found[2]), int(found[3]), int(found[4]))

    def stale_embedders(self) -> dict[Collection, str]:
        """The collections that still search with another embedder than the configured one."""
        used = {c: self.shelf(c).store.catalog.snapshot().state.embedder for c in Collection}
        return {c: name for c, name in used.items() if name not in ("", self.settings.embedder)}

    def close(self) -> None:
        """Hand back the indexes and connections. They open again if needed."""
        with self._lock:
            for store in self._stores.values():
                store.close()
            self._stores.clear()


def collection_named(name: Collection | str) -> Collection:
    try:
        return Collection(name.strip().lower())
    except ValueError:
        raise InvalidInput(f"{name!r} is not one of {', '.join(Collection)}.") from None
