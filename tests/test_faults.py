"""Crashes and outages. `KILLS=70 pytest tests/test_faults.py` kills each kind of work 70 times."""

import os
import random
import subprocess
import sys
import time
from collections import Counter

import pytest

from support import victim
from support.rules import caps, put, rule
from yiju.agent.gateway.config import use_invented
from yiju.agent.review.cases import Cases
from yiju.agent.upkeep.doctor import examine
from yiju.api import KnowledgeBase
from yiju.retrieval.errors import Unavailable

KILLS = int(os.environ.get("KILLS", 2))


def work(kind, first, last=10**6):
    command = [sys.executable, victim.__file__, kind, str(first), str(last)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "ready\n"
    return process


def kills(kind, longest, meanwhile=lambda: time.sleep(0.005)):
    """After each kill, yields how many jobs have been acknowledged. The last run is left to end."""
    chance, done = random.Random(kind), 0
    for _ in range(KILLS):
        with work(kind, done) as process:
            try:
                deadline = time.monotonic() + chance.uniform(0, longest)
                while time.monotonic() < deadline:
                    meanwhile()
                assert process.poll() is None
            finally:
                process.kill()
            done += len(process.stdout.readlines())
        yield done
    with work(kind, done, done + 1) as process:
        assert process.wait(120) == 0
    yield done + 1


def assert_healthy(base):
    assert [found for found in examine(base.library) if found.level == "fault"] == []


def test_killed_ingest_leaves_each_document_whole_or_absent(base):
    for done in kills("ingest", 1.0):
        sources = [document.source for document in base.documents()]
        assert len(sources) in (done, done + 1)
        assert sources == [f"{n}.md" for n in range(len(sources))]
        shelf = base.library.shelf("policy")
        found = shelf.hits([key for key, _ in shelf.sparse({"~抵押": 1}, shelf.in_force(), 10**5)])
        assert Counter(hit.source for hit in found) == dict.fromkeys(sources, victim.CLAUSES)
    assert_healthy(base)


def test_no_search_sees_half_a_version_or_two_during_a_killed_replacement(base):
    def search():
        seen = caps(base)
        assert seen == seen[:1] * victim.CLAUSES
        return seen

    for done in kills("replace", 1.0, search):
        versions = len(base.documents())
        assert versions in (done, done + 1)
        assert search()[:1] == [str(versions - 1)][:versions]
    assert_healthy(base)


def test_a_killed_review_is_finished_once(own_bank):
    use_invented(own_bank.settings)
    cases = Cases(own_bank.library)
    for done in kills("review", 2.0):
        stored = cases.find(limit=None)[::-1]
        assert len(stored) in (done, done + 1)
        assert [int(case.amount) for case in stored] == [50_000 + n for n in range(len(stored))]
        assert {case.recommendation for case in stored[:done]} <= {"approve"}
    assert len(stored) == done
    assert_healthy(own_bank)


def test_the_database_goes_away_and_comes_back(home, tmp_path, postgres, postgres_url):
    with KnowledgeBase.open(home, database_url=postgres_url) as base:
        put(base, tmp_path, "a.md", rule())
        postgres.stop()
        try:
            with pytest.raises(Unavailable, match="database"):
                base.search("抵押率")
            with pytest.raises(Unavailable, match="database"):
                base.ingest_bytes("b.md", rule("汽车贷款办法", "80%").encode())
        finally:
            postgres.start()
        assert caps(base) == ["70%"]


@pytest.mark.parametrize("spare_kb", [0, 400])
def test_a_full_disk_gives_an_error_and_loses_nothing(home, tmp_path, cli, spare_kb):
    home.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=400m", "tmpfs", home], capture_output=True
    ).returncode:
        pytest.skip("Mounting a small disk needs root.")
    try:
        (tmp_path / "a.md").write_text(rule())
        (tmp_path / "b.md").write_text(
            rule("汽车贷款办法", "80%") + "\n附件\n\n" + "说明文字。\n" * 3000
        )
        assert cli("ingest", tmp_path / "a.md", "--into", "policy").returncode == 0
        disk = os.statvfs(home)
        (home / "filler").write_bytes(bytes(disk.f_bavail * disk.f_frsize - spare_kb * 1024))
        full = cli("ingest", tmp_path / "b.md", "--into", "policy")
        assert full.returncode in (1, 2)
        assert any(word in full.stdout + full.stderr for word in ("disk", "space"))
        (home / "filler").unlink()
        assert cli("ingest", tmp_path / "b.md", "--into", "policy").returncode == 0
        with KnowledgeBase.open(home) as base:
            assert caps(base) == ["70%", "80%"]
    finally:
        subprocess.run(["umount", home], check=True)
