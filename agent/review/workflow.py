"""The durable workflow: each step is saved and audited, and a crash resumes after the last."""

from functools import lru_cache, partial
from importlib.metadata import version

from ...ingest.ocr.models import NAMES as OCR_MODELS
from ...retrieval.errors import NotFound
from ...retrieval.library import Library
from ...retrieval.scope import Scope
from ...retrieval.settings import Settings
from ..audit.log import Event
from ..jobs import job, step
from ..llm import LlmSettings
from .state import STEPS, Case, Step
from .steps import Steps

_steps = lru_cache(maxsize=1)(Steps)


@job("review")
def review_job(library: Library, case_id: str, job_id: str) -> None:
    for name in STEPS:
        if not step(name, partial(_advance, _steps(library), case_id, job_id, name)):
            return


def _advance(steps: Steps, case_id: str, job_id: str, name: Step) -> bool:
    """False if the job has no case any more: it was erased, or new material began another run."""

    def current(case: Case) -> bool:
        return case.review.job == job_id and case.status == "in_progress"

    try:
        # Read as a writer, to wait for the transaction that started this job.
        before = steps.store.update(case_id, Scope(), lambda case: case)
        if not current(before) or name in before.review.done:
            return current(before)
        after = steps.run(before, name)

        def save(latest: Case) -> Case:
            if latest.revision != before.revision:
                return latest
            steps.audit.append(_events(steps, after, name))
            return after

        return current(steps.store.update(case_id, Scope(), save))
    except NotFound:
        return False


def _events(steps: Steps, case: Case, name: Step) -> list[Event]:
    """No measured value: the log cannot be erased."""
    review = case.review
    data: dict[str, object] = {"step": name, "job": review.job, "done": name in review.done}
    events = []
    if name == "collect":
        data["files"] = {file.sha256: file.kind for file in case.files}
        data["versions"] = _versions(steps.library.settings)
    elif name == "completeness":
        data["missing"] = [missing.item for missing in review.missing]
    elif name == "retrieval":
        data["similar"] = [hit.ref for hit in review.similar]
        for finding in review.findings if review.grounds else ():
            clause = review.grounds[finding.rule].clause
            sources = {f.source.sha256 for f in finding.measurement.figures if f.source}
            rule = {"rule": finding.rule, "version": review.rules_version, "status": finding.status}
            rule_data = rule | {"clause": clause and clause.ref, "data": sorted(sources)}
            events.append(Event(kind="case.rule", subject=case.id, data=rule_data))
    elif name == "queue":
        data |= {"recommendation": review.recommendation, "status": case.status}
        data |= {"handover": review.handover, "report": review.report and review.report.sha256()}
    return [*events, Event(kind="case.step", subject=case.id, data=data)]


def _versions(settings: Settings) -> dict[str, object]:
    models = {"embedder": settings.embedder, "nli": settings.nli, "ocr": OCR_MODELS}
    return {"yiju": version("yiju"), **models, "llm": settings.section(LlmSettings).model}
