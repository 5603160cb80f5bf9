"""What the assistant is asked for, and what it gives back."""

from typing import Literal, get_args

from ...retrieval.documents import Hit, Value

Lookup = Literal["account", "case_status", "missing", "why_refused", "limit", "rate"]
Operation = Literal["fee_waiver", "rate_discount", "unfreeze"]
Intent = Literal["rule", Lookup, Operation, "confirmation", "wrong", "unclear"]
LOOKUPS: tuple[Lookup, ...] = get_args(Lookup)
OPERATIONS: tuple[Operation, ...] = get_args(Operation)
INTENTS: tuple[Intent, ...] = get_args(Intent)


class Step(Value):
    """One thing that was done to reach a reply."""

    action: str
    detail: str


class Part(Value):
    """The reply to one request of a message."""

    intent: Intent
    text: str
    customer: str = ""
    case: str = ""
    asks_back: bool = False
    ticket: str = ""  # its id
    citations: tuple[Hit, ...] = ()
    steps: tuple[Step, ...] = ()


class Reply(Value):
    conversation: str  # pass it back to go on
    text: str
    parts: tuple[Part, ...]
    asks_back: bool
    changed_task: bool
