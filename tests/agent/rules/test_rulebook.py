from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yiju.agent.rules.conditions import holds, parse_condition
from yiju.agent.rules.credit import instalment
from yiju.agent.rules.quotes import stands_in, unstated
from yiju.agent.rules.rulebook import SHIPPED, load_rules, parse_rules
from yiju.retrieval.errors import InvalidInput

TEXT = SHIPPED.read_text("utf-8")


@given(st.decimals(0, 100, places=4), st.sampled_from(["<=", "≤", "＜＝", "<", ">", ">=", "="]))
def test_a_condition_is_exact_at_its_limit(percent, comparator):
    condition, limit, hair = (
        parse_condition(f"{comparator} {percent}%", "ratio"),
        percent / 100,
        Decimal("1e-20"),
    )
    found = [holds(condition, limit + step) for step in (-hair, 0, hair)]
    assert found == [comparator[0] in "<≤＜", comparator not in "<>", comparator[0] == ">"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"<= 70%"', '"<= 70"', "debt-to-income.*needs its unit"),
        ('"<= 70%"', '"> 70%"', "debt-to-income.*what must hold"),
        ('"<= 70%"', '"<= 70万元"', "debt-to-income.*unit"),
        ('"<= 70%"', '"<= 35% * 2"', "debt-to-income.*not one figure"),
        ('"<= 70%"', '"max(70, 80)"', "not a condition"),
        ('"income_gap"', '"income-gap"', "not one of age"),
        ('severity = "handover"', 'severty = "handover"', "large-amount"),
        ('products = ["云薪贷"]', 'products = ["云新贷"]', "no product or kind '云新贷'"),
        ('id = "arrears"', 'id = "age"', "id age is given twice"),
        ("《云岫银行个人信贷管理办法》第五条", "第五条", "clause must look like"),
        ('id = "age"', "id = age", "not valid TOML.*line"),
    ],
)
def test_a_mistake_in_the_file_is_named(old, new, message):
    with pytest.raises(InvalidInput, match=message):
        parse_rules(TEXT.replace(old, new))


def test_a_file_saved_on_windows_is_the_same_version(tmp_path):
    for encoding in ("utf-8-sig", "gb18030", "utf-16"):
        (tmp_path / "rules.toml").write_text(TEXT, encoding, newline="\r\n")
        assert load_rules(tmp_path / "rules.toml").version == load_rules(SHIPPED).version


@pytest.mark.parametrize(
    ("condition", "unit", "quote", "fits"),
    [
        ("<= 70%", "ratio", "负债不得超过年收入的百分之七十", True),
        ("< 70%", "ratio", "负债不得超过年收入的70%", False),
        ("<= 70%", "ratio", "负债超过年收入70%的，不予准入", True),
        ("<= 70%", "ratio", "负债在年收入70%以上的，不予准入", False),
        ("<= 5年", "month", "期限最长60个月", True),
        (">= 5年", "month", "期限最长60个月", False),
        ("<= 30万元", "CNY", "期限最长30个月", False),
        (">= 18 and <= 65", "age", "年满18周岁且不得超过65周岁", True),
        ("<= 40%", "ratio", "Repayments must not exceed 40% of income.", True),
        ("<= 40%", "ratio", "Applicants with debts above 40% of income are declined.", True),
    ],
)
def test_a_condition_must_draw_the_line_where_its_quote_does(condition, unit, quote, fits):
    assert (unstated(parse_condition(condition, unit), quote) == "") == fits


def test_a_quote_is_whole_phrases_however_its_figures_are_spelled():
    assert stands_in("期限不得超过60个月。", "第八条 期限不得超过五年；展期另议。")
    assert not stands_in("得超过五年", "期限不得超过五年")
    assert not stands_in("期限不得超过五年", "经营贷款期限不得超过五年")


def test_the_instalment_is_that_of_the_usual_tables():
    assert instalment(Decimal(1_000_000), Decimal("0.049"), 360) == Decimal("5307.27")
