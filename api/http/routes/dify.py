"""Dify's external knowledge API."""

from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field

from ....retrieval.documents import Collection, Hit, Value
from ....retrieval.errors import NotFound
from ...passages import Passage
from ..bodies import example
from ..dify_conditions import Conditions, DifyBody
from ..gate import MalformedKey
from ..problems import MEDIA_TYPE, explain
from ..route import GuardedRoute, Who, needs
from .knowledge import MOST_HITS

# Dify tests a connection as it is saved, and takes only 403, 404 and 502 for failure. So a bad
# key gives 403, and the knowledge id that its test makes up must not give 404.
REFUSALS = {401: (403, 1002), 404: (400, 2001)}
MALFORMED_KEY = 1001


class DifyRoute(GuardedRoute):
    def refuse(self, request: Request, error: Exception) -> Response:
        problem, headers = explain(error)
        status, code = REFUSALS.get(problem.status, (problem.status, problem.status))
        body = {
            "status": status,
            "title": HTTPStatus(status).phrase,
            "error_code": MALFORMED_KEY if isinstance(error, MalformedKey) else code,
            "error_msg": problem.detail,
        }
        return JSONResponse(problem.model_dump() | body, status, headers, MEDIA_TYPE)


router = APIRouter(tags=["Dify"], route_class=DifyRoute)


class RetrievalSetting(DifyBody):
    top_k: int = Field(default=5, ge=0)
    score_threshold: float | None = Field(default=None, ge=0, le=1)


class Retrieval(DifyBody):
    model_config = example(
        knowledge_id="policy",
        query="申请人最大可以多少岁",
        retrieval_setting={"top_k": 3, "score_threshold": 0.0},
    )

    knowledge_id: str = Field(description="A collection, or several with commas between them.")
    query: str = Field(max_length=4000)
    retrieval_setting: RetrievalSetting = RetrievalSetting()
    metadata_condition: Conditions | None = None


class Record(Value):
    content: str
    score: float
    title: str
    metadata: dict[str, Any]


class Records(Value):
    records: list[Record]


@router.post("/retrieval", openapi_extra=needs("read", slow=True))
@router.post("/v1/retrieval", openapi_extra=needs("read", slow=True), include_in_schema=False)
def dify_retrieval(caller: Who, body: Retrieval | None = None) -> Records:
    """Give Dify the server's address as the endpoint. It adds `/retrieval` itself."""
    if body is None or not body.query.strip():  # its test of the connection
        return Records(records=[])
    names = [name.strip().lower() for name in body.knowledge_id.replace("，", ",").split(",")]
    known = [each for each in Collection if caller.key.scope.allows_collection(each)]
    if not set(names) <= set(known):
        raise NotFound(f"The knowledge id must be one of: {', '.join(known)}.")
    setting, condition = body.retrieval_setting, body.metadata_condition
    top = min(setting.top_k, MOST_HITS)
    found = caller.base.search(
        body.query, names, top=top or 1, filters=[condition] if condition else []
    )
    records = [_record(hit, found.answerable) for hit in found.hits[:top]]
    return Records(records=[r for r in records if r.score >= (setting.score_threshold or 0)])


def _record(hit: Hit, answerable: bool) -> Record:
    passage = Passage.of(hit)
    details = passage.model_dump(mode="json", exclude={"text", "context", "amendments", "score"})
    return Record(
        content=passage.prose(),  # Dify shows its model nothing else
        score=min(max(hit.score, 0), 1),
        title=hit.document,
        metadata=hit.tags | details | {"answerable": answerable},
    )
