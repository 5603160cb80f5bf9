import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from support.services import Service
from yiju.agent.audit.log import AuditLog
from yiju.agent.gateway import gateway as module
from yiju.agent.gateway.config import INVENTED, TIMEOUTS, Sources, use_invented
from yiju.agent.gateway.gateway import Gateway
from yiju.agent.gateway.records import Party
from yiju.retrieval.errors import InvalidInput
from yiju.retrieval.settings import Settings

PARTY = Party(customer="K1", name="林岚", id_number="11010119800101001X", credit_code="91X")
COMPANY = {"status": "存续"}
REPORT = {"total_debt": 1200.10, "in_arrears": False, "enquiries": []}


@pytest.fixture
def connect(tmp_path):
    def connect(kind, *services, each=None, **config):
        listed = [
            {"name": f"s{n}", "url": service.url, "per_second": 1000, **(each or {})}
            for n, service in enumerate(services)
        ]
        sources = {kind: listed, "waits": [0, 0, 0], **config}
        gateway = Gateway(Settings.load(tmp_path, sources=sources))
        gateway.consent(PARTY, "signed form")
        return gateway

    return connect


def audited(home, kind):
    return list(AuditLog(Settings.load(home)).records(kind=kind))


def test_the_defaults_are_the_stated_ones():
    assert Sources().waits == (1, 2, 4)
    assert sorted(set(TIMEOUTS.values())) == [10, 30, 60]


def test_request_and_reply_are_trimmed_cached_and_audited(connect, tmp_path, monkeypatch):
    monkeypatch.setenv("REGISTRY_TOKEN", "t0ken")
    with Service(COMPANY | {"shareholders": ["某人"]}) as service:
        gateway = connect("registry", service, each={"token_env": "REGISTRY_TOKEN"})
        found = gateway.registry(PARTY, case="A1")
        assert gateway.registry(PARTY) == found
    [request] = service.requests
    assert request.body == {"credit_code": "91X"}
    assert request.headers["Authorization"] == "Bearer t0ken"
    assert found.record.status == "存续" and "某人" not in found.model_dump_json()
    first, second = audited(tmp_path, "tool")
    assert (first.subject, first.data["sha256"]) == ("A1", found.sha256)
    assert second.data["cached"]


@pytest.mark.parametrize(
    ("step", "code", "requests"),
    [
        (500, "server_error", 4),
        (429, "busy", 4),
        ("drop", "unreachable", 4),
        ("hang", "timeout", 4),
        ("drip", "timeout", 4),
        (401, "refused", 1),
        (404, "refused", 1),
        (302, "refused", 1),
        (b"<html>", "bad_reply", 1),
        (b"", "bad_reply", 1),
        pytest.param(b" " * 6_000_000, "bad_reply", 1, id="huge"),
        ({}, "bad_reply", 1),
        ({"cases": [], "id_number": "110101199001010015"}, "bad_reply", 1),
    ],
)
def test_faults_are_coded_and_only_passing_ones_retried(connect, step, code, requests):
    with Service(step) as service:
        each = {"timeout": 0.2} if code == "timeout" else {}
        lookup = connect("courts", service, each=each).courts(PARTY)
    assert (lookup.status, lookup.code, len(service.requests)) == ("unavailable", code, requests)
    assert lookup.record is None


def test_a_passing_fault_is_outlasted_and_no_record_is_an_answer(connect):
    with Service(503, "drop", 500, 204) as service:
        lookup = connect("courts", service).courts(PARTY)
    assert (lookup.status, lookup.code) == ("empty", None)


def test_a_source_that_stays_down_is_rested_and_its_substitute_named(connect):
    with Service(500) as first, Service(COMPANY) as second:
        gateway = connect("registry", first, second, cache_seconds=0)
        lookups = [gateway.registry(PARTY) for _ in range(6)]
    assert {(found.source, found.substitute_for) for found in lookups} == {("s1", "s0")}
    assert len(first.requests) == 3 * 4
    assert [health.circuit for health in gateway.health()] == ["open", "closed"]


