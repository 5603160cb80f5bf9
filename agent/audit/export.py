"""The audit log as text for other programs."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from typing import Literal

from .log import Record

Format = Literal["jsonl", "csv"]


def lines(records: Iterable[Record], form: Format = "jsonl") -> Iterator[str]:
    """Each line comes with its line end."""
    if form == "jsonl":
        yield from (record.model_dump_json() + "\n" for record in records)
        return
    # Without the byte-order mark, Excel misreads Chinese.
    yield "\ufeff" + _csv("seq", "at", "kind", "subject", "actor", "data", "mac")
    for record in records:
        data = json.dumps(record.data, ensure_ascii=False)
        at = record.at.isoformat()
        yield _csv(str(record.seq), at, record.kind, record.subject, record.actor, data, record.mac)


def _csv(*cells: str) -> str:
    line = io.StringIO()
    # A spreadsheet would run a cell that starts with one of these.
    csv.writer(line).writerow(
        f"'{cell}" if cell.lstrip().startswith(tuple("=+-@")) else cell for cell in cells
    )
    return line.getvalue()
