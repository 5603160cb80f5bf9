import json

import pytest

from support.render import PAGE_BREAK, pdf
from yiju.benchmarks.probes import evaluate
from yiju.retrieval.errors import InvalidInput
from yiju.retrieval.settings import Settings


def test_text_path_and_page_must_all_be_right(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(["第一条 期限不超过五年。", PAGE_BREAK, "可以展期一次。"]))
    probes = [
        ("a.pdf", "可以 展期", ["第一条"], 2),
        ("a.pdf", "可以展期", ["第一条"], 1),
        ("a.pdf", "可以展期", ["第二条"], 2),
        ("a.pdf", "不得展期", ["第一条"], 2),
        ("scan-gone.pdf", "可以展期", [], None),
    ]
    lines = (
        json.dumps(dict(zip(("file", "text", "path", "page"), p, strict=True))) for p in probes
    )
    (tmp_path / "probes.jsonl").write_text("\n".join(lines))
    scores = evaluate(tmp_path, Settings.load(tmp_path))
    assert (scores.overall.accuracy, scores.scans.accuracy, scores.files["a.pdf"].right) == (
        0.2,
        0,
        1,
    )
    assert [m.reason for m in scores.misses[:3]] == [
        "Found on pages [2].",
        "Found under 第一条.",
        "No chunk holds the text.",
    ]


def test_a_malformed_probe_is_named_by_its_line(tmp_path):
    (tmp_path / "probes.jsonl").write_text('\n{"file": "a.pdf"}')
    with pytest.raises(InvalidInput, match="line 2"):
        evaluate(tmp_path, Settings.load(tmp_path))


def test_the_real_files_that_need_no_ocr(shared, tmp_path):
    lines = (shared / "documents/probes.jsonl").read_text("utf-8").splitlines()
    slow = ("scan-", "nfra-1104", "cit-prepayment-return-instructions", "federal", "gbt-3620")
    chosen = [line for line in lines if not json.loads(line)["file"].startswith(slow)]
    for name in {json.loads(line)["file"] for line in chosen}:
        (tmp_path / name).symlink_to(shared / "documents" / name)
    (tmp_path / "probes.jsonl").write_text("\n".join(chosen), "utf-8")
    scores = evaluate(tmp_path, Settings.load(tmp_path))
    assert scores.overall.accuracy >= 0.95, scores.misses
