"""Two departments share one base, and neither learns anything of the other."""

import json

import pytest

from support.render import pdf

RETAIL = "# 零售贷款案例\n\n## 结论\n\n借款人李明华申请装修贷款十万元，已批准。\n"
CORPORATE = "# 玄武重工授信案例\n\n## 结论\n\n玄武重工申请船坞扩建贷款九千万元，已拒绝。\n"
RULE = "# 对公船坞贷款办法\n\n第一条 船坞贷款期限不得超过九年。\n\n第二条 本办法由公司部解释。\n"


@pytest.fixture(scope="module")
def filed(served):
    admin = served.client("admin")
    return {
        "retail": admin.ingest(
            "零售.md", RETAIL, "case", tags=["department=retail"], names=["李明华"]
        ),
        "case": admin.ingest("玄武.md", CORPORATE, "case", tags=["department=corporate"]),
        "rule": admin.ingest("船坞.md", RULE, tags=["department=corporate"]),
    }


@pytest.fixture
def retail(served, filed):
    return served.client("reviewer", tags={"department": {"retail"}})


def test_no_hit_title_or_count_leaks(served, retail, filed):
    everywhere = ["policy", "product", "case", "template"]
    assert served.client().search("船坞贷款", collections=["case"])[0]["source"] == "玄武.md"
    assert {h["source"] for h in retail.search("船坞贷款", collections=everywhere)} == {"零售.md"}
    assert not retail.search("船坞", collections=everywhere, filters={"department": "corporate"})
    assert retail.get("/v1/documents").json()["total"] == 1
    claim = {"text": "船坞贷款期限不得超过九年。"}
    assert served.client().post("/v1/verify", json=claim).json()["verdict"] == "supported"
    replies = [
        retail.post("/v1/verify", json=claim),
        retail.post("/v1/search", json={"query": "船坞贷款", "explain": True}),
        retail.post("/v1/ask", json={"question": "船坞贷款期限最长多久？"}),
        retail.post("/v1/chat", json={"message": "按规定船坞贷款期限最长多久？"}),
        retail.post("/retrieval", json={"knowledge_id": "case,policy", "query": "船坞"}),
    ]
    assert replies[0].json()["verdict"] == "insufficient"
    for reply in replies:
        assert reply.status_code == 200
        assert "对公" not in reply.text and "玄武" not in reply.text


@pytest.mark.parametrize(
    "path",
    [
        "/v1/documents/case/{}",
        "/v1/documents/case/{}/outline",
        "/v1/documents/case/{}/original",
        "/v1/documents/case/{}/pages/1",
        "/v1/citations/case:{}:0-20",
    ],
)
def test_what_is_out_of_scope_looks_absent(retail, filed, path):
    key = filed["case"]["id"]
    hidden, absent = retail.get(path.format(key)), retail.get(path.format(999))
    assert hidden.status_code == 404
    assert hidden.text.replace(str(key), "999") == absent.text


def test_writes_stay_within_the_scope(served, filed):
    engineer = served.client("engineer", collections={"policy"}, tags={"department": {"cards"}})
    theirs = f"/v1/documents/policy/{filed['rule']['id']}"
    assert engineer.delete(theirs).status_code == 404
    assert engineer.post(f"{theirs}/retire").status_code == 404
    assert engineer.upload("a.md", RETAIL, "case").status_code == 403
    assert (
        engineer.ended(engineer.upload("a.md", RULE, tags=["department=x"]))["status"] == "failed"
    )

    # The same name and title, and a later date: still no way to replace the other's rule.
    own = engineer.ingest("船坞.md", RULE.replace("九", "三"), effective="2025-01-01")
    assert own["tags"] == {"department": "cards"}
    assert served.client().get(theirs).json()["status"] == "in_force"
    moved = {"tags": {"department": "corporate"}}
    assert engineer.patch(f"/v1/documents/policy/{own['id']}", json=moved).status_code == 403


def test_a_cases_file_is_for_reviewers_and_opening_it_is_audited(served, retail, filed):
    path = f"/v1/documents/case/{filed['retail']['id']}"
    assert "李明华" not in served.client().get(f"{path}/outline").text
    opened = retail.get(f"{path}/original")
    assert opened.text == RETAIL
    assert opened.headers["content-disposition"].startswith("attachment")
    log = served.client("auditor").get("/v1/audit", params={"kind": "document.opened"})
    [record] = map(json.loads, log.text.splitlines())
    assert (record["actor"], record["data"]["key"]) == ("reviewer", retail.key.id)


def test_a_page_image_comes_with_the_hits_page(served):
    data = pdf(["渔船贷款办法", "第一条 渔船贷款期限不得超过四年。", "第二条 渔船应当投保。"])
    key = served.client("engineer").ingest("渔船.pdf", data)["id"]
    reader = served.client()
    [page] = reader.search("渔船贷款期限")[0]["pages"]
    assert reader.get(f"/v1/documents/policy/{key}/pages/{page}").content.startswith(b"\x89PNG")
    assert reader.get(f"/v1/documents/policy/{key}/pages/9").status_code in (404, 422)


def test_an_admin_makes_and_sees_only_keys_within_its_own_scope(served):
    wide, narrow = served.client("admin"), served.client("admin", customers={"C001"})
    asked = {"name": "agent", "role": "reader", "scope": {"customers": ["C001", "C002"]}}
    made = narrow.post("/v1/keys", json=asked).json()
    assert (made["scope"]["customers"], made["person"]) == (["C001"], False)
    listed = narrow.get("/v1/keys")
    assert {key["id"] for key in listed.json()["keys"]} == {narrow.key.id, made["id"]}
    assert made["key"] not in listed.text
    assert narrow.delete(f"/v1/keys/{wide.key.id}").status_code == 404
