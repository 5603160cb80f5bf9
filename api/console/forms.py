"""What people type into the console's forms."""

import re
from datetime import date
from typing import Annotated

from fastapi import Form, Path, Query, UploadFile

from ...retrieval.dates import parse_date
from ..http.bodies import named_values, received

Field = Annotated[str, Form(max_length=4000)]
Text = Annotated[str, Form()]
Number = Annotated[int, Path(ge=1, le=10**9)]
Offset = Annotated[int, Query(ge=0, le=10**9)]


def day(text: str) -> date | None:
    return parse_date(text) if text.strip() else None


def tags(text: str) -> dict[str, str]:
    """`KEY=VALUE`, one to a line, also as a Chinese keyboard types it."""
    lines = (re.sub("^([^=]*?)＝", r"\1=", line) for line in text.splitlines())
    return named_values([line for line in lines if line.strip()])


def typed(text: str) -> str:
    """A browser sends every line break as CR LF."""
    return text.replace("\r\n", "\n")


def chosen(files: list[UploadFile]) -> list[tuple[str, bytes]]:
    """A form with no file chosen still sends one, without a name."""
    return received([file for file in files if file.filename])
