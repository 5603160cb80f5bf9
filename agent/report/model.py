"""The report as data. Its JSON is this; HTML and Word are laid out from it. Names are masked."""

import hashlib
from collections.abc import Iterator
from datetime import date, datetime

from ...retrieval.documents import Hit, Value
from ..materials.facts import Source
from ..rules.dossier import Language, Number
from ..rules.findings import Recommendation, Status
from ..rules.rulebook import Severity


class Sentence(Value):
    key: str  # of its template
    text: str
    # What it rests on: `finding:ID`, `clause:ID`, `limit`, `score`, `rate`, `form` or `review`.
    grounds: tuple[str, ...]


class Line(Value):
    label: str
    value: str
    place: str = ""  # `source` in words
    source: Source | None = None


class Check(Value):
    rule: str
    title: str
    severity: Severity
    status: Status
    value: Number | None
    shown: str  # the value with its unit
    requirement: str
    calculation: str
    figures: tuple[Line, ...]
    sentences: tuple[Sentence, ...]
    citation: str
    quote: str
    clause: Hit | None

    @property
    def mark(self) -> tuple[str, str]:
        """The label of its result. Only a failure shows how grave the rule is."""
        return ("severity", self.severity) if self.status == "failed" else ("status", self.status)

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


class Report(Value):
    case: str
    language: Language
    generated: datetime
    as_of: date
    rules_version: str
    recommendation: Recommendation
    conclusion: str  # 建议通过, 建议拒绝, 建议人工复核 or 信息不足
    summary: tuple[Sentence, ...]
    missing: tuple[Sentence, ...]
    handover: tuple[Sentence, ...]
    advice: tuple[Sentence, ...]  # what would help
    terms: tuple[Sentence, ...]  # limit, score and rate
    applicant: tuple[Line, ...]
    materials: tuple[Line, ...]
    sources: tuple[Line, ...]
    checks: tuple[Check, ...]
    clauses: tuple[Hit, ...]  # all that are cited
    similar: tuple[Hit, ...]  # for reference only
    confidence: str  # high or low
    concerns: tuple[Sentence, ...]
    notices: tuple[Sentence, ...]

    @property
    def flags(self) -> list[Check]:
        """The checks that did not pass, the gravest first."""
        flagged = [check for check in self.checks if check.status != "passed"]
        return sorted(flagged, key=lambda c: (c.status != "failed", c.severity != "high"))

    def sentences(self) -> Iterator[Sentence]:
        yield from (*self.summary, *self.missing, *self.handover, *self.advice, *self.terms)
        yield from (sentence for check in self.checks for sentence in check.sentences)
        yield from (*self.concerns, *self.notices)

    def sha256(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()
