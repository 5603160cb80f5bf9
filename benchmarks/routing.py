"""How well the assistant understands labelled messages, with nothing carried out."""

import statistics
import time
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ..agent.assistant.results import OPERATIONS, Intent
from ..agent.assistant.understanding import Focus, Interpreter
from ..retrieval.errors import InvalidInput
from ..retrieval.library import Library
from ..retrieval.settings import Settings
from .questions import read_lines, split_file

SHARES = (
    "intent_right",
    "vague_asked_back",
    "clear_asked_back",
    "changes_noticed",
    "false_changes",
)


class Message(BaseModel):
    id: str
    text: str
    intents: list[Intent]  # none if it has no clear one
    vague: bool = False  # it should be asked back, for its intent or for a detail
    previous: str = ""
    changed: bool | None = None  # it is another task than the previous message


class Miss(BaseModel):
    id: str
    text: str
    got: str


class RoutingScores(BaseModel):
    """A share is None where the set has no message of its kind."""

    messages: int
    intent_right: float | None  # of the clear messages; both intents of a double one
    vague_asked_back: float | None
    clear_asked_back: float | None
    changes_noticed: float | None
    false_changes: float | None
    unasked_operations: int  # messages that would file a ticket that nobody asked for
    counts: dict[str, str]
    median_ms: float
    misses: list[Miss]


def evaluate(folder: Path, split: str = "dev", settings: Settings | None = None) -> RoutingScores:
    """Scores `folder/split/messages.jsonl` with a home's own examples, and no language model."""
    if not (file := split_file(folder, split, "messages.jsonl")):
        raise InvalidInput(f"There is no messages.jsonl in {folder} or {folder / split}.")
    try:
        messages = [Message(**row) for row in read_lines(file, "id", "text", "intents")]
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidInput(f"{file}: {first['input']!r}: {first['msg']}.") from None
    interpreter = Interpreter(Library(settings or Settings.load()), use_model=False)
    interpreter.plan("你好", Focus())  # loads the embedder
    tallies: dict[str, list[bool]] = {name: [] for name in SHARES}
    misses, times, unasked = [], [], 0
    for message in messages:
        focus = interpreter.plan(message.previous, Focus()).focus if message.previous else Focus()
        started = time.perf_counter()
        plan = interpreter.plan(message.text, focus)
        times.append((time.perf_counter() - started) * 1000)
        intents = {task.intent for task in plan.tasks}
        asked = any(task.lacks for task in plan.tasks)
        right = asked if message.vague else intents == set(message.intents)
        tallies["vague_asked_back" if message.vague else "intent_right"].append(right)
        if not message.vague:
            tallies["clear_asked_back"].append(asked)
        if message.changed is not None:
            name = "changes_noticed" if message.changed else "false_changes"
            tallies[name].append(plan.changed_task)
        filed = {task.intent for task in plan.tasks if task.intent in OPERATIONS and not task.lacks}
        unasked += bool(filed - set(message.intents))
        if not right or asked != message.vague or message.changed not in (None, plan.changed_task):
            got = ", ".join(
                t.intent + (f" (lacks {t.lacks})" if t.lacks else "") for t in plan.tasks
            )
            misses.append(Miss(id=message.id, text=message.text, got=got))
    return RoutingScores(
        messages=len(messages),
        **{name: statistics.fmean(seen) if seen else None for name, seen in tallies.items()},
        unasked_operations=unasked,
        counts={name: f"{sum(seen)} of {len(seen)}" for name, seen in tallies.items()},
        median_ms=statistics.median(times) if times else 0,
        misses=misses,
    )
