"""The whole server as one ASGI app."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.concurrency import contextmanager_in_threadpool

from ...agent.knowledge_base import KnowledgeBase
from .gate import Gate
from .problems import EXPECTED, MEDIA_TYPE, Problem, on_error
from .routes import documents, jobs, keys, knowledge, operations
from .running import background

ROUTES = (knowledge, documents, jobs, keys, operations)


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

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with contextmanager_in_threadpool(background(base, app.state)):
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
    app.state.gate, app.state.models = Gate(base), "loading"
    for module in ROUTES:
        app.include_router(module.router)
    return app
