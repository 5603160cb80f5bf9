"""The library: its documents, uploads, versions and corrections."""

from collections import Counter
from datetime import date
from typing import Annotated, Any, Literal

from fastapi import Form, Request, Response, UploadFile

from ....agent.access.caller import Caller
from ....agent.access.progress import cancel, follow, own_jobs
from ....agent.access.uploads import submit_upload
from ....agent.rules.grounds import Grounds, stale_rules
from ....retrieval.documents import Collection, Document
from ....retrieval.errors import Conflict, InvalidInput
from ....retrieval.outline import Heading
from ....retrieval.scope import Scope
from ....retrieval.store.entries import Edit, Overrides
from ....retrieval.text import fold
from ...http.bodies import Identifier
from ...http.route import Who, needs
from .. import forms
from ..changes import compare, lineage
from ..forms import Field, Number, Offset, Text
from ..rendering import page, see, words
from ..route import new_router
from .citations import passage

router = new_router()

ONE = "/library/{collection}/{id}"
DOCUMENTS, CLAUSES = 100, 500  # on one page


@router.get("/library", openapi_extra=needs("read", slow=True))
def library(
    request: Request,
    caller: Who,
    collection: Collection | Literal[""] = "",
    q: str = "",
    offset: Offset = 0,
) -> Response:
    documents = [d for d in caller.base.documents() if not d.corrected]
    found = [
        d
        for d in documents
        if collection in ("", d.collection)
        if fold(q.strip()) in fold(" ".join([d.title, d.number, d.source, *d.tags.values()]))
    ]
    order = list(Collection)
    found.sort(
        key=lambda d: (order.index(d.collection), d.status(date.today()) == "retired", -d.id)
    )
    jobs = own_jobs(caller, 20) if caller.may("curate") else []
    return page(
        request,
        "library",
        documents=found[offset : offset + DOCUMENTS],
        paging=(offset, DOCUMENTS, len(found)),
        counts=Counter(d.collection for d in documents),
        collection=collection,
        q=q,
        jobs=[job for job in jobs if job.kind == "ingest" and not job.ended],
        **_stale(caller),
    )


@router.post("/library", openapi_extra=needs("curate", upload=True))
def upload(
    request: Request, caller: Who, files: list[UploadFile], into: Field, tags: Field = ""
) -> Response:
    job = submit_upload(caller, forms.chosen(files), into, tags=forms.tags(tags))
    return see(request, f"/library/jobs/{job.id}")


@router.get("/library/jobs/{id}", openapi_extra=needs("curate"))
def upload_progress(request: Request, caller: Who, id: Identifier) -> Response:
    return page(request, "job", job=follow(caller, id))


@router.post("/library/jobs/{id}/cancel", openapi_extra=needs("curate"))
def cancel_upload(request: Request, caller: Who, id: Identifier) -> Response:
    return see(request, f"/library/jobs/{cancel(caller, id).id}")


@router.get(ONE, openapi_extra=needs("read", slow=True))
def document(
    request: Request,
    caller: Who,
    collection: Collection,
    id: Number,
    at: Offset = 0,
    offset: Offset | None = None,
) -> Response:
    """`at` is a place in the text, and selects the clause that stands there."""
    shelf = caller.base.library.shelf(collection)
    found = shelf.document(id)
    clauses = shelf.clauses(found)
    selected = next((n for n, hit in enumerate(clauses) if at < hit.end), len(clauses) - 1)
    if offset is not None:
        selected = min(offset, len(clauses) - 1)
    first = selected - selected % CLAUSES
    stale = [grounds for grounds in _stale(caller)["stale"] if grounds.clause]
    return page(
        request,
        "document",
        clauses=clauses[first : first + CLAUSES],
        paging=(first, CLAUSES, len(clauses)),
        all_clauses=clauses,
        versions=lineage(found, shelf.documents()),
        stale=[g for g in stale if (g.clause.collection, g.clause.version) == (collection, id)],
        **passage(caller, clauses[selected]),
    )


