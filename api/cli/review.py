"""`yiju review` and `yiju worker`."""

from __future__ import annotations

import signal
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from .output import AsOf, Json, day, open_base, pairs, print_json, say

if TYPE_CHECKING:
    from ...agent.review.cases import Cases

app = typer.Typer()


Tongue = Literal["zh", "en"]
Files = Annotated[list[Path], typer.Argument(exists=True, help="A folder, a ZIP or files.")]
Language = Annotated[Tongue | None, typer.Option(case_sensitive=False, help="Of the report.")]
Out = Annotated[Path | None, typer.Option(file_okay=False, help="Write the reports here.")]
Password = Annotated[
    str | None, typer.Option(envvar="YIJU_PASSWORD", help="Of any encrypted PDF among the files.")
]
COLOURS = {"approve": "green", "reject": "red", "manual_review": "yellow"}


@app.command()
def review(
    paths: Files,
    language: Language = None,
    as_of: AsOf = None,
    out: Out = None,
    tag: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="Repeatable.")] = None,
    password: Password = None,
    as_json: Json = False,
) -> None:
    """Review one loan application, and write a report for a person to decide on."""
    from ...ingest.sources import walk

    stop_at_once()
    cases = open_cases()
    case = cases.submit(
        walk(paths),
        wait=True,
        language=language,
        as_of=day(as_of),
        tags=dict(pairs(tag)),
        password=password,
    )
    show_case(cases, case.id, as_json, out)


@app.command()
def worker(
    drain: Annotated[bool, typer.Option("--drain", help="Stop when no job is left.")] = False,
    as_json: Json = False,
) -> None:
    """Work the queues of this home, and take over the jobs of processes that died."""
    from ...agent.jobs import open_jobs

    stop_at_once()
    jobs = open_jobs(open_base().library, serve=True)
    if as_json:
        print_json({"worker": jobs.id})
    else:
        say(f"Worker {jobs.id} is ready.")
    while not drain or jobs.backlog():
        time.sleep(0.2)


def stop_at_once() -> None:
    """On Ctrl-C. Another process resumes the job; a step cut short by an exit would fail it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def open_cases() -> Cases:
    from ...agent.review.cases import Cases

    return Cases(open_base().library)


def show_case(
    cases: Cases, case_id: str, as_json: bool, out: Path | None, language: Tongue | None = None
) -> None:
    from ...agent.report.display import Words
    from ...agent.report.render import save

    case = cases.get(case_id)
    state = {"case": case.id, "status": case.status, "revision": case.revision}
    if case.status == "in_progress":
        if as_json:
            print_json(state | {"done": case.review.done})
        else:
            say(f"{case.id} is in progress. Done: {', '.join(case.review.done) or 'nothing yet'}.")
        return
    report = cases.report(case.id, language)
    files = save(report, out or cases.report_folder(case.id))
    if as_json:
        findings = [{**dict(check), "text": check.text} for check in report.flags]
        missing = [missing.item for missing in case.review.missing]
        gist = {"findings": findings, "missing": missing, "report": files["html"], "files": files}
        more = {"handover": case.review.handover, "decision": case.decision}
        print_json(dict(report) | state | gist | more)
        return
    words = Words(report.language)
    say(f"{case.id}  {report.conclusion}  ({case.status})", COLOURS[report.recommendation], True)
    for sentence in (*report.summary[:1], *report.missing):
        say(f"  {sentence.text}")
    for check in report.flags:
        if check.status != "stale":
            say(f"  [{words(*check.mark)}] {check.text}")
    if stale := case.review.stale:
        named = words.join(stale[:5]) + "…" * (len(stale) > 5)
        say(f"  [{words('status', 'stale')}] {named}  (yiju rules check)", "yellow")
    for sentence in (*report.concerns, *report.handover, *report.advice, *report.terms):
        say(f"  {sentence.text}")
    say("  " + " ".join(sentence.text for sentence in report.notices))
    if made := case.decision:
        say(f"{words('decision', made.outcome)}: {made.by}, {made.at:%Y-%m-%d}. {made.reason}")
    say(f"{files['html']}  (also .docx and .json)")
