"""Tickets and feedback."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import Form, Request, Response

from ....agent.access.caller import Caller
from ....agent.assistant import feedback, tickets
from ....retrieval.documents import Hit
from ....retrieval.errors import YijuError
from ...http.bodies import Identifier
from ...http.route import Who, needs
from ..forms import Field, Offset
from ..rendering import page, see
from ..route import new_router

router = new_router()

ROWS = 50


def feedback_of(caller: Caller) -> feedback.FeedbackQueue:
    return feedback.FeedbackQueue(caller.base.settings, caller.customer_library().scope)


def resolved(caller: Caller, refs: tuple[str, ...]) -> dict[str, Hit]:
    """Without those that were deleted since, or are out of this reader's scope."""
    found = {}
    for ref in refs:
        with suppress(YijuError):
            found[ref] = caller.base.resolve(ref)
    return found


@router.get("/tickets", openapi_extra=needs("cases"))
def ticket_queue(
    request: Request, caller: Who, status: tickets.Status = "pending", offset: Offset = 0
) -> Response:
    found = tickets.Tickets(caller.base.library, caller.actor).find(status)
    shown, paging = found[offset : offset + ROWS], (offset, ROWS, len(found))
    return page(request, "tickets", tickets=shown, paging=paging, status=status)


@router.post("/tickets/{id}", openapi_extra=needs("submit"))
def close_ticket(
    request: Request,
    caller: Who,
    id: Identifier,
    status: Annotated[Literal["approved", "refused", "withdrawn"], Form()],
    note: Field = "",
) -> Response:
    if status != "withdrawn":
        caller.require("decide")
    tickets.Tickets(caller.base.library, caller.actor).decide(id, status, note)
    return see(request, "/tickets")


@router.get("/feedback", openapi_extra=needs("feedback"))
def feedback_queue(
    request: Request, caller: Who, status: feedback.Status = "open", offset: Offset = 0
) -> Response:
    found = feedback_of(caller).find(status)
    items = [(item, resolved(caller, item.refs)) for item in found[offset : offset + ROWS]]
    return page(request, "feedback", items=items, paging=(offset, ROWS, len(found)), status=status)


@router.post("/feedback/{id}", openapi_extra=needs("feedback"))
def close_feedback(
    request: Request,
    caller: Who,
    id: Identifier,
    status: Annotated[Literal["resolved", "dismissed"], Form()],
    refs: Field = "",
    note: Field = "",
) -> Response:
    queue = feedback_of(caller)
    if status == "dismissed":
        queue.dismiss(id, caller.actor, note)
    else:
        # A citation's address does as well as the citation.
        cited = [each.rpartition("/")[2].partition("?")[0] for each in refs.split()]
        queue.resolve(id, caller.actor, [*map(caller.base.resolve, cited)] or None, None, note)
    return see(request, "/feedback")
