"""Someone with a valid key, and the base as that key sees it."""

from collections.abc import Iterator
from typing import Self

from ...retrieval.documents import Collection, Document
from ...retrieval.errors import Forbidden
from ...retrieval.library import Library
from ...retrieval.scope import Actor, Scope
from ..audit.log import AuditLog, Record
from ..knowledge_base import KnowledgeBase
from .keyring import UNBOUNDED, Key, Keyring
from .roles import GRANTS, MEANINGS, Permission


class Caller:
    def __init__(self, base: KnowledgeBase, key: Key) -> None:
        self.key = key
        self.actor = Actor(name=key.name, person=key.person)
        self.base = base.within(key.scope, self.actor)

    @classmethod
    def authenticate(cls, base: KnowledgeBase, secret: str) -> Self:
        return cls(base, Keyring(base.settings, base.actor).authenticate(secret))

    @classmethod
    def recall(cls, base: KnowledgeBase, key_id: str) -> Self:
        """For a session or a job. A key that was revoked since is refused."""
        return cls(base, Keyring(base.settings, base.actor).recall(key_id))

    @property
    def permissions(self) -> list[Permission]:
        return [permission for permission in MEANINGS if self.may(permission)]

    @property
    def implied_tags(self) -> dict[str, str]:
        """Where the scope leaves one choice, what the key submits need not repeat it."""
        return {key: min(values) for key, values in self.key.scope.tags.items() if len(values) == 1}

    def may(self, permission: Permission) -> bool:
        return not self._refusal(permission)

    def require(self, permission: Permission) -> None:
        if refusal := self._refusal(permission):
            raise Forbidden(refusal)

    def customer_library(self) -> Library:
        """For the assistant and its feedback. Only roles that handle customers find any there."""
        library = self.base.library
        return library if self.may("submit") else library.within(Scope(customers=frozenset()))

    def keyring(self) -> Keyring:
        self.require("keys")
        return Keyring(self.base.settings, self.actor, self.key.scope)

    def original(self, collection: Collection | str, key: int) -> tuple[Document, bytes]:
        """A document's file. Only the text of a case is masked, so its file is an applicant's."""
        return self._open(collection, key, None)

    def page(self, collection: Collection | str, key: int, page: int) -> bytes:
        """One page of a document's file, in PNG."""
        from ...ingest.pages.read import page_image

        return page_image(self._open(collection, key, page)[1], page)

    def audit_records(
        self,
        subject: str | None = None,
        kind: str | None = None,
        after: int = 0,
        limit: int | None = None,
    ) -> Iterator[Record]:
        self.require("audit")
        self.record("audit.read", after=after)
        return AuditLog(self.base.settings).records(subject, kind, after, limit)

    def record(self, kind: str, subject: str = "", **data: object) -> None:
        AuditLog(self.base.settings).record(kind, subject, self.actor.name, key=self.key.id, **data)

    def _open(
        self, collection: Collection | str, key: int, page: int | None
    ) -> tuple[Document, bytes]:
        shelf = self.base.library.shelf(collection)
        personal = shelf.collection is Collection.CASE
        self.require("originals" if personal else "read")
        document = shelf.document(key)
        if personal:
            self.record("document.opened", f"case:{key}", page=page)
        return document, shelf.original(document)

    def _refusal(self, permission: Permission) -> str:
        action = MEANINGS[permission]
        if permission not in GRANTS[self.key.role]:
            roles = " or ".join(role for role, granted in GRANTS.items() if permission in granted)
            return f"The {self.key.role} role may not {action}. That takes the {roles} role."
        if permission == "decide" and not self.key.person:
            return f"Only a person may {action}, and this key belongs to a service."
        # Both count and name what everyone did, so no part of them lies within a scope.
        if permission in ("audit", "monitor") and self.key.scope != UNBOUNDED:
            return f"Only a key without a scope may {action}."
        return ""
