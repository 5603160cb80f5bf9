import json

import pytest

from yiju.benchmarks.claims import evaluate, load_claims
from yiju.retrieval.errors import InvalidInput


def write(folder, rows):
    (folder / "claims.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")


def test_scores(tmp_path):
    labels = ["supported", "supported", "contradicted", "insufficient"]
    write(
        tmp_path, [{"claim": str(n), "label": label, "kind": "k"} for n, label in enumerate(labels)]
    )
    verdicts = ["supported", "insufficient", "supported", "insufficient"]
    scores = evaluate(load_claims(tmp_path), lambda item: verdicts[int(item.claim)])
    assert scores.metrics == {"accuracy": 0.5, "true_confirmed": 0.5, "untrue_passed": 0.5}
    assert scores.confusion["contradicted"]["supported"] == 1
    assert (scores.by_kind["k"].right, scores.by_kind["k"].passed) == (2, 2)
    assert [miss.claim for miss in scores.misses] == ["1", "2"]


def test_an_unknown_label_is_refused(tmp_path):
    write(tmp_path, [{"claim": "x", "label": "true"}])
    with pytest.raises(InvalidInput, match="claim 1"):
        load_claims(tmp_path)
