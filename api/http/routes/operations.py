"""Health, metrics and the audit log."""

from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.responses import StreamingResponse
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import Field

from ....agent.access.tables import ping
from ....agent.audit.export import Format, lines
from ....agent.audit.log import AuditLog, Integrity
from ....agent.jobs import QUEUES, open_jobs
from ....retrieval.documents import Value
from ....retrieval.store.catalog import batches
from ...warming import ModelState
from ..bodies import Body, Name
from ..gate import Gate
from ..route import Who, needs, new_router

router = new_router("Operations")

EXPORTS: dict[Format, str] = {"jsonl": "application/x-ndjson", "csv": "text/csv"}


class Health(Value):
    status: str = "ok"
    models: ModelState  # a search that comes while they load waits for them


class Export(Body):
    format: Format = "jsonl"
    subject: Name | None = Field(default=None, description="A case, a ticket or a document.")
    kind: Name | None = Field(default=None, description="`case` also covers `case.decision`.")
    after: int = Field(default=0, ge=0, le=2**62, description="The last `seq` already seen.")
    limit: int | None = Field(default=None, ge=1)


@router.get("/health", openapi_extra=needs(None))
async def health(request: Request) -> Health:
    """Needs no key. 503 while the database cannot be reached."""
    gate: Gate = request.app.state.gate
    await gate.for_anyone(ping, gate.base.settings)
    return Health(models=request.app.state.warm_up.state)


@router.get(
    "/metrics",
    response_class=Response,
    responses={200: {"content": {"text/plain": {}}}},
    openapi_extra=needs("monitor"),
)
def metrics(request: Request) -> Response:
    """In Prometheus's text format."""
    gate: Gate = request.app.state.gate
    for queue in QUEUES:
        gate.metrics.jobs.labels(queue).set(open_jobs(gate.base.library).backlog(queue))
    gate.metrics.ready.set(request.app.state.warm_up.state == "ready")
    return Response(gate.metrics.text(), media_type=CONTENT_TYPE_LATEST)


@router.get(
    "/audit",
    response_class=StreamingResponse,
    responses={200: {"content": {kind: {} for kind in EXPORTS.values()}}},
    openapi_extra=needs("audit"),
)
def export_audit(asked: Annotated[Export, Query()], caller: Who) -> Response:
    """The records, oldest first. The export is itself recorded."""
    records = caller.audit_records(asked.subject, asked.kind, asked.after, asked.limit)
    text = map("".join, batches(lines(records, asked.format), 500))
    return StreamingResponse(text, media_type=EXPORTS[asked.format])


@router.get("/audit/integrity", openapi_extra=needs("audit", slow=True))
def verify_audit(caller: Who, anchor: str | None = None) -> Integrity:
    """Check the whole chain. `anchor` is an earlier `head`, which must still be in it."""
    return AuditLog(caller.base.settings).verify(anchor)
