"""A decided case as a masked document for the case collection."""

from ..report.display import Words, hider
from ..report.model import Report
from .state import Case


def case_document(case: Case, report: Report) -> str:
    assert case.decision
    words, hide, form = Words(report.language), hider(case.form, case.review.dossier), case.form

    def plain(text: str | None) -> str:
        """On one line, so that it cannot open a heading."""
        return hide(" ".join((text or "").split()))

    asked = [
        plain(form.product),
        words.number(form.amount, "CNY") if form.amount else "",
        words.number(form.term, "month") if form.term else "",
        plain(form.purpose),
    ]
    flagged = [check.text for check in report.flags]
    outcome = words("decision", case.decision.outcome)
    paragraphs = [
        f"# {words('page', 'case')} {case.id} {plain(form.product)}",
        f"## {words('page', 'application')}",
        words.join(filter(None, asked)),
        f"## {words('page', 'opinion')}",
        *(sentence.text for sentence in (*report.summary, *report.missing)),
        *flagged,
        f"## {words('page', 'outcome')}",
        f"{outcome}{words('page', 'stop')}{plain(case.decision.reason)}",
    ]
    return "\n\n".join(paragraphs) + "\n"
