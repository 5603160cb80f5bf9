"""Signs that an answer was wrong: a queue to work off, and judgements for `yiju eval`."""

import json
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any, Literal

from pydantic import Field

from ...retrieval.database import write
from ...retrieval.documents import Hit, Value
from ...retrieval.errors import Conflict, InvalidInput, NotFound
from ...retrieval.masking import mask_numbers
from ...retrieval.scope import Actor, Scope
from ...retrieval.settings import Settings
from ..audit.log import AuditLog
from .results import INTENTS, Intent
from .tables import FEEDBACK, database

Status = Literal["open", "resolved", "dismissed"]


class Judgement(Value):
    """What the right answer would have been. `None` leaves a side unjudged."""

    gold: tuple[dict[str, str], ...] | None = None  # doc and article; none if no rule answers
    intents: tuple[Intent, ...] | None = None


class Item(Value):
    id: str = ""
    kind: Literal["wrong", "repeated", "override"]
    question: str  # for an override, the reviewer's reason
    answer: str  # for an override, the recommendation
    comment: str = ""  # for an override, the decision
    previous: str = ""  # the message before the question
    refs: tuple[str, ...] = ()
    case: str = ""
    by: str
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    status: Status = "open"
    judgement: Judgement = Judgement()
    note: str = ""


class FeedbackQueue:
    """An item quotes what its author could see, so it shows only to a scope at least as wide."""

    def __init__(self, settings: Settings, scope: Scope | None = None) -> None:
        self._engine, self._log = database(settings), AuditLog(settings)
        self._scope = scope or Scope()

    def add(self, item: Item, scope: Scope | None = None) -> str:
        masked = {name: mask_numbers(getattr(item, name)) for name in ("question", "comment")}
        row = FEEDBACK.insert().values(
            status="open",
            scope=(scope or self._scope).model_dump_json(),
            item=item.model_copy(update=masked).model_dump_json(),
        )
        with write(self._engine) as connection:
            key = f"F{connection.scalar(row.returning(FEEDBACK.c.number))}"
        self._log.record(f"feedback.{item.kind}", key, item.by, case=item.case, refs=item.refs)
        return key

    def override(
        self,
        case: str,
        customer: str,
        actor: Actor | str,
        recommended: str,
        decided: str,
        reason: str,
    ) -> str:
        """A person decided a case against the recommendation."""
        by = actor if isinstance(actor, str) else actor.name
        item = Item(
            kind="override", question=reason, answer=recommended, comment=decided, case=case, by=by
        )
        return self.add(item, Scope(customers=frozenset({customer})))

    def find(self, status: Status | None = "open") -> list[Item]:
        """Oldest first."""
        query = FEEDBACK.select().order_by(FEEDBACK.c.number)
        with self._engine.connect() as connection:
            rows = connection.execute(query.filter_by(status=status) if status else query)
            return [item for row in rows if (item := self._visible(row))]

    def resolve(
        self,
        key: str,
        actor: Actor,
        clauses: Sequence[Hit] | None = None,
        intents: Sequence[str] | None = None,
        note: str = "",
    ) -> Item:
        """`clauses` are those that answer the question; empty says that no rule does."""
        if clauses is None and intents is None and not note.strip():
            raise InvalidInput("Give the right clause, the right intent or a note; or dismiss it.")
        if unknown := set(intents or ()) - set(INTENTS):
            raise InvalidInput(f"{min(unknown)!r} is not one of {', '.join(INTENTS)}.")
        gold = None if clauses is None else [_gold(hit) for hit in clauses]
        judgement = Judgement.model_validate({"gold": gold, "intents": intents})
        return self._close(key, actor, "resolved", judgement, note)

    def dismiss(self, key: str, actor: Actor, note: str = "") -> Item:
        return self._close(key, actor, "dismissed", Judgement(), note)

    def judgements(self) -> dict[str, str]:
        """The resolved items, as the text of each file of an evaluation folder."""
        files: dict[str, list[dict[str, Any]]] = {}
        for item in self.find("resolved"):
            row, judged = {"id": item.id, "text": item.question}, item.judgement
            if judged.gold is not None:
                files.setdefault("queries.jsonl", []).append({**row, "gold": judged.gold})
            if judged.intents is not None:
                intents = [intent for intent in judged.intents if intent != "unclear"]
                routed = {"intents": intents, "vague": not intents, "previous": item.previous}
                files.setdefault("messages.jsonl", []).append({**row, **routed})
            if item.kind == "override":
                outcome = {"case": item.case, "recommended": item.answer, "decided": item.comment}
                files.setdefault("overrides.jsonl", []).append({**row, **outcome})
        return {
            name: "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            for name, rows in files.items()
        }

    def _close(
        self, key: str, actor: Actor, status: Status, judgement: Judgement, note: str
    ) -> Item:
        found = re.fullmatch(r"F?(\d{1,9})", key.strip().upper())
        this = FEEDBACK.c.number == (int(found[1]) if found else 0)
        with write(self._engine) as connection:
            row = connection.execute(FEEDBACK.select().where(this)).first()
            if not row or not (item := self._visible(row)):
                raise NotFound(f"There is no feedback {key}. `yiju feedback` lists it.")
            if item.status != "open":
                raise Conflict(f"{item.id} is already {item.status}.")
            closing = {"status": status, "judgement": judgement, "note": mask_numbers(note)}
            item = item.model_copy(update=closing)
            change = FEEDBACK.update().where(this)
            connection.execute(change.values(status=status, item=item.model_dump_json()))
        self._log.record(f"feedback.{status}", item.id, actor.name, judgement=judgement)
        return item

    def _visible(self, row: Any) -> Item | None:
        authors = Scope.model_validate_json(row.scope)
        if authors.narrowed(self._scope) != authors:
            return None
        return Item.model_validate_json(row.item).model_copy(update={"id": f"F{row.number}"})


def _gold(hit: Hit) -> dict[str, str]:
    article = (hit.path[-1].label or hit.path[-1].title) if hit.path else ""
    return {"doc": PurePath(hit.source).stem, "article": article}
