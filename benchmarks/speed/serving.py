"""What HTTP and MCP add to a search, and 16 clients beside the stock stack behind FastAPI.

The stock stack is given Yiju's vectors, which does not change its speed. It is tried with and
without a lock around the search, since PyTorch's threads can get in each other's way, and the
better result counts. The corpus is embedded once, into the evaluation cache of the current home.
"""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from statistics import median

import httpx2 as httpx
import uvicorn
from fastapi import FastAPI
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from ...agent.knowledge_base import KnowledgeBase
from ...retrieval.settings import Settings
from ..questions import hit_article, load_questions
from ..scratch import scratch_base

CLIENTS = 16
PAIRS = 25
Search = Callable[[str], Awaitable[object]]


def measure(data: Path, scratch: Path) -> dict[str, float]:
    cached, _ = scratch_base(Settings.load(), data / "credit", lambda *_: None)
    cached.close()
    base = KnowledgeBase.open(shutil.copytree(cached.settings.home, scratch / "home"))
    queries = [question.text for question in load_questions(data / "credit", "dev")]
    base.search(queries[-1])
    started = time.perf_counter()
    with _yiju(base.settings.home) as (url, key):
        found = {"listening_s": time.perf_counter() - started}
        found |= asyncio.run(_measure_yiju(base, url, key, queries, data / "credit" / "docs"))
    found["stock_per_s"] = _measure_stock(base, queries[:CLIENTS])
    return found | {"throughput_ratio": found["per_s"] / found["stock_per_s"]}


async def _measure_yiju(
    base: KnowledgeBase, url: str, key: str, queries: list[str], docs: Path
) -> dict[str, float]:
    http = _client(url, key)
    async with http, Client(streamable_http_client(f"{url}/mcp", http_client=http)) as mcp:
        started = time.perf_counter()
        while (await http.get("/v1/health")).json()["models"] == "loading":
            await asyncio.sleep(0.1)
        found = {"then_warm_s": time.perf_counter() - started}

        async def direct(query: str) -> None:
            base.search(query)

        async def over_http(query: str) -> None:
            (await http.post("/v1/search", json={"query": query})).raise_for_status()

        async def over_mcp(query: str) -> None:
            if (result := await mcp.call_tool("search_rules", {"query": query})).is_error:
                raise RuntimeError(result.content)

        # Before any query has been seen, so that no cache helps. One error ends the run.
        found["per_s"] = await _throughput(over_http, queries)
        ways, rows = [direct, over_http, over_mcp], []
        for query in queries[:PAIRS]:
            for way in (direct, over_http):  # both processes have now seen it
                await way(query)
            rows.append([await _ms(way, query) for way in ways])
        found["search_ms"] = median(row[0] for row in rows)
        found["http_adds_ms"] = median(row[1] - row[0] for row in rows)
        found["mcp_adds_ms"] = median(row[2] - row[0] for row in rows)

        async def upload(name: str) -> None:
            files = {"files": (name, (docs / name).read_bytes())}
            sent = await http.post("/v1/documents", files=files, data={"into": "template"})
            sent.raise_for_status()

        found["job_id_ms"] = median([await _ms(upload, f.name) for f in sorted(docs.glob("*.md"))])
        busy = []
        for query in queries[:PAIRS]:
            busy.append(await _ms(over_http, query))
            if (await http.get("/v1/jobs?limit=1")).json()["jobs"][0]["status"] == "done":
                break
        return found | {"during_ingest_ms": median(busy), "during_ingest_worst_ms": max(busy)}


def _measure_stock(base: KnowledgeBase, queries: list[str]) -> float:
    from ..stock import StockStack, passages_of

    passages, stock = passages_of(base, hit_article), StockStack(base.settings)
    vectors = base.library.models.embedder.passages([each.text for each in passages])
    stock.ingest(passages, vectors=vectors.tolist())
    stock.search(queries[0])
    app = FastAPI()
    guards: list[AbstractContextManager[object]] = [nullcontext(), threading.Lock()]

    @app.post("/search/{guard}")
    def search(guard: int, body: dict[str, str]) -> list[str]:
        with guards[guard]:
            return [passage.text for passage in stock.search(body["query"])[:5]]

    async def load(url: str) -> float:
        async with _client(url, "none") as http:
            return await _throughput(lambda query: http.post(url, json={"query": query}), queries)

    server = uvicorn.Server(uvicorn.Config(app, log_level="critical"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/search"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            return max(asyncio.run(load(f"{url}/{guard}")) for guard in range(len(guards)))
        finally:
            server.should_exit = True
            thread.join()


async def _throughput(search: Search, queries: list[str]) -> float:
    """Searches a second."""
    waiting = iter(queries)

    async def client() -> None:
        for query in waiting:
            await search(query)

    started = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(CLIENTS)))
    return len(queries) / (time.perf_counter() - started)


async def _ms(action: Search, text: str) -> float:
    started = time.perf_counter()
    await action(text)
    return (time.perf_counter() - started) * 1000


def _client(url: str, key: str) -> httpx.AsyncClient:
    headers = {"Authorization": f"Bearer {key}"}
    return httpx.AsyncClient(base_url=url, headers=headers, timeout=600, trust_env=False)


@contextmanager
def _yiju(home: Path) -> Iterator[tuple[str, str]]:
    command = [str(Path(sys.executable).with_name("yiju")), "serve", "--port", "0", "--json"]
    given = os.environ | {"YIJU_HOME": str(home)}
    with subprocess.Popen(command, env=given, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            started = json.loads(process.stdout.readline())
            yield started["url"], started["key"]
        finally:
            process.terminate()
