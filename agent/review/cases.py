"""Everything that can be done with cases, within a scope and under an actor's name."""

import copy
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import get_args

from ...ingest.sources import Source
from ...retrieval.documents import Collection
from ...retrieval.errors import Conflict, Forbidden, InvalidInput, NotFound, Unavailable
from ...retrieval.library import Library
from ...retrieval.scope import CUSTOMER_TAG, Actor, Scope
from ..assistant.feedback import FeedbackQueue
from ..curation import Curator
from ..jobs import open_jobs, unbounded
from ..report.display import hider
from ..report.model import Report
from ..rules.dossier import Language
from ..rules.replay import Replay, replay
from ..rules.rulebook import Rulebook, load_rules, rules_file
from .filing import case_document
from .intake import Upload, take_in
from .runs import Run
from .state import CLOSING, STEPS, Case, CaseStatus, Decision, Outcome, Summary
from .steps import Steps, interrupted

CASE_ID = r"LN-[0-9A-Z]{10}"


class Cases:
    """Make one for a home, and a view of it for each caller with `within`.

    >>> cases = Cases(base.library)
    >>> case = cases.submit(walk(["application/"]), wait=True)
    >>> cases.report(case.id).conclusion
    >>> cases.decide(case.id, "approve")
    """

    def __init__(self, library: Library, actor: Actor | None = None) -> None:
        self.library, self.actor = library, actor or Actor.local()
        self._steps = Steps(unbounded(library))
        self._store, self._audit = self._steps.store, self._steps.audit

    def within(self, scope: Scope, actor: Actor | None = None) -> "Cases":
        view = copy.copy(self)
        view.library, view.actor = self.library.within(scope), actor or self.actor
        return view

    def submit(
        self,
        uploads: Iterable[Upload],
        *,
        wait: bool = False,
        language: Language | None = None,
        as_of: date | None = None,
        tags: dict[str, str] | None = None,
        password: str | None = None,
        priority: int = 5,
    ) -> Case:
        """Store an application and queue its review; with `wait`, review it here and now.

        The files of an open case, with or without more, go to that case: a second case would
        mean a second bureau query.
        """
        intake, scope = take_in(uploads, self.library.settings), self.library.scope
        run = Run(self._steps, scope, self.actor, intake, wait, priority, password, as_of, language)
        return self._after(run, run.open(tags or {}))

    def supplement(
        self,
        case_id: str,
        uploads: Iterable[Upload],
        *,
        wait: bool = False,
        password: str | None = None,
        priority: int = 5,
    ) -> Case:
        """Add files, or a corrected form, and review the case again under today's policy."""
        case, intake = self.get(case_id), take_in(uploads, self.library.settings)
        run = Run(self._steps, self.library.scope, self.actor, intake, wait, priority, password)
        return self._after(run, run.resume(case))

    def wait(self, case_id: str) -> Case:
        """Until its review has ended. If no living process has it, it is finished here."""
        while (case := self.get(case_id)).status == "in_progress":
            with suppress(NotFound):  # a backup holds no jobs
                open_jobs(self.library).finish(case.review.job)
            if (latest := self.get(case_id)).revision == case.revision:
                raise Unavailable(f"The review of {latest.id} has stopped. Submit it again.")
        return case

    def get(self, case_id: str) -> Case:
        """The whole state, with personal data unmasked. `report` is the masked account of it."""
        case = self._store.get(case_id, self.library.scope)
        if _overdue(case):
            case = self._store.update(case.id, self.library.scope, self._expire)
        return self._bounded(case)

    def report(self, case_id: str, language: Language | None = None) -> Report:
        case = self.get(case_id)
        if case.status == "in_progress" or not case.review.report:
            raise Conflict(f"Case {case.id} has no report yet.")
        if language not in (None, case.language):
            case = case.model_copy(update={"language": language})
            case = self._steps.compliance(self._steps.report(case))
        assert case.review.report
        return case.review.report

    def report_folder(self, case_id: str) -> Path:
        """A place for report files that is erased with the case."""
        return self._store.vault(self.get(case_id).id).folder / "report"

    def find(
        self,
        status: str | None = None,
        customer: str | None = None,
        limit: int | None = 50,
        offset: int = 0,
    ) -> list[Summary]:
        """Newest first."""
        if status not in (None, *get_args(CaseStatus)):
            raise InvalidInput(f"A status is one of {', '.join(get_args(CaseStatus))}.")
        customer = customer and customer.strip().upper()
        scope = self.library.scope
        return self._store.summaries(scope, limit, offset, status=status, customer=customer)

    def counts(self) -> dict[CaseStatus, int]:
        return self._store.counts(self.library.scope)

    def original(self, case_id: str, sha256: str) -> tuple[str, bytes]:
        """The name and bytes of a file as it was handed in. Opening it is audited."""
        case = self.get(case_id)
        if not (file := next((each for each in case.files if each.sha256 == sha256), None)):
            raise NotFound(f"Case {case.id} has no file {sha256}.")
        self._audit.record("case.original_opened", case.id, self.actor.name, sha256=sha256)
        return file.name, self._store.vault(case.id).get(sha256)

    def decide(
        self, case_id: str, outcome: Outcome, reason: str = "", revision: int | None = None
    ) -> Case:
        """With the `revision` that was read, the decision is refused if the case has changed."""
        seen = self.get(case_id)
        if not self.actor.person:
            raise Forbidden("Only a person decides a case.")
        if outcome not in ("approve", "reject"):
            raise InvalidInput(f"A decision is approve or reject, not {outcome!r}.")
        made = Decision(
            outcome=outcome, by=self.actor.name, at=datetime.now(UTC), reason=reason.strip()
        )

        def record(case: Case) -> Case:
            advised = case.review.recommendation
            if case.status in ("in_progress", "decided"):
                raise Conflict(f"Case {case.id} is {case.status.replace('_', ' ')}.")
            if case.revision != (seen.revision if revision is None else revision):
                raise Conflict(f"Case {case.id} has changed. Read its report again.")
            if outcome != advised and not made.reason:
                raise InvalidInput(f"The recommendation is {advised}, so give a reason.")
            report = case.review.report and case.review.report.sha256()
            data = {"outcome": outcome, "recommendation": advised, "report": report}
            self._audit.record("case.decision", case.id, self.actor.name, **data)
            return case.model_copy(update={"status": "decided", "decision": made})

        case = self._store.update(seen.id, self.library.scope, record)
        advised = case.review.recommendation
        if advised not in (outcome, "manual_review"):
            why = hider(case.form, case.review.dossier)(made.reason)
            feedback = FeedbackQueue(self.library.settings)
            feedback.override(case.id, case.customer, self.actor, advised, outcome, why)
        return self._bounded(case)

    def file(self, case_id: str) -> Case:
        """Add a decided case, masked, to the case collection."""
        case = self.get(case_id)
        if not case.decision:
            raise Conflict(f"Case {case.id} is not decided yet.")
        text = case_document(case, self.report(case.id)).encode()
        source = Source(f"{case.id}.md", f"case:{case.id}", lambda: text)
        overrides = {"tags": case.tags | ({CUSTOMER_TAG: case.customer} if case.customer else {})}
        done = Curator(self.library, self.actor).ingest([source], Collection.CASE, overrides, None)
        if done.failed:
            raise Unavailable(f"Case {case.id} was not filed: {done.failed[0].reason}")
        filed = {"filed": done.files[0].document.id}
        return self._bounded(
            self._store.update(case.id, self.library.scope, lambda c: c.model_copy(update=filed))
        )

    def erase(self, case_id: str) -> None:
        """Destroy the files, all that was read from them, the reports and any filed copy."""
        key = case_id.strip().upper()
        if not self._store.summaries(self.library.scope, id=key):
            raise NotFound(f"There is no case {case_id}.")
        self._audit.record("case.erased", key, self.actor.name)
        for document in self._steps.library.documents(Collection.CASE):
            if document.source == f"{key}.md":
                Curator(self._steps.library, self.actor).delete(Collection.CASE, document.id)
        self._store.erase(key)

    def replay(self, rulebook: Rulebook | None = None) -> Replay:
        rulebook = rulebook or load_rules(rules_file(self.library.settings))
        return replay(rulebook, self._store.past(self.library.scope))

    def _after(self, run: Run, case: Case) -> Case:
        if not run.here:
            return self._bounded(case)
        run.join()
        return self.wait(case.id)

    def _expire(self, case: Case) -> Case:
        if not _overdue(case):
            return case
        review = case.review
        stuck = next((name for name in STEPS if name not in review.done), None)
        case = interrupted(case, stuck, "deadline")
        for name in CLOSING:
            case = self._steps.run(case, name)
        self._audit.record("case.expired", case.id, stuck=stuck)
        return case

    def _bounded(self, case: Case) -> Case:
        """Without the similar cases that the caller may not see."""
        scope, review = self.library.scope, case.review
        if not review.similar:
            return case
        # A case that has been erased or deleted since must not live on in another's report.
        documents = self._steps.library.documents(Collection.CASE)
        visible = {document.id for document in documents if scope.allows(document)}
        similar = tuple(hit for hit in review.similar if hit.version in visible)
        report = review.report and review.report.model_copy(update={"similar": similar})
        return case.reviewed(similar=similar, report=report)


def _overdue(case: Case) -> bool:
    """A run that new material began after the deadline is left to finish."""
    running = case.status == "in_progress" and case.review.started < case.deadline
    return (running or case.status == "awaiting_materials") and datetime.now(UTC) > case.deadline
