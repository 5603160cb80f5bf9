"""The one typed state of a case. It holds personal data, and is stored encrypted."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal, get_args

from pydantic import Field

from ...retrieval.documents import Hit, Value
from ...retrieval.settings import Section
from ..report.model import Report
from ..rules.calculators import Limit, Rate, Scorecard
from ..rules.completeness import Missing
from ..rules.dossier import Application, Dossier, Language, Measurement
from ..rules.findings import Finding, Recommendation
from ..rules.grounds import Grounds

Step = Literal[
    "collect",
    "completeness",
    "screening",
    "cross_verification",
    "retrieval",
    "assessment",
    "report",
    "compliance",
    "queue",
]
STEPS: tuple[Step, ...] = get_args(Step)
# These still run after a failure, so that the person who takes over has a report.
CLOSING: tuple[Step, ...] = ("assessment", "report", "compliance", "queue")
CaseStatus = Literal[
    "in_progress", "awaiting_materials", "awaiting_decision", "handed_over", "decided", "erased"
]
Cause = Literal["supplements", "deadline", "rule", "error_rate", "error", "report"]
Outcome = Literal["approve", "reject"]


class ReviewSettings(Section):
    table = "review"

    language: Language = "zh"
    supplements: int = Field(default=3, ge=0)
    deadline_days: float = Field(default=7, gt=0, le=3650)
    least_confidence: float = Field(default=0.9, ge=0, le=1)  # of a figure read by OCR
    error_rate: float = Field(default=0.2, gt=0, le=1)
    similar_cases: int = Field(default=3, ge=0, le=10)


class File(Value):
    name: str
    sha256: str
    round: int  # 0 for the first submission, then the number of the supplement
    kind: str | None = None  # `form` or a kind of material; None until it is read
    problem: str = ""  # why it could not be read


class Concern(Value):
    """A reason to trust the reading of a file less."""

    code: Literal["unread", "failed_check", "doubtful", "scan", "model"]
    file: str


class Decision(Value):
    outcome: Outcome
    by: str
    at: datetime
    reason: str


class Review(Value):
    """One run of the workflow. New material starts another."""

    job: str
    started: datetime
    as_of: date  # the day whose policy applies
    rules_version: str
    done: tuple[Step, ...] = ()
    stuck: Step | None = None  # the step that failed
    handover: tuple[Cause, ...] = ()
    dossier: Dossier | None = Field(default=None, repr=False)
    missing: tuple[Missing, ...] = ()
    measured: dict[str, Measurement] = Field(default={}, repr=False)
    findings: tuple[Finding, ...] = ()
    grounds: dict[str, Grounds] = Field(default={}, repr=False)
    similar: tuple[Hit, ...] = ()
    concerns: tuple[Concern, ...] = ()
    confidence: float = 1.0  # of the least certain figure
    limit: Limit | None = None
    score: Scorecard | None = None
    rate: Rate | None = None
    recommendation: Recommendation = "manual_review"
    report: Report | None = Field(default=None, repr=False)

    @property
    def stale(self) -> list[str]:
        return [key for key, grounds in self.grounds.items() if grounds.stale]


class Case(Value):
    id: str
    revision: int = 0  # grows with every change
    status: CaseStatus = "in_progress"
    created: datetime
    deadline: datetime
    submitted_by: str
    language: Language
    tags: dict[str, str] = {}
    form: Application = Field(repr=False)
    files: tuple[File, ...]
    supplements: int = 0
    review: Review
    decision: Decision | None = None
    filed: int | None = None  # its document in the case collection

    @property
    def customer(self) -> str:
        return self.form.customer or ""

    def reviewed(self, **changes: object) -> "Case":
        return self.model_copy(update={"review": self.review.model_copy(update=changes)})


class Summary(Value):
    """A line of the queue. The name is masked."""

    id: str
    customer: str
    applicant: str
    product: str
    amount: Decimal | None
    status: CaseStatus
    recommendation: Recommendation | None  # None while it is in progress
    decision: Outcome | None
    created: datetime
    deadline: datetime
    tags: dict[str, str]
