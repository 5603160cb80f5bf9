"""Runs as TREC files, for other tools and for comparing two runs."""

from collections import defaultdict
from pathlib import Path

import ir_measures

from ..retrieval.decoding import decode
from ..retrieval.errors import InvalidInput
from .metrics import Run


def write_run(run: Run, file: Path) -> None:
    # Scores follow the rank, since readers of these files sort by score and break ties their way.
    lines = [
        f"{question} Q0 {passage} {rank} {1 / rank:.6f} yiju\n"
        for question, passages in run.items()
        for rank, passage in enumerate(passages, 1)
    ]
    file.write_text("".join(lines), "utf-8")


def read_run(file: Path) -> Run:
    run = defaultdict(list)
    try:
        scored = list(ir_measures.read_trec_run(decode(file.read_bytes()) + "\n"))
    except ValueError as error:
        raise InvalidInput(f"{file} is not a TREC run file: {error}") from error
    for line in sorted(scored, key=lambda line: -line.score):
        run[line.query_id].append(line.doc_id)
    return run
