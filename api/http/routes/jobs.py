"""A key's own jobs."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.sse import format_sse_event
from starlette.concurrency import run_in_threadpool

from ....agent.access.caller import Caller
from ....agent.access.ledger import Job
from ....agent.access.progress import cancel, follow, own_jobs
from ....retrieval.documents import Value
from ..bodies import Identifier
from ..gate import Gate
from ..problems import EXPECTED, explain
from ..route import Who, needs, new_router

router = new_router("Jobs")

POLL_SECONDS = 0.25
QUIET_SECONDS = 15  # proxies close a stream that says nothing


class Jobs(Value):
    jobs: list[Job]


def accepted(job: Job, response: Response) -> Job:
    response.headers["Location"] = f"/v1/jobs/{job.id}"
    return job


@router.get("/jobs", openapi_extra=needs("read"))
def list_jobs(caller: Who, limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> Jobs:
    """This key's unfinished jobs, then those that ended last. They are kept for a week."""
    return Jobs(jobs=own_jobs(caller, limit))


@router.get("/jobs/{id}", openapi_extra=needs("read"))
def job(id: Identifier, caller: Who) -> Job:
    return follow(caller, id)


@router.get(
    "/jobs/{id}/events",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
    openapi_extra=needs("read"),
)
def job_events(id: Identifier, caller: Who, request: Request) -> Response:
    """The job as a server-sent event now and at each change, named by its status, until it ends."""
    follow(caller, id)
    return StreamingResponse(
        _changes(request.app.state.gate, caller, id),
        media_type="text/event-stream",
        headers={"X-Accel-Buffering": "no"},
    )


@router.post("/jobs/{id}/cancel", openapi_extra=needs("read", write=True))
def cancel_job(id: Identifier, caller: Who) -> Job:
    """Stop an ingest after the file that it is reading. What it has filed stays."""
    return cancel(caller, id)


async def _changes(gate: Gate, caller: Caller, job_id: str) -> AsyncIterator[bytes]:
    def look() -> Job:
        # By the key's id each time, so that revoking it also ends its streams.
        return follow(Caller.recall(gate.base, caller.key.id), job_id)

    sent, spoke = None, 0.0
    try:
        with gate.admit(caller):
            while True:
                now = await run_in_threadpool(look)
                if now != sent or time.monotonic() - spoke > QUIET_SECONDS:
                    yield format_sse_event(data_str=now.model_dump_json(), event=now.status)
                    sent, spoke = now, time.monotonic()
                if now.ended:
                    return
                await asyncio.sleep(POLL_SECONDS)
    except EXPECTED as error:
        yield format_sse_event(data_str=explain(error)[0].model_dump_json(), event="problem")
