import pytest

from yiju.retrieval.numerals import show
from yiju.retrieval.quantities import find_quantities, respell


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("期限不得超过五年", "<=60 month"),
        ("最长为60个月", "<=60 month"),
        ("半年或一年半", "6 month, 18 month"),
        ("二十日内", "<=20 day"),
        ("20个工作日", "20 working_day"),
        ("逾期超过90天", ">90 day"),
        ("不满一年", "<12 month"),
        ("年满18周岁", ">=18 age"),
        ("以二十万元为限", "<=200000 CNY"),
        ("一千万美元以上", ">=10000000 USD"),
        ("50万以下（不含）", "<500000 CNY"),
        ("1年（含）以内", "<=12 month"),
        ("超过30万元（含30万元）", ">=300000 CNY"),
        ("五万元以上五十万元以下", ">=50000 CNY, <=500000 CNY"),
        ("10-50万元", ">=100000 CNY, <=500000 CNY"),
        ("上浮30%至50%", ">=0.3 ratio, <=0.5 ratio"),
        ("不得低于百分之八", ">=0.08 ratio"),
        ("七成五", "0.75 ratio"),
        ("日万分之五", "0.0005 ratio"),
        ("不得超过原期限的一半", "<=0.5 ratio"),
        ("不超过一年期LPR的四倍", "12 month, <=4 ratio"),
        ("超过一年的不得超过原期限的一半", ">12 month, <=0.5 ratio"),
        ("加50个基点", "0.5 point"),
        ("至少每季度一次", "3 every, >=1 time"),
        ("每两年", "24 every"),
        ("自2024年7月1日起施行", ">=20240701 date"),
        ("第三十六条第（二）项，同一借款人一律一次性还清一笔贷款", ""),
        ("最高额抵押担保100万元", "1000000 CNY"),
        ("shall not exceed RMB 1.5 million", "<=1500000 CNY"),
        ("within ten (10) business days", "<=10 working_day"),
        ("a 14-day period", "14 day"),
        ("more than two-thirds under section 4.2", ">0.6666666666666666666666666667 ratio"),
        ("between 6 months and 3 years", ">=6 month, <=36 month"),
        ("70 per cent or less", "<=0.7 ratio"),
        ("at least once a year", ">=1 time, 12 every"),
    ],
)
def test_reading(text, expected):
    found = find_quantities(text)
    assert ", ".join(f"{q.bound}{show(q.value)} {q.unit}" for q in found) == expected
    assert all(text[q.start : q.end] == q.text for q in found)


@pytest.mark.parametrize(
    "spellings",
    [
        ["五年", "60个月", "５年", "伍年"],
        ["二十万元", "200,000元", "20万", "人民币20万元", "贰拾万元人民币"],
        ["一半", "50%", "五成", "二分之一", "百分之五十", "1/2"],
        ["five years", "60 months"],
    ],
)
def test_equal_quantities_are_respelled_alike(spellings):
    assert len({respell(f"限 {spelling}。") for spelling in spellings}) == 1
