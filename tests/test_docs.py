"""Runs what the docs show: each `$` line of a console block, and each Python block."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from yiju.agent.gateway.config import use_invented
from yiju.api.cli.main import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run(line):
    if line.startswith("yiju ") and not re.search(r"[|<>$&;*]", line):  # in process is far quicker
        result = CliRunner().invoke(
            app, shlex.split(line, comments=True)[1:], catch_exceptions=False
        )
        assert result.exit_code == 0, f"{line}\n{result.output}"
    else:
        subprocess.run(["bash", "-euo", "pipefail", "-c", line], check=True)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_examples_run(page, own_bank, tmp_path, monkeypatch):
    use_invented(own_bank.settings)
    own_bank.close()
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {"__name__": "__main__"}
    for kind, code in BLOCK.findall(page.read_text("utf-8")):
        if kind == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            for line in re.findall(r"^\$ (.*)", code.replace("\\\n", ""), re.MULTILINE):
                run(line)


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_the_wheel_lists_every_package():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    folders = [
        file.parent
        for top in setup["package-dir"].values()
        for file in (ROOT / top).rglob("__init__.py")
    ]
    assert sorted(setup["packages"]) == sorted(
        ".".join(("yiju", *folder.relative_to(ROOT).parts)) for folder in folders
    )
