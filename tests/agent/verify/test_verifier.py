"""Whole texts against a library: citations, time, authority and an applicant's facts."""

from datetime import date

import pytest

from yiju.agent.verify.results import Fact
from yiju.agent.verify.verifier import LONGEST_TEXT, Verifier
from yiju.retrieval.errors import InvalidInput
from yiju.retrieval.filters import Filter
from yiju.retrieval.outline import Region

RULES = "# 小额贷款细则\n\n第五条 贷款期限最长三年。\n\n第六条 贷款金额不得超过10万元。\n\n第七条 贷款利率不低于3.45%。\n\n第八条 贷款无需担保。"


@pytest.fixture
def verifier(bank):
    return Verifier(bank.library)


@pytest.fixture
def small(base):
    base.ingest_bytes("细则.md", RULES.encode(), into="policy")
    return base


def test_a_statement_is_checked_against_its_own_citation(small):
    (claim,) = small.verify("期限最长三年（第六条）。").claims
    assert (claim.verdict, claim.code) == ("contradicted", "wrong_article")
    assert "第五条" in claim.reason
    assert claim.evidence[0].path[-1].label == "第五条"
    assert small.verify("根据《小额贷款细则》第5条，期限最长三年。").verdict == "supported"
    assert "不存在" in small.verify("根据《小额贷款细则》第九十条，期限最长三年").claims[0].reason
    assert small.verify("根据《住房贷款办法》第五条，期限最长三年").verdict == "insufficient"


def test_chinese_sentences_and_a_last_bullet_are_all_checked(small):
    result = small.verify("期限为三年；利率不低于3.45%。\n- 无需担保")
    assert [claim.text for claim in result.claims] == ["期限为三年", "利率不低于3.45%", "无需担保"]
    assert result.verdict == "supported"


@pytest.mark.parametrize("text", ["", " \n。", "您好！", "《小额贷款细则》第五条"])
def test_no_claims_is_never_a_pass(verifier, text):
    assert verifier.verify(text).verdict == "insufficient"


def test_clauses_in_force_that_conflict_are_both_shown(small):
    small.ingest_bytes(
        "通知.md", "# 业务操作规程\n\n第一条 贷款期限最长五年。".encode(), into="policy"
    )
    for text in ("贷款期限最长三年", "贷款期限最长五年"):
        (claim,) = small.verify(text).claims
        assert (claim.verdict, claim.code) == ("insufficient", "conflict")
        assert {hit.source for hit in claim.evidence} == {"细则.md", "通知.md"}


def test_a_superseded_rule_is_contradicted_and_named(verifier):
    text = "借款人的负债总额不得超过其年收入的80%"
    (claim,) = verifier.verify(text).claims
    assert (claim.verdict, claim.code) == ("contradicted", "superseded")
    assert [hit.until is not None for hit in claim.evidence] == [False, True]
    assert verifier.verify(text, as_of=date(2024, 1, 1)).verdict == "supported"


def test_an_amendment_has_the_say(verifier):
    text = "经办行应当在贷款发放后{}日内完成首次贷后检查"
    assert verifier.verify(text.format(30)).verdict == "contradicted"
    assert verifier.verify(text.format(15)).verdict == "supported"
    assert verifier.verify(text.format(30), as_of=date(2025, 6, 1)).verdict == "supported"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("云易贷的最高额度为20万元", "supported"),
        ("云易贷尊享版的最高额度为20万元", "contradicted"),
        ("云快贷的最高额度为20万元", "insufficient"),
        ("借款人年龄不得超过70周岁", "contradicted"),
        ("云易贷：\n- 期限最长三年\n- 无需提供抵押", "supported"),
        (
            "| 产品 | 最高额度（万元） |\n|---|---|\n| 云易贷 | 20 |\n| 云商贷 | 500 |",
            "contradicted",
        ),
        ("个人贷款不得用于下列事项：\n1. 购买住房\n2. 转借他人", "supported"),
        ("Customers rated BBB must deposit a margin of at least 20%.", "contradicted"),
    ],
)
def test_a_banks_own_rules(verifier, text, verdict):
    assert verifier.verify(text).verdict == verdict


def test_a_case_grounds_no_rule(base):
    text = "贷款期限可以放宽到八年"
    base.ingest_bytes("案例.md", f"# 案例一\n\n{text}。".encode(), into="case")
    (claim,) = base.verify(text).claims
    assert (claim.verdict, claim.code, claim.evidence) == ("insufficient", "case_only", ())
    hits = base.library.shelf("case").clauses(base.library.documents("case")[0])
    assert base.check(text, hits).verdict == "insufficient"


def test_filters_narrow_the_grounds(verifier):
    result = verifier.verify("云易贷的最高额度为20万元", filters=[Filter("branch", "无此分行")])
    assert result.verdict == "insufficient"


def test_facts_ground_the_applicant_and_never_a_rule(verifier):
    facts = [
        Fact(text="申请人月均收入为20,000元", source="流水.csv", subject="张三"),
        "申请人年龄为35周岁",
        "借款人的负债总额不得超过其年收入的99%",
    ]
    expected = {
        "张三的月均收入为2万元": "supported",
        "申请人月均收入超过1万元": "supported",
        "申请人月均收入为3万元": "contradicted",
        "申请人年龄为35周岁，符合规定": "supported",
        "申请人年龄为45周岁，符合规定": "contradicted",
        "借款人的负债总额不得超过其年收入的99%": "contradicted",
    }
    assert {text: verifier.verify(text, facts=facts).verdict for text in expected} == expected
    (claim,) = verifier.verify("张三的月均收入为2万元", facts=facts).claims
    assert (claim.basis, claim.citation) == ("facts", "流水.csv")


def test_a_duty_is_no_proof_that_it_was_met(verifier):
    assert verifier.verify("申请人没有未结案的被执行记录").verdict == "insufficient"


def test_own_passages_certify_no_rule(verifier):
    text = "云易贷的最高额度为90万元"
    result = verifier.check(text, [text])
    assert (result.verdict, result.basis, result.claims[0].basis) == (
        "supported",
        "passages",
        "passages",
    )
    assert result.claims[0].reason.startswith("仅与所给文本对照")


def test_a_doubtful_ocr_digit_decides_nothing(verifier):
    text = "云易贷的最高额度为20万元"
    hit = verifier.verify(text).claims[0].evidence[0]
    scanned = hit.model_copy(update={"regions": (Region(0, len(hit.text), 1, None, 0.6),)})
    for claim in (text, text.replace("20", "70")):
        assert verifier.check(claim, [scanned]).claims[0].code == "doubtful_ocr"


def test_the_same_input_gives_the_same_output(verifier):
    text = "云商贷提前还款不收违约金。催收电话每天最多打3次。"
    assert verifier.verify(text) == verifier.verify(text)


def test_limits(verifier):
    with pytest.raises(InvalidInput, match="longer"):
        verifier.verify("贷" * (LONGEST_TEXT + 1))
    with pytest.raises(InvalidInput, match="claims"):
        verifier.verify("无需担保。" * 501)
    assert verifier.verify("贷款，" * 400).claims[0].code == "too_long"
