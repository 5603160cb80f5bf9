"""Fields that a language model points to. Code reads the value, from the source itself."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import create_model

from ...retrieval.dates import parse_date
from ...retrieval.errors import Unavailable
from .characters import key
from .facts import Document
from .text import Text, yuan

if TYPE_CHECKING:
    from ..llm import LanguageModel

D = TypeVar("D", bound=Document)

_SHOWN = 12_000  # characters
_TASK = (
    "Find these fields in the document. For each, copy its value exactly as the document prints "
    "it, with any 万 or 元, and nothing else. Give null if the document does not state it."
)
# Not codes or statuses: a wrong one that happens to stand in the text would pass a check.
_NAMES = ("name", "representative", "party_a", "party_b", "buyer", "seller")
_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(_NAMES, str),
    **dict.fromkeys(("signed", "start", "end", "established"), parse_date),
    **dict.fromkeys(("amount", "capital"), yuan),
}


def complete(document: D, text: Text, model: "LanguageModel") -> D:
    missing = [name for name in _READERS if getattr(getattr(document, name, None), "unknown", None)]
    if not missing:
        return document
    fields: dict[str, Any] = dict.fromkeys(missing, (str | None, None))
    try:
        quotes = model.structured(
            _TASK, {"document": text.printed[:_SHOWN]}, create_model("Fields", **fields)
        )
    except Unavailable:
        return document
    found = {}
    for name, quote in quotes.model_dump(exclude_none=True).items():
        if len(quote := key(quote).strip()) > 1:
            # 40,007 does not stand in 140,007, nor 50 in 50万.
            whole = rf"(?<![\d零壹贰叁肆伍陆柒捌玖拾佰仟万亿])(?<!\d[,.])(?P<v>{re.escape(quote)})"
            end = (
                r"(?![\d万亿%年月日天个]|[,.]\d| [万亿]|[拾佰仟])"
                if _READERS[name] is not str
                else ""
            )
            fact = text.find(name, _READERS[name], whole + end)
            if fact.value is not None:
                found[name] = fact.model_copy(update={"by_model": True})
    return document.model_copy(update=found)
