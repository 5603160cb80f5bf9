import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from yiju.agent.access.errors import Unauthenticated
from yiju.agent.access.keyring import Keyring
from yiju.api.console import sessions
from yiju.api.console.sessions import Sessions
from yiju.retrieval.scope import Actor

ELSEWHERE = """
import sys
from yiju.api import KnowledgeBase
from yiju.api.console.sessions import Sessions
sessions = Sessions(KnowledgeBase.open())
print(sessions.caller(token := sys.stdin.read()).actor.name)
sessions.end(token)
"""


@pytest.fixture
def token(base):
    return Sessions(base).start(Keyring(base.settings).create("reader", Actor(name="Lin")).key)


def test_another_process_knows_the_session_and_can_end_it(base, token):
    assert (
        subprocess.check_output([sys.executable, "-c", ELSEWHERE], input=token, text=True)
        == "Lin\n"
    )
    with pytest.raises(Unauthenticated):
        Sessions(base).caller(token)


@pytest.mark.parametrize("pauses", [[61], [50] * 15], ids=["idle", "in use all day"])
def test_a_session_ends(base, token, monkeypatch, pauses):
    now = time.time()
    monkeypatch.setattr(sessions, "time", SimpleNamespace(time=lambda: now))
    for minutes in pauses:
        assert Sessions(base).caller(token).actor.name == "Lin"
        now += minutes * 60
    with pytest.raises(Unauthenticated):
        Sessions(base).caller(token)
