"""`yiju docs`: list, show, correct, retire, reinstate and delete documents."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING, Annotated, Any

import typer

from . import ingest
from .output import AsOf, Json, day, open_base, pairs, print_json, say
from .showing import describe, show_hit, show_remarks

if TYPE_CHECKING:
    from ...agent.knowledge_base import KnowledgeBase
    from ...retrieval.documents import Document

app = typer.Typer(name="docs", help="List, show, correct, retire, reinstate and delete documents.")

Name = Annotated[str, typer.Argument(metavar="DOCUMENT", help="policy:3, a title or a file name.")]
In = Annotated[str | None, typer.Option("--in", help="One collection.")]


@app.callback(invoke_without_command=True)
def default(
    context: typer.Context, within: In = None, as_of: AsOf = None, as_json: Json = False
) -> None:
    if context.invoked_subcommand is None:
        list_documents(within, as_of, as_json)


@app.command("list")
def list_documents(within: In = None, as_of: AsOf = None, as_json: Json = False) -> None:
    """Every version, with its standing on a day."""
    documents, on = open_base().documents(within), day(as_of)
    if as_json:
        print_json({"documents": [_fields(document, on) for document in documents]})
        return
    for document in documents:
        say(describe(document, on))
    if not documents:
        say("No documents yet. Add some with `yiju ingest PATH --into policy`.")


@app.command()
def show(name: Name, as_json: Json = False) -> None:
    """What was inferred about a document, and its clauses; or the words of one citation."""
    base = open_base()
    if name.count(":") == 2:
        (print_json if as_json else show_hit)(base.resolve(name))
        return
    document = base.library.find(name)
    clauses = base.library.shelf(document.collection).clauses(document)
    if as_json:
        print_json(_fields(document) | {"clauses": clauses})
        return
    say(describe(document), bold=True)
    details = {
        "file": document.source,
        "issuer": document.issuer or "not stated",
        "tags": ", ".join(f"{key}={value}" for key, value in document.tags.items()),
        "repeals": ", ".join(named.title or named.number for named in document.repeals),
        "amends": ", ".join(named.title + "".join(named.articles) for named in document.amends),
    }
    for label, value in details.items():
        if value:
            say(f"{label:8} {value}")
    show_remarks(document)
    for clause in clauses:
        show_hit(clause)


@app.command()
def correct(
    name: Name,
    title: ingest.Title = None,
    number: ingest.Number = None,
    issuer: ingest.Issuer = None,
    effective: ingest.Effective = None,
    expires: ingest.Expires = None,
    draft: ingest.Draft = None,
    tag: ingest.Tags = None,
    as_json: Json = False,
) -> None:
    """File a new version with other details. They survive a re-ingest."""
    from ...retrieval.store.entries import Overrides

    overrides = Overrides(
        title=title,
        number=number,
        issuer=issuer,
        effective=day(effective),
        expires=day(expires),
        draft=draft,
        tags=dict(pairs(tag)),
    )
    base, document = _open(name)
    _report(base.correct(document.collection, document.id, overrides), as_json)


@app.command()
def retire(
    name: Name,
    on: Annotated[
        str | None, typer.Option(metavar="DATE", help="From this day, not today.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Take a document out of force. It still answers for earlier days."""
    base, document = _open(name)
    _report(base.retire(document.collection, document.id, day(on)), as_json)


@app.command()
def reinstate(name: Name, as_json: Json = False) -> None:
    """Undo a retirement, a repeal or an expiry."""
    base, document = _open(name)
    _report(base.reinstate(document.collection, document.id), as_json)


@app.command()
def delete(
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    as_json: Json = False,
) -> None:
    """Erase a document, its original and its vectors for good."""
    base, document = _open(name)
    if not yes:
        typer.confirm(f"Erase {describe(document)}?", abort=True, err=True)
    replaced = [d.id for d in base.documents(document.collection) if d.replaced_by == document.id]
    base.delete(document.collection, document.id)
    back = [d for d in base.documents(document.collection) if d.id in replaced]
    if as_json:
        print_json(
            {"deleted": f"{document.collection}:{document.id}", "changed": [*map(_fields, back)]}
        )
        return
    say(f"Deleted {document.collection}:{document.id}.")
    for other in back:
        say(f"No longer replaced by it: {describe(other)}", "yellow")


def _open(name: str) -> tuple[KnowledgeBase, Document]:
    base = open_base()
    return base, base.library.find(name)


def _fields(document: Document, as_of: date | None = None) -> dict[str, Any]:
    return document.model_dump() | {"status": document.status(as_of or date.today())}


def _report(document: Document, as_json: bool) -> None:
    if as_json:
        print_json(_fields(document))
    else:
        say(describe(document))
        show_remarks(document)
