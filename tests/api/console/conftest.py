"""One browser and one server for each module that asks for them."""

import os
import re
import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from support.server import serving
from yiju.agent.gateway.config import use_invented
from yiju.api import KnowledgeBase

PATIENCE_MS = 90_000


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        assert not os.environ.get("CI"), "CI must install Chromium."
        pytest.skip("Chromium is not installed.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def server(browser, bank, tmp_path_factory):
    home = tmp_path_factory.mktemp("console") / "home"
    shutil.copytree(bank.settings.home, home, ignore=shutil.ignore_patterns("index"))
    with KnowledgeBase.open(home) as base:
        use_invented(base.settings)
        with serving(base) as served:
            yield served


@pytest.fixture
def visit(browser, server):
    """A signed-in page. A script error, a blocked resource or a server's fault fails the test."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_as(role, name=None, locale="en-GB", **options):
        contexts.append(browser.new_context(base_url=server.url, locale=locale, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", note)
        page.on("response", lambda answer: answer.status >= 500 and faults.append(answer.url))
        page.on("request", lambda sent: sent.url.startswith(server.url) or faults.append(sent.url))
        if role:
            key = server.client(role, name).key.key
            assert page.request.post("/sign-in", form={"key": key}, max_redirects=0).status == 303
        return page

    yield open_as
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def session(server):
    """A signed-in client with no browser, for what a browser would not send."""
    clients = []

    def open_as(role, **scope):
        key = server.client(role, **scope).key
        client = httpx.Client(base_url=server.url, timeout=120, trust_env=False, verify=False)
        clients.append(client)
        client.post("/sign-in", data={"key": key.key})
        client.key = key
        client.csrf = re.search(r'name="csrf" value="(\w+)', client.get("/verify").text)[1]
        return client

    yield open_as
    for client in clients:
        client.close()
