import json

import pytest

from yiju.benchmarks.evaluation import Evaluation
from yiju.benchmarks.metrics import estimate, per_question
from yiju.benchmarks.questions import Question, article_id
from yiju.benchmarks.report import render
from yiju.retrieval.errors import InvalidInput
from yiju.retrieval.models.roles import Embedder

PASSAGES = {
    "a": "A mortgage may run for thirty years.",
    "b": "Card fees are waived in the first year.",
    "c": "Filler text. " * 400 + "Guarantors sign in person.",
}


def write_beir(folder, passages=PASSAGES):
    (folder / "qrels").mkdir(parents=True, exist_ok=True)
    queries = {
        "1": "How long can a mortgage run?",
        "2": "Must guarantors sign in person?",
        "3": "<b>zebra</b>",
    }
    for name, rows in (("corpus", passages), ("queries", queries)):
        (folder / f"{name}.jsonl").write_text(
            "\n".join(
                json.dumps({"_id": key, "title": "", "text": text}) for key, text in rows.items()
            )
        )
    (folder / "qrels/dev.tsv").write_text(
        "query-id\tcorpus-id\tscore\n1\ta\t1\n2\tc\t1\n3\tabsent\t1\n"
    )
    return folder


def test_metrics_by_hand():
    questions = [
        Question("1", "", {"a": 1, "b": 1}),
        Question("2", "", {"c": 1}),
        Question("3", "", {}),
    ]
    values = per_question(questions, {"1": ["x", "a"], "3": ["a"]})
    assert (values["hit@5"], values["mrr@10"], values["recall@10"]) == ([1, 0], [0.5, 0], [0.5, 0])
    found = estimate([0, 1] * 50)
    assert (found.low, found.value, found.high) == pytest.approx((0.4, 0.5, 0.6), abs=0.02)


def test_an_article_is_the_same_however_it_is_spelled():
    assert (
        article_id("a b", "第 8 条")
        == article_id("a b", "第八條")
        != article_id("a b", "第八条之一")
    )


def test_a_beir_set_with_ablation_run_file_comparison_gate_and_report(base, tmp_path, monkeypatch):
    folder, run = write_beir(tmp_path / "set"), tmp_path / "run.txt"
    results = Evaluation(base, folder, ablation=True, run=run).results()
    assert results.metrics["hit@1"] == pytest.approx(2 / 3, abs=0.001)
    assert list(results.parts["search"]["others"]) == ["BM25", "vector", "hybrid", "+ rerank"]
    assert run.read_text().startswith("1 Q0 a 1 ")
    assert results.shortfalls({"hit@5": 0.6}, {}) == []
    assert results.shortfalls({"hit@5": 0.7}, {}) == ["hit@5 is 0.6667, under 0.7"]
    page = render(results)
    assert "&lt;b&gt;zebra" in page
    assert "<svg" in page
    assert base.documents() == []

    monkeypatch.delattr(Embedder, "passages")  # the second run must reuse the vectors
    run.write_text("1 Q0 a 1 1.0 other")
    again = Evaluation(base, folder, compare=run).results()
    assert again.parts["search"]["difference"]["hit@5"]["value"] == pytest.approx(1 / 3, abs=0.001)


def test_a_changed_corpus_replaces_the_cached_one(base, tmp_path):
    Evaluation(base, write_beir(tmp_path / "set"), fast=True).results()
    changed = Evaluation(
        base, write_beir(tmp_path / "set", {"b": PASSAGES["b"]}), fast=True
    ).results()
    assert changed.metrics["hit@5"] == 0


def test_an_unknown_split_is_named(base, tmp_path):
    with pytest.raises(InvalidInput, match="It has: dev"):
        Evaluation(base, write_beir(tmp_path / "set"), split="test").results()


def test_the_shipped_set_on_ones_own_base_beside_the_stock_stack(own_bank, cli):
    ran = cli(
        "eval",
        "--own",
        "--stock",
        "--only",
        "search",
        "--sample",
        "4",
        "--at-least",
        "hit@5=1.01",
        "--json",
    )
    assert ran.returncode == 1
    assert ran.json["metrics"]["hit@5"] >= 0.6
    assert ran.json["search"]["others"]["stock"]["metrics"]["hit@5"] > 0
