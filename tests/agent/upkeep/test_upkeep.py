import os
import stat
import threading
import zipfile

import pytest

from support.rules import caps, put, rule
from yiju.agent.audit.log import AuditLog
from yiju.agent.gateway.config import use_invented
from yiju.agent.review.cases import Cases
from yiju.agent.upkeep.backup import backup, move, restore
from yiju.agent.upkeep.doctor import examine
from yiju.agent.upkeep.expiry import expire_caches
from yiju.api import KnowledgeBase
from yiju.corpora import ROOT
from yiju.ingest.sources import walk
from yiju.retrieval.errors import Conflict, Unreadable
from yiju.retrieval.models.roles import Embedder


def faults(base):
    return [found.detail for found in examine(base.library) if found.level == "fault"]


def contents(base):
    cases = Cases(base.library)
    reports = [cases.report(case.id) for case in cases.find()]
    hits = base.search("云易贷的额度", fast=True).hits
    return (
        base.documents(),
        reports,
        [hit.ref for hit in hits],
        list(AuditLog(base.settings).records()),
    )


def test_a_home_survives_a_move_to_postgres_and_a_backup_from_there(
    own_bank, home, tmp_path, postgres_url, monkeypatch
):
    use_invented(own_bank.settings)
    Cases(own_bank.library).submit(walk([ROOT / "applications/01-approve"]), wait=True)
    before = contents(own_bank)
    own_bank.close()
    monkeypatch.delattr(Embedder, "passages")
    with KnowledgeBase.open(home, database_url=postgres_url) as moved:
        assert "yiju move" in faults(moved)[0]
        assert move(moved.settings).cases == 1
        assert (contents(moved), faults(moved)) == (before, [])
        backup(moved.settings, tmp_path / "backup.zip")
    with KnowledgeBase.open(tmp_path / "restored") as restored:
        restore(restored.settings, tmp_path / "backup.zip")
        assert (contents(restored), faults(restored)) == (before, [])
    with (
        pytest.raises(Conflict, match="empty"),
        KnowledgeBase.open(tmp_path / "other", database_url=postgres_url) as other,
    ):
        restore(other.settings, tmp_path / "backup.zip")


def test_a_backup_of_a_busy_home_is_whole(base, tmp_path):
    put(base, tmp_path, "a.md", rule())
    stop = threading.Event()

    def ingest():
        for n in range(1000):
            if not stop.is_set():
                base.ingest_bytes(f"{n}.md", rule(f"第{n}类办法").encode())

    writer = threading.Thread(target=ingest)
    writer.start()
    try:
        copied = backup(base.settings, tmp_path / "backup.zip")
    finally:
        stop.set()
        writer.join()
    assert stat.S_IMODE((tmp_path / "backup.zip").stat().st_mode) == 0o600
    with KnowledgeBase.open(tmp_path / "restored") as restored:
        restore(restored.settings, tmp_path / "backup.zip")
        assert (len(restored.documents()), faults(restored)) == (copied.documents, [])
    with pytest.raises(Conflict, match="not empty"):
        restore(base.settings, tmp_path / "backup.zip")


def test_a_damaged_backup_restores_nothing(base, tmp_path):
    put(base, tmp_path, "a.md", rule())
    backup(base.settings, tmp_path / "backup.zip")
    (tmp_path / "cut.zip").write_bytes((tmp_path / "backup.zip").read_bytes()[:2000])
    zipfile.ZipFile(tmp_path / "other.zip", "w").close()
    for name in ("cut.zip", "other.zip"):
        with pytest.raises(Unreadable):
            restore(KnowledgeBase.open(tmp_path / "new").settings, tmp_path / name)
    assert list((tmp_path / "new").iterdir()) == []


def test_doctor_names_a_lost_original_and_its_remedy_works(base, tmp_path):
    document = put(base, tmp_path, "a.md", rule())
    base.library.shelf("policy").store.original(document.sha256).write_text("altered")
    assert "Ingest the same file again" in faults(base)[0]
    base.ingest(tmp_path / "a.md")
    assert (faults(base), caps(base)) == ([], ["70%"])


def test_only_old_caches_expire(base, home):
    for name in ("cache/ocr/old", "cache/ocr/new", "cases/old"):
        (home / name).mkdir(parents=True)
        if "old" in name:
            os.utime(home / name, (0, 0))
    expire_caches(base.settings)
    assert sorted(str(path.relative_to(home)) for path in home.rglob("[on][le][dw]")) == [
        "cache/ocr/new",
        "cases/old",
    ]
