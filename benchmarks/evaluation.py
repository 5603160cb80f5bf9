"""`yiju eval`: score whatever a folder holds."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from ..agent.knowledge_base import KnowledgeBase
from ..agent.verify.results import Verdict, Verification
from ..retrieval.documents import Value
from ..retrieval.errors import InvalidInput
from . import claims, searching
from .questions import hit_article, is_beir, load_questions, split_file
from .scratch import PassageId, Progress, scratch_base
from .trec import read_run, write_run

if TYPE_CHECKING:
    from .stock import StockStack

T = TypeVar("T")

# The file that marks each kind of set.
KINDS = {
    "search": "queries.jsonl",
    "claims": "claims.jsonl",
    "probes": "probes.jsonl",
    "routing": "messages.jsonl",
    "applications": "applications.toml",
}


class Results(Value):
    folder: str
    split: str
    metrics: dict[str, float]  # the headline figures of every part
    parts: dict[str, Any]

    def shortfalls(self, least: dict[str, float], most: dict[str, float]) -> list[str]:
        if unknown := (least | most).keys() - self.metrics.keys():
            raise InvalidInput(f"No metric {min(unknown)}. There are: {', '.join(self.metrics)}.")
        got = self.metrics
        low = [
            f"{key} is {got[key]}, under {bound}"
            for key, bound in least.items()
            if got[key] < bound
        ]
        return low + [
            f"{key} is {got[key]}, over {bound}" for key, bound in most.items() if got[key] > bound
        ]


@dataclass
class Evaluation:
    user: KnowledgeBase
    folder: Path
    split: str = "dev"
    only: str | None = None
    docs: Path | None = None
    own: bool = False  # search the user's base, not a scratch home
    sample: int | None = None
    fast: bool = False
    ablation: bool = False
    stock: bool = False
    run: Path | None = None
    compare: Path | None = None
    progress: Progress = lambda done, total, name: None

    def results(self) -> Results:
        kinds = [kind for kind, name in KINDS.items() if split_file(self.folder, self.split, name)]
        kinds = [kind for kind in kinds if self.only in (None, kind)]
        if not kinds:
            wanted = KINDS.get(self.only or "") or "any of " + ", ".join(KINDS.values())
            raise InvalidInput(f"Neither {self.folder} nor its folder {self.split} has {wanted}.")
        if (self.run or self.compare) and "search" not in kinds:
            raise InvalidInput("--run and --compare need a set of questions.")
        parts = {kind: getattr(self, f"_{kind}")().model_dump(mode="json") for kind in kinds}
        metrics = {name: value for part in parts.values() for name, value in _headlines(part)}
        return Results(
            folder=self.folder.resolve().name, split=self.split, metrics=metrics, parts=parts
        )

    def _search(self) -> BaseModel:
        questions = self._sampled(load_questions(self.folder, self.split))
        if not any(question.gold for question in questions):
            raise InvalidInput(f"No question in {self.folder} has a gold passage.")
        compared = read_run(self.compare) if self.compare else None
        base, passage_id = self._base
        steps = searching.ABLATION if self.ablation else {}
        systems = {
            name: searching.yiju_system(base, passage_id, **step) for name, step in steps.items()
        }
        if self.stock:
            stack = self._stock_with_corpus
            systems["stock"] = lambda text: (
                [p.id for p in stack.search(text, not self.fast)],
                None,
            )
        others = {
            name: searching.try_system(system, questions, self.progress, name)
            for name, system in systems.items()
        }
        ours = searching.yiju_system(base, passage_id, fast=self.fast)
        trial = searching.try_system(ours, questions, self.progress, "Searching")
        if self.run:
            write_run(trial.run, self.run)
        return searching.report(questions, trial, others, compared)

    def _claims(self) -> BaseModel:
        def ours(item: claims.Labelled) -> Verification:
            if item.evidence is None:
                return self._base[0].verify(item.claim)
            return self.user.check(item.claim, [item.evidence])

        def stock(item: claims.Labelled) -> Verdict:
            if item.evidence is None:
                return self._stock_with_corpus.verify(item.claim)
            return self._stock.check(item.claim, item.evidence)

        labelled = self._sampled(claims.load_claims(self.folder, self.split))
        scores = claims.evaluate(labelled, ours, self.progress)
        peer = claims.evaluate(labelled, stock, self.progress) if self.stock else None
        return scores.model_copy(update={"stock": peer})

    def _probes(self) -> BaseModel:
        from .probes import evaluate

        return evaluate(self.folder, self.user.settings)

    def _applications(self) -> BaseModel:
        from .applications import evaluate

        return evaluate(self.folder, self.split, self.user.settings, self.sample, self.progress)

    def _routing(self) -> BaseModel:
        from .routing import evaluate

        return evaluate(self.folder, self.split, self.user.settings)

    @cached_property
    def _base(self) -> tuple[KnowledgeBase, PassageId]:
        if self.own and is_beir(self.folder):
            raise InvalidInput("A BEIR set brings its own corpus, so --own does not apply.")
        if self.own:
            return self.user, hit_article
        return scratch_base(self.user.settings, self.folder, self.progress, self.docs)

    @cached_property
    def _stock(self) -> "StockStack":
        from .stock import StockStack

        return StockStack(self.user.settings)

    @cached_property
    def _stock_with_corpus(self) -> "StockStack":
        from .stock import passages_of

        self.progress(0, 0, "Ingesting into the stock stack")
        self._stock.ingest(passages_of(*self._base))
        return self._stock

    def _sampled(self, items: Sequence[T]) -> Sequence[T]:
        if self.sample is None or self.sample >= len(items):
            return items
        return random.Random(0).sample(items, self.sample)


def _headlines(part: dict[str, Any]) -> Iterator[tuple[str, float]]:
    for name, value in part.get("metrics", part).items():
        if isinstance(value, dict) and value.get("accuracy") is not None:
            yield name, value["accuracy"]
        elif isinstance(value, int | float):
            yield name, value