def test_a_rested_source_is_used_again_once_it_recovers(connect):
    with Service(500, 500, 500, 500, COMPANY) as service:
        gateway = connect("registry", service, breaker_failures=1, breaker_seconds=0)
        assert gateway.registry(PARTY).code == "server_error"
        assert gateway.registry(PARTY).status == "found"
    assert gateway.health()[0].circuit == "closed"


def test_calls_to_one_source_run_side_by_side(connect):
    together = threading.Barrier(3, timeout=10)
    with Service(lambda _: together.wait() * 0 or COMPANY) as service, ThreadPoolExecutor() as pool:
        gateway = connect("registry", service)
        lookups = pool.map(gateway.registry, [Party(credit_code=str(n)) for n in range(3)])
        assert [lookup.status for lookup in lookups] == ["found"] * 3


def test_the_rate_limit_queues_calls_that_the_source_would_refuse(connect):
    accepted = []

    def strict(_):
        accepted.append(time.monotonic())
        return 400 if len(accepted) > 8 and accepted[-1] - accepted[0] < 0.5 else COMPANY

    with Service(strict) as service, ThreadPoolExecutor(9) as pool:
        gateway = connect("registry", service, each={"per_second": 4})
        lookups = pool.map(gateway.registry, [Party(credit_code=str(n)) for n in range(9)])
        assert [lookup.status for lookup in lookups] == ["found"] * 9


def test_more_than_a_tenth_of_calls_retried_raises_one_alert(connect, tmp_path):
    with Service(*[COMPANY] * 9, 500, COMPANY, 500, COMPANY) as service:
        gateway = connect("registry", service, cache_seconds=0)
        alerts = [gateway.registry(PARTY) and gateway.health()[0].alert for _ in range(12)]
    assert alerts == [False] * 10 + [True] * 2
    assert len(audited(tmp_path, "tool.alert")) == 1


def test_a_bureau_query_needs_a_consent_that_stands(connect):
    with Service(REPORT) as service:
        gateway = connect("bureau", service)
        assert gateway.bureau(Party(customer="K2"), "r").code == "no_consent"
        assert gateway.bureau(PARTY, "r").record.total_debt == Decimal("1200.1")
        gateway.withdraw_consent(PARTY, "王审")
        gateway.consent(PARTY, "signed form")
        assert gateway.bureau(PARTY, "r").code == "no_consent"
    assert len(service.requests) == 1


@pytest.mark.parametrize(
    ("script", "methods"),
    [
        (["hang", {"state": "done", "record": REPORT}], "POST GET"),
        (["drop", {"state": "pending"}, {"state": "done", "record": REPORT}], "POST GET GET"),
        ([500, {"state": "unknown"}, REPORT], "POST GET POST"),
        ([429, REPORT], "POST POST"),
    ],
)
def test_a_write_is_sent_again_only_if_it_did_not_happen(connect, script, methods):
    with Service(*script) as service:
        lookup = connect("bureau", service, each={"timeout": 1}).bureau(PARTY, "r")
    assert lookup.status == "found"
    assert " ".join(request.method for request in service.requests) == methods
    ids = {r.headers.get("Idempotency-Key") or r.path.split("/")[-1] for r in service.requests}
    assert len(ids) == 1


def test_a_write_in_doubt_goes_nowhere_else_even_after_a_restart(connect):
    done = {"state": "done", "record": REPORT}
    with Service("drop", 404, done) as first, Service(REPORT) as second:
        assert connect("bureau", first, second).bureau(PARTY, "r").code == "outcome_unknown"
        module._channel.cache_clear()
        assert connect("bureau", first, second).bureau(PARTY, "r").source == "s0"
    assert [r.method for r in first.requests] == ["POST", "GET", "GET"] and not second.requests


