"""A write that is sent again with the same `Idempotency-Key` gets the first reply again."""

import hashlib
import json
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool

from ...agent.access.replies import Attempt
from ...retrieval.errors import InvalidInput
from ...retrieval.settings import Settings
from .bodies import is_form
from .gate import bearer

HEADER = "Idempotency-Key"
LONGEST = 255
PARAMETER = {
    "name": HEADER,
    "in": "header",
    "description": "For a day, the same request with the same value is answered, not done again.",
    "schema": {"type": "string", "minLength": 1, "maxLength": LONGEST},
}


async def once(
    request: Request, settings: Settings, handler: Callable[[Request], Awaitable[Response]]
) -> Response:
    name = request.headers[HEADER]
    if not 0 < len(name) <= LONGEST:
        raise InvalidInput(f"An idempotency key has 1 to {LONGEST} characters.")
    attempt = Attempt(settings, bearer(request), name, await _fingerprint(request))
    if earlier := await run_in_threadpool(attempt.begin):
        status, headers, body = json.loads(earlier)
        return Response(body, status, headers | {"Idempotent-Replayed": "true"})
    try:
        response = await handler(request)
    except Exception:
        await run_in_threadpool(attempt.abandon)
        raise
    reply = [response.status_code, dict(response.headers), bytes(response.body).decode()]
    await run_in_threadpool(attempt.finish, json.dumps(reply).encode())
    return response


async def _fingerprint(request: Request) -> bytes:
    parts: list[object] = [request.method, request.scope["path"], request.scope["query_string"]]
    if is_form(request):
        # By its parts: a client picks a new boundary each time it sends a form.
        for name, value in (await request.form()).multi_items():
            if isinstance(value, str):
                parts.append((name, value))
            else:
                digest = await run_in_threadpool(hashlib.file_digest, value.file, "sha256")  # type: ignore[arg-type]
                parts.append((name, value.filename, digest.digest()))
                await value.seek(0)
    else:
        parts.append(await request.body())
    return hashlib.sha256(ascii(parts).encode()).digest()
