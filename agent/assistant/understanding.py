"""From a message and what went before, to the requests in it. Nothing is carried out here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from pydantic import BaseModel

from ...retrieval.documents import Value
from ...retrieval.errors import Unavailable
from ...retrieval.library import Library
from ...retrieval.settings import Settings
from ..llm import language_model
from ..review.cases import CASE_ID
from ..rules.rulebook import load_rules, rules_file
from . import pieces
from .config import AssistantSettings
from .mentions import Mentions, Reader
from .results import LOOKUPS, OPERATIONS, Intent
from .router import OWN, Guess, Router, read_examples

SURE_OF_PIECE = 0.45
MOST_TASKS = 8
ROUTE = (
    "Name the intent of a credit officer's message. rule: a question on policy or products. "
    "account, case_status, missing (materials), why_refused, limit, rate: a look-up. "
    "fee_waiver, rate_discount, unfreeze: a request to do that for a customer. "
    "confirmation: a customer's statement to keep. wrong: the last reply was wrong. "
    "unclear: anything else, or when in doubt."
)


class Route(BaseModel):
    intent: Intent


class Task(Value):
    intent: Intent
    text: str  # its part of the message
    message: str = ""  # the whole message, exactly as typed
    question: str = ""  # for a search: the text, with what it refers to
    customer: str = ""
    case: str = ""
    product: str = ""
    grade: str = ""
    income: Decimal | None = None
    how: str = ""  # it was routed
    remembered: bool = False  # the customer or case comes from an earlier message

    @property
    def lacks(self) -> Literal["", "intent", "customer", "product"]:
        if self.intent == "unclear":
            return "intent"
        if self.intent in ("rule", "wrong") or self.customer or self.case:
            return ""
        if self.intent == "rate" or (self.intent == "limit" and (self.product or self.income)):
            return "" if self.product else "product"
        return "customer"


class Focus(Value):
    """What a conversation is about."""

    customer: str = ""
    case: str = ""
    last: tuple[Task, ...] = ()  # the requests of the last message that had any
    waiting: bool = False  # the last reply asked for a detail of them


@dataclass(frozen=True)
class Plan:
    tasks: tuple[Task, ...]
    changed_task: bool
    personal: bool  # it concerns a customer or a case
    focus: Focus  # after this message


class Interpreter:
    def __init__(self, library: Library, use_model: bool = True) -> None:
        settings = library.settings
        products = load_rules(rules_file(settings)).products
        names = {alias: each.name for each in products for alias in (each.name, *each.aliases)}
        config = settings.section(AssistantSettings)
        self._reader = Reader(config.customer_pattern, re.compile(CASE_ID), names)
        own = settings.home / OWN
        self._router = _router(settings, own.read_bytes() if own.exists() else None)
        self._model = language_model(settings) if use_model else None

    def plan(self, message: str, focus: Focus, earlier: Sequence[str] = ()) -> Plan:
        """`earlier` is the conversation so far, for the language model."""
        named = self._reader.read(message)
        requests = self._requests(message, named)
        short = pieces.only_names(named)
        if (short or requests[0][0].intent == "unclear") and (more := _go_on(named, focus)):
            tasks = more
        else:
            if requests[0][0].intent == "unclear" and not short:
                suggested = self._ask_model(message, earlier)
                if suggested and not pieces.takes_back(named.blanked, suggested.intent):
                    requests = [(suggested, named)]
            found = _with_details(requests, named, focus)
            tasks = [task.model_copy(update={"message": message}) for task in found]
        return _plan(tasks[:MOST_TASKS], named, focus)

    def _requests(self, message: str, named: Mentions) -> list[tuple[Task, Mentions]]:
        texts = pieces.split(message)
        each = [self._reader.read(text) for text in texts]
        whole, *guesses = self._router.guess([m.blanked for m in (named, *each)])
        found: dict[object, tuple[Task, Mentions]] = {}
        for text, mentions, guess in zip(texts, each, guesses, strict=True):
            sure = guess.intent != "unclear" and guess.score >= SURE_OF_PIECE
            if sure and pieces.stands_alone(mentions.blanked, guess.intent):
                about = text if guess.intent == "rule" and pieces.is_sentence(text) else None
                key = (guess.intent, mentions.customers, mentions.cases, mentions.products, about)
                if not any(pieces.repeats(key, other) for other in found):
                    found[key] = (_task(guess, text), mentions)
        if len(found) > 1:
            return list(found.values())
        # One clear request among background can outweigh the reading of the whole.
        rivals = [g for g in guesses if any(g.intent == task.intent for task, _ in found.values())]
        best = max([whole, *rivals], key=lambda guess: (guess.intent != "unclear", guess.score))
        if pieces.takes_back(named.blanked, best.intent):
            best = Guess("unclear", best.score)
        elif pieces.only_wonders(named.blanked, best.intent) and not rivals:
            best = Guess("rule", best.score)
        return [(_task(best, message), named)]

    def _ask_model(self, message: str, earlier: Sequence[str]) -> Task | None:
        if self._model:
            material = {"earlier": list(earlier), "message": message}
            for how in ("tool call", "JSON"):
                try:
                    if how == "JSON":
                        route = self._model.structured(ROUTE, material, Route, fast=True)
                    else:
                        route = self._model.tool_call(ROUTE, material, Route)
                except Unavailable:
                    continue
                return Task(intent=route.intent, text=message, how=f"language model, {how}")
        return None


@lru_cache(maxsize=4)
def _router(settings: Settings, own: bytes | None) -> Router:
    return Router(Library(settings), read_examples(own))


def _task(guess: Guess, text: str) -> Task:
    return Task(intent=guess.intent, text=text, how=f"examples, score {guess.score:.2f}")


def _go_on(named: Mentions, focus: Focus) -> list[Task]:
    """A detail that was asked for, or the same question of someone else: 那C002呢？"""
    if not pieces.gives_details(named):
        return []
    party = bool(named.customers or named.cases or named.stranger)
    tasks = []
    for task in focus.last:
        task = task.model_copy(update={"how": "continues the last request"})
        if focus.waiting:
            if task.lacks:
                tasks += _filled(task, named, Focus())
        elif named.income and task.product and not party:
            tasks += _filled(task.model_copy(update={"intent": "limit"}), named, Focus())
        elif task.intent in LOOKUPS and (party or task.intent in ("limit", "rate")):
            blank = {"customer": "", "case": "", "grade": "", "income": None} if party else {}
            tasks += _filled(task.model_copy(update=blank), named, Focus())
        elif task.intent == "rule" and task.product and named.products:
            for product in named.products:
                text = task.text.replace(task.product, product)
                if text != task.text:
                    tasks.append(
                        task.model_copy(update={"text": text, "question": "", "product": product})
                    )
    return tasks


def _with_details(
    requests: list[tuple[Task, Mentions]], named: Mentions, focus: Focus
) -> list[Task]:
    tasks: list[Task] = []
    around = focus
    if named.customers or named.cases or named.stranger:
        # Only this message says who is meant.
        around = Focus()
        if len(named.customers) + len(named.cases) == 1 and not named.stranger:
            around = Focus(customer="".join(named.customers), case="".join(named.cases))
    for task, mentions in requests:
        before = next(reversed(tasks or focus.last), None)
        if before and task.intent == "rule":
            task = task.model_copy(update={"question": pieces.with_topic(task.text, before.text)})
        elif before and task.intent in ("limit", "rate") and before.intent != "account":
            task = task.model_copy(update={"product": "" if around.customer else before.product})
        filled = _filled(task, mentions, around)
        tasks += [t.model_copy(update={"remembered": around is focus}) for t in filled]
        if len(filled) == 1 and (filled[0].customer or filled[0].case) and around is not focus:
            around = Focus(customer=filled[0].customer, case=filled[0].case)
    return tasks


def _filled(task: Task, named: Mentions, around: Focus) -> list[Task]:
    """One task for each party and product named. A write is only ever for one party."""
    parties = [(c, "") for c in named.customers] + [("", case) for case in named.cases]
    if len(named.customers) == len(named.cases) == 1:
        parties = [(named.customers[0], named.cases[0])]
    if len(parties) > 1 and task.intent not in LOOKUPS:
        parties = [("", "")]
    # A product's rate, or the limit for a stated income, is nobody's in particular.
    general = task.intent in ("limit", "rate") and (named.products or named.income)
    if not parties:
        anyone = general and not (task.customer or task.case or pieces.points_back(named.blanked))
        known = (task.customer or around.customer, task.case or around.case)
        parties = [("", "") if anyone or named.stranger else known]
    products = named.products if task.intent in ("limit", "rate") else named.products[:1]
    details = {"grade": named.grade or task.grade, "income": named.income or task.income}
    return [
        task.model_copy(update={"customer": customer, "case": case, "product": product, **details})
        for customer, case in parties
        for product in products or [task.product]
    ]


def _plan(tasks: list[Task], named: Mentions, focus: Focus) -> Plan:
    clear = tuple(task for task in tasks if task.intent not in ("unclear", "wrong"))
    changed = bool(focus.last) and bool(
        {task.intent for task in clear} - {task.intent for task in focus.last}
    )
    customer, case = focus.customer, focus.case
    if named.customers or named.cases or (named.stranger and any(t.lacks for t in tasks)):
        parties = {(task.customer, task.case) for task in tasks} - {("", "")}
        customer, case = parties.pop() if len(parties) == 1 else ("", "")
    waiting = any(task.lacks for task in clear)
    # A request that was left half made must not be completed by a number typed later.
    last = clear or tuple(task for task in focus.last if task.intent not in OPERATIONS)
    after = Focus(customer=customer, case=case, last=last, waiting=waiting)
    looked_at = any(task.customer or task.case for task in clear if task.intent != "rule")
    told = any(task.intent == "confirmation" for task in clear)
    personal = bool(named.customers or named.cases or named.stranger or looked_at or told)
    return Plan(tuple(tasks), changed, personal, after)
