"""Scoring a verifier on labelled claims: Yiju's, or any other with the same three verdicts."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from ..agent.verify.results import Verdict, Verification
from ..retrieval.documents import Value
from ..retrieval.errors import InvalidInput
from .metrics import Estimate, estimate, percentiles
from .questions import read_lines, split_file
from .scratch import Progress

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


class Labelled(NamedTuple):
    id: str
    claim: str
    label: Verdict
    kind: str = ""
    evidence: str | None = None  # a set that brings its own is checked against it, with no search


Judging = Callable[[Labelled], Verification | Verdict]


class Miss(Value):
    id: str
    claim: str
    kind: str
    label: Verdict
    verdict: Verdict
    reason: str


class Kind(Value):
    claims: int
    right: int
    passed: int  # judged supported, rightly or not


class Scores(Value):
    claims: int
    metrics: dict[str, float]
    intervals: dict[str, Estimate]
    confusion: dict[str, dict[str, int]]  # by label, then by verdict
    by_kind: dict[str, Kind]
    latency_ms: dict[str, float]
    misses: list[Miss]
    stock: "Scores | None" = None


def load_claims(folder: Path, split: str = "dev") -> list[Labelled]:
    file = split_file(folder, split, "claims.jsonl")
    rows = read_lines(file, "claim", "label") if file else []
    if not rows:
        raise InvalidInput(f"There are no claims in {folder} or {folder / split}.")
    for number, row in enumerate(rows, 1):
        if row["label"] not in VERDICTS or not isinstance(row["claim"], str):
            raise InvalidInput(
                f"{file}, claim {number}: expected a text and one of {', '.join(VERDICTS)}."
            )
    return [
        Labelled(str(r.get("id", n)), r["claim"], r["label"], r.get("kind", ""), r.get("evidence"))
        for n, r in enumerate(rows, 1)
    ]


def evaluate(
    claims: Sequence[Labelled], judge: Judging, progress: Progress = lambda done, total, name: None
) -> Scores:
    judge(claims[0])  # loading the models is no part of a claim's time
    judged: list[tuple[Labelled, Verdict]] = []
    times, misses = [], []
    for done, item in enumerate(claims):
        progress(done, len(claims), "Verifying")
        started = time.perf_counter()
        result = judge(item)
        times.append((time.perf_counter() - started) * 1000)
        verdict, reason = (result, "") if isinstance(result, str) else _summary(result)
        judged.append((item, verdict))
        if verdict != item.label:
            fields = {"id": item.id, "claim": item.claim, "kind": item.kind, "label": item.label}
            misses.append(Miss.model_validate(fields | {"verdict": verdict, "reason": reason}))
    passed = [(item.label == "supported", verdict == "supported") for item, verdict in judged]
    intervals = {
        "accuracy": estimate([item.label == verdict for item, verdict in judged]),
        "true_confirmed": estimate([passes for true, passes in passed if true]),
        "untrue_passed": estimate([passes for true, passes in passed if not true]),
    }
    cells = Counter((item.label, verdict) for item, verdict in judged)
    return Scores(
        claims=len(claims),
        metrics={name: interval.value for name, interval in intervals.items()},
        intervals=intervals,
        confusion={label: {got: cells[label, got] for got in VERDICTS} for label in VERDICTS},
        by_kind=_by_kind(judged),
        latency_ms=percentiles(times),
        misses=misses,
    )


def _summary(result: Verification) -> tuple[Verdict, str]:
    reasons = [claim.reason for claim in result.claims if claim.verdict == result.verdict]
    return result.verdict, " ".join(reasons)


def _by_kind(judged: list[tuple[Labelled, Verdict]]) -> dict[str, Kind]:
    found = {}
    for kind in sorted({item.kind for item, _ in judged} - {""}):
        own = [(item.label, verdict) for item, verdict in judged if item.kind == kind]
        found[kind] = Kind(
            claims=len(own),
            right=sum(label == verdict for label, verdict in own),
            passed=sum(verdict == "supported" for _, verdict in own),
        )
    return found
