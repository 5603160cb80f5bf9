"""Find the application form among an applicant's files, and read it."""

import hashlib
import json
import re
import tomllib
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import PurePath
from typing import Any, NamedTuple

import yaml

from ...ingest.read import read_blocks
from ...ingest.readers.sheets import grids
from ...retrieval.decoding import decode
from ...retrieval.errors import InvalidInput, Unreadable
from ...retrieval.settings import Settings
from ..materials.facts import Source
from ..rules.dossier import Application
from .fields import Label, label, read_value

NAMED = re.compile(r"申请[表书单]|申請|^申请$|application|(?<![a-z])form(?![a-z])", re.IGNORECASE)
TREES = (".toml", ".json", ".yaml", ".yml")
SHEETS = (".csv", ".tsv", ".xlsx", ".xls")
TEXTS = (".txt", ".md", "")
LARGEST = 200_000  # bytes, for a file whose name does not call it a form
_OF_THE_LOAN = {"product", "amount", "term", "monthly_income", "annual_income", "purpose"}
_OTHER_PARTY = re.compile(
    r"配偶|联系人|担保|保证人|共同|spouse|contact|guarantor|co.?(?:borrower|applicant)"
)
_CUT = re.compile(r"[:：=\t|]|\s{2,}|[,，;；](?!\d{3}(?!\d))")


class Entry(NamedTuple):
    label: Label
    text: str
    line: int | None


def read_form(name: str, data: bytes, settings: Settings) -> Application | None:
    """None if the file is something else."""
    path = PurePath(name.lower())
    named = NAMED.search(path.stem) is not None
    if not named and (len(data) > LARGEST or path.suffix not in TREES + SHEETS + TEXTS):
        return None
    try:
        entries = list(_entries(name, data, settings))
    except Unreadable as error:
        if named or path.suffix in TREES:
            raise InvalidInput(f"{name}: {error}") from None
        return None
    fields = {entry.label.field for entry in entries}
    # A contract, too, has a product, an amount and a term, and a loan contract has a borrower.
    telling = (
        fields & {"monthly_income", "annual_income", "consent"} or {"product", "name"} < fields
    )
    if not (
        fields if named or path.suffix in TREES else len(fields & _OF_THE_LOAN) > 1 and telling
    ):
        return None
    return _application(name, hashlib.sha256(data).hexdigest(), entries)


def _application(name: str, sha256: str, entries: list[Entry]) -> Application:
    values: dict[str, Any] = {}
    sources = {}
    monthly = any(e.label.field == "monthly_income" and e.text.strip() for e in entries)
    for entry in entries:
        if monthly and entry.label.field == "annual_income":
            continue  # a year's figure may include a bonus
        where = f"{name}, line {entry.line}" if entry.line else name
        try:
            field, value = read_value(entry.label, entry.text)
        except InvalidInput as error:
            raise InvalidInput(f"{where}, {entry.label.field}: {error}") from None
        if value is None:
            continue
        if values.setdefault(field, value) != value:
            raise InvalidInput(f"{where}: {field} is given twice, with different values.")
        sources[field] = Source(file=name, sha256=sha256, line=entry.line)
    if values.get("date", date.min) > date.today() + timedelta(days=1):
        raise InvalidInput(f"{name}: the application is dated {values['date']}, in the future.")
    return Application(**values, sources=sources)


def _entries(name: str, data: bytes, settings: Settings) -> Iterator[Entry]:
    suffix = PurePath(name.lower()).suffix
    if suffix in TREES:
        return _from_tree(_tree(decode(data), suffix))
    if suffix in SHEETS:
        return (entry for grid in grids(name, data) for entry in _from_rows(grid.rows))
    if suffix in TEXTS:
        return _from_rows([_cells(line) for line in decode(data).splitlines()])
    blocks = read_blocks(name, data, settings).blocks
    return _from_rows([list(b.row.cells) if b.row else _cells(b.text) for b in blocks])


def _tree(text: str, suffix: str) -> Any:
    try:
        if suffix == ".toml":
            return tomllib.loads(text, parse_float=Decimal)
        if suffix == ".json":
            return json.loads(text, parse_float=Decimal)
        # Every value stays text: YAML would read customer 007 as 7, and "no" as false.
        return yaml.load(text[:LARGEST], Loader=yaml.BaseLoader)
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        cause = getattr(error, "problem", None) or error
        line = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise Unreadable(f"it is not valid {suffix[1:].upper()}: {cause}{line}.") from None


def _from_tree(tree: Any, parent: str = "") -> Iterator[Entry]:
    """One level of grouping is allowed, as in `[applicant]` and `[company]`."""
    if isinstance(tree, list) and len(tree) == 1:
        tree = tree[0]
    for key, value in tree.items() if isinstance(tree, dict) else ():
        if isinstance(value, dict | list):
            if not parent and not _OTHER_PARTY.search(key.lower()):
                yield from _from_tree(value, key)
        elif found := label(parent + key) or label(key):
            others = found.field == "name" and re.search("单位|employer|bank", parent.lower())
            if not others:
                yield Entry(found, "" if value is None else str(value), None)


def _cells(line: str) -> list[str]:
    """A line of text, cut before and after each field name."""
    if not (cut := _CUT.search(line := line.strip(" \t\u3000|-*"))):
        return line.split(maxsplit=1)
    cells = [line[: cut.start()], line[cut.end() :].strip(" \t\u3000|:：*")]
    for more in _CUT.finditer(cells[1][:1000]):
        rest = cells[1][more.end() :]
        if (after := _CUT.search(rest)) and label(rest[: after.start()]):
            return [cells[0], cells[1][: more.start()], *_cells(rest[:1000])]
    return cells


def _from_rows(rows: list[list[str]]) -> Iterator[Entry]:
    """Each name is followed by its value, or a row of names stands above a row of values."""
    filled = [(line, row) for line, row in enumerate(rows, 1) if any(map(str.strip, row))]
    for index, (line, row) in enumerate(filled):
        labels = [label(cell) for cell in row]
        heads = {found.field for found in labels if found}
        if len(heads) > 2 and len(heads) * 2 > sum(map(bool, row)):
            below = filled[index + 1 :]
            if len(heads & _OF_THE_LOAN) < 2:
                return  # the table of a statement
            if len(below) > 1 and sum(map(bool, below[1][1])) >= len(heads):
                raise Unreadable("it lists several applications. Give each a folder of its own.")
            for line, values in below[:1]:
                pairs = zip(labels, values, strict=False)
                yield from (Entry(found, text, line) for found, text in pairs if found)
            return
        for column, found in enumerate(labels):
            if found:
                after = [n for n in range(column + 1, min(column + 3, len(row))) if row[n].strip()]
                if after and not labels[after[0]]:
                    yield Entry(found, _rejoined(row[after[0] :]), line)


def _rejoined(cells: list[str]) -> str:
    """In a CSV typed by hand, 120,000 has come apart at its comma."""
    text = cells[0]
    for cell in cells[1:8]:
        if not (re.search(r"(?<!\d)\d{1,3}$", text) and re.match(r"\d{3}(?!\d)", cell)):
            break
        text += "," + cell
    return text
