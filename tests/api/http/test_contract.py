"""Errors, limits and the schema."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error

from yiju.api import KnowledgeBase

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "JSON"),
        ("{}", "query"),
        ('{"query": "年龄", "asof": "2024-01-01"}', "asof"),
        ('{"query": "年龄", "as_of": "01/02/2024"}', "01/02/2024"),
        ('{"query": "年龄", "as_of": 20240101}', "as_of"),
        ('{"query": "年龄", "top": NaN}', "top"),
        ('{"query": "\\ud800"}', "surrogate"),
        ('{"query": "a", "\\ud800": 1}', "surrogate"),
        ('{"query": "a\\u0000"}', "NUL"),
        ("[" * 100_000, "body"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_is_a_problem_that_names_its_cause(served, body, cause):
    refused = served.client().post("/v1/search", content=body, headers=JSON)
    assert refused.status_code in (400, 422)
    assert refused.headers["content-type"] == "application/problem+json"
    assert refused.json()["status"] == refused.status_code and cause in refused.json()["detail"]


def test_a_large_body_is_refused_whether_or_not_it_says_its_length(served, monkeypatch):
    engineer, big = served.client("engineer"), b" " * (5 * 2**20)
    for content in (big, iter([big])):
        refused = engineer.post("/v1/search", content=content, headers=JSON)
        assert (refused.status_code, refused.json()["code"]) == (413, "too_large")
    assert engineer.post("/mcp", content=big, headers=JSON).status_code == 413
    assert engineer.ended(engineer.upload("blank.txt", big))["status"] == "failed"
    gate = served.app.state.gate
    monkeypatch.setattr(gate, "limits", gate.limits.model_copy(update={"upload_megabytes": 1}))
    assert engineer.upload("blank.txt", big).status_code == 413


def test_one_busy_key_gets_429_while_others_are_served(served, monkeypatch):
    gate, busy = served.app.state.gate, served.client()
    monkeypatch.setattr(gate, "limits", gate.limits.model_copy(update={"requests_per_key": 2}))
    entered, released, real = threading.Semaphore(0), threading.Event(), KnowledgeBase.check

    def slow(*arguments):
        entered.release()
        released.wait(60)
        return real(*arguments)

    monkeypatch.setattr(KnowledgeBase, "check", slow)
    body = {"text": "期限为三年。", "passages": ["期限为三年。"]}
    with ThreadPoolExecutor(2) as pool:
        held = [pool.submit(busy.post, "/v1/verify", json=body) for _ in range(2)]
        assert all(entered.acquire(timeout=60) for _ in held)
        refused, others = busy.get("/v1/me"), served.client().search("年龄")
        released.set()
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    assert others and all(each.result().json()["basis"] == "passages" for each in held)
    assert busy.get("/v1/me").status_code == 200


def test_metrics_count_requests_and_hold_nothing_that_was_asked(served):
    engineer = served.client("engineer", "孙倩")
    engineer.get("/v1/cases/LN-SECRET")
    text = engineer.get("/v1/metrics").text
    assert 'yiju_requests_total{operation="case",status="403"} 1.0' in text
    assert not any(word in text for word in ("SECRET", "孙倩", engineer.key.id))


def test_every_json_body_has_an_example_that_is_accepted(served):
    schema, admin = served.anonymous.get("/openapi.json").json(), served.client("admin")
    tried = 0
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            if body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
                name = body["schema"].get("anyOf", [body["schema"]])[0]["$ref"].split("/")[-1]
                [example] = schema["components"]["schemas"][name]["examples"]
                client = served.client("reviewer") if path.endswith("decision") else admin
                url = path.format(collection="policy", id=999)
                reply = client.request(method, url, content=json.dumps(example), headers=JSON)
                assert reply.status_code in (200, 201, 404), reply.text
                tried += 1
    assert tried > 10


@pytest.mark.filterwarnings("ignore::hypothesis.errors.HypothesisDeprecationWarning")
def test_schemathesis_finds_no_server_error(served):
    """A short run. docs/api.md has the command for a long one."""
    schema = schemathesis.openapi.from_url(f"{served.url}/openapi.json")
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) > 40
    admin, reviewer = served.client("admin"), served.client("reviewer")
    for operation in operations:
        for_reviewers = operation.definition.raw.get("x-permission") in ("decide", "originals")
        fuzz(operation, (reviewer if for_reviewers else admin).key.key)


def fuzz(operation, key):
    @settings(max_examples=4, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(operation.as_strategy())
    def check(case):
        headers = {"Authorization": f"Bearer {key}"}
        case.call_and_validate(headers=headers, checks=[not_a_server_error], timeout=120)

    check()
