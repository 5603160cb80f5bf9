"""Search and verify."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Query, Request, Response

from ....agent.verify.results import Claim, Verification
from ....retrieval.documents import Collection
from ....retrieval.errors import InvalidInput
from ....retrieval.filters import Filter
from ...http.route import Who, needs
from .. import forms
from ..forms import Field, Text
from ..rendering import page
from ..route import new_router

router = new_router()

USUAL = [Collection.POLICY, Collection.PRODUCT, Collection.CASE]
SUGGESTIONS = 300


@router.get("/search", openapi_extra=needs("read", slow=True))
def search(
    request: Request,
    caller: Who,
    within: Annotated[list[Collection], Query(alias="in", default_factory=list)],
    filters: Annotated[list[str], Query(alias="filter", default_factory=list, max_length=20)],
    q: str = "",
    as_of: str = "",
    top: Annotated[int, Query(ge=1, le=50)] = 8,
    fast: bool = False,
) -> Response:
    within = within or [*filter(caller.key.scope.allows_collection, USUAL)] or [Collection.TEMPLATE]
    filters, result, error = [each for each in filters if each.strip()], None, ""
    try:
        if q.strip():
            conditions = [Filter(*pair) for each in filters for pair in forms.tags(each).items()]
            day = forms.day(as_of)
            result = caller.base.search(
                q, within, top=top, as_of=day, filters=conditions, fast=fast, explain=True
            )
    except InvalidInput as fault:
        error = str(fault)
    documents = [d for each in within for d in caller.base.documents(each)]
    known = {f"{key}={value}" for d in documents for key, value in d.tags.items()}
    known |= {f"document={d.title}" for d in documents if d.collection.binds}
    ranks = result.explanation.ranks if result and result.explanation else ()
    return page(
        request,
        "search",
        422 if error else 200,
        q=q,
        within=within,
        as_of=as_of,
        filters=filters,
        top=top,
        fast=fast,
        known=sorted(known)[:SUGGESTIONS],
        empty=not documents,
        result=result,
        traces={trace.ref: trace for trace in ranks},
        error=error,
    )


@router.get("/verify", openapi_extra=needs("read"))
def verify_form(request: Request) -> Response:
    return page(request, "verify", text="", as_of="", result=None, error="")


@router.post("/verify", openapi_extra=needs("read", slow=True))
def verify(request: Request, caller: Who, text: Text = "", as_of: Field = "") -> Response:
    text = forms.typed(text)
    try:
        result = caller.base.verify(text, as_of=forms.day(as_of))
    except InvalidInput as fault:
        return page(request, "verify", 422, text=text, as_of=as_of, result=None, error=str(fault))
    values = {"result": result, "marked": list(_marked(text, result)), "deciding": _deciding}
    return page(request, "verify", text=text, as_of=as_of, error="", **values)


def _marked(text: str, result: Verification) -> Iterator[tuple[str, int]]:
    """The whole text in runs, each with the number of its claim, or 0 between claims."""
    at = 0
    for number, claim in sorted(enumerate(result.claims, 1), key=lambda pair: pair[1].start):
        yield text[at : claim.start], 0
        yield text[max(at, claim.start) : claim.end], number
        at = max(at, claim.end)
    yield text[at:], 0


def _deciding(claim: Claim) -> str:
    """The citation of just the words that decided it."""
    hit = claim.evidence[0]
    start, end = claim.span or (0, 0)
    if not claim.quote or hit.text[start:end] != claim.quote:
        return hit.ref
    return hit.model_copy(update={"start": hit.start + start, "end": hit.start + end}).ref
