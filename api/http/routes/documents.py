"""Documents: reading, uploading and changing them."""

from datetime import date
from typing import Annotated, Any

from fastapi import Form, Path, Query, Response, UploadFile
from pydantic import Field

from ....agent.access.ledger import Job, Priority
from ....agent.access.uploads import submit_upload
from ....retrieval.documents import Collection, Document, Hit, Status, Value
from ....retrieval.store.entries import Overrides
from ..bodies import BYTES, Body, Day, Name, download, example, named_values, received
from ..route import Who, needs, new_router
from .jobs import accepted

router = new_router("Documents")

ONE = "/documents/{collection}/{id}"
Id = Annotated[int, Path(ge=1, le=10**9, examples=[1])]


class Standing(Document):
    standing: Status = Field(serialization_alias="status")  # on the day that was asked for


class Documents(Value):
    documents: list[Standing]
    total: int


class DocumentOutline(Value):
    title: str
    chunks: list[Hit]


class Listing(Body):
    collection: Collection | None = None
    as_of: Day | None = None
    status: Status | None = None
    limit: int = Field(default=100, ge=1, le=1000)
    offset: int = Field(default=0, ge=0)


class Details(Body):
    """What outranks whatever a document says of itself."""

    title: Name | None = None
    number: Name | None = None
    issuer: Name | None = None
    effective: Day | None = None
    expires: Day | None = None
    draft: bool | None = None


class Upload(Details):
    files: list[UploadFile] = Field(description="Documents, ZIP archives and sidecar files.")
    into: Collection = Field(description="No default: a case filed as policy would bind.")
    tags: list[Name] = Field(default=[], max_length=50, description="Each is KEY=VALUE.")
    names: list[Name] = Field(default=[], max_length=50, description="More to mask in a case.")
    priority: Priority = "normal"


class Correction(Details):
    model_config = example(tags={"department": "retail"})

    tags: dict[Name, Annotated[str, Field(max_length=200)]] = Field(
        default={}, max_length=50, description="An empty value removes the tag."
    )


class Retirement(Body):
    model_config = example(on="2099-01-01")

    on: Day | None = None


def _standing(document: Document, day: date | None = None) -> Standing:
    return Standing(**dict(document), standing=document.status(day or date.today()))


@router.get("/documents", openapi_extra=needs("read"))
def list_documents(asked: Annotated[Listing, Query()], caller: Who) -> Documents:
    """Every version within the key's scope, with its status on a day."""
    day = asked.as_of or date.today()
    found = caller.base.documents(asked.collection)
    found = [document for document in found if asked.status in (None, document.status(day))]
    page = found[asked.offset :][: asked.limit]
    return Documents(documents=[_standing(each, day) for each in page], total=len(found))


@router.post("/documents", status_code=202, openapi_extra=needs("curate", write=True, upload=True))
def upload(
    form: Annotated[Upload, Form(media_type="multipart/form-data")], caller: Who, response: Response
) -> Job:
    """Queue files for ingest. Follow the job at `Location`."""
    fields: dict[str, Any] = dict(form) | {
        "files": received(form.files),
        "tags": named_values(form.tags),
    }
    return accepted(submit_upload(caller, **fields), response)


@router.get(ONE, openapi_extra=needs("read"))
def document(collection: Collection, id: Id, caller: Who) -> Standing:
    return _standing(caller.base.library.shelf(collection).document(id))


@router.get(f"{ONE}/outline", openapi_extra=needs("read", slow=True))
def outline(collection: Collection, id: Id, caller: Who) -> DocumentOutline:
    """Its clauses in order, each with its heading path."""
    shelf = caller.base.library.shelf(collection)
    found = shelf.document(id)
    return DocumentOutline(title=found.title, chunks=shelf.clauses(found))


@router.get(
    f"{ONE}/original",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": BYTES}}},
    openapi_extra=needs("read", slow=True),
)
def original(collection: Collection, id: Id, caller: Who) -> Response:
    """The file as it was given. That of a case is for reviewers only, and audited."""
    found, data = caller.original(collection, id)
    return download(found.source, data)


@router.get(
    f"{ONE}/pages/{{page}}",
    response_class=Response,
    responses={200: {"content": {"image/png": BYTES}}},
    openapi_extra=needs("read", slow=True),
)
def page_image(collection: Collection, id: Id, page: Id, caller: Who) -> Response:
    """A page, of which a hit's boxes are fractions. Guarded like the original."""
    return Response(caller.page(collection, id, page), media_type="image/png")


@router.patch(ONE, openapi_extra=needs("curate", slow=True, write=True))
def correct(collection: Collection, id: Id, body: Correction, caller: Who) -> Standing:
    """File a new version with other details. Citations of the old one still resolve."""
    return _standing(caller.base.correct(collection, id, Overrides(**dict(body))))


@router.post(f"{ONE}/retire", openapi_extra=needs("curate", write=True))
def retire(collection: Collection, id: Id, caller: Who, body: Retirement | None = None) -> Standing:
    """Take it out of force, from today unless told."""
    return _standing(caller.base.retire(collection, id, body.on if body else None))


@router.post(f"{ONE}/reinstate", openapi_extra=needs("curate", write=True))
def reinstate(collection: Collection, id: Id, caller: Who) -> Standing:
    """Undo a retirement, a repeal or an expiry."""
    return _standing(caller.base.reinstate(collection, id))


@router.delete(ONE, status_code=204, openapi_extra=needs("curate", write=True))
def delete(collection: Collection, id: Id, caller: Who) -> None:
    """Erase it for good, with its original."""
    caller.base.delete(collection, id)
