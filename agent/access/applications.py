"""Applications as a key holder submits and sees them."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from ...retrieval.documents import Value
from ..report.display import hider
from ..review.cases import Cases
from ..review.state import Case, CaseStatus, Decision, File, Step
from ..rules.completeness import Missing
from ..rules.dossier import Language
from ..rules.findings import Recommendation
from .caller import Caller
from .ledger import PRIORITIES, Job, Ledger, Priority


class CaseView(Value):
    """Where a case stands. Names and numbers are masked, and the findings are in its report."""

    id: str
    revision: int  # give it with a decision
    status: CaseStatus
    customer: str
    created: datetime
    deadline: datetime
    submitted_by: str
    tags: dict[str, str]
    files: list[File]
    supplements: int
    steps: tuple[Step, ...]  # that are done
    missing: tuple[Missing, ...]
    recommendation: Recommendation | None  # None while it is in progress
    decision: Decision | None
    filed: int | None  # its document in the case collection


def view(case: Case) -> CaseView:
    review, hide = case.review, hider(case.form, case.review.dossier)
    decision = case.decision
    masked: dict[str, Any] = {
        "files": [
            file.model_copy(update={"name": hide(file.name), "problem": hide(file.problem)})
            for file in case.files
        ],
        "decision": decision and decision.model_copy(update={"reason": hide(decision.reason)}),
    }
    return CaseView(
        **dict(case) | masked,
        customer=case.customer,
        steps=review.done,
        missing=review.missing,
        recommendation=None if case.status == "in_progress" else review.recommendation,
    )


def submit_application(
    caller: Caller,
    files: Sequence[tuple[str, bytes]],
    case: str | None = None,
    *,
    priority: Priority = "normal",
    password: str | None = None,
    tags: dict[str, str] | None = None,
    language: Language | None = None,
    as_of: date | None = None,
) -> Job:
    """Queue the review of a new application, or of `case` with these files added."""
    caller.require("submit")
    cases, ledger = Cases(caller.base.library, caller.actor), Ledger(caller.base.settings)
    job = ledger.admit(caller.key.id, sum(len(data) for _, data in files), kind="review")
    rank = PRIORITIES[priority]
    try:
        if case:
            stored = cases.supplement(case, files, password=password, priority=rank)
        else:
            stored = cases.submit(
                files,
                password=password,
                priority=rank,
                tags=caller.implied_tags | (tags or {}),
                language=language,
                as_of=as_of,
            )
    except BaseException:
        ledger.forget(job.id)
        raise
    return ledger.update(job.id, case=stored.id, run=stored.review.job)
