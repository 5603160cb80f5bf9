"""A real OpenAI-compatible server, with a model far too small to be trusted."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from yiju.agent import llm
from yiju.agent.answers.ask import ask
from yiju.api import KnowledgeBase

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
RULE = "# Lending Policy\n\n## 1 Term\n\nA consumer loan must not run longer than five years.\n"


@pytest.fixture
def url(free_tcp_port, tmp_path):
    program = Path(sys.executable).with_name("transformers")
    place = ["--host", "127.0.0.1", "--port", str(free_tcp_port)]
    log = tmp_path / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [program, "serve", MODEL, *place, "--device", "cpu", "--dtype", "float32"],
            env=os.environ | {"OMP_NUM_THREADS": "1"},  # threads crawl on a busy machine
            stdout=output,
            stderr=output,
        )
    try:
        for _ in range(2400):
            assert server.poll() is None, log.read_text()
            with suppress(httpx.TransportError):
                httpx.get(f"http://127.0.0.1:{free_tcp_port}/health", trust_env=False)
                break
            time.sleep(0.25)
        yield f"http://127.0.0.1:{free_tcp_port}/v1"
    finally:
        server.terminate()  # unlike kill, this lets it stop its own workers
        server.wait()


def test_a_bad_model_cannot_spoil_the_answer(url, home, monkeypatch):
    monkeypatch.setattr(llm, "RETRIES", 0)  # one generation to rewrite, and one to answer
    config = {"url": url, "model": MODEL, "max_tokens": 24, "timeout": 300}
    with KnowledgeBase.open(home, llm=config) as base:
        base.ingest_bytes("policy.md", RULE.encode())
        answer = ask(base.library, "How long can a consumer loan run?")
    assert "five years" in answer.answer and answer.citations[0].source == "policy.md"
    # The server answered: the only failure allowed is a reply that does not fit.
    assert answer.mode == "written" or not any("failed" in n or "HTTP" in n for n in answer.notes)
    assert answer.mode == "written" or answer.notes
