from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yiju.retrieval.errors import InvalidInput
from yiju.retrieval.numerals import parse_number
from yiju.retrieval.search.articles import number_of, references
from yiju.retrieval.search.glossary import built_in, glossaries
from yiju.retrieval.search.learnt import definitions
from yiju.retrieval.search.rewriting import in_characters, rewrite_query
from yiju.retrieval.settings import Settings


def rewritten(query):
    return rewrite_query(query, [built_in()])


def added(query):
    return {phrase for expansion in rewritten(query).expansions for phrase in expansion.means}


def test_short_forms_are_written_out_and_spoken_wording_is_added():
    assert rewritten("流贷到期还不上能往后延多久").text.startswith("流动资金贷款到期")
    assert "展期" in added("流貸到期還不上能往後延多久")
    assert "额度" in added("月收入8000能贷多少")


@pytest.mark.parametrize(
    "query", ["这个贷款", "物流贷款", "汽车贷款", "住房贷款", "消费贷款", "取消保证"]
)
def test_a_short_form_across_two_words_is_left_alone(query):
    assert rewritten(query).text == query


def test_english_finds_chinese_by_its_longest_phrase():
    assert added("Working-capital LOANS") == {"流动资金贷款"}


@pytest.mark.parametrize("amount", ["50w", "50W", "五十万元", "500,000", "500k", "５０万"])
def test_amounts_are_searched_in_every_spelling(amount):
    query = f"贷款{amount}以上"
    assert all(way in added(query) or way in query for way in ("50万元", "五十万元"))


def test_terms_and_shares_are_searched_in_every_spelling():
    assert {"五年", "5年", "六十个月"} <= added("期限60个月")
    assert {"70%", "百分之七十"} <= added("抵押率七成")


@given(st.decimals(0, 9999, places=2))
def test_numbers_in_characters_read_back(value: Decimal):
    assert parse_number(in_characters(value)) == value


@given(st.text(alphabet="流贷个这的ßİ50wk万第条《》+ .,", max_size=30))
def test_any_query_can_be_rewritten(query):
    assert all(expansion.means for expansion in rewritten(query).expansions)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_a_users_glossary_is_read_as_typed_and_wins(home, encoding):
    home.mkdir()
    text = (
        "# 本行自己的说法\r\n\r\n快贷，闪贷 ＝ 云易贷\r\n个贷 = 个人信贷\r\n压降 > 退出、收回\r\n"
    )
    (home / "glossary.txt").write_bytes(text.encode(encoding))
    found = rewrite_query("闪贷和个贷怎么压降", glossaries(Settings.load(home)))
    assert found.text == "云易贷和个人信贷怎么压降"
    assert any("收回" in "".join(expansion.means) for expansion in found.expansions)


def test_a_bad_glossary_line_is_named(home):
    home.mkdir()
    (home / "glossary.txt").write_text("a = b\n只有一边 =\n", "utf-8")
    with pytest.raises(InvalidInput, match=r"glossary\.txt, line 2"):
        glossaries(Settings.load(home))


def test_documents_teach_their_own_terms():
    text = (
        "第一条 为规范供应链订单融资（以下简称“链捷融”），制定本办法。"
        "第二条 本办法所称合格押品，包括住宅、商铺和定期存单等。"
        'A Designated Trade Officer ("DTO") signs. The bank (XYZ) agrees.'
    )
    learnt = {(entry.said, entry.means[0]) for entry in definitions(text)}
    assert {("链捷融", "供应链订单融资"), ("供应链订单融资", "链捷融")} <= learnt
    assert {("商铺", "合格押品"), ("dto", "Designated Trade Officer")} <= learnt
    assert "xyz" not in dict(learnt)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("第八条和第 13 條", ["8", "13"]),
        ("民法典673条", ["673"]),
        ("第一千零一条之一", ["1001-1"]),
        ("Article 5 and rule 3.2.1 say", ["5", "3.2.1"]),
        ("第3.2条", ["3.2"]),
        ("有三条规定，3条件，利率3.5%以上", []),
    ],
)
def test_references_in_any_numeral_style(text, numbers):
    assert [reference.number for reference in references(text)] == numbers


def test_labels_have_the_same_numbers():
    labels = ["第八条", "第8条", "Article 8", "8.", "第八章", "第八条之一", "3.2"]
    assert [number_of(label) for label in labels] == ["8", "8", "8", "8", "", "8-1", "3.2"]
