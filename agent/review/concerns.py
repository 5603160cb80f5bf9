"""How far the reading of a case's files can be trusted."""

from collections.abc import Iterable

from ..rules.findings import Finding
from .state import Case, Concern


def confidence(findings: Iterable[Finding]) -> float:
    figures = (figure for finding in findings for figure in finding.measurement.figures)
    return min((figure.source.confidence for figure in figures if figure.source), default=1.0)


def find_concerns(case: Case, least_confidence: float) -> tuple[Concern, ...]:
    # A file that nobody read may be the red-letter invoice, or the court's notice.
    found = [Concern(code="unread", file=file.name) for file in case.files if not file.kind]
    for material in case.review.dossier.materials if case.review.dossier else ():
        if material.kind != "statement" and material.integrity == "failed":  # that has a rule
            found.append(Concern(code="failed_check", file=material.file))
        if any(doubt.corrected is None for doubt in material.doubts):
            found.append(Concern(code="doubtful", file=material.file))
    for finding in case.review.findings:
        for figure in finding.measurement.figures:
            if figure.source and figure.source.confidence < least_confidence:
                found.append(Concern(code="scan", file=figure.source.file))
            if figure.source and figure.by_model:
                found.append(Concern(code="model", file=figure.source.file))
    return tuple(dict.fromkeys(found))
