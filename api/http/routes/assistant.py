"""The assistant, its tickets and its feedback."""

from typing import Literal

from fastapi import Request
from pydantic import Field

from ....agent.access.caller import Caller
from ....agent.assistant import feedback, tickets
from ....agent.assistant.assistant import Assistant
from ....agent.assistant.feedback import FeedbackQueue, Item
from ....agent.assistant.memory import Confirmation, Turn
from ....agent.assistant.results import Intent, Reply
from ....agent.assistant.tickets import Ticket, Tickets
from ....retrieval.documents import Value
from ..bodies import IDENTIFIER, Body, Identifier, Name, Note, example
from ..idempotency import HEADER
from ..route import Who, needs, new_router

router = new_router("Assistant")


class Message(Body):
    model_config = example(message="C002 有没有逾期？按规定怎么处理？")

    message: Note = Field(min_length=1)
    conversation: str | None = Field(
        default=None, pattern=IDENTIFIER, description="From an earlier reply, to go on with it."
    )


class History(Value):
    summary: str  # of the turns before these
    turns: tuple[Turn, ...]


class Confirmations(Value):
    confirmations: list[Confirmation]


class TicketList(Value):
    tickets: list[Ticket]


class TicketDecision(Body):
    model_config = example(status="approved")

    status: Literal["approved", "refused"]
    note: Note = ""


class Complaint(Body):
    model_config = example(question="云易贷最长多久？", answer="五年。", comment="应为36个月")

    question: Note = Field(min_length=1)
    answer: str = Field(max_length=20_000)
    comment: Note = ""
    refs: tuple[Name, ...] = Field(default=(), max_length=50)


class FeedbackList(Value):
    feedback: list[Item]


class Resolution(Body):
    model_config = example(note="已补充同义词")

    refs: list[Name] | None = Field(
        default=None, max_length=50, description="The right clauses. Empty says that there is none."
    )
    intents: list[Intent] | None = Field(default=None, max_length=10)
    note: Note = ""


class Filed(Value):
    id: str


def _assistant(caller: Caller) -> Assistant:
    return Assistant(caller.customer_library(), caller.actor)


def _tickets(caller: Caller) -> Tickets:
    return Tickets(caller.base.library, caller.actor)


def _feedback(caller: Caller) -> FeedbackQueue:
    return FeedbackQueue(caller.base.settings, caller.customer_library().scope)


@router.post("/chat", openapi_extra=needs("read", slow=True, write=True))
def chat(body: Message, caller: Who, request: Request) -> Reply:
    """Answer from the rules, look something up, or file a ticket. It carries nothing out."""
    request_id = request.headers.get(HEADER, "")
    return _assistant(caller).send(body.message, body.conversation, request_id)


@router.get("/chat/{conversation}", openapi_extra=needs("read"))
def history(conversation: Identifier, caller: Who) -> History:
    """Empty if it has expired, or is someone else's."""
    found = _assistant(caller).history(conversation)
    return History(summary=found.summary, turns=found.turns)


@router.get("/customers/{customer}/confirmations", openapi_extra=needs("originals"))
def confirmations(customer: Identifier, caller: Who) -> Confirmations:
    """What a customer has confirmed, word for word and unmasked. Reading it is audited."""
    found = _assistant(caller).confirmations.of(customer.upper())
    if found:
        caller.record("confirmation.opened", customer.upper())
    return Confirmations(confirmations=found)


@router.get("/tickets", openapi_extra=needs("cases"))
def list_tickets(caller: Who, status: Literal[tickets.Status, "all"] = "pending") -> TicketList:
    """Oldest first."""
    return TicketList(tickets=_tickets(caller).find(None if status == "all" else status))


@router.get("/tickets/{id}", openapi_extra=needs("cases"))
def ticket(id: Identifier, caller: Who) -> Ticket:
    return _tickets(caller).get(id)


@router.post("/tickets/{id}/decision", openapi_extra=needs("decide", write=True))
def decide_ticket(id: Identifier, body: TicketDecision, caller: Who) -> Ticket:
    """Only by a person other than the one who asked."""
    return _tickets(caller).decide(id, body.status, body.note)


@router.post("/tickets/{id}/withdrawal", openapi_extra=needs("submit", write=True))
def withdraw_ticket(id: Identifier, caller: Who) -> Ticket:
    """Only by the one who asked."""
    return _tickets(caller).decide(id, "withdrawn")


@router.post("/feedback", status_code=201, openapi_extra=needs("read", write=True))
def add_feedback(body: Complaint, caller: Who) -> Filed:
    """Say that an answer was wrong."""
    return Filed(id=_feedback(caller).add(Item(kind="wrong", by=caller.actor.name, **dict(body))))


@router.get("/feedback", openapi_extra=needs("feedback"))
def list_feedback(caller: Who, status: Literal[feedback.Status, "all"] = "open") -> FeedbackList:
    """Oldest first. An item shows only to a key that sees all that its author could."""
    return FeedbackList(feedback=_feedback(caller).find(None if status == "all" else status))


@router.get("/feedback/judgements", openapi_extra=needs("feedback"))
def judgements(caller: Who) -> dict[str, str]:
    """The resolved items as the files of a folder for `yiju eval`, by name."""
    return _feedback(caller).judgements()


@router.post("/feedback/{id}/resolution", openapi_extra=needs("feedback", write=True))
def resolve_feedback(id: Identifier, body: Resolution, caller: Who) -> Item:
    """Say what would have been right."""
    clauses = None if body.refs is None else [*map(caller.base.resolve, body.refs)]
    return _feedback(caller).resolve(id, caller.actor, clauses, body.intents, body.note)


@router.post("/feedback/{id}/dismissal", openapi_extra=needs("feedback", write=True))
def dismiss_feedback(id: Identifier, caller: Who) -> Item:
    return _feedback(caller).dismiss(id, caller.actor)
