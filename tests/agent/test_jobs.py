"""Reviews across processes: crashes, takeovers, and the commands."""

import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.review import SAMPLES, applicant, files
from support.services import Service
from yiju.agent.audit.log import AuditLog
from yiju.agent.jobs import WATCH_SECONDS, close_jobs, open_jobs
from yiju.agent.review.cases import Cases
from yiju.agent.review.state import STEPS
from yiju.api import KnowledgeBase
from yiju.benchmarks.papers import records
from yiju.corpora import ROOT
from yiju.retrieval.scope import Scope

# The real command, held for good in the middle of its first case.
STALLING = """
import threading
from yiju.agent.review.steps import Steps
from yiju.api.cli.main import main
Steps.retrieval = lambda *_: threading.Event().wait()
main()
"""


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setenv("YIJU_REVIEW_SIMILAR_CASES", "0")
    monkeypatch.setenv("YIJU_JOBS_CONCURRENCY", "1")
    yield
    close_jobs()


@contextmanager
def running(*arguments, stalling=False):
    start = ["-c", STALLING] if stalling else [Path(sys.executable).with_name("yiju")]
    with subprocess.Popen(
        [sys.executable, *start, *map(str, arguments)], stdout=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def until(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def stalled(cases):
    found = (cases.get(summary.id) for summary in cases.find("in_progress"))
    return next((case for case in found if "cross_verification" in case.review.done), None)


def steps_run(base, case):
    return Counter(r.data["step"] for r in AuditLog(base.settings).records(case.id, "case.step"))


def test_a_killed_review_resumes_at_its_last_step_and_a_live_one_is_left_alone(
    own_bank, cli, tmp_path
):
    person, folder, home = applicant(), tmp_path / "application", own_bank.settings.home
    folder.mkdir()
    for name, data in files(person):
        (folder / name).write_bytes(data)
    cases = Cases(own_bank.library)
    with Service(records(person)["bureau"]) as bureau:
        (home / "yiju.toml").write_text(
            f'[[sources.bureau]]\nname = "bureau"\nurl = "{bureau.url}"\n'
        )
        with running("review", folder, stalling=True):
            case = until(lambda: stalled(cases))
            open_jobs(own_bank.library, serve=True)
            time.sleep(2.5 * WATCH_SECONDS)
            assert cases.get(case.id).revision == case.revision
            close_jobs()
        done = cli("review", folder, "--json").json
    assert (done["case"], done["recommendation"]) == (case.id, "approve")
    assert steps_run(own_bank, case) == dict.fromkeys(STEPS, 1)
    assert len(bureau.requests) == 1


def test_on_postgres_the_case_of_a_killed_worker_finishes_once(home, postgres_url, monkeypatch):
    monkeypatch.setenv("YIJU_DATABASE_URL", postgres_url)
    with KnowledgeBase.open(home) as base:
        base.ingest(ROOT / "policy" / "个人信贷管理办法-2025.md", "policy")
        base.ingest(ROOT / "product" / "云易贷.md", "product")
        cases = Cases(base.library)
        held = cases.submit(files(applicant()), tags={"分行": "城东"})
        with running("worker", stalling=True) as first:
            until(lambda: stalled(cases))
            others = [cases.submit(files(applicant(arrears="report"))) for _ in range(2)]
            with running("worker", "--drain") as second:
                until(lambda: len(cases.find("awaiting_decision")) == 2)
                time.sleep(2.5 * WATCH_SECONDS)
                assert cases.get(held.id).status == "in_progress"
                first.kill()
                assert second.wait(300) == 0
        done = [cases.get(case.id) for case in (held, *others)]
        assert [case.review.recommendation for case in done] == ["approve", "reject", "reject"]
        for case in done:
            assert steps_run(base, case) == dict.fromkeys(STEPS, 1)
        assert AuditLog(base.settings).verify().intact
        assert not cases.replay().turned
        (found,) = cases.within(Scope(tags={"分行": {"城东"}})).find()
        assert (found.id, found.tags["分行"]) == (held.id, "城东")
        cases.erase(held.id)
        assert cases.counts() == {"awaiting_decision": 2, "erased": 1}


def test_the_commands(own_bank, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("YIJU_SOURCES_INVENTED", "true")
    done = cli("review", SAMPLES / "02-reject-arrears", "--out", tmp_path / "out", "--json").json
    assert (done["recommendation"], done["missing"]) == ("reject", [])
    assert [(f["rule"], f["severity"]) for f in done["findings"]] == [("arrears", "high")]
    assert done["report"] == str(tmp_path / "out" / f"{done['case']}.html")
    assert {file.suffix for file in (tmp_path / "out").iterdir()} == {".html", ".json", ".docx"}
    assert cli("cases", "decide", done["case"].lower(), "reject").returncode == 0
    assert "decided reject" in cli("cases").stdout
    check = cli("rules", "check", "--as-of", "2025-02-01", "--json")
    assert check.returncode == 1
    assert "debt-to-income" in [grounds["id"] for grounds in check.json["stale"]]
