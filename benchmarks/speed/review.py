"""A warm review of digital files, and listing and replay over 10,000 stored cases."""

from functools import partial
from pathlib import Path

import sqlalchemy as sa

from ...agent.report.render import render
from ...agent.review import store
from ...agent.rules.rulebook import SHIPPED, parse_rules
from ...corpora import ROOT
from ...retrieval.database import open_database, write
from ...retrieval.settings import Settings
from ..applicants import Applicant, generate
from ..applications import bank, review
from .timing import command_seconds, median_ms, seconds

REVIEWED = 40
STORED = 10_000


def measure(data: Path, scratch: Path) -> dict[str, float]:
    applicants = [each for each in generate(2 * REVIEWED, seed=1) if not each.absent][:REVIEWED]
    with bank(scratch, applicants) as cases:

        def to_report(applicant: Applicant) -> None:
            render(cases.report(review(cases, applicant).id), "html")

        first = seconds(partial(to_report, applicants[0]))
        warm = median_ms(to_report, applicants[1:])
        newest = cases.find(limit=1)[0].id
        word = median_ms(partial(render, form="docx"), [cases.report(newest)] * 5)
        _multiply(cases.library.settings)
        stricter = parse_rules(SHIPPED.read_text("utf-8").replace("<= 70%", "<= 60%"))
        found = {
            "first_review_s": first,
            "warm_review_s": warm / 1000,
            "word_report_ms": word,
            "stored_cases": sum(cases.counts().values()),
            "list_page_ms": median_ms(lambda _: cases.find("awaiting_decision"), range(9)),
            "list_all_ms": median_ms(lambda _: cases.find(limit=None), range(3)),
            "show_ms": median_ms(cases.report, [newest] * 9),
            "replay_s": median_ms(cases.replay, [stricter] * 3) / 1000,
        }
    folder = ROOT / "applications" / "05-approve-business"
    return found | {"command_s": command_seconds(scratch, "review", folder)}


def _multiply(settings: Settings) -> None:
    """Copy the rows of the reviewed cases. Listing and replay read nothing else."""
    engine = open_database(settings, "cases", store.MIGRATIONS)
    with write(engine) as connection:
        rows = [row._asdict() for row in connection.execute(sa.select(store.CASES))]
        copies = [rows[n % len(rows)] | {"id": f"LN-{n:010}"} for n in range(STORED - len(rows))]
        connection.execute(store.CASES.insert(), copies)
    engine.dispose()
