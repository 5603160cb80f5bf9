"""A rule applied to a case, and the recommendation that follows from all of them."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from ...retrieval.documents import Value
from .conditions import holds
from .dossier import Measurement
from .rulebook import Rule, Severity

Status = Literal["passed", "failed", "not_run", "stale"]
Recommendation = Literal["approve", "reject", "manual_review"]


class Finding(Value):
    rule: str
    measure: str
    severity: Severity
    status: Status
    measurement: Measurement


def judge(rule: Rule, value: Decimal | None, complete: bool) -> Status:
    if value is None:
        return "not_run"
    if not holds(rule.required, value):
        return "failed"
    return "passed" if complete else "not_run"


def apply(rule: Rule, measurement: Measurement) -> Finding:
    return Finding(
        rule=rule.id,
        measure=rule.measure,
        severity=rule.severity,
        status=judge(rule, measurement.value, not measurement.gaps),
        measurement=measurement,
    )


def recommend(
    outcomes: Iterable[tuple[Severity, Status]], missing: bool = False, held: bool = False
) -> Recommendation:
    """`held` is any other reason for a person to look, such as low confidence."""
    seen = set(outcomes)
    if missing:
        return "manual_review"
    if ("high", "failed") in seen:
        return "reject"
    clean = {status for _, status in seen} == {"passed"}
    return "approve" if clean and not held else "manual_review"
