import io
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from yiju.agent.access.ledger import Ledger
from yiju.agent.access.progress import sweep
from yiju.agent.jobs import job, open_jobs


def rule(name):
    return (
        f"# {name}贷款办法\n\n第一条 {name}贷款期限不得超过七年。\n\n第二条 {name}贷款应当面签。\n"
    )


def waiting(served):
    return [*(served.base.settings.home / "uploads").glob("*")]


@pytest.fixture
def engineer(served):
    return served.client("engineer")


_running, _released = threading.Semaphore(0), threading.Event()


@job("test-blocker")
def _block(library):
    _running.release()
    _released.wait(60)


@pytest.fixture
def release(served, request):
    """Keeps every ingest worker busy until it is called."""
    _released.clear()
    for n in range(2):
        open_jobs(served.base.library).enqueue("ingest", f"{request.node.name}{n}", _block)
        assert _running.acquire(timeout=60)
    yield _released.set
    _released.set()


def test_an_archive_is_ingested_with_progress_and_leaves_nothing_behind(served, engineer):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("茶园.md", rule("茶园"))
        packed.writestr("茶园.md.toml", 'tags = {branch = "杭州"}')
        packed.writestr("坏.pdf", b"%PDF-1.4 cut off")
    files = [
        ("files", ("rules.zip", archive.getvalue())),
        ("files", ("C:\\Users\\me\\果园.md", rule("果园").encode("gbk"))),
        ("files", ("果园.md.toml", b'effective = "2024/3/1"')),
    ]
    accepted = engineer.post("/v1/documents", files=files, data={"into": "policy", "title": ""})
    ended = engineer.ended(accepted)
    assert engineer.get(accepted.headers["location"]).json() == ended
    assert (ended["status"], ended["done"], ended["total"]) == ("done", 3, 3)
    assert [failure["source"] for failure in ended["report"]["failed"]] == ["坏.pdf"]
    assert engineer.search("茶园贷款期限")[0]["tags"] == {"branch": "杭州"}
    found = engineer.search("果园贷款期限")[0]
    assert (found["source"], found["effective"]) == ("果园.md", "2024-03-01")
    assert not waiting(served)


def test_a_name_is_never_a_path_to_read(served, engineer, tmp_path):
    (tmp_path / "secret.md").write_text(rule("机密"), "utf-8")
    assert engineer.ingest(str(tmp_path / "secret.md"), rule("公开"))["title"] == "公开贷款办法"
    refused = engineer.post("/v1/documents", data={"into": "policy", "files": str(tmp_path)})
    assert refused.status_code == 422


def test_an_upload_with_nothing_readable_fails_with_the_reason(served, engineer):
    ended = engineer.ended(engineer.upload("empty.md", ""))
    assert ended["status"] == "failed" and "empty.md" in ended["error"]
    assert not waiting(served)


def test_a_document_is_corrected_retired_reinstated_and_deleted(engineer):
    key = engineer.ingest("牧场.md", rule("牧场"))["id"]
    key = engineer.patch(f"/v1/documents/policy/{key}", json={"number": "7号"}).json()["id"]
    path, ref = f"/v1/documents/policy/{key}", engineer.search("牧场贷款期限")[0]["ref"]
    assert (
        engineer.post(f"{path}/retire", json={"on": "2024年5月1日"}).json()["status"] == "retired"
    )
    assert "牧场" not in engineer.search("牧场贷款期限")[0]["text"]
    assert engineer.search("牧场贷款期限", as_of="2024-04-30")[0]["ref"] == ref
    assert engineer.post(f"{path}/reinstate").json()["status"] == "in_force"
    assert engineer.delete(path).status_code == 204
    assert "deleted" in engineer.get(f"/v1/citations/{ref}").json()["detail"]


def test_a_job_is_seen_only_by_its_key(served, engineer):
    key = engineer.ended(engineer.upload("菜园.md", rule("菜园")))["id"]
    other = served.client("admin")
    assert other.get("/v1/jobs").json() == {"jobs": []}
    for reply in (
        other.get(f"/v1/jobs/{key}"),
        other.get(f"/v1/jobs/{key}/events"),
        other.post(f"/v1/jobs/{key}/cancel"),
    ):
        assert reply.status_code == 404


