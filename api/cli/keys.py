"""`yiju keys`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from .output import Json, day, pairs, print_json, say

if TYPE_CHECKING:
    from ...agent.access.keyring import Key, Keyring

app = typer.Typer(name="keys", help="Create, list and revoke keys for the server.")


@app.callback(invoke_without_command=True)
def default(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        list_keys(as_json)


@app.command()
def create(
    role: Annotated[str, typer.Option(help="reader, engineer, reviewer, auditor or admin.")],
    person: Annotated[
        str | None, typer.Option("--person", "--name", help="Whose key it is; else yours.")
    ] = None,
    service: Annotated[
        str | None, typer.Option(help="The program whose key it is. It can never decide.")
    ] = None,
    collections: Annotated[
        list[str] | None, typer.Option("--collection", "--in", help="Only these collections.")
    ] = None,
    tags: Annotated[
        list[str] | None,
        typer.Option("--tag", metavar="KEY=VALUE", help="Only documents and cases so tagged."),
    ] = None,
    customers: Annotated[
        list[str] | None, typer.Option("--customer", help="Only these customers.")
    ] = None,
    expires: Annotated[
        str | None, typer.Option(metavar="DATE", help="The first day on which it is refused.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Make a key. It is shown once, and only its hash is stored."""
    from ...agent.access.roles import role_named
    from ...retrieval.library import collection_named
    from ...retrieval.scope import Actor, Scope

    if person is not None and service is not None:
        raise typer.BadParameter("A key belongs to a person or to a service, not to both.")
    name = service if person is None else person
    tagged = pairs(tags)
    scope = Scope(
        collections=frozenset(map(collection_named, _split(collections))) if collections else None,
        tags={key: frozenset(v for k, v in tagged if k == key) for key, _ in tagged},
        customers=frozenset(_split(customers)) if customers else None,
    )
    holder = None if name is None else Actor(name=name, person=service is None)
    key = _keyring().create(role_named(role), holder, scope, day(expires))
    if as_json:
        print_json(key)
    else:
        typer.echo(f"{_describe(key)}\nKeep the key now: it cannot be shown again.", err=True)
        say(key.key)


@app.command("list")
def list_keys(as_json: Json = False) -> None:
    """Every key, without its secret."""
    keys = _keyring().keys()
    if as_json:
        print_json({"keys": keys})
    else:
        say("\n".join(map(_describe, keys)) or "No keys yet. Try `yiju keys create --role reader`.")


@app.command()
def revoke(
    key: Annotated[str, typer.Argument(help="Its id, or the key itself.")], as_json: Json = False
) -> None:
    """Refuse a key from its next request on."""
    revoked = _keyring().revoke(key)
    if as_json:
        print_json(revoked)
    else:
        say(_describe(revoked))


def _split(given: list[str]) -> list[str]:
    return [item.strip() for items in given for item in items.replace("，", ",").split(",")]


def _keyring() -> Keyring:
    from ...agent.access.keyring import Keyring
    from ...retrieval.settings import Settings

    return Keyring(Settings.load())


def _describe(key: Key) -> str:
    scope = key.scope
    bounds = {"collections": scope.collections, "customers": scope.customers, **scope.tags}
    parts = [
        f"{key.id}  {key.role:8}  {key.name} ({'person' if key.person else 'service'})",
        *(f"{name}={','.join(sorted(only))}" for name, only in bounds.items() if only is not None),
    ]
    if key.revoked:
        parts.append(f"revoked on {key.revoked.date()}")
    elif key.expires:
        parts.append(f"{'expires' if key.valid else 'expired'} on {key.expires}")
    return "  ".join(parts)
