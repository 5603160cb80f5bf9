"""`yiju demo`."""

import shlex

import typer

from .output import Json, print_json, say
from .review import show_case
from .showing import show_hit, show_verification

app = typer.Typer()


@app.command()
def demo(as_json: Json = False) -> None:
    """Ingest an invented bank, then search, verify and review an application."""
    from ...agent import demo
    from ...agent.report.render import save
    from ...agent.review.cases import Cases
    from ...ingest.sources import walk

    base = demo.open_demo()
    cases = Cases(base.library)
    if not as_json:
        say("1. Ingest 云岫银行, an invented bank", bold=True)
    reports = demo.stock_demo(base)
    found = base.search(demo.QUESTION, top=2)
    true, false, exception = map(base.verify, (demo.TRUE, demo.FALSE, demo.EXCEPTION))
    precedent = base.search(demo.EXCEPTION, "case", top=1)
    case = cases.submit(walk([demo.APPLICATION]), wait=True)
    if as_json:
        files = save(cases.report(case.id), cases.report_folder(case.id))
        shown = {"search": found, "true": true, "false": false, "exception": exception}
        print_json(
            {"home": base.settings.home, "ingest": reports, **shown, "report": files["html"]}
        )
        return

    for collection, report in reports.items():
        say(f"   {collection}: {len(report.files)} documents")
        for failure in report.failed:
            say(f"   not read: {failure.reason}", "yellow")
    say(f"\n2. Search: {demo.QUESTION}", bold=True)
    for hit in found.hits:
        show_hit(hit)
    say("\n3. Verify a true statement, and a false one", bold=True)
    show_verification(true)
    show_verification(false)
    say("\n4. A past case made an exception, but a case is no grounds for a rule", bold=True)
    for hit in precedent.hits:
        show_hit(hit)
    show_verification(exception)
    say("\n5. Review a loan application, and open its report", bold=True)
    show_case(cases, case.id, as_json=False, out=None)
    say(f"\nTo go on with this bank: export YIJU_HOME={shlex.quote(str(base.settings.home))}")
