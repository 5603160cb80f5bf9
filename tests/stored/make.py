"""Stores a small home as this release writes it: `python tests/stored/make.py`.

Run it once for each release that changes a format, and never replace an earlier file.
"""

import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from yiju.agent.access.keyring import Keyring
from yiju.agent.assistant.assistant import Assistant
from yiju.agent.gateway.config import use_invented
from yiju.agent.review.cases import Cases
from yiju.agent.upkeep.backup import backup
from yiju.api import KnowledgeBase
from yiju.corpora import ROOT
from yiju.ingest.sources import walk
from yiju.retrieval.scope import Actor

stem = Path(__file__).with_name(version("yiju"))
with tempfile.TemporaryDirectory() as home, KnowledgeBase.open(home) as base:
    officer = Actor(name="王琳")
    base.actor = officer
    use_invented(base.settings)
    for name in (
        "policy/个人信贷管理办法-2022.md",
        "policy/个人信贷管理办法-2025.md",
        "policy/贷款定价与收费管理办法.md",
        "product/云易贷.md",
        "case/案例03-云易贷.md",
    ):
        base.ingest_bytes(name, (ROOT / name).read_bytes(), name.partition("/")[0])
    cases = Cases(base.library, officer)
    case = cases.submit(walk([ROOT / "applications/01-approve"]), wait=True)
    cases.decide(case.id, "approve", "材料齐全")
    Assistant(base.library, officer).send("给C001申请减免罚息")
    hit = base.search("云易贷的最高额度").hits[0]
    expected = {
        "documents": [[d.source, d.until and str(d.until)] for d in base.documents()],
        "citation": [hit.ref, hit.text],
        "case": [case.id, cases.report(case.id).conclusion],
        "key": Keyring(base.settings, officer).create("reader").key,
    }
    backup(base.settings, Path(f"{stem}.zip"))
    Path(f"{stem}.json").write_text(
        json.dumps(expected, ensure_ascii=False, indent=1) + "\n", "utf-8"
    )
