"""What requests may carry, and files in both directions."""

import re
from datetime import date
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Path, Request, Response, UploadFile
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from starlette.exceptions import HTTPException
from starlette.types import Message

from ...agent.access.uploads import file_name
from ...retrieval.dates import parse_date
from ...retrieval.errors import InvalidInput
from ..cli.output import pairs

JSON_MEGABYTES = 4
BYTES = {"schema": {"type": "string", "format": "binary"}}
IDENTIFIER = r"^[A-Za-z0-9_-]{1,80}$"
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def _day(given: object) -> object:
    try:
        return parse_date(given) if isinstance(given, str) else given
    except InvalidInput as error:
        raise ValueError(str(error)) from None


Day = Annotated[date, BeforeValidator(_day), Field(strict=True)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Note = Annotated[str, Field(max_length=4000)]
Identifier = Annotated[str, Path(pattern=IDENTIFIER)]


class Body(BaseModel):
    """A misspelt field is refused: an ignored `as_of` would give another day's rules."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _storable(cls, given: Any) -> Any:
        waiting = [given]
        while waiting:
            item = waiting.pop()
            if isinstance(item, dict):
                waiting += [*item, *item.values()]
            elif isinstance(item, list):
                waiting += item
            elif isinstance(item, str) and _UNSTORABLE.search(item):
                raise ValueError("text must not hold a NUL or half a surrogate pair")
        return given


def example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


def named_values(items: list[str]) -> dict[str, str]:
    """The repeated KEY=VALUE fields of a form."""
    return dict(pairs(items))


def is_form(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


def received(files: list[UploadFile]) -> list[tuple[str, bytes]]:
    return [(file_name(file.filename or ""), file.file.read()) for file in files]


def download(name: str, data: bytes, media_type: str = "application/octet-stream") -> Response:
    """Never shown in place: an uploaded page would run its scripts beside the console."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Security-Policy": "sandbox",
    }
    return Response(data, headers=headers, media_type=media_type)


def limited(request: Request, megabytes: int) -> Request:
    """The request with a bound on its body. Starlette's own bound answers in plain text."""
    left = megabytes * 2**20
    too_large = HTTPException(413, f"The request is larger than {megabytes} MB.")
    if int(request.headers.get("content-length", 0)) > left:
        raise too_large

    async def receive() -> Message:
        nonlocal left
        message = await request.receive()
        left -= len(message.get("body", b""))
        if left < 0:
            raise too_large
        return message

    return Request(request.scope, receive)
