"""Every error as an RFC 9457 problem."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from sqlalchemy import exc
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ...agent.access.errors import Overloaded, Unauthenticated
from ...retrieval.documents import Value
from ...retrieval.errors import (
    Conflict,
    Forbidden,
    InvalidInput,
    NotFound,
    Unavailable,
    Unreadable,
    YijuError,
)

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 5
# The first that fits, so a subclass stands before its parent.
KINDS: dict[type[Exception], tuple[int, str]] = {
    Unauthenticated: (401, "unauthenticated"),
    Forbidden: (403, "forbidden"),
    NotFound: (404, "not_found"),
    Conflict: (409, "conflict"),
    InvalidInput: (422, "invalid_input"),
    Unreadable: (422, "unreadable"),
    Overloaded: (429, "overloaded"),
    Unavailable: (503, "unavailable"),
    ClientDisconnect: (408, "abandoned"),  # only the metrics see it
}
# From the queue's own connections, a pool that has run dry, and a full disk.
OUTAGES = (exc.OperationalError, exc.TimeoutError, OSError)
EXPECTED = (YijuError, HTTPException, RequestValidationError, ClientDisconnect, *OUTAGES)

log = logging.getLogger(__name__)


class Problem(Value):
    type: str = "about:blank"
    title: str
    status: int
    detail: str  # names the input and the remedy
    code: str  # for programs


def explain(error: Exception) -> tuple[Problem, Mapping[str, str]]:
    """The problem, and the headers that go with it."""
    if isinstance(error, HTTPException):
        status = error.status_code
        code = "too_large" if status == 413 else HTTPStatus(status).name.lower()
        return _problem(status, code, str(error.detail)), error.headers or {}
    if isinstance(error, RequestValidationError):
        faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5]]
        error = InvalidInput("; ".join(faults))
    elif isinstance(error, OUTAGES):
        log.error("Storage failed: %s", error)
        error = Unavailable("The server's storage failed. Its log says why.")
    unforeseen = (500, "internal")
    status, code = next((v for kind, v in KINDS.items() if isinstance(error, kind)), unforeseen)
    detail = "The server failed. Its log says why." if status == 500 else str(error)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if status in (429, 503):
        headers["Retry-After"] = str(getattr(error, "retry_after", RETRY_SECONDS))
    return _problem(status, code, detail), headers


def problem_response(error: Exception) -> Response:
    problem, headers = explain(error)
    return Response(problem.model_dump_json(), problem.status, headers, MEDIA_TYPE)


async def on_error(_: Request, error: Exception) -> Response:
    return problem_response(error)


def _problem(status: int, code: str, detail: str) -> Problem:
    detail = detail.encode(errors="replace").decode()  # it may quote a broken input
    return Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, code=code)
