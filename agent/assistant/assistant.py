"""One message in, one reply out. All that it can write is a ticket, a confirmation or feedback."""

import re
import secrets
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Literal

from ...retrieval.errors import InvalidInput, NotFound, Unavailable
from ...retrieval.library import Library
from ...retrieval.masking import mask_numbers
from ...retrieval.scope import Actor, Scope
from ...retrieval.text import HAN, fold
from ..answers.ask import LONGEST_QUESTION
from ..audit.log import AuditLog
from .feedback import FeedbackQueue, Item
from .memory import Confirmations, Conversation, Conversations, Turn
from .requests import Requests
from .results import OPERATIONS, Part, Reply, Step
from .understanding import Focus, Interpreter, Plan, Task
from .wording import Wording

SAME_QUESTION = 0.8  # the share of character pairs in common
REPEATS_WITHIN = 3  # turns
TYPED = ("text", "message", "question")


class Assistant:
    """Acts as `actor`, and sees what the library's scope allows.

    >>> assistant = Assistant(base.library, Actor(name="王琳"))
    >>> reply = assistant.send("C002 有没有逾期？按规定怎么处理？")
    >>> assistant.send("帮他申请减免罚息", reply.conversation).parts[0].ticket
    """

    def __init__(self, library: Library, actor: Actor | None = None) -> None:
        self.library, self.actor = library, actor or Actor.local()
        self.confirmations = Confirmations(library.settings, library.scope, self.actor)
        self._conversations = Conversations(library.settings, library.scope, self.actor)
        self._feedback = FeedbackQueue(library.settings, library.scope)

    def send(self, message: str, conversation: str | None = None, request_id: str = "") -> Reply:
        """A message sent again with its `request_id` never files a second ticket."""
        if not message.strip() or len(message) > LONGEST_QUESTION:
            raise InvalidInput(f"Send a message of 1 to {LONGEST_QUESTION:,} characters.")
        if re.search("[\0\ud800-\udfff]", message):
            raise InvalidInput("The message is not valid text. Send it as UTF-8.")
        name = conversation or secrets.token_hex(8)
        before = self._conversations.read(name)
        earlier = [before.summary, *(turn.message for turn in before.turns)]
        plan = self._interpreter.plan(message, before.focus, list(filter(None, earlier)))
        words = Wording(_in_english(message, before))
        requests = Requests(self.library, self.actor, words, request_id)
        parts = [self._part(plan, task, requests, words, before) for task in plan.tasks]
        text = "\n\n".join(dict.fromkeys(part.text for part in parts))
        turn = Turn(
            message=mask_numbers(message),
            reply=text,
            intents=tuple(part.intent for part in parts),
            topics=tuple(_topic(part) for part in parts if part.intent != "unclear"),
            refs=tuple(hit.ref for part in parts for hit in part.citations),
            personal=plan.personal,
        )
        self._note_repeat(turn, before.turns)
        self._conversations.change(name, lambda latest: latest.after(turn, _kept(plan.focus)))
        AuditLog(self.library.settings).record(
            "assistant.replied", actor=self.actor.name, topics=turn.topics, refs=turn.refs
        )
        return Reply(
            conversation=name,
            text=text,
            parts=tuple(parts),
            asks_back=any(part.asks_back for part in parts),
            changed_task=plan.changed_task,
        )

    def history(self, conversation: str) -> Conversation:
        """Empty if it has expired, or is someone else's."""
        return self._conversations.read(conversation)

    @cached_property
    def _interpreter(self) -> Interpreter:
        return Interpreter(self.library)

    def _part(
        self, plan: Plan, task: Task, requests: Requests, words: Wording, before: Conversation
    ) -> Part:
        steps = [Step(action="route", detail=f"{task.intent} ({task.how})")]
        if task.remembered and task.intent != "rule" and (task.case or task.customer):
            steps.append(Step(action="recall", detail=task.case or task.customer))
        try:
            if task.lacks:
                part = Part(intent=task.intent, text=words.question(task), asks_back=True)
            elif task.intent == "wrong":
                part = Part(intent="wrong", text=self._note_wrong(plan, task, words, before.turns))
            else:
                part = requests.answer(task)
        except NotFound:
            # The same words whether it does not exist or is out of scope.
            part = Part(intent=task.intent, text=words("unknown", who=task.case or task.customer))
        except Unavailable as error:
            part = Part(intent=task.intent, text=words("failed", reason=error))
        return part.model_copy(update={"steps": (*steps, *part.steps)})

    def _note_wrong(self, plan: Plan, task: Task, words: Wording, turns: Sequence[Turn]) -> str:
        answered = [n for n, turn in enumerate(turns) if set(turn.intents) != {"wrong"}]
        if not answered:
            return words("nothing_to_fault")
        key = self._complain("wrong", turns[: answered[-1] + 1], task.text, plan.personal)
        return words("feedback", id=key)

    def _note_repeat(self, turn: Turn, turns: Sequence[Turn]) -> None:
        """A question asked again was probably not answered the first time."""
        if {*turn.intents} & {*OPERATIONS, "confirmation", "wrong"} or len(turn.message) < 4:
            return
        same = [
            n
            for n, earlier in enumerate(turns)
            if earlier.topics == turn.topics and _alike(earlier.message, turn.message)
        ]
        # A third asking adds nothing to the queue.
        if len(same) == 1 and same[0] >= len(turns) - REPEATS_WITHIN:
            self._complain("repeated", turns[: same[0] + 1], turn.message, turn.personal)

    def _complain(
        self, kind: Literal["wrong", "repeated"], turns: Sequence[Turn], said: str, personal: bool
    ) -> str:
        """About the last of these turns."""
        item = Item(
            kind=kind,
            question=turns[-1].message,
            answer=turns[-1].reply,
            refs=turns[-1].refs,
            previous=turns[-2].message if turns[:-1] else "",
            comment=said,
            by=self.actor.name,
        )
        scope = self.library.scope
        if not (personal or any(turn.personal for turn in turns[-2:])):
            # Those who look after the documents may see no customer, but should see this.
            scope = scope.narrowed(Scope(customers=frozenset()))
        return self._feedback.add(item, scope)


def _topic(part: Part) -> str:
    return " ".join(filter(None, [part.intent, part.customer, part.case, part.ticket]))


def _kept(focus: Focus) -> Focus:
    """Only a confirmation that still waits for its customer is stored unmasked."""
    last = [
        task
        if task.intent == "confirmation" and task.lacks
        else task.model_copy(update={name: mask_numbers(getattr(task, name)) for name in TYPED})
        for task in focus.last
    ]
    return focus.model_copy(update={"last": tuple(last)})


def _in_english(message: str, before: Conversation) -> bool:
    """A bare number is answered in the language of the conversation."""
    for text in (message, *(turn.message for turn in reversed(before.turns))):
        han, latin = (
            len(re.findall(f"[{HAN}]", text)),
            len(re.findall(r"\b[A-Za-z]{2,}\b(?!-)", text)),
        )
        if han or latin:
            return han < 2 * latin
    return False


def _alike(first: str, second: str) -> bool:
    ours, theirs = (set(pairwise(re.sub(r"\W", "", fold(text)))) for text in (first, second))
    return 2 * len(ours & theirs) > SAME_QUESTION * (len(ours) + len(theirs))
