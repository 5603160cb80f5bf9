import csv
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from decimal import Decimal

import pytest
import sqlalchemy as sa

from yiju.agent.audit.export import lines
from yiju.agent.audit.log import AuditLog, Event
from yiju.retrieval.errors import InvalidInput, Unavailable
from yiju.retrieval.settings import Settings


@pytest.fixture
def log(tmp_path):
    log = AuditLog(Settings.load(tmp_path))
    log.append(Event(kind="case.step", subject=f"A{n % 2}", data={"n": n}) for n in range(5))
    return log


def edit(home, statement):
    """Change the file as someone with a database client could."""
    with closing(sqlite3.connect(home / "audit.db")) as database:
        database.executescript(f"DROP TRIGGER no_update; DROP TRIGGER no_delete; {statement}")


def test_records_are_read_back_by_subject_kind_and_position(log):
    log.record("cases", "A1", "王审", amount=Decimal("1.10"), kind="own field")
    assert log.verify().intact
    assert [r.seq for r in log.records("A1")] == [2, 4, 6]
    assert [r.seq for r in log.records(kind="case", after=2, limit=2)] == [3, 4]
    assert [r.data for r in log.records(kind="cases")] == [{"amount": "1.10", "kind": "own field"}]


def test_the_database_refuses_changes(log, tmp_path):
    with closing(sqlite3.connect(tmp_path / "audit.db")) as database:
        for statement in ("DELETE FROM records", "UPDATE records SET actor = 'x'"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                database.execute(statement)


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("UPDATE records SET actor = 'x' WHERE seq = 3", "Record 3 was altered"),
        ("UPDATE records SET data = 'not json' WHERE seq = 5", "Record 5 was altered"),
        ("DELETE FROM records WHERE seq = 1", "1 to 1 are missing"),
        ("DELETE FROM records WHERE seq > 3", "Record 5 was written, and is gone"),
        ("DELETE FROM records", "Record 5 was written, and is gone"),
    ],
)
def test_tampering_is_noticed_and_later_records_do_not_hide_it(log, tmp_path, statement, problem):
    edit(tmp_path, statement)
    assert problem in log.verify().problems[0]
    log.append([Event(kind="later")] * 9)
    assert not log.verify().intact


def test_deleting_the_head_does_not_hide_a_cut(log, tmp_path):
    edit(tmp_path, "DELETE FROM records WHERE seq > 3")
    (tmp_path / "audit.head").unlink()
    assert not log.verify().intact
    log.record("later")
    assert log.verify().problems == ("Records may have been cut off before record 4.",)


def test_an_anchor_exposes_a_rollback_of_log_and_head(log, tmp_path):
    shutil.copy(tmp_path / "audit.head", tmp_path / "old")
    log.record("case.decision")
    anchor = log.verify().head
    assert log.verify(anchor).intact
    edit(tmp_path, "DELETE FROM records WHERE seq = 6")
    shutil.copy(tmp_path / "old", tmp_path / "audit.head")
    assert log.verify().intact and not log.verify(anchor).intact
    with pytest.raises(InvalidInput):
        log.verify("six")


def test_a_crash_before_the_head_is_noted_is_no_alarm(log, tmp_path):
    before = (tmp_path / "audit.head").read_bytes()
    log.record("step")
    (tmp_path / "audit.head").write_bytes(before)
    log.record("step")
    assert (log.verify().intact, log.verify().records) == (True, 7)


def test_another_key_neither_verifies_nor_spoils_the_log(log, tmp_path):
    other = AuditLog(Settings.load(tmp_path, keys={"audit": "k" * 32}))
    assert not other.verify().intact
    with pytest.raises(Unavailable, match="another key"):
        other.record("step")
    assert log.verify().intact
    assert (tmp_path / "keys" / "audit.key").stat().st_mode & 0o077 == 0


def test_personal_numbers_are_masked_and_hashes_kept(log):
    digest = "a13812345678" + "b" * 52
    log.record("x", "110101198805129011", note=["电话13812345678"], card=6222021234567890123)
    log.record("x", sha256=digest)
    first, second = log.records(kind="x")
    assert first.data == {"note": ["电话*******5678"], "card": "*" * 15 + "0123"}
    assert [first] == list(log.records("110101198805129011")) and "1988" not in first.subject
    assert second.data == {"sha256": digest}


def test_processes_that_start_together_share_one_chain(tmp_path):
    code = (
        "import sys; from yiju.agent.audit.log import AuditLog, Settings\n"
        "log = AuditLog(Settings.load(sys.argv[1]))\n"
        "for n in range(30): log.record('step', n=n)"
    )
    writers = [subprocess.Popen([sys.executable, "-c", code, tmp_path]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    integrity = AuditLog(Settings.load(tmp_path)).verify()
    assert (integrity.intact, integrity.records) == (True, 90)


def test_on_postgres(tmp_path, postgres_url):
    log = AuditLog(Settings.load(tmp_path, database_url=postgres_url))
    log.append([Event(kind="step", actor="a\0b", data={"备注": "通过"})] * 3)
    assert (log.verify().intact, log.verify().records) == (True, 3)
    with pytest.raises(sa.exc.DBAPIError, match="append-only"), log._engine.begin() as connection:
        connection.exec_driver_sql("TRUNCATE records")


def test_exports_keep_text_as_text(log):
    log.record("x", "=1+1", "王,审")
    assert json.loads(list(lines(log.records()))[-1])["subject"] == "=1+1"
    assert list(csv.reader(lines(log.records(), "csv")))[-1][3:5] == ["'=1+1", "王,审"]
