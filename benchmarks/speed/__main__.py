"""Run the timings: `python -m yiju.benchmarks.speed DATA [AREA...]`. Prints one JSON object.

Each area runs in a process of its own, so that its peak memory is its own.
"""

import argparse
import json
import pkgutil
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from .timing import run_area

AREAS = [
    found.name
    for found in pkgutil.iter_modules([str(Path(__file__).parent)])
    if found.name not in ("__main__", "timing")
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m yiju.benchmarks.speed", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with credit/, documents/ and stard/")
    parser.add_argument("areas", nargs="*", help=f"any of {', '.join(AREAS)}; all if left out")
    arguments = parser.parse_args()
    if unknown := set(arguments.areas) - set(AREAS):
        parser.error(f"no such area: {min(unknown)}")
    results = {}
    for area in arguments.areas or AREAS:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            results[area] = process.submit(run_area, area, arguments.data.resolve()).result()
        print(area, results[area], file=sys.stderr, flush=True)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
