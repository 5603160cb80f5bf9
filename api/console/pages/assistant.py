"""A conversation with the assistant."""

import hashlib
import secrets

from fastapi import Request, Response

from ....agent.assistant.assistant import Assistant
from ....agent.assistant.feedback import Item
from ....agent.assistant.memory import Turn
from ....retrieval.errors import NotFound
from ....retrieval.scope import Scope
from ...http.bodies import Identifier
from ...http.route import Who, needs
from .. import forms
from ..forms import Field, Text
from ..rendering import page, see, words
from ..route import new_router
from .queues import feedback_of, resolved

router = new_router()


@router.get("/assistant", openapi_extra=needs("read"))
def new_conversation(request: Request) -> Response:
    return see(request, f"/assistant/{secrets.token_hex(8)}")


@router.get("/assistant/{name}", openapi_extra=needs("read"))
def conversation(request: Request, caller: Who, name: Identifier, noted: bool = False) -> Response:
    found = Assistant(caller.customer_library(), caller.actor).history(name)
    return page(
        request,
        "assistant",
        name=name,
        summary=found.summary,
        turns=[(turn, resolved(caller, turn.refs)) for turn in found.turns],
        request_id=secrets.token_hex(8),  # a form sent twice files one ticket
        noted=noted,
        mark=_mark,
    )


@router.post("/assistant/{name}", openapi_extra=needs("read", slow=True))
def send(
    request: Request, caller: Who, name: Identifier, message: Text = "", request_id: Field = ""
) -> Response:
    Assistant(caller.customer_library(), caller.actor).send(forms.typed(message), name, request_id)
    return see(request, f"/assistant/{name}")


@router.post("/assistant/{name}/wrong", openapi_extra=needs("read"))
def complain(
    request: Request,
    caller: Who,
    name: Identifier,
    turn: Field,
    comment: Field = "",
) -> Response:
    library = caller.customer_library()
    turns = Assistant(library, caller.actor).history(name).turns
    said = next((each for each in turns if _mark(each) == turn), None)
    if said is None:
        raise NotFound(words(request)("这段对话已过期。", "The conversation has expired."))
    item = Item(
        kind="wrong",
        question=said.message,
        answer=said.reply,
        comment=comment,
        refs=said.refs,
        by=caller.actor.name,
    )
    # Engineers see no customers, and should still hear of a wrong answer about a rule.
    about = Scope() if said.personal else Scope(customers=frozenset())
    feedback_of(caller).add(item, library.scope.narrowed(about))
    return see(request, f"/assistant/{name}?noted=1")


def _mark(turn: Turn) -> str:
    """Its position would not do: old turns leave as new ones come."""
    return hashlib.sha256(turn.model_dump_json().encode()).hexdigest()
