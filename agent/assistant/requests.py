"""What is done for each request that lacks no detail."""

from ...retrieval.documents import BINDING, Hit
from ...retrieval.errors import NotFound
from ...retrieval.library import Library
from ...retrieval.masking import mask_numbers
from ...retrieval.scope import Actor
from ...retrieval.search.engine import search
from ..answers.ask import ask, with_amendments
from ..answers.quoting import quote
from .config import AssistantSettings
from .lookups import Lookups
from .memory import Confirmations
from .results import OPERATIONS, Operation, Part, Step
from .tickets import Tickets
from .understanding import Task
from .wording import Wording


class Requests:
    """Those of one message."""

    def __init__(
        self, library: Library, actor: Actor, words: Wording, request_id: str = ""
    ) -> None:
        self._library, self._actor, self._say, self._request_id = library, actor, words, request_id

    def answer(self, task: Task) -> Part:
        """Raises NotFound for a customer or case that is unknown, or out of scope."""
        nobody = not (task.customer or task.case or task.income)
        if task.intent == "rule" or (task.intent == "limit" and nobody):
            return self._rule(task)
        look = Lookups(self._library, self._actor, self._say, task)
        ticket = ""
        if task.intent in OPERATIONS:
            ticket, lines = self._file(task.intent, task, look)
        elif task.intent == "confirmation":
            lines = self._confirm(task, look)
        else:
            lines = getattr(look, task.intent)()
        return Part(
            intent=task.intent,
            text="\n".join(lines),
            customer=task.customer,
            case=task.case,
            ticket=ticket,
            citations=tuple(look.citations),
            steps=tuple(look.steps),
        )

    def _rule(self, task: Task) -> Part:
        # Past cases are other customers', and have no place in a conversation about this one.
        question = mask_numbers(task.question or task.text)
        answer = ask(self._library, question, cases=False)
        cited = answer.citations if answer.mode == "written" else ()
        sources = [f"[{number}] {hit.citation}" for number, hit in enumerate(cited, 1)]
        return Part(
            intent=task.intent,
            text="\n".join([answer.answer, *sources]),
            citations=answer.citations,
            steps=(Step(action="ask", detail=f"{question} ({answer.mode})"),),
        )

    def _file(self, operation: Operation, task: Task, look: Lookups) -> tuple[str, list[str]]:
        say = self._say
        # With the account source down the request is still taken: a person checks it anyway.
        if look.profile.status == "empty":
            raise NotFound(look.customer)
        ticket, new = Tickets(self._library, self._actor).file(
            operation, look.customer, task.message, self._governing(operation), self._request_id
        )
        look.citations += ticket.clauses
        look.steps.append(Step(action="ticket", detail=f"{ticket.id}, {ticket.status}"))
        facts = {"who": look.customer, "operation": say(operation), "id": ticket.id}
        grounds = [
            say("clause", citation=hit.citation, text=quote(say(operation), hit))
            for hit in ticket.clauses
        ]
        return ticket.id, [
            say("filed" if new else "filed_before", **facts, status=say(ticket.status)),
            *(grounds or [say("no_clause")]),
        ]

    def _governing(self, operation: Operation) -> tuple[Hit, ...]:
        """Searched for in fixed words, so that a message cannot choose its own grounds."""
        query = getattr(self._library.settings.section(AssistantSettings), f"{operation}_query")
        found = search(self._library, query, collections=BINDING, top=1)
        return tuple(with_amendments(self._library, found.hits)) if found.answerable else ()

    def _confirm(self, task: Task, look: Lookups) -> list[str]:
        if look.profile.status == "empty":
            raise NotFound(look.customer)
        kept = Confirmations(self._library.settings, self._library.scope, self._actor)
        kept.keep(look.customer, task.case, task.message)
        return [self._say("confirmed", who=look.customer, text=mask_numbers(task.message))]
