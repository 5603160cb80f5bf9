"""Rules against the clauses in force, as policy changes."""

from datetime import date
from decimal import Decimal

import pytest

from support.review import applicant, copy_of, files, flags, revised_policy
from support.rules import rule
from yiju.agent.jobs import close_jobs
from yiju.agent.review.cases import Cases
from yiju.agent.rules.calculators import Calculator
from yiju.agent.rules.grounds import check_rules, stale_rules
from yiju.agent.rules.rulebook import SHIPPED, parse_rules
from yiju.retrieval.errors import NotFound, Unavailable

TEXT = SHIPPED.read_text("utf-8")
DEBT = "借款人的负债总额不得超过其年收入的70%。"
NOTICE = "# 关于调整个人信贷政策的通知\n\n云岫银发〔2026〕3号\n\n发文机关：云岫银行股份有限公司\n\n一、{}\n\n二、本通知自2026年2月1日起施行。\n"


def stale(base, text=TEXT, as_of=None):
    return {
        key: g.stale
        for key, g in check_rules(base.library, parse_rules(text), as_of).items()
        if g.stale
    }


@pytest.fixture(scope="module")
def changing(bank, tmp_path_factory):
    with copy_of(bank, tmp_path_factory.mktemp("policy"), review={"similar_cases": 0}) as base:
        yield base
        close_jobs()


@pytest.fixture
def add(changing):
    """Ingests a policy, and takes it out again after the test."""
    added = []

    def ingest(data):
        report = changing.ingest_bytes("新规.md", data, into="policy")
        added.append(report.files[0].document.id)
        return report

    yield ingest
    for key in added:
        changing.delete("policy", key)


def test_the_shipped_rules_fit_the_policy_in_force_and_not_the_one_before(bank):
    assert not stale(bank)
    assert stale(bank, as_of=date(2025, 2, 1))["debt-to-income"] == "reworded"


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ('"<= 70%"', '"<= 75%"', {"debt-to-income": "figure"}),
        ('"<= 70%"', '"< 70%"', {"debt-to-income": "figure"}),
        ("70%", "75%", {"debt-to-income": "reworded"}),
        (
            'measure = "enquiries_3m"\ncondition = "<= 6"',
            'measure = "enquiries_6m"\ncondition = "<= 6"',
            {"enquiries": "figure"},
        ),
        ("》第十六条", "》第十五条", {"repayment-to-income": "reworded"}),
        ("》第十六条", "》第16条", {}),
        ("》第十六条", "》第四章 > 第十六条", {}),
        ("》第十六条", "》第九十条", {"repayment-to-income": "no_article"}),
        ("points = 10", "points = -10", {"score-enquiries": "figure"}),
        ('value = "50个基点"', 'value = "120个基点"', {"add-on-b": "figure"}),
        ("结清部分负债", "把负债降到80%以下", {"debt-to-income": "advice"}),
    ],
)
def test_an_edit_that_departs_from_the_clause_is_stale(bank, old, new, found):
    assert old in TEXT
    assert stale(bank, TEXT.replace(old, new)) == found


def test_a_new_figure_makes_the_rule_stale_and_sends_cases_to_a_person_until_mended(changing, add):
    report = add(revised_policy(DEBT, DEBT.replace("70%", "60%")))
    (named,) = report.stale_rules
    assert named.startswith("debt-to-income") and "60%" in named
    assert not stale(changing, as_of=date(2025, 12, 31))
    cases, person = Cases(changing.library), applicant(debt=9_360_000)  # 65%
    for each in (person, applicant(debt=14_400_000)):
        case = cases.submit(files(each), wait=True)
        assert (case.review.recommendation, flags(case)) == (
            "manual_review",
            {"debt-to-income": "stale"},
        )
        assert not case.review.handover
    own = changing.settings.home / "rules.toml"
    own.write_text(TEXT.replace("70%", "60%"), "utf-8")
    try:
        assert not stale_rules(changing.library)
        assert cases.submit(files(person), wait=True).review.recommendation == "reject"
    finally:
        own.unlink()


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("不得存在当前逾期。", "不得存在当前逾期。但逾期金额较小的除外。", {"arrears": "unquoted"}),
        (DEBT, DEBT + "申请消费贷款的，该比例为50%。", {"debt-to-income": "unquoted"}),
        ("不得存在当前逾期。", "不得存在超过30日的当前逾期。", {"arrears": "reworded"}),
        ("不得存在当前逾期。", "可以存在当前逾期。", {"arrears": "reworded"}),
        (DEBT, "借款人的负债总额不得高于其年收入的70%。", {}),
        ("年收入的70%", "年收入的百分之七十", {}),
    ],
)
def test_what_a_new_version_adds_to_a_clause_counts(changing, add, old, new, found):
    add(revised_policy(old, new))
    assert stale(changing) == found


def test_a_policy_that_takes_effect_later_is_announced(changing, add):
    (named,) = add(
        revised_policy("的12倍。\n\n第二十三条", "的10倍。\n\n第二十三条", "2099年1月1日")
    ).stale_rules
    assert named.startswith("multiple-consumer: From 2099-01-01")
    assert not stale(changing)
    with pytest.raises(Unavailable, match="multiple-consumer is stale"):
        Calculator.open(changing.library, "云易贷", date(2099, 1, 1)).limit(Decimal(10000))


def test_a_notice_that_amends_the_article(changing, add):
    add(
        NOTICE.format(
            f"将《云岫银行个人信贷管理办法》第六条修改为：“{DEBT.replace('70%', '60%')}”"
        ).encode()
    )
    assert stale(changing) == {"debt-to-income": "amended"}
    assert not stale(changing, TEXT.replace("70%", "60%"))


def test_a_notice_that_names_no_article(changing, add):
    add(
        NOTICE.format(
            "借款人负债总额占年收入的比例上限调整为60%。云易贷尊享版的最高额度调整为40万元。"
        ).encode()
    )
    assert stale(changing) == {"debt-to-income": "conflict", "yunyi-premier-amount": "conflict"}
    excused = TEXT.replace(
        'id = "debt-to-income"',
        'id = "debt-to-income"\ndespite = "《关于调整个人信贷政策的通知》一、"',
    )
    assert "debt-to-income" not in stale(changing, excused)


def test_another_lenders_home_hears_nothing_of_the_invented_rules(base):
    assert not base.ingest_bytes("办法.md", rule().encode(), into="policy").stale_rules
    assert set(stale(base).values()) == {"no_document"}


def test_limit_and_rate_cite_their_clauses(bank):
    calculator = Calculator.open(bank.library, "云易贷")
    limits = [calculator.limit(Decimal(income), Decimal(20000)) for income in (1000, 10000, 50000)]
    assert [(limit.low, limit.high) for limit in limits] == [
        (0, 0),
        (80000, 100000),
        (160000, 200000),
    ]
    assert "12倍" in limits[0].grounds[0].clause.text
    assert (calculator.rate().low, calculator.rate().high) == (Decimal("0.0435"), Decimal("0.0555"))
    assert calculator.rate("B").low == Decimal("0.0485")
    with pytest.raises(NotFound, match="云商贷"):
        Calculator.open(bank.library, "云贷")
