from hypothesis import given
from hypothesis import strategies as st

from yiju.retrieval.outline import Heading
from yiju.retrieval.terms import embedding_text, search_text, terms
from yiju.retrieval.text import fold, unify


def test_look_alike_characters_fold_together():
    assert fold("借款\u2f08") == fold("借\u200b款人") == "借款人"
    assert fold("\u2ed3期\u2edb险") == "长期风险"
    assert fold("貸款帳戶ＬＰＲ５０％") == "贷款账户lpr50%"
    assert unify("ＬＰＲ") == "LPR"


def test_chinese_gives_words_and_pairs():
    assert {"股权", "投资", "~权投"} <= set(terms("流动资金贷款不得用于股权投资"))
    assert terms("总 则") == terms("总则")


def test_english_is_stemmed_and_keeps_its_numbers():
    assert terms("The Borrower’s repayments") == terms("borrowers repayment")
    assert {"3.2.1", "500000"} <= set(terms("Rule 3.2.1: CNY 500,000"))


def test_headings_are_indexed_but_only_a_clauses_own_is_embedded():
    path = (Heading("第二章", "额度"), Heading("3.1", "Valuation"))
    assert search_text("押品办法", path, "", "x").split() == [
        "押品办法",
        "额度",
        "Valuation",
        "3.1",
        "x",
    ]
    assert embedding_text("押品办法", path, "", "3.1 Valuation\nYearly.") == "Valuation Yearly."


@given(st.text(st.characters(), max_size=40))
def test_any_text_has_terms_that_can_be_stored(text):
    assert all(term and term.encode() for term in terms(text + "\ud800\0"))
