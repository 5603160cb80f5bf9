"""Every route by every role. The table is written out, so that no change to it is an accident."""

import pytest

ROLES = ("reader", "engineer", "reviewer", "auditor", "admin")
ALL = " ".join(ROLES)
DOCUMENT = "/v1/documents/{collection}/{id}"
ALLOWED = {
    "GET /v1/health": ALL,
    "GET /v1/me": ALL,
    "POST /v1/search": ALL,
    "POST /v1/verify": ALL,
    "POST /v1/ask": ALL,
    "GET /v1/citations/{ref}": ALL,
    "POST /retrieval": ALL,
    "POST /v1/retrieval": ALL,
    "POST /mcp": ALL,
    "GET /v1/documents": ALL,
    f"GET {DOCUMENT}": ALL,
    f"GET {DOCUMENT}/outline": ALL,
    f"GET {DOCUMENT}/original": ALL,
    f"GET {DOCUMENT}/pages/{{page}}": ALL,
    "GET /v1/documents/case/{id}/original": "reviewer",
    "GET /v1/documents/case/{id}/pages/{page}": "reviewer",
    "POST /v1/documents": "engineer admin",
    f"PATCH {DOCUMENT}": "engineer admin",
    f"POST {DOCUMENT}/retire": "engineer admin",
    f"POST {DOCUMENT}/reinstate": "engineer admin",
    f"DELETE {DOCUMENT}": "engineer admin",
    "GET /v1/jobs": ALL,
    "GET /v1/jobs/{id}": ALL,
    "GET /v1/jobs/{id}/events": ALL,
    "POST /v1/jobs/{id}/cancel": ALL,
    "POST /v1/cases": "reviewer admin",
    "GET /v1/cases": "reviewer auditor admin",
    "GET /v1/cases/{id}": "reviewer auditor admin",
    "GET /v1/cases/{id}/report": "reviewer auditor admin",
    "POST /v1/cases/{id}/supplements": "reviewer admin",
    "POST /v1/cases/{id}/decision": "reviewer",
    "POST /v1/cases/{id}/filing": "reviewer",
    "GET /v1/cases/{id}/files/{sha256}": "reviewer",
    "DELETE /v1/cases/{id}": "admin",
    "POST /v1/chat": ALL,
    "GET /v1/chat/{conversation}": ALL,
    "GET /v1/customers/{customer}/confirmations": "reviewer",
    "GET /v1/tickets": "reviewer auditor admin",
    "GET /v1/tickets/{id}": "reviewer auditor admin",
    "POST /v1/tickets/{id}/decision": "reviewer",
    "POST /v1/tickets/{id}/withdrawal": "reviewer admin",
    "POST /v1/feedback": ALL,
    "GET /v1/feedback": "engineer reviewer admin",
    "GET /v1/feedback/judgements": "engineer reviewer admin",
    "POST /v1/feedback/{id}/resolution": "engineer reviewer admin",
    "POST /v1/feedback/{id}/dismissal": "engineer reviewer admin",
    "GET /v1/keys": "admin",
    "POST /v1/keys": "admin",
    "DELETE /v1/keys/{id}": "admin",
    "GET /v1/audit": "auditor admin",
    "GET /v1/audit/integrity": "auditor admin",
    "GET /v1/metrics": "engineer auditor admin",
}
ABSENT = {
    "collection": "policy",
    "ref": "policy:999:0-9",
    **dict.fromkeys(["id", "page", "sha256", "conversation", "customer"], 999),
}


@pytest.fixture(scope="module")
def clients(served):
    revoked = served.client("admin")
    assert revoked.delete(f"/v1/keys/{revoked.key.id}").status_code == 200
    return {role: served.client(role) for role in ROLES} | {"revoked": revoked}


def status(client, route):
    method, path = route.split()
    return client.request(method, path.format(**ABSENT)).status_code


def test_the_table_has_every_route(served):
    paths = served.anonymous.get("/openapi.json").json()["paths"]
    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} <= set(ALLOWED)


@pytest.mark.parametrize("route", ALLOWED)
def test_a_route_admits_its_roles_and_no_others(served, clients, route):
    found = {role: status(clients[role], route) for role in ROLES}
    assert [role for role in ROLES if found[role] != 403] == ALLOWED[route].split()
    assert all(code < 500 and code not in (401, 405) for code in found.values())
    refusal = 200 if "health" in route else 403 if "retrieval" in route else 401
    assert status(served.anonymous, route) == status(clients["revoked"], route) == refusal


@pytest.mark.parametrize("route", [r for r in ALLOWED if r.endswith(("decision", "filing"))])
def test_a_service_never_decides(served, route):
    assert status(served.client("reviewer", person=False), route) == 403


@pytest.mark.parametrize("route", ["GET /v1/audit", "GET /v1/audit/integrity", "GET /v1/metrics"])
def test_what_covers_everyone_is_closed_to_a_key_with_a_scope(served, route):
    assert status(served.client("admin", customers={"C001"}), route) == 403
