import pytest

from support.materials import read
from support.services import Service, completion

CONTRACT = (
    "购销合同\n需方：甲公司\n供方：乙公司\n这批货一共作价150万元，双方在2026年3月1日握手成交。"
)


def suggested(reply):
    with Service(reply) as service:
        return read(CONTRACT, "a.txt", llm={"url": service.url, "model": "m"})


def test_a_model_may_point_to_what_stands_in_the_source():
    found = suggested(
        completion({"amount": "150万元", "signed": "2026年3月1日", "buyer": "乙公司"})
    )
    assert (found.amount.value, found.amount.by_model, found.amount.source.line) == (
        1_500_000,
        True,
        4,
    )
    assert str(found.signed.value) == "2026-03-01"
    assert (found.buyer.value, found.buyer.by_model) == ("甲公司", False)


@pytest.mark.parametrize(
    "reply",
    [*(completion({"amount": quote}) for quote in ("160万元", "50万元", "150", "2026")), 400],
)
def test_anything_else_stays_unknown(reply):
    assert suggested(reply).amount.unknown
