"""The labelled sets point at articles that exist, and their splits stay apart."""

import json
from itertools import combinations
from pathlib import Path

import pytest

from yiju.ingest.read import outline
from yiju.retrieval.settings import Settings

ROOT = Path(__file__).parents[2]
BANK = ROOT / "corpora"
CREDIT = ROOT / "benchmarks" / "data" / "credit"
SPLITS = [BANK / "eval" / "dev", CREDIT / "dev", CREDIT / "unread"]


def items(split, name):
    lines = (split / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def gold(split):
    rows = items(split, "queries") + items(split, "claims")
    return {(entry["doc"], entry["article"]) for row in rows for entry in row["gold"]}


def missing(wanted, files, home):
    settings = Settings(home=home)
    cited = {doc for doc, _ in wanted}
    return wanted - {
        (file.stem, chunk.path[-1].label)
        for file in files
        if file.stem in cited
        for chunk in outline(file.name, file.read_bytes(), settings).chunks
        if chunk.path
    }


def test_every_gold_article_of_the_bank_exists(tmp_path):
    files = [*(BANK / "policy").iterdir(), *(BANK / "product").iterdir()]
    assert missing(gold(BANK / "eval" / "dev"), files, tmp_path) == set()


def test_every_gold_article_of_the_real_texts_exists(shared, tmp_path):
    wanted = gold(CREDIT / "dev") | gold(CREDIT / "unread")
    assert missing(wanted, (shared / "credit" / "docs").iterdir(), tmp_path) == set()


def test_no_article_is_gold_in_two_splits(shared):
    splits = [shared / "credit" / "dev", CREDIT / "dev", CREDIT / "unread"]
    for one, other in combinations(splits, 2):
        assert gold(one) & gold(other) == set()


@pytest.mark.parametrize("split", SPLITS, ids=["bank", "dev", "unread"])
def test_only_insufficient_claims_lack_gold(split):
    for claim in items(split, "claims"):
        assert claim["label"] in {"supported", "contradicted", "insufficient"}
        assert bool(claim["gold"]) == (claim["label"] != "insufficient"), claim["id"]


def test_ids_are_unique_across_the_sets():
    ids = [
        row["id"]
        for split in SPLITS
        for name in ("queries", "claims")
        for row in items(split, name)
    ]
    assert len(ids) == len(set(ids))
