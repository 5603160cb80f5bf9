import pytest

TAGS = {
    "甲": ["branch=上海分行", "grade=10", "reviewed=2024-03-01"],
    "乙": ["branch=Beijing", "grade=2.5", "reviewed=2025年6月1日"],
    "丙": ["grade=未定"],
}


@pytest.fixture(scope="module")
def dify(served):
    engineer = served.client("engineer")
    for name, tags in TAGS.items():
        text = f"# {name}类林场贷款办法\n\n第一条 {name}类林场贷款应当抵押。\n"
        engineer.ingest(f"{name}.md", text, tags=["topic=林场", *tags])
    return served.client(tags={"topic": {"林场"}}, collections={"policy"})


def retrieve(client, query="林场贷款", knowledge_id="policy", top_k=10, threshold=0.0, **more):
    setting = {"top_k": top_k, "score_threshold": threshold}
    body = {"knowledge_id": knowledge_id, "query": query, "retrieval_setting": setting, **more}
    return client.post("/retrieval", json=body)


def names(reply):
    assert reply.status_code == 200, reply.text
    return {record["title"][0] for record in reply.json()["records"]}


@pytest.mark.parametrize(
    ("name", "operator", "value", "expected"),
    [
        ("branch", "contains", "分行", "甲"),
        ("branch", "not contains", "分行", "乙丙"),
        ("branch", "start with", "bei", "乙"),
        ("Branch", "end with", "分行", "甲"),
        ("branch", "is", "beijing", "乙"),
        ("branch", "is not", "Beijing", "甲丙"),
        ("branch", "in", ["Beijing", "上海分行"], "甲乙"),
        ("branch", "in", "Beijing, 深圳", "乙"),
        ("branch", "not in", ["Beijing"], "甲丙"),
        ("branch", "empty", None, "丙"),
        ("branch", "not empty", None, "甲乙"),
        ("grade", "=", 10.0, "甲"),
        ("grade", "≠", "10", "乙丙"),
        ("grade", ">", 9, "甲"),
        ("grade", ">", -1, "甲乙"),
        ("grade", "<", 10, "乙"),
        ("grade", "≥", "2.5", "甲乙"),
        ("grade", "≤", 2.5, "乙"),
        ("reviewed", "before", "2025-01-01T00:00:00Z", "甲"),
        ("reviewed", "after", 1735689600, "乙"),
        (["issuer", "branch"], "contains", "上海", "甲"),
        ("document_name", "start with", "丙", "丙"),
    ],
)
def test_each_operator(dify, name, operator, value, expected):
    condition = {"name": name, "comparison_operator": operator, "value": value}
    assert names(retrieve(dify, metadata_condition={"conditions": [condition]})) == set(expected)


def test_conditions_combine_and_may_be_absent(dify):
    both = [
        {"name": "branch", "comparison_operator": "empty"},
        {"name": "grade", "comparison_operator": "=", "value": 10},
    ]
    for joined, conditions, expected in [("or", both, "甲丙"), ("and", both, ""), ("or", [], TAGS)]:
        condition = {"logical_operator": joined, "conditions": conditions}
        assert names(retrieve(dify, metadata_condition=condition)) == set(expected)
    assert names(retrieve(dify, metadata_condition=None)) == set(TAGS)


def test_records_keep_to_the_contract(served):
    reader = served.client()
    records = retrieve(reader, "首次贷后检查的时限", top_k=4).json()["records"]
    assert len(records) == 4 and all(0 <= record["score"] <= 1 for record in records)
    [old] = [record for record in records if "30日内" in record["content"].split("\n")[1]][:1]
    assert "15日" in old["content"] and old["metadata"]["citation"] in old["content"]
    best = max(record["score"] for record in records)
    kept = retrieve(reader, "首次贷后检查的时限", top_k=4, threshold=best).json()["records"]
    assert {record["score"] for record in kept} == {best}
    assert "不是规定" in retrieve(reader, "特批", "case").json()["records"][0]["content"]


def test_the_connection_test_passes_with_a_good_key_only(served, dify):
    assert dify.post("/retrieval").json() == {"records": []}
    assert retrieve(dify, "", "").json() == {"records": []}
    for header, code in [("Token x", 1001), ("Bearer wrong", 1002)]:
        refused = served.anonymous.post("/retrieval", headers={"Authorization": header})
        assert (refused.status_code, refused.json()["error_code"]) == (403, code)


@pytest.mark.parametrize("name", ["nothing", "case"])
def test_an_unknown_knowledge_id(dify, name):
    refused = retrieve(dify, knowledge_id=name)
    assert (refused.status_code, refused.json()["error_code"]) == (400, 2001)


def test_a_condition_that_cannot_be_read_is_refused_not_ignored(dify):
    condition = {"name": "grade", "comparison_operator": ">", "value": "many"}
    refused = retrieve(dify, metadata_condition={"conditions": [condition]})
    assert refused.status_code == 422 and "many" in refused.json()["error_msg"]
