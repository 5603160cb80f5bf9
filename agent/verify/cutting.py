"""Where sentences and phrases begin and end. Every span is into the text as it was given."""

import re
from collections.abc import Iterator
from dataclasses import replace

from .grammar import MODALS
from .phrases import Phrase, Role, read_phrase

Span = tuple[int, int]
LONGEST = 600  # of a phrase, whose grammar costs more than its length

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
    r"|(?<=[^，,但而])(?=但是?[^书不]|但不[^限]|而且)|(?<=的部分)(?=法院|人民法院|不|无效)|(?<=外)(?<![境国额对另海之以内]外)(?=不得|不能|均)"
    r"| (?=(?:only |even )?if |unless |except |provided that |but )"
    r"| (?=and (?:the \w+ |it )?(?:must|shall|may|cannot|need)\b)"
)
_NAMES_WHO = re.compile(r"的[^的]{1,4}[人户者业]$")
_ASKS = re.compile("请求|主张|要求|抗辩|起诉")
_UPHELD = re.compile(r"法院[^，,]{0,12}?(?P<not>不)?[应予以当会]{0,3}支持$")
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
    spans = [(n, min(n + LONGEST, b)) for a, b in [*spans, (at, end)] for n in range(a, b, LONGEST)]
    found = [read_phrase(text, *trimmed(text, *span)) for span in spans]
    return _with_roles(text, [phrase for phrase in found if any(map(str.isalnum, phrase.text))])


def _with_roles(text: str, found: list[Phrase]) -> list[Phrase]:
    """A condition or an exception is marked at its end, and may run over several commas."""

    def recast(index: int, role: Role) -> None:
        found[index] = read_phrase(text, found[index].start, found[index].end, role)

    opened = None
    for index, phrase in enumerate(found):
        opened = index if phrase.text.startswith("但") else opened
        if opened is not None and phrase.text.endswith("除外"):
            for inside in range(opened, index):
                recast(inside, "exception")
    for index in reversed(range(len(found) - 1)):
        this, following = found[index : index + 2]
        if this.role != "main" or this.text.isascii():
            continue
        picks = not this.mode and any(
            q.bound and re.fullmatch("的[^的]{1,10}", this.text[q.reach :]) for q in this.quantities
        )
        if picks and following.mode:  # 金额不超过二十万元的贷款，可以…
            recast(index, "condition")
            continue
        rules = this.mode in MODALS or any(quantity.bound for quantity in this.quantities)
        if following.role == "condition" and following.text.endswith("的"):
            if not rules or following.text.startswith(("且", "并", "或")):
                recast(index, "condition")
        elif following.text.startswith(("可以", "应", "不得", "有权")) and _NAMES_WHO.search(
            this.text
        ):
            recast(index, "condition")
    for index, phrase in enumerate(found[1:], 1):
        # In English it is marked at its start, and runs on until the next rule.
        open_ = found[index - 1].role != "main" and phrase.role == "main" and phrase.text.isascii()
        if open_ and not phrase.mode and any(p.role == "main" and p.mode for p in found):
            recast(index, found[index - 1].role)
    found = _as_ruled(text, found)
    if found and all(phrase.role == "condition" for phrase in found) and not text.isascii():
        return [read_phrase(text, phrase.start, phrase.end, "main") for phrase in found]
    return found


def _as_ruled(text: str, found: list[Phrase]) -> list[Phrase]:
    """债权人请求保证人承担责任的，人民法院不予支持 is a rule about the guarantor, not the court."""
    for index, phrase in enumerate(found):
        ruling = _UPHELD.search(phrase.text)
        asked = [n for n in range(index) if _ASKS.search(found[n].text)]
        if ruling and asked:
            plea = read_phrase(text, found[asked[-1]].start, found[asked[-1]].end, "main")
            at = max(word.start() for word in _ASKS.finditer(plea.text))
            found[asked[-1]] = plea.pleaded(at, upheld=not ruling["not"])
            words = tuple(replace(word, mode="", head=False) for word in phrase.words)
            found[index] = replace(phrase, words=words, mode="")
    return found
