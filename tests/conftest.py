import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest
from hypothesis import settings

from yiju.api import KnowledgeBase
from yiju.corpora import ROOT as CORPORA

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# With no handler, DBOS keeps whichever captured stream it first meets, even once that is closed.
logging.getLogger("dbos").addHandler(logging.NullHandler())

if (ROOT / ".cache/ocr").is_dir():
    os.environ.setdefault("YIJU_OCR_MODELS", str(ROOT / ".cache/ocr"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("YIJU_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def base(home):
    with KnowledgeBase.open(home) as opened:
        yield opened


@pytest.fixture(scope="session")
def bank(tmp_path_factory):
    """The demo bank without its scan. Tests only read it; `own_bank` is for writing."""
    with KnowledgeBase.open(tmp_path_factory.mktemp("bank")) as opened:
        for collection in ("policy", "product", "case", "template"):
            files = [f for f in sorted(CORPORA.glob(f"{collection}/*")) if f.suffix != ".pdf"]
            assert not opened.ingest(files, into=collection).failed
        yield opened


@pytest.fixture
def own_bank(bank, home):
    """A copy of the demo bank, in the home that `cli` uses."""
    shutil.copytree(
        bank.settings.home, home, ignore=shutil.ignore_patterns("index"), dirs_exist_ok=True
    )
    with KnowledgeBase.open(home) as opened:
        yield opened


@pytest.fixture(scope="session")
def shared():
    data = ROOT.parent / "shared" / "data"
    if not data.is_dir():
        pytest.skip("The outside data sets are not beside this checkout.")
    return data


class Ran(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture
def cli():
    """Runs the real command in a process of its own."""

    def run(*arguments, input=None):
        command = [Path(sys.executable).with_name("yiju"), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, input=input, timeout=600)
        assert "Traceback" not in done.stderr, done.stderr
        return Ran(done.args, done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def postgres():
    from support.postgres import Postgres, find_programs

    if not find_programs():
        assert not os.environ.get("CI"), "CI must install Postgres."
        pytest.skip("Postgres is not installed.")
    with tempfile.TemporaryDirectory() as folder, Postgres(Path(folder)) as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """An empty database on a real server."""
    return postgres.create(f"test_{uuid.uuid4().hex}")
