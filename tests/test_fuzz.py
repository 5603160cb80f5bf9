"""`FUZZ=2000 pytest tests/test_fuzz.py` gives each parser that many mutated inputs."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize("parser", ["headings", "numerals", "claims", "materials", "ofd"])
def test_a_parser_reads_or_refuses_within_its_caps(parser):
    command = [sys.executable, "-m", "support.fuzzer", parser, os.environ.get("FUZZ", "60")]
    done = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
