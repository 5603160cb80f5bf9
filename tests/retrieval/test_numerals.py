from decimal import Decimal

import cn2an
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yiju.retrieval.errors import InvalidInput
from yiju.retrieval.numerals import parse_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("十", "10"),
        ("两", "2"),
        ("一百零五", "105"),
        ("三百五", "350"),
        ("一万五", "15000"),
        ("一万零五", "10005"),
        ("二〇二四", "2024"),
        ("三点四五", "3.45"),
        ("一点五亿", "150000000"),
        ("9.5万", "95000"),
        ("3千万", "30000000"),
        ("1亿2000万", "120000000"),
        ("１，２００．５", "1200.5"),
        ("-0.5", "-0.5"),
        ("人民币壹万贰仟叁佰元零伍分", "12300.05"),
        ("拾萬圓整", "100000"),
        ("（负数）壹佰圆整", "-100"),
        ("伍角", "0.5"),
        ("two hundred and twenty-one", "221"),
        ("1.5 million", "1500000"),
    ],
)
def test_spellings(text, value):
    assert parse_number(text) == Decimal(value)


@pytest.mark.parametrize(
    "text", ["", "万", "一般", "十十", "1,23", "1.2.3", "and", "NaN", "九" * 99]
)
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InvalidInput):
        parse_number(text)


@settings(derandomize=True, max_examples=300)
@given(st.integers(0, 10**13), st.sampled_from(["low", "up", "rmb"]))
def test_agrees_with_an_independent_speller(number, style):
    assert parse_number(cn2an.an2cn(number, style)) == number
