"""A citation, opened: its words on the original page, or in the text around them."""

from typing import Annotated, Any

from fastapi import Query, Request, Response

from ....agent.access.caller import Caller
from ....ingest.pages.read import is_paged
from ....retrieval.documents import Collection, Hit
from ....retrieval.errors import Unavailable
from ...http.bodies import download
from ...http.route import Who, needs
from .. import forms
from ..forms import Number
from ..rendering import page
from ..route import new_router

router = new_router()

AROUND = 2_000  # characters of the text shown to either side
MOST_PAGES = 4


@router.get("/cite/{ref}", openapi_extra=needs("read", slow=True))
def cite(
    request: Request, caller: Who, ref: str, as_of: Annotated[str, Query(max_length=40)] = ""
) -> Response:
    day = forms.day(as_of)
    values = passage(caller, caller.base.resolve(ref))
    return page(request, "citation", **values, **({"today": day} if day else {}))


@router.get("/library/{collection}/{id}/pages/{number}", openapi_extra=needs("read", slow=True))
def document_page(caller: Who, collection: Collection, id: Number, number: Number) -> Response:
    return Response(caller.page(collection, id, number), media_type="image/png")


@router.get("/library/{collection}/{id}/original", openapi_extra=needs("read", slow=True))
def document_file(caller: Who, collection: Collection, id: Number) -> Response:
    found, data = caller.original(collection, id)
    return download(found.source, data)


def passage(caller: Caller, hit: Hit) -> dict[str, Any]:
    """What the template of a passage needs."""
    shelf = caller.base.library.shelf(hit.collection)
    document = shelf.document(hit.version)
    outline = shelf.outline(document)
    text, may_open = outline.text, hit.collection is not Collection.CASE or caller.may("originals")
    try:
        pictured = may_open and bool(hit.pages) and has_pictures(shelf.original(document))
    except Unavailable:  # the words are still there to read
        pictured = False
    opening = text.rfind("\n", 0, max(hit.start - AROUND, 0)) + 1
    return {
        "hit": hit,
        "document": document,
        "before": text[max(opening, hit.start - 2 * AROUND) : hit.start],
        "after": text[hit.end : hit.end + AROUND] + "…" * (hit.end + AROUND < len(text)),
        "pages": hit.pages[:MOST_PAGES] if pictured else [],
        "may_open": may_open,
        "whole": any((c.start, c.end) == (hit.start, hit.end) for c in outline.chunks),
    }


def has_pictures(data: bytes) -> bool:
    """An OFD file, which is a ZIP archive, has pages but cannot be drawn."""
    return is_paged(data) and not data.startswith(b"PK")
