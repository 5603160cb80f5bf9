import json
from decimal import Decimal

import pytest
from pydantic import TypeAdapter

from yiju.agent.materials.facts import Material
from yiju.agent.materials.invoices.netting import standing
from yiju.agent.materials.read import read_material
from yiju.agent.materials.statements.income import DOUBTFUL
from yiju.retrieval.settings import Settings


@pytest.fixture
def samples(shared):
    folder = shared / "materials"
    expected = json.loads((folder / "expected.json").read_text())

    def read(name, applicant=None, **settings):
        data = (folder / name).read_bytes()
        return read_material(name, data, Settings.load(**settings), applicant)

    return expected, read


def pick(items, *fields):
    return sorted(tuple(item[field] for field in fields) for item in items)


def test_statements_read_to_their_expected_values(samples):
    expected, read = samples
    for name, right in expected["statements"].items():
        statement = read(name, right["applicant"])
        found = statement.model_dump(mode="json")
        for field in ("rows", "total_in", "total_out", "opening_balance", "closing_balance"):
            assert found[field] == right[field], (name, field)
        flow = found["cashflow"]
        fields = ("row", "line", "date", "amount", "counterparty", "reason", "policy_dependent")
        assert pick(flow["excluded"], *fields) == pick(right["excluded_rows"], *fields), name
        assert found["monthly_income"] == right["qualifying_monthly_income"], name
        assert flow["by_month"] == right["qualifying_by_month"], name
        fields = ("row", "line", "expected_balance", "printed_balance", "difference")
        assert pick(found["balance_breaks"], *fields) == pick(right["balance_breaks"], *fields)
        assert statement.holder.value == right["holder"], name
        assert statement.wallet == (right["account_kind"] == "wallet"), name
        checkable = right["balance_checkable"] and right["holder"]
        verdict = "failed" if right["forged"] else "passed" if checkable else "unverified"
        assert statement.integrity == verdict, (name, statement.checks)
        generous = read(name, right["applicant"], income={"counts": DOUBTFUL})
        assert (
            str(generous.monthly_income) == right["monthly_income_counting_policy_dependent_rows"]
        )
        stored = TypeAdapter(Material).validate_json(statement.model_dump_json())
        assert stored.transactions == statement.transactions


def test_invoices_read_to_their_expected_values(samples):
    expected, read = samples
    invoices = []
    for name, right in expected["invoices"].items():
        invoices.append(read(name))
        found = invoices[-1].model_dump(mode="json")
        for field, value in right.items():
            if field == "items":
                assert [{key: item[key] for key in value[0]} for item in found[field]] == value
            else:
                assert (found[field] if field == "red_letter" else found[field]["value"]) == value
        assert invoices[-1].integrity == "passed"
    assert [invoice.total.value for invoice in standing(invoices * 2)] == [Decimal("140007.00")]
