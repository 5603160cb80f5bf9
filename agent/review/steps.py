"""What each step of the workflow does. A step takes the case, and gives it back with more known."""

import logging
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from ...retrieval.documents import Hit
from ...retrieval.errors import Unavailable, YijuError
from ...retrieval.library import Library
from ..audit.log import AuditLog
from ..gateway.gateway import Gateway
from ..report.check import check_report
from ..report.compose import compose
from ..report.wording import built_in, wording_in_force
from ..rules.calculators import Calculator, known
from ..rules.completeness import find_missing
from ..rules.findings import apply, recommend
from ..rules.grounds import check_rules
from ..rules.measures import MEASURES, Stage, measure_all
from ..rules.rulebook import Rulebook, covering
from .collect import collect
from .concerns import confidence, find_concerns
from .similar import similar_cases
from .state import CLOSING, Case, CaseStatus, Cause, ReviewSettings, Step
from .store import CaseStore

UNDERMINING = ("statement_faults", "identity_conflicts")

log = logging.getLogger(__name__)


class Steps:
    """`run` calls the method that is named as the step is."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.store, self.audit = CaseStore(library.settings), AuditLog(library.settings)
        self.options = library.settings.section(ReviewSettings)

    def run(self, case: Case, name: Step) -> Case:
        """A step that fails hands the case over."""
        if case.review.stuck and name not in CLOSING:
            return case
        try:
            after: Case = getattr(self, name)(case)
        except Exception as error:
            # The message of an unforeseen error may quote the applicant's data.
            cause = str(error) if isinstance(error, YijuError) else type(error).__name__
            where = "".join(traceback.format_tb(error.__traceback__)[-1:])
            log.error("Step %s of %s failed: %s\n%s", name, case.id, cause, where)
            return interrupted(case, name, "error")
        return after.reviewed(done=tuple(dict.fromkeys((*case.review.done, name))))

    def collect(self, case: Case) -> Case:
        return collect(case, self.store.vault(case.id), self._gateway, self.library.settings)

    def completeness(self, case: Case) -> Case:
        assert case.review.dossier
        return case.reviewed(missing=tuple(find_missing(case.review.dossier, self.rules(case))))

    def screening(self, case: Case) -> Case:
        return self._apply_rules(case, "screening")

    def cross_verification(self, case: Case) -> Case:
        return self._apply_rules(case, "cross_verification")

    def retrieval(self, case: Case) -> Case:
        review, rulebook = case.review, self.rules(case)
        checked = check_rules(self.library, rulebook, review.as_of)
        entries = rulebook.materials if review.missing else list(rulebook.entries.values())
        product = rulebook.product(case.form.product)
        grounds = {entry.id: checked[entry.id] for entry in covering(entries, product)}
        # A stale rule neither passes nor refuses anyone.
        findings = tuple(
            finding.model_copy(update={"status": "stale"})
            if grounds[finding.rule].stale
            else finding
            for finding in review.findings
        )
        similar: list[Hit] = []
        if not review.missing:
            with suppress(Unavailable):  # they are for reference, and decide nothing
                similar = similar_cases(self.library, case, self.options.similar_cases)
        return case.reviewed(grounds=grounds, findings=findings, similar=tuple(similar))

    def assessment(self, case: Case) -> Case:
        review = case.review
        case = case.reviewed(
            concerns=find_concerns(case, self.options.least_confidence),
            confidence=confidence(review.findings),
        )
        case = hand_over(case, *self._causes(case))
        # No limit is worked out from a statement that may be forged, or someone else's.
        suspect = any(f.status == "failed" and f.measure in UNDERMINING for f in review.findings)
        if review.findings and not suspect and case.review.recommendation != "reject":
            case = case.reviewed(**self._calculated(case))
        return case

    def report(self, case: Case) -> Case:
        wording = wording_in_force(self.library, case.language, case.review.as_of)
        return case.reviewed(report=compose(case, self.rules(case), wording))

    def compliance(self, case: Case) -> Case:
        """A report that fails is written once more, in the built-in words, and then handed over."""
        rulebook, report = self.rules(case), case.review.report
        for attempt in (1, 2):
            if report is None or attempt == 2:
                report = compose(case, rulebook, built_in(case.language))
            if not (faults := check_report(report, case, rulebook)):
                return case.reviewed(report=report)
            found = [fault.model_dump(exclude={"text"}) for fault in faults]
            self.audit.record("case.report_failed", case.id, attempt=attempt, faults=found)
        case = hand_over(case, "report").reviewed(stuck="compliance")
        withheld = {fault.text for fault in faults}
        return case.reviewed(report=compose(case, rulebook, built_in(case.language), withheld))

    def queue(self, case: Case) -> Case:
        status: CaseStatus = "awaiting_materials" if case.review.missing else "awaiting_decision"
        return case.model_copy(update={"status": "handed_over" if case.review.handover else status})

    def rules(self, case: Case) -> Rulebook:
        return self.store.rulebook(case.review.rules_version)

    @cached_property
    def _gateway(self) -> Gateway:
        return Gateway(self.library.settings)

    def _apply_rules(self, case: Case, stage: Stage) -> Case:
        """With something missing no rule is run, so that nothing can lean either way."""
        review, rulebook = case.review, self.rules(case)
        product = rulebook.product(case.form.product)
        if review.missing or not (product and review.dossier):
            return case
        rate = rulebook.parameter("base_rate", product)
        measured = measure_all(review.dossier, stage, rate.number if rate else None)
        findings = tuple(
            apply(rule, measured[rule.measure])
            for rule in covering(rulebook.rules, product)
            if MEASURES[rule.measure].stage == stage
        )
        return case.reviewed(
            measured=review.measured | measured, findings=review.findings + findings
        )

    def _causes(self, case: Case) -> list[Cause]:
        review = case.review
        # What is still missing after the last supplement would need one more.
        rounds = case.supplements + bool(review.missing)
        outcomes = {(finding.severity, finding.status) for finding in review.findings}
        causes: dict[Cause, bool] = {
            "supplements": rounds > self.options.supplements,
            "deadline": datetime.now(UTC) > case.deadline,
            "rule": ("handover", "failed") in outcomes,
            "error_rate": self.store.error_rate() > self.options.error_rate,
        }
        return [cause for cause, applies in causes.items() if applies]

    def _calculated(self, case: Case) -> dict[str, Any]:
        review, rulebook = case.review, self.rules(case)
        product = rulebook.product(case.form.product)
        assert product
        calculator = Calculator(rulebook, review.grounds, product)
        results: dict[str, Any] = {}
        with suppress(Unavailable):
            income, debt = (known(review.measured, n) for n in ("monthly_income", "total_debt"))
            results["limit"] = calculator.limit(income, debt)
        with suppress(Unavailable):
            results["score"] = calculator.score(review.measured)
            results["rate"] = calculator.rate(results["score"].grade)
        return results


def hand_over(case: Case, *causes: Cause) -> Case:
    """Note why a person must take over, if at all, and draw the recommendation again."""
    review = case.review
    handover = tuple(dict.fromkeys((*review.handover, *causes)))
    recommendation = recommend(
        ((finding.severity, finding.status) for finding in review.findings),
        missing=bool(review.missing),
        held=bool(handover or review.concerns or review.stale),
    )
    return case.reviewed(handover=handover, recommendation=recommendation)


def interrupted(case: Case, step: Step | None, cause: Cause) -> Case:
    """A finding counts only once its rule has been checked against its clause."""
    review = case.review
    findings = review.findings if review.grounds else ()
    case = case.reviewed(stuck=review.stuck or step, findings=findings, report=None)
    return hand_over(case, cause)
