from datetime import date

import pytest

from yiju.api import KnowledgeBase
from yiju.retrieval.documents import Collection
from yiju.retrieval.errors import InvalidInput
from yiju.retrieval.scope import Scope
from yiju.retrieval.search.engine import search
from yiju.retrieval.search.windows import window

FILLER = "经办机构应当建立台账，逐笔登记，按季核对。"
RULES = {
    "个人贷款细则": {
        3: "借款人应当年满十八周岁。",
        13: "贷款期限不得超过五年，本细则第三条和《对公贷款细则》第三十条、民法典第三十条另有规定的除外。",
        14: FILLER * 25 + "农户以林权抵押的，应当投保森林火灾保险。" + FILLER * 2,
        30: "本细则由零售部解释。",
    },
    "对公贷款细则": {
        3: "流动资金贷款不得用于股权投资。",
        13: "供应链订单融资（以下简称链捷融）由分行受理。",
        20: "链捷融的保证金不低于百分之二十。",
        30: "单笔超过五十万元的，采用受托支付。",
    },
}


def add(base, title, articles, **options):
    lines = [f"第{n}条 {articles.get(n, '备用。')}" for n in range(1, max(articles) + 1)]
    name = f"{title}{options.get('effective', '')}.md"
    report = base.ingest_bytes(name, "\n\n".join([f"# {title}", *lines]).encode(), **options)
    assert report.added + report.updated == 1, report


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    with KnowledgeBase.open(tmp_path_factory.mktemp("rules")) as base:
        for (title, articles), line in zip(RULES.items(), ("零售", "对公"), strict=True):
            add(base, title, articles, tags={"branch": "上海", "line": line})
        yield base


def cited(result):
    return [(hit.document, hit.path[-1].label) for hit in result.hits]


@pytest.mark.parametrize(
    "query",
    [
        "《个人贷款细则》第3条",
        "《个人贷款细则》第三条",
        "个贷细则第３条说的什么",
        "《個貸細則》第三條",
        "个人贷款细则 3条",
    ],
)
def test_a_cited_article_resolves_exactly(rules, query):
    result = rules.search(query)
    assert cited(result) == [("个人贷款细则", "第3条")]
    assert result.answerable
    assert result.hits[0].score == 1


@pytest.mark.parametrize(
    ("query", "note"),
    [("《个人贷款细则》第99条", "has no 第99条"), ("《信用卡章程》第3条", "called 《信用卡章程》")],
)
def test_a_missing_article_or_document_is_said_to_be_missing(rules, query, note):
    result = rules.search(query)
    assert (result.answerable, result.hits) == (False, [])
    assert note in result.notes[0]


def test_several_citations_and_a_question_beside_them(rules):
    both = rules.search("《个人贷款细则》第3条、第13条和《对公贷款细则》第30条")
    assert [label for _, label in cited(both)] == ["第3条", "第13条", "第30条"]
    mixed = rules.search("除了《个人贷款细则》第3条，流动资金贷款能不能用于股权投资")
    assert cited(mixed)[:2] == [("个人贷款细则", "第3条"), ("对公贷款细则", "第3条")]


def test_an_article_of_something_else_is_not_looked_up(rules):
    result = rules.search("个人贷款合同第3条约定的期限有效吗", fast=True)
    assert (result.notes, result.hits[0].score < 1) == ((), True)


@pytest.mark.parametrize(
    "query", ["Trade Finance Policy 3.2", "section 3.2 of the trade finance policy"]
)
def test_an_english_section_resolves(bank, query):
    assert {hit.path[-1].label for hit in bank.search(query).hits} == {"3.2"}


def test_keywords_alone_find_a_phrase_and_nothing_without_it(rules):
    options = {"recall": "bm25", "fast": True, "rewrite": False}
    assert cited(rules.search("股权投资", **options)) == [("对公贷款细则", "第3条")]
    assert rules.search("量子纠缠", **options).hits == []


