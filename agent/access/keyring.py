"""Making, finding and revoking keys. Only a key's hash is stored."""

import hashlib
import secrets
import string
from datetime import UTC, date, datetime

import sqlalchemy as sa

from ...retrieval.database import write
from ...retrieval.documents import Value
from ...retrieval.errors import InvalidInput, NotFound
from ...retrieval.scope import Actor, Scope
from ...retrieval.settings import Settings
from ..audit.log import AuditLog
from .errors import Unauthenticated
from .roles import Role
from .tables import KEYS, database

NAME_LENGTH = 100
UNBOUNDED = Scope()
_BY_DIGEST = sa.select(KEYS.c.body).where(KEYS.c.digest == sa.bindparam("value"))
_BY_ID = sa.select(KEYS.c.body).where(KEYS.c.id == sa.bindparam("value"))


class Key(Value):
    id: str  # names the key in lists and in the audit log; it opens nothing
    name: str  # of the person or service that holds it
    person: bool
    role: Role
    scope: Scope
    created: datetime
    expires: date | None = None  # the first day on which it is refused
    revoked: datetime | None = None

    @property
    def valid(self) -> bool:
        return not (self.revoked or (self.expires and self.expires <= date.today()))


class NewKey(Key):
    key: str  # the secret, which cannot be shown again


class Keyring:
    """The keys that `actor` may manage: those that see no more than `scope`."""

    def __init__(
        self, settings: Settings, actor: Actor | None = None, scope: Scope = UNBOUNDED
    ) -> None:
        self._settings, self._engine = settings, database(settings)
        self._actor, self._scope = actor or Actor.local(), scope

    def create(
        self,
        role: Role,
        holder: Actor | None = None,
        scope: Scope = UNBOUNDED,
        expires: date | None = None,
    ) -> NewKey:
        with write(self._engine) as connection:
            return self._add(connection, role, holder or self._actor, scope, expires)

    def first(self) -> NewKey | None:
        """An admin key, if this home has never had a key."""
        with write(self._engine) as connection:
            if connection.scalar(sa.select(KEYS.c.id).limit(1)):
                return None
            return self._add(connection, "admin", self._actor, UNBOUNDED, None)

    def keys(self) -> list[Key]:
        with self._engine.connect() as connection:
            found = [*map(Key.model_validate_json, connection.scalars(sa.select(KEYS.c.body)))]
        return sorted(filter(self._manages, found), key=lambda key: key.created)

    def revoke(self, key_id: str) -> Key:
        """`key_id` may also be the secret, for a key that turned up where it should not be."""
        key = self._find(_BY_DIGEST, _digest(key_id)) or self._find(_BY_ID, key_id.strip().lower())
        if key is None or not self._manages(key):
            raise NotFound("There is no such key. `yiju keys list` shows their ids.")
        if key.revoked:
            return key
        key = key.model_copy(update={"revoked": datetime.now(UTC)})
        with write(self._engine) as connection:
            change = sa.update(KEYS).where(KEYS.c.id == key.id)
            connection.execute(change.values(body=key.model_dump_json()))
        AuditLog(self._settings).record("key.revoked", key.id, self._actor.name)
        return key

    def authenticate(self, secret: str) -> Key:
        return _valid(self._find(_BY_DIGEST, _digest(secret)))

    def recall(self, key_id: str) -> Key:
        """A key that was presented earlier, as for a session or a job, if it is still valid."""
        return _valid(self._find(_BY_ID, key_id))

    def _add(
        self,
        connection: sa.Connection,
        role: Role,
        holder: Actor,
        scope: Scope,
        expires: date | None,
    ) -> NewKey:
        name = " ".join(holder.name.split())
        if not (0 < len(name) <= NAME_LENGTH and name.isprintable()):
            raise InvalidInput(f"A key's holder needs a name of 1 to {NAME_LENGTH} characters.")
        if expires and expires <= date.today():
            raise InvalidInput(f"A key that expires on {expires} could never be used.")
        if named := scope.customers:  # cases keep the number in capitals, and tags as typed
            scope = scope.model_copy(update={"customers": named | {c.upper() for c in named}})
        key = Key(
            id="".join(secrets.choice(string.ascii_lowercase) for _ in range(12)),
            name=name,
            person=holder.person,
            role=role,
            scope=self._scope.narrowed(scope),
            created=datetime.now(UTC),
            expires=expires,
        )
        secret = f"yj_{secrets.token_hex(32)}"
        row = {"id": key.id, "digest": _digest(secret), "body": key.model_dump_json()}
        connection.execute(sa.insert(KEYS).values(row))
        # Before the commit: no key exists that the log does not know of.
        details = key.model_dump(include={"name", "person", "role", "scope", "expires"})
        AuditLog(self._settings).record("key.created", key.id, self._actor.name, **details)
        return NewKey(**dict(key), key=secret)

    def _find(self, query: sa.Executable, value: str) -> Key | None:
        with self._engine.connect() as connection:
            body = connection.scalar(query, {"value": value})
        return Key.model_validate_json(body) if body else None

    def _manages(self, key: Key) -> bool:
        return self._scope.narrowed(key.scope) == key.scope


def _digest(secret: str) -> str:
    # A slow hash protects what can be guessed. These are 256 random bits.
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()


def _valid(key: Key | None) -> Key:
    if key is None or not key.valid:
        raise Unauthenticated("The key is unknown, revoked or expired.")
    return key
