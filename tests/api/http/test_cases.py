import json
import tomllib

import pytest

from yiju.corpora import ROOT

APPLICATIONS = ROOT / "applications"


def files(folder):
    return [("files", (f.name, f.read_bytes())) for f in sorted((APPLICATIONS / folder).iterdir())]


def reviewed(client, folder, path="/v1/cases"):
    job = client.ended(client.post(path, files=files(folder)))
    assert job["status"] == "done"
    return client.get(f"/v1/cases/{job['case']}").json()


@pytest.fixture(scope="module")
def reviewer(served):
    return served.client("reviewer", "王琳")


@pytest.fixture(scope="module")
def case(reviewer):
    return reviewed(reviewer, "01-approve")


def test_a_case_is_masked_and_only_its_audited_originals_are_not(served, reviewer, case):
    assert (case["status"], case["recommendation"]) == ("awaiting_decision", "approve")
    form = (APPLICATIONS / "01-approve" / "申请表.toml").read_text("utf-8")
    personal = [v for k, v in tomllib.loads(form).items() if "姓名" in k or "身份证" in k]
    assert len(personal) == 2
    auditor, path = served.client("auditor"), f"/v1/cases/{case['id']}"
    for url in ("/v1/cases", path, f"{path}/report", f"{path}/report?format=html", "/v1/audit"):
        reply = auditor.get(url)
        assert case["id"] in reply.text and not any(each in reply.text for each in personal)
    assert auditor.get(f"{path}/report?format=docx").content.startswith(b"PK")

    [sha256] = [file["sha256"] for file in case["files"] if file["kind"] == "form"]
    assert reviewer.get(f"{path}/files/{sha256}").text == form
    log = auditor.get("/v1/audit", params={"subject": case["id"], "kind": "case.original_opened"})
    assert json.loads(log.text)["actor"] == "王琳"
    assert auditor.get("/v1/audit/integrity").json()["intact"]


def test_another_customers_case_does_not_exist(served, case):
    other, path = served.client("reviewer", customers={"C002"}), f"/v1/cases/{case['id']}"
    listed = other.get("/v1/cases").json()
    assert not listed["cases"] and not any(listed["counts"].values())
    for reply in (
        other.get(path),
        other.get(f"{path}/report"),
        other.get(f"{path}/files/{case['files'][0]['sha256']}"),
        other.post(f"{path}/decision", json={"outcome": "approve"}),
        other.post(f"{path}/supplements", files=files("08-supplement")),
    ):
        assert reply.status_code == 404
    assert other.post("/v1/cases", files=files("01-approve")).status_code == 403
    assert other.get("/v1/jobs").json() == {"jobs": []}


def test_a_case_is_supplemented_decided_filed_and_erased(served, reviewer):
    first = reviewed(reviewer, "08-insufficient")
    assert first["status"] == "awaiting_materials" and first["missing"]
    path = f"/v1/cases/{first['id']}"
    second = reviewed(reviewer, "08-supplement", f"{path}/supplements")
    assert (second["id"], second["missing"]) == (first["id"], [])

    decision = {"outcome": "reject", "reason": "用途不明", "revision": first["revision"]}
    assert reviewer.post(f"{path}/decision", json=decision).status_code == 409
    decision["revision"] = second["revision"]
    for _ in range(2):
        made = reviewer.post(f"{path}/decision", json=decision, headers={"Idempotency-Key": "d"})
        assert made.json()["decision"]["by"] == "王琳"
    assert reviewer.post(f"{path}/decision", json=decision).status_code == 409
    filed = reviewer.post(f"{path}/filing").json()["filed"]
    assert reviewer.get(f"/v1/documents/case/{filed}").status_code == 200
    assert served.client("admin").delete(path).status_code == 204
    assert reviewer.get(f"/v1/documents/case/{filed}").status_code == 404


def say(client, message, conversation=None, **options):
    body = {"message": message, "conversation": conversation}
    reply = client.post("/v1/chat", json=body, **options)
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_the_assistant_files_one_ticket_for_another_person_to_approve(served, reviewer):
    first = say(reviewer, "C002 有没有逾期？按规定怎么处理？")
    assert [part["intent"] for part in first["parts"]] == ["account", "rule"]
    name, headers = first["conversation"], {"Idempotency-Key": "t"}
    asked = [say(reviewer, "帮他申请减免罚息", name, headers=headers) for _ in range(2)]
    assert asked[0] == asked[1]
    [ticket] = reviewer.get("/v1/tickets").json()["tickets"]
    assert (ticket["customer"], bool(ticket["clauses"])) == ("C002", True)
    assert len(reviewer.get(f"/v1/chat/{name}").json()["turns"]) == 2

    colleague, path = served.client("reviewer", "赵敏"), f"/v1/tickets/{ticket['id']}"
    assert not colleague.get(f"/v1/chat/{name}").json()["turns"]
    assert served.client("reviewer", customers={"C001"}).get(path).status_code == 404
    approval = {"status": "approved"}
    assert (
        served.client("reviewer", "王琳").post(f"{path}/decision", json=approval).status_code == 403
    )
    assert colleague.post(f"{path}/withdrawal").status_code == 403
    assert colleague.post(f"{path}/decision", json=approval).json()["decided_by"] == "赵敏"


@pytest.mark.parametrize(
    ("role", "scope"), [("reader", {}), ("auditor", {}), ("reviewer", {"customers": {"C003"}})]
)
def test_chat_reaches_no_customer_beyond_the_role_or_the_scope(served, case, role, scope):
    client = served.client(role, **scope)
    for message in ("{} 有没有逾期？", "给 {} 申请减免罚息", "{} 的申请到哪一步了"):
        known, unknown = (say(client, message.format(who)) for who in ("C001", "C999"))
        assert known["text"].replace("C001", "C999") == unknown["text"]
        assert not known["parts"][0]["ticket"]


def test_a_confirmation_is_read_back_word_for_word(reviewer):
    name = say(reviewer, "查一下 C001 的账户")["conversation"]
    say(reviewer, "我确认这笔贷款用于经营周转", name)
    [kept] = reviewer.get("/v1/customers/c001/confirmations").json()["confirmations"]
    assert kept["text"] == "我确认这笔贷款用于经营周转"


def test_feedback_is_worked_off_without_showing_customers_to_an_engineer(served):
    officer, engineer = served.client("reviewer", "陈洁"), served.client("engineer")
    say(officer, "这个回答不对", say(officer, "C002 有没有逾期？")["conversation"])
    assert "C002" in officer.get("/v1/feedback").text
    complaint = {"question": "云易贷最长多久？", "answer": "五年。"}
    key = served.client().post("/v1/feedback", json=complaint).json()["id"]
    assert [item["id"] for item in engineer.get("/v1/feedback").json()["feedback"]] == [key]
    right = {"refs": [engineer.search("云易贷的最长期限")[0]["ref"]]}
    assert (
        engineer.post(f"/v1/feedback/{key}/resolution", json=right).json()["status"] == "resolved"
    )
    assert "第四条" in engineer.get("/v1/feedback/judgements").json()["queries.jsonl"]
    assert engineer.post(f"/v1/feedback/{key}/dismissal").status_code == 409
