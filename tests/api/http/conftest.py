import shutil

import pytest

from support.server import serving
from yiju.api import KnowledgeBase


@pytest.fixture(scope="module")
def served(bank, tmp_path_factory):
    """A server on a copy of the demo bank, with the invented outside sources."""
    home = tmp_path_factory.mktemp("served")
    ignore = shutil.ignore_patterns("index")
    shutil.copytree(bank.settings.home, home, ignore=ignore, dirs_exist_ok=True)
    with KnowledgeBase.open(home, sources={"invented": True}) as base, serving(base) as server:
        yield server
