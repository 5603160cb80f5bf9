import math
import shutil
from collections import Counter

import pytest
from qdrant_client import QdrantClient
from rank_bm25 import BM25Okapi

from support.rules import caps, put, rule
from yiju.api import KnowledgeBase
from yiju.retrieval import terms
from yiju.retrieval.models.roles import Embedder
from yiju.retrieval.store.embedded import EmbeddedQdrant
from yiju.retrieval.store.index import Point, Sparse
from yiju.retrieval.store.served import ServedQdrant


@pytest.fixture(params=["embedded", "client in local mode"])
def engine(request, tmp_path):
    made = (
        EmbeddedQdrant(tmp_path)
        if request.param == "embedded"
        else ServedQdrant(QdrantClient(":memory:"), "yiju")
    )
    made.open("a-1")
    yield made
    made.close()


@pytest.mark.filterwarnings("ignore:Payload indexes")
def test_engine_contract(engine):
    assert engine.held() == {}
    points = [
        Point(10, 1, [1.0, 0.0], Sparse([1, 2], [1.0, 1.0])),
        Point(11, 1, [0.6, 0.8], Sparse([2], [2.0])),
        Point(20, 2, [0.0, 1.0], Sparse([3], [1.0])),
    ]
    engine.apply([], [points[:2], points[1:]])
    assert engine.held() == {1: 2, 2: 1}
    assert [key for key, _ in engine.nearest([0.0, 1.0], [1, 2], 2)] == [20, 11]
    assert [key for key, _ in engine.nearest([0.0, 1.0], [1], 5)] == [11, 10]
    assert [key for key, _ in engine.nearest(Sparse([2], [1.0]), [1, 2], 5)] == [11, 10]
    engine.apply([1], [])
    assert engine.held() == {2: 1}
    engine.open("a-2")
    assert engine.held() == {}


def test_keyword_scores_agree_with_rank_bm25(bank):
    class Lucene(BM25Okapi):
        def _calc_idf(self, nd):
            self.idf = {
                word: math.log(1 + (self.corpus_size - n + 0.5) / (n + 0.5))
                for word, n in nd.items()
            }

    shelf = bank.library.shelf("product")
    hits = [hit for document in shelf.documents() for hit in shelf.clauses(document)]
    corpus = [
        terms.terms(terms.search_text(hit.document, hit.path, hit.context, hit.text))
        for hit in hits
    ]
    oracle = Lucene(corpus, k1=terms.K1, b=terms.B)
    oracle.avgdl = shelf.store.catalog.snapshot().state.average_terms
    query = terms.terms("云商贷的贷款期限")
    ours = [score for _, score in shelf.sparse(Counter(query), shelf.documents(), 10)]
    assert ours == pytest.approx(sorted(oracle.get_scores(query), reverse=True)[:10], rel=1e-3)


def largest(folder):
    return max(
        (file for file in folder.rglob("*") if file.is_file()), key=lambda file: file.stat().st_size
    )


@pytest.mark.parametrize(
    "harm",
    [
        shutil.rmtree,
        lambda folder: largest(folder).write_bytes(b"cut short"),
        lambda folder: [
            file.write_bytes(b"\xff" * file.stat().st_size) for file in folder.rglob("*.json")
        ],
    ],
    ids=["deleted", "truncated", "overwritten"],
)
def test_a_lost_index_is_rebuilt_without_embedding(base, tmp_path, home, monkeypatch, harm):
    put(base, tmp_path, "a.md", rule())
    base.close()
    harm(home / "index")
    monkeypatch.delattr(Embedder, "passages")
    assert caps(base) == ["70%"]


def test_a_whole_index_is_reused(base, tmp_path, monkeypatch):
    put(base, tmp_path, "a.md", rule())
    base.close()
    monkeypatch.delattr(EmbeddedQdrant, "apply")
    assert caps(base) == caps(base) == ["70%"]
    base.close()
    assert caps(base) == ["70%"]


def test_an_index_deleted_while_open_is_rebuilt(base, tmp_path, home):
    put(base, tmp_path, "a.md", rule())
    shutil.rmtree(home / "index")
    put(base, tmp_path, "b.md", rule("汽车贷款办法", "80%"))
    assert caps(base) == ["70%", "80%"]


def test_another_process_writes_while_this_one_holds_the_index(base, tmp_path, cli):
    put(base, tmp_path, "a.md", rule())
    (tmp_path / "b.md").write_text(rule(cap="60%", last="本办法自2025年7月1日起施行。"))
    assert cli("ingest", tmp_path / "b.md", "--into", "policy", "--json").json["added"] == 1
    assert caps(base) == ["60%"]


def test_a_new_embedder_takes_over_only_at_reindex(base, tmp_path, home):
    put(base, tmp_path, "a.md", rule())
    other = "sentence-transformers/all-MiniLM-L6-v2"

    def best(opened):
        shelf = opened.library.shelf("policy")
        found = shelf.dense("住宅抵押率不得超过70%", shelf.documents(), 1)
        return shelf.store.catalog.snapshot().state.embedder, shelf.hits([found[0][0]])[0].path[
            -1
        ].label

    with KnowledgeBase.open(home, embedder=other) as changed:
        old, during = (base.settings.embedder, "第二条"), []
        assert best(changed) == old
        assert changed.reindex(lambda *_: during.append(best(base))) == len(
            base.library.shelf("policy").clauses(base.documents()[0])
        )
        assert during == [old]
        assert best(changed) == best(base) == (other, "第二条")


def test_the_same_on_postgres(tmp_path, home, postgres_url):
    with KnowledgeBase.open(home, database_url=postgres_url) as base:
        put(base, tmp_path, "a.md", rule())
        new = put(base, tmp_path, "b.md", rule(cap="60%", last="本办法自2025年7月1日起施行。"))
        assert (caps(base), caps(base, collection="case")) == (["60%"], [])
        base.delete("policy", new.id)
        assert (base.reindex(), caps(base)) == (0, ["70%"])
    assert not list(home.glob("*.db"))