@router.get(ONE + "/changes/{earlier}", openapi_extra=needs("read", slow=True))
def changes(
    request: Request, caller: Who, collection: Collection, id: Number, earlier: Number
) -> Response:
    shelf = caller.base.library.shelf(collection)
    old, new = shelf.document(earlier), shelf.document(id)
    found = compare(shelf.clauses(old), shelf.clauses(new))
    return page(request, "changes", old=old, new=new, changes=found)


@router.post(ONE + "/details", openapi_extra=needs("curate", slow=True))
def correct_details(
    request: Request,
    caller: Who,
    collection: Collection,
    id: Number,
    title: Field = "",
    number: Field = "",
    issuer: Field = "",
    effective: Field = "",
    expires: Field = "",
    draft: Annotated[bool, Form()] = False,
    tags: Field = "",
) -> Response:
    found = _correctable(request, caller, collection, id)
    given = {"title": title.strip(), "number": number.strip(), "issuer": issuer.strip()}
    dates = {"effective": forms.day(effective), "expires": forms.day(expires)}
    # Only what differs: the rest should still follow the file when that is ingested again.
    changed: dict[str, object] = {
        k: v for k, v in (given | dates | {"draft": draft}).items() if v != getattr(found, k)
    }
    if None in changed.values():
        t = words(request)
        raise InvalidInput(t("日期可以修改，不能清空。", "A date can be changed, but not removed."))
    wanted = dict.fromkeys(found.tags, "") | forms.tags(tags)
    changed["tags"] = {key: value for key, value in wanted.items() if value != found.tags.get(key)}
    new = caller.base.correct(collection, id, Overrides.model_validate(changed))
    return see(request, f"/library/{collection}/{new.id}")


@router.post(ONE + "/clause", openapi_extra=needs("curate", slow=True))
def correct_clause(
    request: Request,
    caller: Who,
    collection: Collection,
    id: Number,
    start: Annotated[int, Form()],
    text: Text,
    label: Annotated[list[str], Form(max_length=50)],
    title: Annotated[list[str], Form(max_length=50)],
) -> Response:
    found = _correctable(request, caller, collection, id)
    clauses = caller.base.library.shelf(collection).clauses(found)
    clause = next((hit for hit in clauses if hit.start == start), None)
    if clause is None or not text.strip():
        raise InvalidInput(words(request)("条文不能为空。", "A clause needs its text."))
    steps = (Heading(a.strip(), b.strip()) for a, b in zip(label, title, strict=False))
    path, text = tuple(step for step in steps if step.label or step.title), forms.typed(text)
    edit = Edit(
        original=clause.text,
        at=start,
        text=None if text == clause.text else text,
        path=None if path == clause.path else path,
    )
    if (edit.text, edit.path) != (None, None):
        found = caller.base.correct(collection, id, Overrides(edits=(edit,)))
    return see(request, f"/library/{collection}/{found.id}?at={start}")


@router.post(ONE + "/standing", openapi_extra=needs("curate", slow=True))
def change_standing(
    request: Request,
    caller: Who,
    collection: Collection,
    id: Number,
    action: Annotated[Literal["retire", "reinstate", "delete"], Form()],
    on: Field = "",
) -> Response:
    if action == "delete":
        caller.base.delete(collection, id)
        return see(request, f"/library?collection={collection}")
    if action == "retire":
        caller.base.retire(collection, id, forms.day(on))
    else:
        caller.base.reinstate(collection, id)
    return see(request, f"/library/{collection}/{id}")


def _correctable(request: Request, caller: Caller, collection: Collection, key: int) -> Document:
    """Two people may have the same page open. The second must not undo the first."""
    found = caller.base.library.shelf(collection).document(key)
    if found.corrected:
        told = "此版本已被更正，请在新版本上修改。", "It has been corrected. Edit the new version."
        raise Conflict(words(request)(*told))
    return found


def _stale(caller: Caller) -> dict[str, Any]:
    """Under a scope, every rule whose clause is out of sight would seem stale."""
    stale: list[Grounds] = []
    try:
        if caller.key.scope.model_copy(update={"customers": None}) == Scope():
            stale = stale_rules(caller.base.library)
    except InvalidInput as error:  # a broken rules file must not hide the library
        return {"stale": stale, "rules_error": str(error)}
    return {"stale": stale, "rules_error": ""}
