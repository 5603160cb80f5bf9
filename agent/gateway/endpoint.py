"""A source that is an HTTP endpoint."""

import json
import os
import ssl
import time
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx

from .config import Source
from .records import Code, Fault

MOST_BYTES = 5_000_000
STATUS: dict[int, Code] = {
    408: "timeout",
    429: "busy",
    500: "server_error",
    502: "server_error",
    503: "busy",
    504: "timeout",
}
TURNED_AWAY = (400, 401, 403, 404, 405, 422, 429, 503)


class Endpoint:
    def __init__(self, source: Source, home: Path, timeout: float) -> None:
        self._source = source
        self._timeout = timeout
        try:
            authorities = ssl.create_default_context(
                cafile=home / source.ca_file if source.ca_file else None
            )
        except OSError as error:
            raise Fault("refused", f"{source.ca_file} cannot be used: {error}") from error
        # No proxy from the environment and no redirect: data goes only where it was configured to.
        self._client = httpx.Client(timeout=timeout, verify=authorities, trust_env=False)

    def query(self, query: dict[str, str], request_id: str = "") -> Any:
        """Identifiers go in the body, which servers and proxies do not log."""
        headers = {"Idempotency-Key": request_id} if request_id else {}
        return self._send("POST", httpx.URL(str(self._source.url)), headers, query)

    def status(self, request_id: str) -> tuple[bool, Any]:
        """Whether the source carried out that write, and if so with what result."""
        url = httpx.URL(str(self._source.url))
        path = f"{url.path.rstrip('/')}/requests/{quote(request_id, safe='')}"
        match self._send("GET", url.copy_with(path=path), {}, None):
            case {"state": "done", "record": record}:
                return True, record
            case {"state": "unknown"}:
                return False, None
            case {"state": "pending"}:
                raise Fault("busy", "The request is still pending.")
        raise Fault("bad_reply", "The status is not done, pending or unknown.")

    def _send(self, method: str, url: httpx.URL, headers: dict[str, str], body: Any) -> Any:
        if variable := self._source.token_env:
            if not (token := os.environ.get(variable, "").strip()):
                raise Fault("refused", f"The variable {variable} holds no token.", undelivered=True)
            headers = headers | {"Authorization": f"Bearer {token}"}
        deadline = time.monotonic() + self._timeout
        data = bytearray()
        try:
            with self._client.stream(method, url, headers=headers, json=body) as response:
                if response.status_code == 204:
                    return None
                # Not even 404 means "no record": a mistyped URL would clear every applicant.
                if response.status_code not in (200, 201):
                    status = response.status_code
                    code = STATUS.get(status, "refused")
                    raise Fault(code, f"HTTP {status}.", undelivered=status in TURNED_AWAY)
                for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > MOST_BYTES:
                        raise Fault("bad_reply", f"The reply is over {MOST_BYTES} bytes.")
                    if time.monotonic() > deadline:  # httpx times each read, not the whole
                        raise httpx.ReadTimeout("too slow")
            return json.loads(data, parse_float=Decimal)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise Fault("unreachable", f"No connection: {error}", undelivered=True) from error
        except httpx.TimeoutException as error:
            raise Fault("timeout", f"No reply in {self._timeout:g} s.") from error
        except httpx.TransportError as error:
            raise Fault(
                "unreachable", f"The connection failed ({type(error).__name__})."
            ) from error
        except (httpx.DecodingError, ValueError, RecursionError) as error:
            raise Fault("bad_reply", "The reply is not JSON.") from error
