"""Where sentences and phrases begin and end. Every span is into the text as it was given."""

import re
from collections.abc import Iterator
from dataclasses import replace

from .phrases import MODALS, Phrase, read_phrase

Span = tuple[int, int]

_SMALL = r"(?:\d{1,2}|[一二三四五六七八九十]{1,3}|[a-z]|[ivx]{1,4})"
ITEM = re.compile(
    rf"[ \t　]*(?:[（(]{_SMALL}[）)]|{_SMALL}(?:[)）、]|[.．](?!\d))|[①-⑳•·●▪]|[-*+] )[ \t　]*"
)
_SENTENCE_END = re.compile(
    r"[。！？!?；;\n\r]|(?<!\b[A-Z])(?<!\b(?:No|Co|Mr|Ms|vs))(?<!\b(?:Ltd|Inc|Art|etc|e\.g|i\.e))"
    r"\.(?=\s|$|[一-鿿])"
)
_PHRASE_END = re.compile(
    r"[，：]|[,:](?!\d)|(?<!\d)[,:]"
    r"|(?P<aside>[（(](?=不含|不包括|但|except|excluding|unless)[^（()）]{3,80}[）)])"
    r"|(?<=的)(?<![目标]的)(?=按|由|就|则|视为|应当|应[由按在于]|可以|须|必须|不得|不能|也|均|一律)"
    r"|(?<=[^，,但而])(?=但是?[^书]|而且|而不是|而非)"
    r"| (?=(?:only |even )?if |unless |except |provided that |but )"
    r"| (?=and (?:the \w+ |it )?(?:must|shall|may|cannot|need)\b)"
)
_TRIM = " \t　*#>“”\"'"


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip(_TRIM))
    return start, start + len(piece.strip(_TRIM))


def sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """Without their bullets and closing marks. A last one needs no mark."""
    end = len(text) if end is None else end
    while start < end:
        if (start == 0 or text[start - 1] in "\n；;") and (item := ITEM.match(text, start, end)):
            start = item.end()
        mark = _SENTENCE_END.search(text, start, end)
        span = trimmed(text, start, mark.start() if mark else end)
        if any(character.isalnum() for character in text[span[0] : span[1]]):
            yield span
        start = mark.end() if mark else end


def phrases(text: str, start: int, end: int) -> list[Phrase]:
    """The phrases of one sentence, each with its role."""
    spans, at = [], start
    for mark in _PHRASE_END.finditer(text, start, end):
        spans.append((at, mark.start()))
        if mark["aside"]:
            spans.append((mark.start() + 1, mark.end() - 1))
        at = mark.end()
    found = [read_phrase(text, *trimmed(text, *span)) for span in [*spans, (at, end)]]
    return _with_roles(text, [phrase for phrase in found if any(map(str.isalnum, phrase.text))])


def _with_roles(text: str, found: list[Phrase]) -> list[Phrase]:
    """A condition or an exception is marked at its end, and may run over several commas."""
    for index in reversed(range(len(found) - 1)):
        this, following = found[index : index + 2]
        if this.role == "main" and following.role == "exception":
            opens = next((p for p in found[index::-1] if p.text.startswith("但")), None)
            if opens and following.text.endswith("除外") and not following.text.startswith("但"):
                found[index] = read_phrase(text, this.start, this.end, "exception")
        elif this.role == "main" and following.role == "condition" and not this.text.isascii():
            joined = following.text.startswith(("且", "并", "或", "但"))
            limits = any(quantity.bound for quantity in this.quantities)
            if following.text.endswith("的") and (joined or not (this.mode in MODALS or limits)):
                found[index] = read_phrase(text, this.start, this.end, "condition")
        elif this.role == "condition" and following.role == "exception":
            if this.text.startswith("但") and following.text.endswith("除外"):
                found[index] = replace(this, role="exception")
    if found and found[-1].role == "condition" and not found[-1].text.isascii():
        if not any(phrase.role == "main" for phrase in found):
            return [read_phrase(text, p.start, p.end, "main") for p in found]
    return found
