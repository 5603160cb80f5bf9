from support.server import serving
from yiju.api import KnowledgeBase

RULE = "# 林场贷款办法\n\n第一条 林场贷款期限不得超过七年。\n"


def test_a_database_outage_gives_503_and_passes(home, postgres, postgres_url):
    with KnowledgeBase.open(home, database_url=postgres_url) as base, serving(base) as served:
        engineer = served.client("engineer")
        engineer.ingest("林场.md", RULE, headers={"Idempotency-Key": "first"})
        postgres.stop()
        try:
            replies = [
                served.anonymous.get("/v1/health"),
                engineer.post("/v1/search", json={"query": "林场"}),
                engineer.upload("茶园.md", RULE),
                engineer.post("/retrieval"),
                engineer.post("/mcp"),
            ]
        finally:
            postgres.start()
        for reply in replies:
            assert (reply.status_code, reply.json()["code"]) == (503, "unavailable")
            assert reply.headers["retry-after"] and "connection" not in reply.text
        assert engineer.search("林场贷款期限")
        assert engineer.ingest("茶园.md", RULE.replace("林场", "茶园"))["title"] == "茶园贷款办法"
        assert len(engineer.get("/v1/jobs").json()["jobs"]) == 2