def test_an_answered_write_is_not_repeated_when_the_source_forgets_it(connect):
    with Service(REPORT, {"state": "unknown"}) as service:
        gateway = connect("bureau", service, cache_seconds=0)
        assert [gateway.bureau(PARTY, "r").status for _ in range(2)] == ["found", "unavailable"]
    assert [r.method for r in service.requests] == ["POST", "GET"]


def test_a_write_that_was_turned_away_may_go_to_the_substitute(connect):
    with Service(503) as first, Service(REPORT) as second:
        assert connect("bureau", first, second).bureau(PARTY, "r").substitute_for == "s0"


def from_file(home, rows, encoding="utf-8"):
    (home / "courts.json").write_text(json.dumps(rows, ensure_ascii=False), encoding)
    return Gateway(Settings.load(home, sources={"courts": [{"name": "f", "file": "courts.json"}]}))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_a_file_gives_the_cases_of_the_person_and_the_company(tmp_path, encoding):
    case = {"number": "（2026）云岫0101执1号", "status": "终结本次执行", "court": "青禾区人民法院"}
    rows = [
        {"id_number": " 11010119800101001x", "cases": [case]},
        {"credit_code": "91x", "cases": [case | {"status": "执行完毕"}]},
    ]
    gateway = from_file(tmp_path, rows, encoding)
    assert {c.status for c in gateway.courts(PARTY).record.cases} == {"终结本次执行", "执行完毕"}
    assert gateway.courts(Party(id_number="1")).status == "empty"
    assert gateway.courts(Party(customer="K1")).code == "no_identifier"


@pytest.mark.parametrize("rows", [{"K1": []}, [{"身份证": "1", "cases": []}]])
def test_a_file_of_another_shape_clears_nobody(tmp_path, rows):
    assert from_file(tmp_path, rows).courts(PARTY).code == "bad_reply"


def test_values_may_be_spelt_as_people_do_unless_ambiguous(tmp_path):
    case = {"number": 482, "status": "执行中", "filed": "2026年5月20日", "amount": "86,000.00"}
    rows = [
        {"customer": "K1", "name": None, "cases": [case | {"court": ""}]},
        {"customer": "K2", "cases": [case | {"filed": "01/02/2026"}]},
        {"customer": "K3", "cases": None},
        {"customer": "K4", "cases": [case | {"amount": "-86,000.00"}]},
    ]
    gateway = from_file(tmp_path, rows)
    [found] = gateway.courts(Party(customer="K1")).record.cases
    assert (str(found.filed), found.amount, found.court) == ("2026-05-20", 86000, None)
    for customer, field in {"K2": "filed", "K3": "cases", "K4": "amount"}.items():
        assert field in gateway.courts(Party(customer=customer)).detail


def test_a_source_needs_one_place(tmp_path):
    with pytest.raises(InvalidInput, match="either file or url"):
        Gateway(Settings.load(tmp_path, sources={"tax": [{"name": "x"}]}))


def test_invented_sources_never_answer_for_a_real_applicant(tmp_path):
    settings, demo = Settings.load(tmp_path), Party(customer="c002")
    assert Gateway(settings).account(demo).code == "not_configured"
    use_invented(settings)
    found = Gateway(settings).account(demo)
    assert found.invented and found.record.loans[0].overdue_days > 0
    for real in (PARTY, Party(customer="C002", name="林岚"), Party(customer="C999")):
        assert Gateway(settings).courts(real).code == "not_configured"
    assert from_file(tmp_path, []).account(demo).code == "not_configured"


def test_every_invented_record_fits_its_schema(tmp_path):
    gateway = Gateway(Settings.load(tmp_path, sources={"invented": True}))
    for row in json.loads((INVENTED / "parties.json").read_bytes()):
        party = Party(**row)
        gateway.consent(party, "form")
        assert gateway.account(party).status != "unavailable"
        assert gateway.bureau(party, "r").status == "found"
        assert gateway.courts(party).status != "unavailable"
        if party.credit_code:
            assert gateway.registry(party).status == "found"
            assert gateway.tax(party).status == "found"
