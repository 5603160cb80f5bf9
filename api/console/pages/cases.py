"""The review queue, and one case from its report to a person's decision."""

from typing import Annotated, Literal

from fastapi import Form, Request, Response, UploadFile

from ....agent.access.applications import submit_application, view
from ....agent.report.display import hider
from ....agent.report.render import Format, render
from ....agent.review.cases import Cases
from ....agent.review.state import STEPS, CaseStatus, Outcome
from ....retrieval.errors import InvalidInput
from ...http.bodies import Identifier, download
from ...http.route import Who, needs
from .. import forms
from ..chart import income_chart
from ..forms import Field, Offset
from ..rendering import language, page, see, words
from ..route import new_router

router = new_router()

ROWS = 50


def cases_of(caller: Who) -> Cases:
    return Cases(caller.base.library, caller.actor)


@router.get("/cases", openapi_extra=needs("cases"))
def queue(
    request: Request,
    caller: Who,
    status: CaseStatus | Literal[""] = "",
    customer: str = "",
    offset: Offset = 0,
) -> Response:
    cases = cases_of(caller)
    found = cases.find(status or None, customer.strip() or None, ROWS + 1, offset)
    return page(
        request,
        "cases",
        cases=found[:ROWS],
        paging=(offset, ROWS, offset + len(found)),
        counts=cases.counts(),
        status=status,
        customer=customer,
    )


@router.post("/cases", openapi_extra=needs("submit", upload=True))
def submit(
    request: Request, caller: Who, files: list[UploadFile], password: Field = "", tags: Field = ""
) -> Response:
    job = submit_application(
        caller,
        forms.chosen(files),
        password=password or None,
        tags=forms.tags(tags),
        language=language(request),
    )
    return see(request, f"/cases/{job.case}")


@router.get("/cases/{id}", openapi_extra=needs("cases", slow=True))
def case(request: Request, caller: Who, id: Identifier) -> Response:
    cases = cases_of(caller)
    found = cases.get(id)
    if found.status == "in_progress":
        return page(request, "case_progress", case=view(found), steps=STEPS)
    dossier = found.review.dossier
    flow = dossier.cashflow if dossier else None
    return page(
        request,
        "case",
        # If the case changes between these two reads, its revision refuses the decision.
        case=view(found),
        report=cases.report(id, language(request)),
        chart=flow and income_chart(flow, found.form.monthly_income),
        excluded=flow.excluded if flow else [],
        hide=hider(found.form, dossier),
    )


@router.get("/cases/{id}/report", openapi_extra=needs("cases", slow=True))
def report_file(request: Request, caller: Who, id: Identifier, format: Format = "docx") -> Response:
    found = cases_of(caller).report(id, language(request))
    return download(f"{found.case}.{format}", render(found, format))


@router.post("/cases/{id}/supplement", openapi_extra=needs("submit", upload=True))
def add_materials(
    request: Request, caller: Who, id: Identifier, files: list[UploadFile], password: Field = ""
) -> Response:
    submit_application(caller, forms.chosen(files), id, password=password or None)
    return see(request, f"/cases/{id}")


@router.post("/cases/{id}/decision", openapi_extra=needs("decide"))
def record_decision(
    request: Request,
    caller: Who,
    id: Identifier,
    outcome: Annotated[Outcome, Form()],
    revision: Annotated[int, Form()],
    reason: Field = "",
) -> Response:
    try:
        cases_of(caller).decide(id, outcome, forms.typed(reason), revision)
    except InvalidInput as error:
        told = words(request)("决定与系统建议不一致，请填写理由。", str(error))
        raise InvalidInput(told) from None
    return see(request, f"/cases/{id}")


@router.post("/cases/{id}/filing", openapi_extra=needs("decide", slow=True))
def file_as_reference(request: Request, caller: Who, id: Identifier) -> Response:
    cases_of(caller).file(id)
    return see(request, f"/cases/{id}")
