"""A local HTTP service that does what a test scripts, misbehaviour included."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: object


class Service:
    """Each step of the script answers one request, and the last one repeats.

    A step is a status code, bytes, a JSON value, "hang", "drip", "drop", or a function of the
    request that gives one of those.
    """

    def __init__(self, *script):
        self.script = list(script)
        self.requests = []
        self._closed = threading.Event()
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                with suppress(ConnectionError):
                    service._answer(self)

            do_GET = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, handler):
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        request = Request(
            handler.command, handler.path, dict(handler.headers), json.loads(body or "null")
        )
        self.requests.append(request)
        step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        step = step(request) if callable(step) else step
        if step == "hang":
            self._closed.wait(30)
        if step in ("hang", "drop"):
            return
        handler.send_response(step if isinstance(step, int) else 200)
        handler.send_header("Content-Type", "application/json")
        handler.send_header("Location", f"{self.url}/moved")
        handler.end_headers()
        while step == "drip" and not self._closed.is_set():
            handler.wfile.write(b" ")
            time.sleep(0.02)
        if not isinstance(step, int):
            handler.wfile.write(step if isinstance(step, bytes) else json.dumps(step).encode())


def completion(content=None, call=None):
    """A chat completion that says `content`, or calls a tool with the arguments `call`."""
    if isinstance(content, dict):
        content = json.dumps(content, ensure_ascii=False)
    message = {"role": "assistant", "content": content}
    if call is not None:
        function = {"name": "tool", "arguments": json.dumps(call)}
        message["tool_calls"] = [{"id": "1", "type": "function", "function": function}]
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    return {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]}
