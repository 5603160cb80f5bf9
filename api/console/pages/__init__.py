"""The console's pages, as one router."""

from fastapi import APIRouter

from . import access, assistant, cases, citations, library, originals, questions, queues

MODULES = (access, library, citations, questions, cases, originals, queues, assistant)

router = APIRouter(include_in_schema=False)
for module in MODULES:
    router.include_router(module.router)
