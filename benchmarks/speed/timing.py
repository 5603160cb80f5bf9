"""What the timings share."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import TypeVar

T = TypeVar("T")


def run_area(area: str, data: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        found = import_module(f".{area}", __package__).measure(data, Path(scratch))
    found["peak_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {name: round(value, 3) for name, value in found.items()}


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median_ms(action: Callable[[T], object], inputs: Iterable[T]) -> float:
    return median(seconds(partial(action, each)) for each in inputs) * 1000


def command_seconds(home: Path, *arguments: str | Path, runs: int = 3) -> float:
    """A whole `yiju` process, from its start to its exit."""

    def run(_: int) -> None:
        command = [Path(sys.executable).with_name("yiju"), *arguments]
        done = subprocess.run(
            command, env=os.environ | {"YIJU_HOME": str(home)}, capture_output=True
        )
        if done.returncode > 1:  # 1 is a verdict
            raise RuntimeError(done.stderr.decode())

    return median_ms(run, range(runs)) / 1000


def disk_mb(folder: Path) -> float:
    return sum(file.stat().st_blocks for file in folder.rglob("*")) * 512 / 2**20
