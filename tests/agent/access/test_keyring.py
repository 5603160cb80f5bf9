from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from yiju.agent.access.errors import Unauthenticated
from yiju.agent.access.keyring import Keyring
from yiju.agent.audit.log import AuditLog
from yiju.retrieval.errors import InvalidInput
from yiju.retrieval.scope import Actor


@pytest.fixture
def keyring(base):
    return Keyring(base.settings, Actor(name="管理员"))


def test_only_the_secret_authenticates_and_it_is_stored_nowhere(keyring, home):
    key = keyring.create("reader")
    assert keyring.authenticate(f" {key.key}\n").id == key.id
    for wrong in (key.id, key.key[:-1], ""):
        with pytest.raises(Unauthenticated):
            keyring.authenticate(wrong)
    assert not any(key.key.encode() in f.read_bytes() for f in home.rglob("*") if f.is_file())


def test_servers_that_start_together_make_one_first_key_and_never_another(keyring, base):
    with ThreadPoolExecutor(4) as pool:
        [first] = filter(None, pool.map(lambda _: keyring.first(), range(4)))
    keyring.revoke(first.id)
    assert keyring.first() is None
    records = [(each.kind, each.actor) for each in AuditLog(base.settings).records(first.id)]
    assert records == [("key.created", "管理员"), ("key.revoked", "管理员")]


def test_a_key_is_refused_from_the_day_it_expires(keyring):
    key = keyring.create("reader", expires=date.today() + timedelta(days=1))
    assert key.valid and not key.model_copy(update={"expires": date.today()}).valid
    with pytest.raises(InvalidInput):
        keyring.create("reader", expires=date.today())


@pytest.mark.parametrize("name", ["", "  ", "a\x1b[2J", "x" * 101])
def test_a_key_needs_a_name(keyring, name):
    with pytest.raises(InvalidInput):
        keyring.create("reader", Actor(name=name))
