"""The whole server as one ASGI app."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI
from fastapi.concurrency import contextmanager_in_threadpool

from ...agent.knowledge_base import KnowledgeBase
from ..console import pages
from ..warming import WarmUp
from .gate import Gate
from .problems import EXPECTED, MEDIA_TYPE, Problem, on_error
from .routes import assistant, cases, dify, documents, jobs, keys, knowledge, mcp, operations
from .running import background

ROUTES = (knowledge, documents, jobs, cases, assistant, keys, operations, dify, mcp)
LANES = 20  # no fewer than there are kinds of slow request


class App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema is None:
            schema = super().openapi()
            schema["security"] = [{"key": []}]
            schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
            schema["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        return super().openapi()


def create_app(base: KnowledgeBase | None = None) -> FastAPI:
    base = base or KnowledgeBase.open()
    gate, warm_up, transport = Gate(base), WarmUp(base), mcp.transport()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # Enough that full lanes still leave threads for keys, health and quick requests.
        current_default_thread_limiter().total_tokens = 40 + LANES * gate.limits.workers
        async with contextmanager_in_threadpool(background(base.library, warm_up)), transport.run():
            yield

    problem = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    app = App(
        title="Yiju",
        summary="A knowledge base for a lender's credit rules, and a verifier on top of it.",
        version=version("yiju"),
        lifespan=lifespan,
        responses={"default": {"description": "An RFC 9457 problem", "content": problem}},
        exception_handlers=dict.fromkeys((*EXPECTED, Exception), on_error),
        generate_unique_id_function=lambda route: route.name,
        # Both viewers load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        # Its logs would hand rejected inputs to any OpenTelemetry exporter in the process.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.gate, app.state.warm_up, app.state.mcp = gate, warm_up, transport
    for module in ROUTES:
        app.include_router(module.router)
    app.include_router(pages.router)
    return app
