"""The real commands, each in a process of its own."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from mcp import Client as McpClient
from mcp import StdioServerParameters

from support.server import Client

YIJU = str(Path(sys.executable).with_name("yiju"))
DOCS = Path(__file__).parents[3] / "docs"


@contextmanager
def serve():
    command = [YIJU, "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())
        finally:
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1].decode()
    assert not errors


def connect(url, key):
    return Client(
        base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=120, trust_env=False
    )


def test_the_server_shares_its_home_with_the_command_line(own_bank, cli, tmp_path):
    rule = tmp_path / "林场.md"
    rule.write_text("# 林场贷款办法\n\n第一条 林场贷款期限不得超过七年。\n", "utf-8")
    with serve() as started, connect(started["url"], started["key"]) as admin:
        assert started["url"].startswith("http://127.0.0.1:")
        assert admin.get("/v1/me").json()["role"] == "admin"
        assert "林场" not in admin.search("林场贷款期限")[0]["text"]
        assert cli("ingest", rule, "--into", "policy").returncode == 0
        assert "七年" in admin.search("林场贷款期限")[0]["text"]
        assert "七年" in cli("search", "林场贷款期限", "--fast").stdout

        key = cli("keys", "create", "--role", "reader", "--json").json["key"]
        with connect(started["url"], key) as reader:
            assert reader.search("年龄")
            assert cli("keys", "revoke", key).returncode == 0
            assert reader.get("/v1/me").status_code == 401
        taken = cli("serve", "--port", started["url"].rpartition(":")[2])
        assert taken.returncode == 2 and "--port" in taken.stderr

        # The manuals' examples that need a server.
        pages = "".join((DOCS / name).read_text("utf-8") for name in ("api.md", "integrations.md"))
        examples = [x for x in re.findall(r"(?s)```sh\n(.*?)```", pages) if "curl" in x]
        assert len(examples) >= 4
        given = os.environ | {"URL": started["url"], "KEY": started["key"], "no_proxy": "*"}
        for example in examples:
            done = subprocess.run(
                ["sh", "-e"],
                input=example.encode(),
                env=given,
                cwd=DOCS.parent,
                capture_output=True,
            )
            assert done.returncode == 0 and b"{" in done.stdout, example


def test_an_upload_that_a_stop_interrupts_is_finished_at_the_next_start(home):
    text = "".join(f"第{n}条 第{n}类贷款不得超过{n}万元。\n" for n in range(1, 13))
    files = [
        ("files", (f"{n}.md", f"# 第{n}号办法\n{text}".replace("类", f"类{n}").encode()))
        for n in range(12)
    ]
    with serve() as first, connect(first["url"], first["key"]) as admin:
        accepted = admin.post("/v1/documents", files=files, data={"into": "policy"})
        while admin.get(accepted.headers["location"]).json()["status"] == "queued":
            time.sleep(0.02)
    with serve() as second, connect(second["url"], first["key"]) as admin:
        assert second["key"] is None
        ended = admin.ended(accepted)
        assert (ended["status"], ended["report"]["failed"]) == ("done", [])
        assert admin.get("/v1/documents").json()["total"] == 12
    assert not [*(home / "uploads").iterdir()]


def test_mcp_over_standard_input_keeps_to_its_key(own_bank, cli):
    made = cli(
        "keys", "create", "--role", "Reader", "--service", "agent", "--in", "product", "--json"
    ).json
    assert (made["name"], made["person"]) == ("agent", False)
    server = StdioServerParameters(
        command=YIJU, args=["mcp"], env={**os.environ, "YIJU_MCP_KEY": made["key"]}
    )

    async def run():
        async with McpClient(server) as client:
            found = await client.call_tool("search_rules", {"query": "申请人年龄"})
            assert {hit["collection"] for hit in found.structured_content["hits"]} == {"product"}
            cli("keys", "revoke", made["id"])
            assert (await client.call_tool("list_documents", {})).is_error

    asyncio.run(run())
    assert "revoked" in cli("keys").stdout
