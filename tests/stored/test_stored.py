"""Every home that a release stored must open whole. Their keys guard only invented data."""

import json
from pathlib import Path

import pytest

from yiju.agent.access.keyring import Keyring
from yiju.agent.assistant.tickets import Tickets
from yiju.agent.review.cases import Cases
from yiju.agent.upkeep.backup import restore
from yiju.agent.upkeep.doctor import examine
from yiju.corpora import ROOT


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).parent.glob("*.zip")), ids=lambda file: file.stem
)
def test_a_stored_home_opens(base, file):
    expected = json.loads(file.with_suffix(".json").read_text("utf-8"))
    restore(base.settings, file)
    assert [[d.source, d.until and str(d.until)] for d in base.documents()] == expected["documents"]
    ref, text = expected["citation"]
    assert base.resolve(ref).text == text
    assert ref in [hit.ref for hit in base.search("云易贷的最高额度").hits]
    cases, (key, conclusion) = Cases(base.library), expected["case"]
    case = cases.get(key)
    assert (case.decision.by, cases.report(key).conclusion) == ("王琳", conclusion)
    assert {cases.original(key, each.sha256)[0] for each in case.files} == {
        each.name for each in (ROOT / "applications/01-approve").iterdir()
    }
    assert len(Tickets(base.library, base.actor).find()) == 1
    assert Keyring(base.settings).authenticate(expected["key"]).role == "reader"
    assert [found for found in examine(base.library) if found.level == "fault"] == []
