"""An applicant's file at the row or box that a figure came from. Every look is audited."""

from typing import Annotated

from fastapi import Query, Request, Response

from ....agent.materials.content import open_content
from ....agent.materials.facts import Statement
from ....agent.materials.text import Line
from ....ingest.pages.read import page_image
from ....retrieval.errors import Unreadable
from ...http.bodies import Identifier, download
from ...http.route import Who, needs
from ..forms import Number, Offset
from ..rendering import page
from ..route import new_router
from .cases import cases_of
from .citations import has_pictures

router = new_router()

FILE = "/cases/{id}/files/{sha256}"
ROWS = 200


@router.get(FILE, openapi_extra=needs("originals", slow=True))
def material(
    request: Request,
    caller: Who,
    id: Identifier,
    sha256: Identifier,
    box: Annotated[list[float], Query(default_factory=list, max_length=4)],
    number: Annotated[int, Query(alias="page", ge=1, le=10**6)] = 1,
    line: Offset = 0,
    element: str = "",
    offset: Offset | None = None,
) -> Response:
    cases = cases_of(caller)
    name, data = cases.original(id, sha256)
    shown = {"name": name, "address": FILE.format(id=id, sha256=sha256), "error": ""}
    if has_pictures(data):
        return page(request, "material", number=number, box=box, **shown)

    rows: list[Line] = []
    try:
        content = open_content(name, data, caller.base.settings, None)
        dossier = cases.get(id).review.dossier
        tabular = bool(dossier and any(s.sha256 == sha256 for s in dossier.of(Statement)))
        rows = [row for sheet in content.sheets for row in sheet] if tabular else []
        marked_up = content.markup.replace("><", ">\n<").splitlines()
        rows = rows or content.lines or [Line(n, [text]) for n, text in enumerate(marked_up, 1)]
    except Unreadable as error:
        shown["error"], dossier = str(error), None
    cited = [n for n, row in enumerate(rows) if _is_cited(row, line, element)]
    first = cited[0] - cited[0] % ROWS if cited else 0
    first = first if offset is None else offset
    receipts = dossier.cashflow.excluded if dossier and dossier.cashflow else []
    return page(
        request,
        "material",
        number=None,
        rows=list(enumerate(rows))[first : first + ROWS],
        paging=(first, ROWS, len(rows)),
        cited=cited[:1],
        excluded={
            (each.source.element, each.source.line): each.reason
            for each in receipts
            if each.source.sha256 == sha256
        },
        **shown,
    )


@router.get(FILE + "/pages/{number}", openapi_extra=needs("originals", slow=True))
def material_page(caller: Who, id: Identifier, sha256: Identifier, number: Number) -> Response:
    _, data = cases_of(caller).original(id, sha256)
    return Response(page_image(data, number), media_type="image/png")


@router.get(FILE + "/original", openapi_extra=needs("originals"))
def material_file(caller: Who, id: Identifier, sha256: Identifier) -> Response:
    return download(*cases_of(caller).original(id, sha256))


def _is_cited(row: Line, line: int, element: str) -> bool:
    """`element` is a sheet's name beside a line, and else a path in an XML file."""
    if line:
        return row.number == line and (not element or row.sheet in (None, element))
    return bool(element) and any(f"<{element.rpartition('/')[2]}>" in cell for cell in row.cells)
