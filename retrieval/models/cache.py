"""The folder of prepared models. Once a model is there, nothing asks the network about it."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from ..errors import Unavailable
from .card import CARD, Card, Form, Role

EXPORT_VERSION = 1  # raise it with any change to what `export` writes

_CHILD = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "TRANSFORMERS_VERBOSITY": "error",
    "PYTHONIOENCODING": "utf-8",
    "OPENBLAS_NUM_THREADS": "1",  # its threads spin between the many small products
}


def location(root: Path, name: str, role: Role, form: Form) -> Path:
    identity = [EXPORT_VERSION, name, role]
    source = Path(name).expanduser()
    if source.is_dir():  # a model retrained in place is another model
        files = sorted(file for file in source.rglob("*") if file.is_file())
        identity += [(file.name, file.stat().st_size, file.stat().st_mtime) for file in files]
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()[:10]
    readable = re.sub(r"[^\w.-]", "-", source.name)[:80]
    return root.expanduser() / f"{readable}-{form}-{digest}"


def prepare(root: Path, name: str, role: Role, form: Form) -> tuple[Path, Card]:
    """The model's folder and card. The first process to need it exports it while others wait."""
    folder = location(root, name, role, form)
    if not (folder / CARD).is_file():
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not (folder / CARD).is_file():
                    _export(name, role, form, folder)
        except OSError as error:
            raise _unavailable(name, role, form, f"cannot write to {root}: {error}") from error
    return folder, Card.model_validate_json((folder / CARD).read_bytes())


def _export(name: str, role: Role, form: Form, folder: Path) -> None:
    print(f"Preparing the {role} {name}. This happens once.", file=sys.stderr, flush=True)
    partial = Path(f"{folder}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    try:
        source = os.path.expanduser(name)  # noqa: PTH111  (a hub name is not a path)
        # -P keeps the user's own files in the current folder from shadowing a library.
        child = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.export", source, role, form, partial],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,  # its progress bars go to our standard error
            env={**os.environ, **_CHILD},
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if child.returncode:
            reason = child.stdout.partition("\0")[2].strip().partition("\n")[0]
            raise _unavailable(name, role, form, reason or f"exit status {child.returncode}")
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _unavailable(name: str, role: Role, form: Form, reason: str) -> Unavailable:
    return Unavailable(
        f"Cannot prepare the {role} {name} ({reason}). Check the name. With no network, run "
        f"`yiju models pull FOLDER{' --gpu' * (form == 'torch')}` on another machine, "
        "copy the folder and set YIJU_MODELS to it."
    )
