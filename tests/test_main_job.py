import json
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from support.rules import put, rule
from yiju.api import KnowledgeBase

GUARDED = """
import sys

def guard(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print("NETWORK", event, arguments[-1:], file=sys.stderr)
        raise RuntimeError("The main job must not use the network.")

sys.addaudithook(guard)
from yiju.api.cli.main import main
main()
"""


def test_the_demo_opens_no_connection_once_models_are_cached(base):
    base.library.models.pull()
    done = subprocess.run(
        [sys.executable, "-c", GUARDED, "demo", "--json"], capture_output=True, text=True
    )
    assert (done.returncode, "NETWORK" in done.stderr) == (0, False), done.stderr
    shown = json.loads(done.stdout)
    assert [shown[name]["verdict"] for name in ("true", "false", "exception")] == [
        "supported",
        "contradicted",
        "contradicted",
    ]
    assert "20万元" in shown["search"]["hits"][0]["text"]
    assert Path(shown["report"]).is_file()


def test_the_demo_stays_out_of_a_real_home(base, tmp_path):
    from yiju.agent.demo import open_demo

    assert open_demo().settings.home == base.settings.home
    put(base, tmp_path, "a.md", rule())
    assert open_demo().settings.home != base.settings.home


def test_verify_gates_a_pipeline(own_bank, cli, tmp_path):
    assert cli("verify", "云易贷的最长期限为三年").returncode == 0
    assert (
        cli("verify", "-", "--json", input="云易贷的最长期限为五年").json["verdict"]
        == "contradicted"
    )
    assert cli("verify", "云易贷", "--as-of", "01/02/2024").returncode == 2
    (tmp_path / "batch.jsonl").write_text(
        '{"id": "a", "text": "云薪贷的最高额度为10万元"}\n\n{"id": "b", "text": ""}'
    )
    lines = [
        json.loads(line)
        for line in cli("verify", "--batch", tmp_path / "batch.jsonl").stdout.splitlines()
    ]
    assert [(line["id"], line["verdict"], "ms" in line) for line in lines] == [
        ("a", "supported", True),
        ("b", "insufficient", True),
    ]


def test_help_loads_no_heavy_library():
    code = "import sys, yiju.api.cli.main; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True
    ).stdout.split()
    assert "typer" in loaded
    assert not {"pydantic", "numpy", "sqlalchemy", "rich"} & set(loaded)


@pytest.fixture(scope="module")
def credit(shared, tmp_path_factory):
    with KnowledgeBase.open(tmp_path_factory.mktemp("credit")) as base:
        assert base.ingest(shared / "credit" / "docs").added == 29
        yield base


def test_superseded_rules_drop_out_but_answer_for_their_time(credit):
    old = {
        "个人贷款管理暂行办法.md",
        "流动资金贷款管理暂行办法.md",
        "固定资产贷款管理暂行办法.md",
        "反洗钱法(2006).md",
    }
    assert {d.source for d in credit.documents() if d.status(date.today()) != "in_force"} == old
    assert old <= {d.source for d in credit.library.in_force("policy", date(2023, 1, 1))}


def test_real_rules_are_found_and_verified(credit):
    assert "《个人贷款管理办法》第一章 > 第八条" in [
        hit.citation for hit in credit.search("个人消费贷款最长能贷几年").hits[:1]
    ]
    true = credit.verify("个人消费贷款的期限最长为60个月")
    assert (true.verdict, true.claims[0].evidence[0].path[-1].label) == ("supported", "第八条")
    assert credit.verify("个人消费贷款的期限最长为十年").verdict == "contradicted"
