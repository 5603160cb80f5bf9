"""`policy.pdf.toml` beside `policy.pdf` overrides what is inferred from it, and adds tags."""

import tomllib
from typing import Any

from pydantic import ValidationError

from ..retrieval.dates import parse_date
from ..retrieval.decoding import decode
from ..retrieval.errors import InvalidInput, Unreadable
from ..retrieval.store.entries import Overrides
from .sources import Source

SUFFIX = ".toml"
KEYS = ("title", "number", "issuer", "effective", "expires", "draft", "tags", "names")


def is_sidecar(source: Source) -> bool:
    stem = source.name.removesuffix(SUFFIX)
    try:
        return stem != source.name and source.sibling(stem) is not None
    except Unreadable:  # the document is there, and will be reported for itself
        return True


def read_sidecar(source: Source) -> Overrides:
    name = source.name + SUFFIX
    data = source.sibling(name)
    try:
        return overrides_from(tomllib.loads(decode(data)) if data else {})
    except (tomllib.TOMLDecodeError, InvalidInput) as error:
        raise InvalidInput(f"{name}: {error}") from error


def overrides_from(given: dict[str, Any]) -> Overrides:
    """Overrides as people type them: any letter case in keys, dates in any usual spelling."""
    fields = {key.lower(): value for key, value in given.items() if value is not None}
    if unknown := fields.keys() - set(KEYS):
        raise InvalidInput(f"Unknown key {min(unknown)!r}. The keys are {', '.join(KEYS)}.")
    for key in fields.keys() & {"effective", "expires"}:
        fields[key] = parse_date(str(fields[key]))
    if isinstance(fields.get("tags"), dict):
        if any(isinstance(value, list | dict) for value in fields["tags"].values()):
            raise InvalidInput("A tag has one value, not a list or a table.")
        fields["tags"] = {key.strip(): str(value).strip() for key, value in fields["tags"].items()}
    try:
        return Overrides(**fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidInput(f"{first['loc'][0]}: {first['msg']}.") from None
