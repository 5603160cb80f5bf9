"""Check each sentence of a report against its own grounds, and the conclusion against the flags.

The grounds are looked up in the case, never taken from the report. No search and no model is used.
"""

import re
from collections.abc import Iterator
from decimal import Decimal

from ...retrieval.documents import Value
from ...retrieval.quantities import Quantity, find_quantities
from ..review.state import Case
from ..rules.conditions import forbids
from ..rules.findings import judge
from ..rules.quotes import figures
from ..rules.rulebook import Rulebook
from .compose import cite
from .display import Words, hider, labels
from .model import Report, Sentence

ROUNDING = Decimal("0.00005")  # a ratio is printed to a hundredth of a per cent, or finer
_COUNTS = {"", "count", "time"}
_PROMISE = re.compile(
    r"(?<![不非无])(?<!不构成)(?<!不构成放款)(?:承诺|保证(?![人金担])|确保|肯定|必定|一定[能会可])"
    r"|已批准|(?<!not a )\b(?:promise|guarantee[ds]?\b|will be approved|is approved)",
    re.IGNORECASE,
)
_NOT_MET = re.compile(
    r"不符合|不满足|不合规|超标|违反|\bnot me(?:e)?t|\bfails?\b|\bbreach", re.IGNORECASE
)
_MET = re.compile(r"(?<![不未])(?:符合|满足)|(?<!not )\bme(?:e)?ts?\b", re.IGNORECASE)
_DISCLAIMER = re.compile(r"(?=.*(?:系统|机器|自动|machine|automat))(?=.*(?:人|person|human))", re.I)

Known = list[tuple[Decimal, str]]


class Fault(Value):
    key: str
    problem: str  # figure, value, result, clause, conclusion, promise, no_grounds or no_notice
    text: str = ""


def check_report(report: Report, case: Case, rulebook: Rulebook) -> list[Fault]:
    checker = _Checker(case, rulebook)
    faults = [
        Fault(key=sentence.key, problem=problem, text=sentence.text)
        for sentence in report.sentences()
        for problem in dict.fromkeys(checker.problems(sentence))
    ]
    stated = report.summary and report.conclusion in report.summary[0].text
    recommendation = checker.due.replace("insufficient", "manual_review")
    due = (checker.words("conclusion", checker.due), recommendation)
    shown = {check.rule: check.status for check in report.checks if check.sentences}
    found = {finding.rule: finding.status for finding in case.review.findings}
    if not stated or (report.conclusion, report.recommendation) != due or shown != found:
        faults.append(Fault(key="conclusion", problem="conclusion"))
    if not any(_DISCLAIMER.match(notice.text) for notice in report.notices):
        faults.append(Fault(key="notice.advice", problem="no_notice"))
    return faults


class _Checker:
    def __init__(self, case: Case, rulebook: Rulebook) -> None:
        self.case, self.review, self.words = case, case.review, Words(case.language)
        self.rules = {rule.id: rule for rule in rulebook.rules}
        self.findings = {finding.rule: finding for finding in self.review.findings}
        self.due = self._due()
        hide = hider(case.form, self.review.dossier)
        self.citations = {key: cite(grounds) for key, grounds in self.review.grounds.items()}
        # Digits in these are parts of names, and assert nothing.
        names = {hide(file.name) for file in case.files} | {*self.citations.values()}
        names |= {self.words("measure", finding.measure) for finding in self.review.findings}
        names |= {*self.review.stale}
        self.names = sorted((name for name in names if not name.isdigit()), key=len, reverse=True)

    def problems(self, sentence: Sentence) -> Iterator[str]:
        text = sentence.text
        for name in self.names:
            text = text.replace(name, " ")
        grounds = [self._known(key, sentence) for key in sentence.grounds]
        if not grounds or None in grounds:
            yield "no_grounds"
        known, stated = [pair for pairs in grounds for pair in pairs or ()], figures(text)
        if not all(any(_same(quantity, *pair) for pair in known) for quantity in stated):
            yield "figure"
        own = {self.citations.get(key.removeprefix("clause:")) for key in sentence.grounds}
        named = {citation for citation in self.citations.values() if citation in sentence.text}
        if "《" in text or any(not any(name in (each or "") for each in own) for name in named):
            yield "clause"
        if _PROMISE.search(text):
            yield "promise"
        others = (
            self.words("conclusion", key) for key in labels()["conclusion"] if key != self.due
        )
        if any(other.lower() in text.lower() for other in others):
            yield "conclusion"
        if sentence.key.startswith("check.") and sentence.key != "check.substitute":
            yield from self._outcome(sentence, text, stated)

    def _outcome(self, sentence: Sentence, text: str, stated: list[Quantity]) -> Iterator[str]:
        if not (finding := self.findings.get(sentence.grounds[0].removeprefix("finding:"))):
            return
        rule, measured = self.rules[finding.rule], finding.measurement
        status = judge(rule, measured.value, not measured.gaps)
        if self.review.grounds[rule.id].stale:
            status = "stale"
        said = {"passed": _MET.search(text), "failed": _NOT_MET.search(text)}
        wrong = any(bool(found) != (key == status) for key, found in said.items())
        if wrong or status != finding.status or self.words("status", status) not in text:
            yield "result"
        if status not in said or measured.value is None or not measured.value.is_finite():
            return
        outright = forbids(rule.required)
        first = bool(stated) and _same(stated[0], measured.value, measured.unit)
        if not first and not (outright and status == "passed"):
            yield "value"
        if not outright and self.words.requirement(rule.required) not in text:
            yield "value"

    def _known(self, key: str, sentence: Sentence) -> Known | None:
        """The figures that one ground vouches for, or None if the case has no such ground."""
        review, (kind, _, name) = self.review, key.partition(":")
        if kind == "finding" and (finding := self.findings.get(name)):
            measured = finding.measurement
            known = [(f.number, f.unit) for f in measured.figures if f.number is not None]
            return known + ([] if measured.value is None else [(measured.value, measured.unit)])
        if kind == "clause" and (grounds := review.grounds.get(name)):
            if grounds.stale:
                return [] if sentence.key.endswith("stale") else None
            if grounds.clause and grounds.clause.collection.binds:
                return [(q.value, q.unit) for q in find_quantities(grounds.clause.text)]
        if kind == "limit" and (limit := review.limit):
            amounts = (limit.low, limit.high, limit.monthly_income, limit.debt)
            return [(amount, "CNY") for amount in amounts]
        if kind == "score" and review.score:
            return [(Decimal(review.score.score), "score")]
        if kind == "rate" and review.rate:
            return [(review.rate.low, "ratio")]
        if kind == "form" and self.case.form.amount:
            return [(self.case.form.amount, "CNY")]
        return [(Decimal(len(review.findings)), "count")] if kind == "review" else None

    def _due(self) -> str:
        """The conclusion, worked out apart from the code that recommended it."""
        review = self.review
        if review.missing:
            return "insufficient"
        if any(f.severity == "high" and f.status == "failed" for f in review.findings):
            return "reject"
        doubt = review.concerns or review.handover or review.stale or not review.findings
        flagged = any(finding.status != "passed" for finding in review.findings)
        return "manual_review" if doubt or flagged else "approve"


def _same(quantity: Quantity, value: Decimal, unit: str) -> bool:
    if quantity.unit not in ("", unit) and not {quantity.unit, unit} <= _COUNTS:
        return False
    slack = ROUNDING if unit == "ratio" else Decimal("0.005") if unit == "CNY" else 0
    return abs(quantity.value - abs(value)) <= slack
