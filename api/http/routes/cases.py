"""Applications, from their files to a person's decision."""

from typing import Annotated, Any

from fastapi import Form, Query, Response, UploadFile
from pydantic import Field

from ....agent.access.applications import CaseView, submit_application, view
from ....agent.access.caller import Caller
from ....agent.access.ledger import Job, Priority
from ....agent.report.model import Report
from ....agent.report.render import Format, render
from ....agent.review.cases import Cases
from ....agent.review.state import CaseStatus, Outcome, Summary
from ....agent.rules.dossier import Language
from ....retrieval.documents import Value
from ..bodies import (
    BYTES,
    Body,
    Day,
    Identifier,
    Name,
    Note,
    download,
    example,
    named_values,
    received,
)
from ..route import Who, needs, new_router
from .jobs import accepted

router = new_router("Cases")

WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
REPORTS: dict[Format, str] = {"json": "application/json", "html": "text/html", "docx": WORD}
SUBMISSION = needs("submit", write=True, upload=True)


class Supplement(Body):
    files: list[UploadFile] = Field(description="The form and the materials, or a ZIP of them.")
    password: Name | None = Field(default=None, description="Of an encrypted PDF.")
    priority: Priority = "normal"


class Submission(Supplement):
    tags: list[Name] = Field(default=[], max_length=50, description="Each is KEY=VALUE.")
    language: Language | None = None
    as_of: Day | None = None


class CaseListing(Body):
    status: CaseStatus | None = None
    customer: Name | None = None
    limit: int = Field(default=50, ge=1, le=1000)
    offset: int = Field(default=0, ge=0, le=10**9)


class CaseList(Value):
    cases: list[Summary]
    counts: dict[CaseStatus, int]  # of all within the key's scope


class DecisionRequest(Body):
    model_config = example(outcome="approve", revision=9)

    outcome: Outcome
    reason: Note = Field(default="", description="Needed where it differs from the recommendation.")
    revision: int | None = Field(default=None, description="Refuse if the case has changed since.")


def _cases(caller: Caller) -> Cases:
    return Cases(caller.base.library, caller.actor)


@router.post("/cases", status_code=202, openapi_extra=SUBMISSION)
def submit_case(
    form: Annotated[Submission, Form(media_type="multipart/form-data")],
    caller: Who,
    response: Response,
) -> Job:
    """Store an application and queue its review. The job names the case."""
    fields: dict[str, Any] = dict(form) | {
        "files": received(form.files),
        "tags": named_values(form.tags),
    }
    return accepted(submit_application(caller, **fields), response)


@router.get("/cases", openapi_extra=needs("cases"))
def list_cases(asked: Annotated[CaseListing, Query()], caller: Who) -> CaseList:
    """Newest first."""
    cases = _cases(caller)
    return CaseList(cases=cases.find(**dict(asked)), counts=cases.counts())


@router.get("/cases/{id}", openapi_extra=needs("cases"))
def case(id: Identifier, caller: Who) -> CaseView:
    return view(_cases(caller).get(id))


@router.get(
    "/cases/{id}/report",
    response_model=Report,
    responses={200: {"content": {"text/html": {}, WORD: BYTES}}},
    openapi_extra=needs("cases", slow=True),
)
def report(
    id: Identifier, caller: Who, format: Format = "json", language: Language | None = None
) -> Response:
    """The findings, each with its clause, and the recommendation. Names are masked."""
    found = _cases(caller).report(id, language)
    return download(f"{found.case}.{format}", render(found, format), REPORTS[format])


@router.post("/cases/{id}/supplements", status_code=202, openapi_extra=SUBMISSION)
def supplement(
    id: Identifier,
    form: Annotated[Supplement, Form(media_type="multipart/form-data")],
    caller: Who,
    response: Response,
) -> Job:
    """Add files or a corrected form, and review the case again."""
    fields: dict[str, Any] = dict(form) | {"files": received(form.files)}
    return accepted(submit_application(caller, case=id, **fields), response)


@router.post("/cases/{id}/decision", openapi_extra=needs("decide", write=True))
def decide(id: Identifier, body: DecisionRequest, caller: Who) -> CaseView:
    """Only with the key of a person."""
    return view(_cases(caller).decide(id, body.outcome, body.reason, body.revision))


@router.post("/cases/{id}/filing", openapi_extra=needs("decide", write=True))
def file_case(id: Identifier, caller: Who) -> CaseView:
    """Add a decided case, masked, to the case collection."""
    return view(_cases(caller).file(id))


@router.get(
    "/cases/{id}/files/{sha256}",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": BYTES}}},
    openapi_extra=needs("originals"),
)
def case_original(id: Identifier, sha256: Identifier, caller: Who) -> Response:
    """An applicant's file as it was handed in. Opening it is audited."""
    return download(*_cases(caller).original(id, sha256))


@router.delete("/cases/{id}", status_code=204, openapi_extra=needs("erase", write=True))
def erase_case(id: Identifier, caller: Who) -> None:
    """Destroy its files, all that was read from them and its reports."""
    _cases(caller).erase(id)
