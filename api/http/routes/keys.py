"""Keys."""

from pydantic import Field

from ....agent.access.keyring import Key, NewKey
from ....agent.access.roles import Permission, Role
from ....retrieval.documents import Collection, Value
from ....retrieval.scope import Actor, Scope
from ..bodies import Body, Day, Identifier, Name, example
from ..route import Who, needs, new_router

router = new_router("Keys")


class Bounds(Body):
    """What is left out sets no bound, and an empty list allows nothing."""

    collections: list[Collection] | None = None
    tags: dict[Name, list[Name]] = {}
    customers: list[Name] | None = None


class KeyRequest(Body):
    model_config = example(name="retail-agent", role="reader", scope={"collections": ["policy"]})

    name: Name
    role: Role
    person: bool = Field(default=False, description="Only a person's key can decide.")
    scope: Bounds = Bounds()
    expires: Day | None = None


class Keys(Value):
    keys: list[Key]


class Me(Key):
    permissions: list[Permission]


@router.get("/me", openapi_extra=needs("read"))
def me(caller: Who) -> Me:
    """The key that made this request, and what it may do."""
    return Me(**dict(caller.key), permissions=caller.permissions)


@router.get("/keys", openapi_extra=needs("keys"))
def list_keys(caller: Who) -> Keys:
    """The keys whose scope lies within this key's."""
    return Keys(keys=caller.keyring().keys())


@router.post("/keys", status_code=201, openapi_extra=needs("keys", write=True))
def create_key(body: KeyRequest, caller: Who) -> NewKey:
    """The new key sees no more than the one that made it. Its secret is shown only here."""
    holder, scope = Actor(name=body.name, person=body.person), Scope(**dict(body.scope))
    return caller.keyring().create(body.role, holder, scope, body.expires)


@router.delete("/keys/{id}", openapi_extra=needs("keys", write=True))
def revoke_key(id: Identifier, caller: Who) -> Key:
    """It is refused from the next request on, and its waiting uploads fail."""
    return caller.keyring().revoke(id)