def test_filters_only_narrow(rules):
    for filters in ({"branch": "深圳"}, {"branch": "深圳", "line": "对公"}):
        result = rules.search("股权投资", filters=filters)
        assert (result.hits, result.answerable) == ([], False)
    assert {title for title, _ in cited(rules.search("股权投资", filters={"line": "零售"}))} == {
        "个人贷款细则"
    }
    assert rules.search("《对公贷款细则》第3条", filters={"line": "零售"}).hits == []
    with pytest.raises(InvalidInput):
        rules.search("股权投资", filters={"branch": ""})


@pytest.mark.parametrize("fast", [False, True])
def test_more_hits_only_lengthen_the_list_and_the_threshold_is_on_the_score(bank, fast):
    query = "贷款逾期了怎么办"
    few, more, most = (bank.search(query, top=top, fast=fast).hits for top in (3, 8, 100))
    assert few == more[:3]
    assert more == most[:8]
    scores = [hit.score for hit in most]
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] < scores[0] <= 1
    assert bank.search(query, top=8, fast=fast, min_score=few[-1].score).hits == few


def test_one_version_answers_on_each_day(base):
    text = "为规范押品管理，防范信用风险，根据有关法律法规，制定本办法。"
    add(base, "押品管理办法", {1: text, 2: "抵押率不得超过70%。"}, effective="2023-01-01")
    add(base, "押品管理办法", {1: text, 2: "抵押率不得超过60%。"}, effective="2025-07-01")

    def caps(query, as_of=None):
        return [hit for hit in base.search(query, as_of=as_of).hits if "%" in hit.text]

    [old], [new] = (caps("抵押率上限", day) for day in (date(2025, 6, 30), date(2025, 7, 1)))
    assert ("70%" in old.text, "60%" in new.text) == (True, True)
    assert base.resolve(old.ref).text == old.text
    for asked in ("旧版押品管理办法的抵押率上限", "2023年的《押品管理办法》第2条"):
        assert [hit.ref for hit in caps(asked)] == [old.ref]
        assert "earlier text" in base.search(asked).notes[0]
        assert old.ref not in [hit.ref for hit in search(base.library, asked).hits]
    for current in ("以前的贷款按押品管理办法抵押率多少", "2025年的押品管理办法抵押率"):
        assert [hit.ref for hit in caps(current)] == [new.ref]


def test_text_beyond_the_embedders_reach_is_found_and_reranked(rules):
    result = rules.search("林权抵押要买什么保险")
    assert "森林火灾保险" in result.hits[0].text
    assert "森林火灾保险" in window(result.hits[0], {"农户": 1})
    assert len(window(result.hits[0], {"农户": 1})) < 200


def test_amounts_match_across_spellings(rules):
    assert cited(rules.search("50w", recall="bm25", fast=True))[0] == ("对公贷款细则", "第30条")


def test_a_learnt_term_is_used_but_never_shows_outside_its_scope(rules):
    query = "供应链订单融资的保证金"
    result = rules.search(query)
    assert ("对公贷款细则", "第20条") in cited(result)[:2]
    assert ("链捷融",) in [expansion.means for expansion in result.rewrite.expansions]
    retail = rules.within(Scope(tags={"line": {"零售"}}))
    assert "链捷融" not in retail.search(query, related=True).model_dump_json()
    named = search(retail.library, query, documents=rules.documents())
    assert {hit.document for hit in named.hits} == {"个人贷款细则"}


def test_a_hit_brings_its_siblings_and_what_it_refers_to(rules):
    result = rules.search("《个人贷款细则》第13条", related=True)
    found = {(r.relation, r.passage.document, r.passage.path[-1].label) for r in result.related}
    assert found == {
        ("sibling", "个人贷款细则", "第12条"),
        ("sibling", "个人贷款细则", "第14条"),
        ("reference", "个人贷款细则", "第3条"),
        ("reference", "对公贷款细则", "第30条"),
    }