def test_a_repeated_write_is_done_once_for_each_key(served, engineer):
    def send(client, text=rule("竹园")):  # noqa: B008
        return client.upload("竹园.md", text, headers={"Idempotency-Key": "one"})

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(send, [engineer] * 4))
    again = send(engineer)
    assert again.headers["idempotent-replayed"] == "true"
    assert {r.json()["id"] for r in together if r.status_code != 409} == {again.json()["id"]}
    assert len(engineer.get("/v1/jobs").json()["jobs"]) == 1
    assert send(engineer, rule("别的")).status_code == 422
    other = served.client("engineer")
    assert other.ended(send(other))["id"] != engineer.ended(again)["id"]


def test_a_refused_write_can_be_tried_again_and_a_kept_reply_is_sealed(served):
    admin, headers = served.client("admin"), {"Idempotency-Key": "two"}
    asked = {"name": "x", "role": "reader"}
    assert admin.post("/v1/keys", json={"name": "x"}, headers=headers).status_code == 422
    first, second = (admin.post("/v1/keys", json=asked, headers=headers) for _ in range(2))
    assert (second.status_code, second.json()) == (201, first.json())
    stored = b"".join(f.read_bytes() for f in served.base.settings.home.glob("a*.db*"))
    assert first.json()["key"].encode() not in stored and admin.key.key.encode() not in stored


def test_a_higher_priority_goes_first_and_searches_do_not_wait(served, engineer, release):
    low = [engineer.upload(f"{n}.md", rule(f"慢{n}号"), priority="low") for n in range(4)]
    high = engineer.upload("急.md", rule("加急"), priority="high")
    assert engineer.get(high.headers["location"]).json()["status"] == "queued"
    assert engineer.search("年龄")
    release()
    order = [engineer.ended(r)["report"]["files"][0]["document"]["id"] for r in (high, *low)]
    assert order[0] < max(order)


def test_a_full_quota_gives_429_to_that_key_alone(served, engineer, release, monkeypatch):
    monkeypatch.setenv("YIJU_QUOTAS_JOBS_PER_KEY", "1")
    first, refused = (engineer.upload("藕塘.md", rule("藕塘")) for _ in range(2))
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "10")
    other = served.client("engineer")
    accepted = other.upload("鱼塘.md", rule("鱼塘"))
    release()
    assert engineer.ended(first)["status"] == other.ended(accepted)["status"] == "done"


def test_a_cancelled_job_and_that_of_a_revoked_key_file_nothing(served, engineer, release):
    leaver = served.client("admin")
    cancelled = engineer.upload("甲.md", rule("撤回"))
    orphan = leaver.upload("乙.md", rule("离职")).json()["id"]
    assert engineer.post(cancelled.headers["location"] + "/cancel").json()["status"] == "cancelled"
    leaver.delete(f"/v1/keys/{leaver.key.id}")
    release()
    for key in (orphan, cancelled.json()["id"]):
        open_jobs(served.base.library).finish(key)
    assert "revoked" in Ledger(served.base.settings).job(leaver.key.id, orphan).error
    assert not {"甲.md", "乙.md"} & {document.source for document in served.base.documents()}
    assert not waiting(served)


def test_the_files_of_a_job_that_never_reached_the_queue_are_swept(served, engineer):
    ledger = Ledger(served.base.settings)
    lost = ledger.admit(engineer.key.id, 1, kind="ingest")
    (served.base.settings.home / "uploads" / lost.id).mkdir(parents=True)
    sweep(served.base.library)
    assert waiting(served)
    ledger.update(lost.id, submitted=lost.submitted.replace(year=2020))
    sweep(served.base.library)
    assert not waiting(served)
    assert engineer.get(f"/v1/jobs/{lost.id}").json()["status"] == "failed"
