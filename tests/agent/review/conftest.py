import pytest

from support.review import copy_of
from yiju.agent.jobs import close_jobs
from yiju.agent.review.cases import Cases
from yiju.retrieval.scope import Actor


@pytest.fixture(scope="module")
def cases(bank, tmp_path_factory):
    """One home for a module's tests, each of which has applicants of its own."""
    with copy_of(bank, tmp_path_factory.mktemp("cases"), sources={"invented": True}) as base:
        yield Cases(base.library, Actor(name="officer"))
        close_jobs()
