"""How documents, hits and verdicts look in a terminal."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from .output import say

if TYPE_CHECKING:
    from ...agent.verify.results import Verification
    from ...ingest.pipeline import IngestReport
    from ...retrieval.documents import Document, Hit

COLOURS = {"supported": "green", "contradicted": "red", "insufficient": "yellow"}
DOUBTFUL = 0.8


def describe(document: Document, as_of: date | None = None) -> str:
    status = document.status(as_of or date.today())
    start = f"from {document.effective}" if document.effective else "undated"
    parts = [f"《{document.title}》", document.number, f"{status.replace('_', ' ')}, {start}"]
    if document.until:
        when = "" if document.corrected else f"ends {document.until}: "
        parts.append(f"{when}{document.reason}")
    return f"{document.collection}:{document.id}  " + "  ".join(filter(None, parts))


def show_remarks(document: Document) -> None:
    for remark in (*document.notes, *document.doubts):
        say(f"      ! {remark}", "yellow")


def show_ingest(report: IngestReport) -> None:
    for filed in report.files:
        if filed.outcome != "unchanged":
            document = filed.document
            file = f"({document.source}, {document.chunks} chunks)"
            say(f"{filed.outcome:8} {describe(document)}  {file}")
            show_remarks(document)
    for document in report.retired:
        say(f"{'ended':8} {describe(document)}", "yellow")
    for failure in report.failed:
        say(f"{'failed':8} {failure.source}: {failure.reason}", "red")
    for rule in report.stale_rules:
        say(f"{'stale':8} {rule}", "red")
    doubtful = sum(bool(filed.document.notes or filed.document.doubts) for filed in report.files)
    say(
        f"{report.added} added, {report.updated} updated, {report.unchanged} unchanged, "
        f"{len(report.failed)} failed" + (f"; {doubtful} with notes" if doubtful else ""),
        bold=True,
    )


def show_hit(hit: Hit, lead: str = "") -> None:
    kind = hit.collection if hit.collection.binds else f"{hit.collection}, not a rule"
    pages = f"  p. {', '.join(map(str, hit.pages))}" if hit.pages else ""
    say(f"{lead}[{kind}] {hit.citation}{pages}  ({hit.ref})", "cyan", bold=True)
    for line in filter(None, [*hit.context.splitlines(), *hit.text.splitlines()]):
        say(f"   {line}")
    if hit.confidence < DOUBTFUL:
        say(f"   ! Read by OCR with confidence {hit.confidence:.2f}: check the original.", "yellow")
    for amendment in hit.amendments:
        say(f"   ! Amended by {amendment.citation}: {amendment.text}", "yellow")


def show_verification(result: Verification) -> None:
    for claim in result.claims:
        say(f"{claim.verdict:13} {claim.text}", COLOURS[claim.verdict], bold=True)
        say(f"{'':13} {claim.reason}")
        if claim.citation:
            say(f"{'':13} {claim.citation}: {' '.join(claim.quote.split())}", "cyan")
    if not result.claims:
        say("The text makes no claim that could be checked.")
    if len(result.claims) != 1:
        say(f"Verdict: {result.verdict}", COLOURS[result.verdict], bold=True)
