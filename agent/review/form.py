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
from ...retrieval.errors import InvalidInput, Unreadable, YijuError
from ...retrieval.settings import Settings
from ..materials.facts import Source
from ..rules.dossier import Application
from .fields import Label, label, read_value

NAMED = re.compile(r"申[请請][表书書单]|^申请$|application|(?<![a-z])form(?![a-z])")
_ANOTHER_FORM = re.compile("征信|授权|开户|发票|consent|authori[sz]ation|tax")
TREES = (".toml", ".json", ".yaml", ".yml")
SHEETS = (".csv", ".tsv", ".xlsx", ".xls")
TEXTS = (".txt", ".md", "")
LARGEST = 200_000  # bytes, for a file whose name does not call it a form
MOST_ROWS = 300  # and columns; a longer table is a statement
_OF_THE_LOAN = {"product", "amount", "term", "monthly_income", "annual_income", "purpose"}
_OTHER_PARTY = re.compile(
    r"配偶|联系人|担保|保证人|共同|spouse|contact|guarantor|co.?(?:borrower|applicant)"
)
# As people type them: TOML wants a Chinese key in quotes, and YAML a narrow colon and a space.
_BARE_KEY = re.compile(r"^ {0,8}([\u4e00-\u9fff][^\s=\"']{0,30}) {0,20}=", re.MULTILINE)
_WIDE_COLON = re.compile(r"^( {0,8}[^\s:：#]{1,30})(?:：|:(?=\S))", re.MULTILINE)
_CUT = re.compile(r"[:：=\t|]|\s{2,}|[,，;；](?!\d{3}(?!\d))")


class Entry(NamedTuple):
    label: Label
    text: str
    line: int | None


def read_form(name: str, data: bytes, settings: Settings) -> Application | None:
    """None if the file is something else."""
    path = PurePath(name.lower())
    named = NAMED.search(path.stem) and not _ANOTHER_FORM.search(path.stem)
    typed = path.suffix in TREES + SHEETS + TEXTS
    if not named and (len(data) > LARGEST or not typed):
        return None
    try:
        entries, confidence = _typed(name, data) if typed else _printed(name, data, settings)
    except YijuError as error:
        if typed and (named or path.suffix in TREES):
            raise InvalidInput(f"{name}: {error}") from None
        return None  # it is reported with the other files that cannot be read
    fields = {entry.label.field for entry in entries}
    # A contract, too, has a product, an amount and a term, and a loan contract has a borrower.
    telling = (
        fields & {"monthly_income", "annual_income", "consent"} or {"product", "name"} < fields
    )
    if not (fields if named else telling and len(fields & _OF_THE_LOAN) > 1):
        return None
    origin = Source(file=name, sha256=hashlib.sha256(data).hexdigest(), confidence=confidence)
    return _application(origin, entries)


def _application(origin: Source, entries: list[Entry]) -> Application:
    name = origin.file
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
        sources[field] = origin.model_copy(update={"line": entry.line})
    if values.get("date", date.min) > date.today() + timedelta(days=1):
        raise InvalidInput(f"{name}: the application is dated {values['date']}, in the future.")
    return Application(**values, sources=sources)


def _typed(name: str, data: bytes) -> tuple[list[Entry], float]:
    suffix = PurePath(name.lower()).suffix
    if suffix in TREES:
        return list(_from_tree(_tree(decode(data), suffix))), 1.0
    if suffix in SHEETS:
        return [entry for grid in grids(name, data) for entry in _from_rows(grid.rows)], 1.0
    return list(_from_rows([_cells(line) for line in decode(data).splitlines()])), 1.0


def _printed(name: str, data: bytes, settings: Settings) -> tuple[list[Entry], float]:
    """With the confidence of the least certain line that was used."""
    blocks = read_blocks(name, data, settings).blocks
    entries = list(_from_rows([list(b.row.cells) if b.row else _cells(b.text) for b in blocks]))
    used = (region for e in entries if e.line for region in blocks[e.line - 1].regions)
    return entries, min((region.confidence for region in used), default=1.0)


def _tree(text: str, suffix: str) -> Any:
    text = "\n".join(text.replace("\xa0", " ").splitlines())
    try:
        if suffix == ".toml":
            return tomllib.loads(_BARE_KEY.sub(r'"\1" =', text), parse_float=Decimal)
        if suffix == ".json":
            return json.loads(text, parse_float=Decimal)
        # Every value stays text: YAML would read customer 007 as 7, and "no" as false.
        return yaml.load(_WIDE_COLON.sub(r"\1: ", text[:LARGEST]), Loader=yaml.BaseLoader)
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
    filled = [(line, row[:MOST_ROWS]) for line, row in filled[:MOST_ROWS]]
    names_on_right = not any(label(row[0]) for _, row in filled)
    for index, (line, row) in enumerate(filled):
        labels = [label(cell) for cell in row]
        heads = {found.field for found in labels if found}
        if len(heads) > 2 and len(heads) * 2 > sum(map(bool, row)):
            below = filled[index + 1 :]
            if len(heads & _OF_THE_LOAN) < 2:
                return  # the table of a statement
            if len(below) > 1 and sum(map(bool, below[1][1])) >= len(heads):
                raise Unreadable("it has several rows of values. Keep one application in one row.")
            for line, values in below[:1]:
                pairs = zip(labels, values, strict=False)
                yield from (Entry(found, text, line) for found, text in pairs if found)
            return
        if len(row) == 2 and labels[1] and not labels[0] and names_on_right:
            yield Entry(labels[1], row[0], line)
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
