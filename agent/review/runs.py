"""Opening a case, and starting another run of its review."""

import secrets
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import PurePath

from ...retrieval.documents import Collection
from ...retrieval.errors import Conflict, Forbidden, NotFound
from ...retrieval.scope import CUSTOMER_TAG, Actor, Scope
from ..jobs import open_jobs
from ..rules.dossier import Application, Language
from ..rules.rulebook import load_rules, rules_file
from .collect import PASSWORD
from .intake import Intake, amended
from .state import Case, Review
from .steps import Steps
from .workflow import review_job

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # none that look alike


@dataclass
class Run:
    """One request for a review."""

    steps: Steps
    scope: Scope
    actor: Actor
    intake: Intake
    here: bool  # in this process, rather than through the queue
    priority: int
    password: str | None
    as_of: date | None = None
    language: Language | None = None

    def __post_init__(self) -> None:
        self.join: Callable[[], None] = lambda: None  # waits for a run that was started here
        rulebook = load_rules(rules_file(self.steps.library.settings))
        self.steps.store.pin(rulebook)
        self._jobs = open_jobs(self.steps.library)
        self._review = Review(
            job=uuid.uuid4().hex,
            started=datetime.now(UTC),
            as_of=self.as_of or date.today(),
            rules_version=rulebook.version,
        )

    def open(self, tags: dict[str, str]) -> Case:
        form, options = self.intake.form or Application(), self.steps.options
        self._check_scope(form, tags)
        if same := self._open_case(tags):
            return self.resume(same)
        case = Case(
            id="LN-" + "".join(secrets.choice(_ALPHABET) for _ in range(10)),
            created=self._review.started,
            deadline=self._review.started + timedelta(days=options.deadline_days),
            submitted_by=self.actor.name,
            language=self.language or options.language,
            tags=tags,
            form=form,
            files=tuple(self.intake.files),
            review=self._review,
        )
        vault = self.steps.store.vault(case.id)
        try:
            vault.create()
            self._keep(case)
            self.steps.store.add(case, lambda: self._begin("case.submitted", case))
        except Exception:
            vault.destroy()
            raise
        return case

    def resume(self, case: Case) -> Case:
        self._supplemented(case)  # refuse before storing anything
        self._keep(case)

        def restart(latest: Case) -> Case:
            changed = self._supplemented(latest)
            if changed.files != latest.files:
                return self._begin("case.supplemented", changed)
            under_way = latest.status == "in_progress" and not (self.as_of or self.password)
            with suppress(NotFound):  # a backup holds no jobs
                if under_way and self._jobs.status(latest.review.job) in ("queued", "running"):
                    return latest
            return self._begin("case.resubmitted", changed)

        return self.steps.store.update(case.id, self.scope, restart)

    def _supplemented(self, case: Case) -> Case:
        if case.decision:
            raise Conflict(f"Case {case.id} is decided. Submit a new application.")
        had = {file.sha256 for file in case.files}
        number = case.supplements + 1
        new = [
            f.model_copy(update={"round": number}) for f in self.intake.files if f.sha256 not in had
        ]
        form = case.form
        if self.intake.form and any(file.kind == "form" for file in new):
            form = amended(form, self.intake.form)
            self._check_scope(form, case.tags)
        # A readable copy takes the place of an unreadable file of the same name.
        names = {PurePath(file.name).stem for file in new}
        kept = [f for f in case.files if not (f.problem and PurePath(f.name).stem in names)]
        return case.model_copy(
            update={
                "status": "in_progress",
                "form": form,
                "files": (*kept, *new),
                "supplements": number if new else case.supplements,
                "language": self.language or case.language,
                "review": self._review,
            }
        )

    def _open_case(self, tags: dict[str, str]) -> Case | None:
        """The undecided case, still within its deadline, of whose files none is left out."""
        store, now = self.steps.store, self._review.started
        for form in (file for file in self.intake.files if file.kind == "form"):
            for found in store.summaries(self.scope, fingerprint=form.sha256):
                if found.status not in ("decided", "erased") and found.deadline > now:
                    case = store.get(found.id, self.scope)
                    if case.tags == tags and all(f.sha256 in self.intake.data for f in case.files):
                        return case
        return None

    def _keep(self, case: Case) -> None:
        vault = self.steps.store.vault(case.id)
        for sha256, data in self.intake.data.items():
            if not vault.has(sha256):
                vault.put(sha256, data)
        if self.password:
            vault.put(PASSWORD, self.password.encode())

    def _begin(self, event: str, case: Case) -> Case:
        """Called before the case is committed, so that a crash cannot leave one with no job."""
        review = case.review
        self.steps.audit.record(
            event,
            case.id,
            self.actor.name,
            job=review.job,
            files=list(self.intake.data),
            as_of=review.as_of,
            rules=review.rules_version,
        )
        if self.here:
            self.join = self._jobs.start(review.job, review_job, case.id, review.job)
        else:
            arguments = (case.id, review.job)
            self._jobs.enqueue(
                "reviews", review.job, review_job, *arguments, priority=self.priority
            )
        return case

    def _check_scope(self, form: Application, tags: dict[str, str]) -> None:
        if not self.scope.allows_tags(Collection.CASE, tags | {CUSTOMER_TAG: form.customer or ""}):
            raise Forbidden("A case of this customer, or with these tags, is out of scope.")
