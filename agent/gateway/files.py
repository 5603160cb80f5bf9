"""A source that is a file of records."""

import json
from collections import defaultdict
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...retrieval.decoding import decode
from ...retrieval.errors import YijuError
from .config import INVENTED
from .records import IDENTIFIERS, Fault, Party

Row = dict[str, Any]


def find(file: Path, query: dict[str, str]) -> Row | None:
    """The record that has any of the identifiers asked for."""
    index = _index(file)
    searchable = [name for name in query if name in index]
    if index and not searchable:
        raise Fault("no_identifier", f"{file.name} is not searchable by {' or '.join(query)}.")
    rows = list(
        {id(r): r for name in searchable for r in index[name].get(query[name], ())}.values()
    )
    if len(rows) < 2:
        return rows[0] if rows else None
    # Courts list a person and their company apart, and the cases of both count.
    if all(isinstance(row.get("cases"), list) for row in rows):
        return {"cases": [case for row in rows for case in row["cases"]]}
    raise Fault("bad_reply", f"{file.name} has {len(rows)} records for this party.")


def is_invented(party: Party) -> bool:
    """Whether all that is known of the party is that of one of the demo bank's customers."""
    given = party.model_dump(exclude_defaults=True).items()
    known = json.loads((INVENTED / "parties.json").read_bytes())
    return any(given <= row.items() for row in known)


def _index(file: Path) -> dict[str, dict[str, list[Row]]]:
    try:
        stat = file.stat()
        return _read(file, stat.st_mtime_ns, stat.st_size)
    except OSError as error:
        raise Fault("refused", f"{file.name} cannot be read: {error.strerror}.") from error


@lru_cache(maxsize=16)
def _read(file: Path, *version: int) -> dict[str, dict[str, list[Row]]]:
    index: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    try:
        rows = json.loads(decode(file.read_bytes()), parse_float=Decimal)
    except (ValueError, RecursionError, YijuError) as error:
        raise Fault("bad_reply", f"{file.name} is not JSON: {error}") from error
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise Fault("bad_reply", f"{file.name} must hold a list of records.")
    for number, row in enumerate(rows, 1):
        owner = Party(**{name: str(row[name]) for name in IDENTIFIERS if row.get(name)})
        if not (keys := owner.model_dump(exclude_defaults=True)):
            raise Fault(
                "bad_reply", f"{file.name}, record {number}: no {' or '.join(IDENTIFIERS)}."
            )
        for name in IDENTIFIERS:
            row[name] = keys.get(name, "")
        for name, value in keys.items():
            index[name][value].append(row)
    return index
