"""Review generated applications through the whole workflow, and score the reports."""

import json
import re
import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from statistics import median

from pydantic import ValidationError

from ..agent.jobs import close_jobs
from ..agent.knowledge_base import KnowledgeBase
from ..agent.review.cases import Cases
from ..agent.review.state import Case
from ..corpora import ROOT
from ..retrieval.documents import Collection, Value
from ..retrieval.errors import InvalidInput
from ..retrieval.settings import Settings
from .applicants import APPLIED, PRODUCTS, Applicant, generate
from .papers import FORMS, papers, records
from .questions import split_file

SOURCES = ("account", "bureau", "registry", "courts", "tax")
# Every figure that the policy states and a sentence may repeat.
POLICY = {0, 5, 6, 12, 18, 20, 50, 65, 70, 500_000}
_NAMES = re.compile(r"《[^》]*》第\w+?条|近3个月")


class Plan(Value):
    count: int = 600
    seed: int = 0
    outage_cases: int = 5  # reviewed with each three of the sources down


class Wrong(Value):
    customer: str
    expected: str
    got: str
    risks: list[str]
    flags: list[str]


class Scores(Value):
    applications: int
    high_risk: int
    high_risks_missed: int
    wrong_recommendations: float  # a share of all
    wrong_values: int
    figures: int
    ungrounded_figures: int
    clean: int
    clean_sent_to_manual: float  # a share of the clean
    outage_cases: int
    outage_without_report: int
    outage_approved: int
    median_seconds: float
    planted: dict[str, int]
    wrong: list[Wrong]


def evaluate(
    folder: Path,
    split: str = "dev",
    settings: Settings | None = None,
    sample: int | None = None,
    progress: Callable[[int, int, str], None] = lambda done, total, name: None,
) -> Scores:
    """`applications.toml` gives the plan. The bank is the invented one, in a home of its own."""
    file = split_file(folder, split, "applications.toml")
    try:
        plan = Plan(**tomllib.loads(file.read_text("utf-8-sig"))) if file else Plan()
    except (tomllib.TOMLDecodeError, ValidationError) as error:
        raise InvalidInput(f"{file}: {error}") from None
    applicants = generate(min(sample or plan.count, plan.count), plan.seed)
    with tempfile.TemporaryDirectory() as home, bank(Path(home), applicants, settings) as cases:
        tally: Counter[str] = Counter()
        wrong, seconds = [], []
        for n, applicant in enumerate(applicants):
            progress(n, len(applicants), "Reviewing")
            started = time.perf_counter()
            case = review(cases, applicant, FORMS[n % len(FORMS)])
            seconds.append(time.perf_counter() - started)
            tally.update(_marks(applicant, case))
            if case.review.recommendation != applicant.recommendation():
                wrong.append(_wrong(applicant, case))
        clean = [a for a in applicants if a.company and a.recommendation() == "approve"]
        outage = list(_during_outages(cases, clean[: plan.outage_cases]))
    return Scores(
        applications=len(applicants),
        high_risk=tally["reject"],
        high_risks_missed=tally["missed"],
        wrong_recommendations=round(len(wrong) / len(applicants), 4),
        wrong_values=tally["wrong_value"],
        figures=tally["grounded"] + tally["ungrounded"],
        ungrounded_figures=tally["ungrounded"],
        clean=tally["approve"],
        clean_sent_to_manual=round(tally["held_up"] / max(tally["approve"], 1), 4),
        outage_cases=len(outage),
        outage_without_report=sum(not case.review.report for case in outage),
        outage_approved=sum(case.review.recommendation == "approve" for case in outage),
        median_seconds=round(median(seconds), 3),
        planted=Counter(
            risk for a in applicants for risk in (["missing"] if a.absent else a.risks())
        ),
        wrong=wrong,
    )


@contextmanager
def bank(
    home: Path, applicants: Sequence[Applicant], settings: Settings | None = None
) -> Iterator[Cases]:
    """The invented bank, with sources that know these applicants."""
    home.mkdir(parents=True, exist_ok=True)
    held = [records(applicant) for applicant in applicants]
    for kind in SOURCES:
        rows = [each[kind] for each in held if kind in each]
        (home / f"{kind}.json").write_text(json.dumps(rows), "utf-8")
    sources = {kind: [{"name": kind, "file": f"{kind}.json"}] for kind in SOURCES}
    models = (settings or Settings()).model_dump(include={"models", "embedder", "reranker", "nli"})
    apart = {"database_url": None, "qdrant_url": None, "sources": sources | {"breaker_seconds": 0}}
    with KnowledgeBase.open(home, **models, **apart) as base:
        for collection in Collection:
            base.ingest(
                [f for f in (ROOT / collection).iterdir() if f.suffix != ".pdf"], collection
            )
        try:
            yield Cases(base.library)
        finally:
            close_jobs()


def review(cases: Cases, applicant: Applicant, form: str = FORMS[0]) -> Case:
    return cases.submit(papers(applicant, form).items(), wait=True, as_of=APPLIED, language="zh")


def _during_outages(cases: Cases, applicants: Sequence[Applicant]) -> Iterator[Case]:
    for down in combinations(SOURCES, 3):
        files = [cases.library.settings.home / f"{kind}.json" for kind in down]
        away = [file.rename(file.with_suffix(".away")) for file in files]
        yield from (review(cases, applicant) for applicant in applicants)
        for file in away:
            file.rename(file.with_suffix(".json"))


def _marks(applicant: Applicant, case: Case) -> Iterator[str]:
    expected, got, review = applicant.recommendation(), case.review.recommendation, case.review
    yield expected
    if expected == "reject" != got:
        yield "missed"
    if (expected, got) == ("approve", "manual_review"):
        yield "held_up"
    values, terms, product = applicant.values(), applicant.terms(), PRODUCTS[applicant.product]
    pairs = [
        (f.measurement.value, values[f.measure]) for f in review.findings if f.measure in values
    ]
    if review.limit and review.score and review.rate:
        given = (
            review.limit.low,
            review.limit.high,
            Decimal(review.score.score),
            review.rate.low * 100,
        )
        pairs += zip(given, terms.values(), strict=True)
    for value, truth in pairs:
        if value is None or abs(Fraction(value) - truth) > Fraction(1, 10**20):
            yield "wrong_value"
    # Ratios are printed in per cent, and money in yuan.
    true = {
        value * 100 if "_gap" in name or "_to_" in name else value for name, value in values.items()
    }
    true |= {*terms.values(), Fraction(applicant.counted, 100), Fraction(applicant.debt, 100)}
    true |= {*POLICY, product.least, product.most, product.months, Fraction(product.rate)}
    true |= {len(review.findings), *([1, 2] if applicant.risks() else [])}  # counts of faults
    for sentence in review.report.sentences() if review.report else ():
        for figure in re.findall(r"\d[\d,]*(?:\.\d+)?", _NAMES.sub("", sentence.text)):
            slack = Fraction(1, 2 * 10 ** max(len(figure.partition(".")[2]), 2))
            shown = Fraction(figure.replace(",", ""))
            yield "grounded" if any(abs(shown - each) <= slack for each in true) else "ungrounded"


def _wrong(applicant: Applicant, case: Case) -> Wrong:
    review = case.review
    flags = [f"{f.rule} {f.status}" for f in review.findings if f.status != "passed"]
    return Wrong(
        customer=applicant.customer,
        expected=applicant.recommendation(),
        got=review.recommendation,
        risks=sorted(applicant.risks()),
        flags=[*flags, *review.handover, *(concern.code for concern in review.concerns)],
    )
