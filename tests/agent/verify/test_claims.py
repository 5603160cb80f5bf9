import pytest
from hypothesis import given
from hypothesis import strategies as st

from yiju.agent.verify.citations import find_citations
from yiju.agent.verify.claims import split
from yiju.agent.verify.provisions import provisions


def texts(text):
    return [text[claim.start : claim.end] for claim in split(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "期限为三年；利率不低于3.45%。\n- 无需担保",
            ["期限为三年", "利率不低于3.45%", "无需担保"],
        ),
        ("流贷不得用于股权投资，但可以用于分红。", ["流贷不得用于股权投资", "但可以用于分红"]),
        ("金额不超过30万元的，经同意可以自主支付。", ["金额不超过30万元的，经同意可以自主支付"]),
        ("某笔贷款已逾期300天，应归为可疑类。", ["某笔贷款已逾期300天，应归为可疑类"]),
        ("The cap is 3.5%. Mr. Li must sign.", ["The cap is 3.5%", "Mr. Li must sign"]),
        ("| 产品 | 额度（万元） |\n|---|---|\n| 云易贷 | 20 |", ["20"]),
        ("您好！额度最高1,200元", ["额度最高1,200元"]),
    ],
)
def test_splitting(text, expected):
    assert texts(text) == expected


def test_a_left_out_subject_is_carried_over():
    assert split("云易贷的额度最高20万元，且无需担保")[1].subject == "云易贷"


def test_items_take_the_ban_of_their_lead_in():
    claims = split("贷款不得用于：\n1. 购房\n2. 炒股")
    assert [claim.conclusion.mode for claim in claims] == ["forbid", "forbid"]


@pytest.mark.parametrize(
    ("text", "title", "labels"),
    [
        ("根据《个人贷款管理办法》第八条，期限不超过五年", "个人贷款管理办法", ("第八条",)),
        ("担保制度解释第44条规定，法院不支持", "担保制度解释", ("第44条",)),
        ("期限最长三年（第六条）", "", ("第六条",)),
        ("期限最长三年[《细则》第二章 > 第四条]", "细则", ("第四条",)),
        ("Under section 3.4 of the Trade Policy, it must end", "Trade Policy", ("3.4",)),
    ],
)
def test_citations_are_found_and_blanked(text, title, labels):
    blanked, (citation,) = find_citations(text)
    assert (citation.title, citation.labels) == (title, labels)
    assert len(blanked) == len(text)
    assert labels[0] not in blanked


def test_a_cross_reference_is_no_citation():
    assert not find_citations("应当受托支付，但本办法第三十六条规定的情形除外")[1]


def test_a_clause_falls_into_its_narrowest_provisions():
    clause = (
        "第八条 消费贷款期限不得超过五年；经营贷款一般不超过五年，回收周期较长的，最长不超过十年。"
    )
    assert [clause[p.start : p.end] for p in provisions(clause)] == [
        "消费贷款期限不得超过五年",
        "经营贷款一般不超过五年",
        "回收周期较长的，最长不超过十年",
    ]


def test_items_rows_and_exceptions_read_alone():
    assert (
        provisions("下列财产不得抵押：\n（一）土地所有权；")[-1].text
        == "下列财产不得抵押：土地所有权"
    )
    assert provisions("BBB | 800", "评级 | 限额（万元）")[0].text == "评级 BBB，限额 800万元"
    (only,) = provisions("不得采集收入信息。但是，取得书面同意的除外。")
    assert only.phrases[-1].role == "exception"


PIECES = "不得 可以 应当 未 的 ， 。 ； ： \n | （ ） （一） 但 除外 第八条 《 》 五年 30% 以上 不超过 银行 由 贷款 not if . , 下列 -"


@given(st.lists(st.sampled_from([*PIECES.split(" "), " "]), max_size=25).map("".join))
def test_any_text_gives_spans_inside_it(text):
    found = [*split(find_citations(text)[0]), *provisions(text)]
    assert all(0 <= each.start < each.end <= len(text) for each in found)