def test_a_section_brings_its_parent(base):
    text = (
        "# Policy\n\n## 1 Collateral\n\nThis covers land.\n\n### 1.1 Valuation\n\nRevalue yearly.\n"
    )
    base.ingest_bytes("policy.md", text.encode())
    [parent] = base.search("how often to revalue", top=1, related=True).related
    assert (parent.relation, "covers land" in parent.passage.text) == ("parent", True)


@pytest.mark.parametrize("product", ["云易贷", "云易贷尊享版", "云薪贷", "云商贷", "云商抵押贷"])
def test_a_named_product_is_not_confused_with_its_look_alikes(bank, product):
    hits = bank.search(f"{product}最多能贷多少").hits
    assert f"{product}的最高额度" in hits[0].text
    sheets = {hit.document for hit in hits if hit.collection is Collection.PRODUCT}
    assert sheets == {f"云岫银行{product}产品说明书"}


def test_a_products_name_is_never_rewritten(base):
    add(base, "好车贷产品说明书", {1: "好车贷的期限最长三年。"}, into="product")
    assert base.search("好车贷和车贷的期限", fast=True).rewrite.text == "好车贷和汽车贷款的期限"


def test_an_income_question_reaches_the_limit_rule(bank):
    assert any("12倍" in hit.text for hit in bank.search("月收入8000能贷多少").hits)


def test_cases_come_only_when_asked_and_after_the_rules(bank):
    query = "68岁的客户能不能批贷款"
    alone = bank.search(query, top=3)
    both = bank.search(query, ["case", "policy", "product"], top=3)
    assert all(hit.collection.binds for hit in alone.hits)
    assert [hit.collection.binds for hit in both.hits] == [True] * 3 + [False] * 3


def test_a_case_never_makes_a_question_about_rules_answerable(base):
    add(base, "案例", {1: "客户年龄68岁，经特批发放贷款。"}, into="case")
    assert base.search("客户年龄68岁特批发放贷款", "case").answerable
    result = base.search("客户年龄68岁特批发放贷款", ["policy", "case"])
    assert (bool(result.hits), result.answerable) == (True, False)


@pytest.mark.parametrize("fast", [False, True])
def test_answerable_tells_a_covered_question_from_a_foreign_one(bank, fast):
    assert bank.search("申请人年龄最大多少岁", fast=fast).answerable
    for foreign in ("食堂几点开门", "比特币期货的交割规则", "？？？"):
        assert not bank.search(foreign, fast=fast).answerable


def test_explain_shows_each_stage(bank):
    full, fast = (bank.search("提前还款违约金", explain=True, fast=f) for f in (False, True))
    assert [trace.reranked for trace in full.explanation.ranks] == [1, 2, 3, 4, 5]
    assert {"rewrite", "bm25", "vector", "fuse", "rerank"} <= full.explanation.ms.keys()
    assert (fast.explanation.reranked, "rerank" in fast.explanation.ms) == (0, False)


def test_a_rewriter_adds_to_the_original_query(rules):
    def found(query, offered):
        return search(rules.library, query, rewriter=lambda _: offered, recall="bm25", fast=True)

    assert cited(found("zzz", ["股权投资"])) == [("对公贷款细则", "第3条")]
    assert cited(found("股权投资", ["受托支付", ""]))[0] == ("对公贷款细则", "第3条")


def test_a_changed_embedder_is_noticed_and_search_goes_on(rules):
    with KnowledgeBase.open(rules.settings.home, embedder="another/model") as changed:
        result = changed.search("股权投资")
    assert cited(result)[0] == ("对公贷款细则", "第3条")
    assert "yiju reindex" in result.notes[0]


@pytest.mark.parametrize(
    "options",
    [{"query": " \u200b"}, {"query": "贷" * 4001}, {"top": 0}, {"top": 101}, {"min_score": 2}],
)
def test_bad_requests_are_refused(rules, options):
    with pytest.raises(InvalidInput):
        rules.search(**{"query": "贷款"} | options)


def test_an_empty_base_says_so(base):
    result = base.search("贷款期限")
    assert (result.hits, result.answerable) == ([], False)
    assert "No document" in result.notes[0]
