"""References to an article by its number: in a question, or in another clause."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..documents import Hit
from ..errors import InvalidInput
from ..numerals import parse_number, plain

_NUMBER = r"\d{1,4}(?:\.\d{1,3}){0,5}|[零一二三四五六七八九十百千]{1,8}"
_REFERENCE = re.compile(
    # Without 第, only digits will do: 民法典673条, but not 有三条规定.
    rf"(?:第 ?(?P<number>{_NUMBER})|(?<![\d.])(?P<bare>\d{{1,4}}(?:\.\d{{1,3}}){{0,5}})) ?"
    r"(?:条(?![件例款])|條|(?<=\d)条(?=款)|(?<=\.\d)节)"
    r"(?: ?之(?P<insert>[一二三四五六七八九十]{1,2}))?"
    r"|\b(?:article|art\.|section|clause|rule|paragraph|para\.?) ?"
    r"(?P<english>\d{1,4}(?:\.\d{1,3}){0,5})"
    r"|(?<![\d.a-z])(?P<decimal>\d{1,2}(?:\.\d{1,2}){1,5})(?=\W*$)",
    re.IGNORECASE,
)
_LABEL = re.compile(
    rf"(?:第 ?|(?:article|art\.|section|clause|rule|§) ?)?({_NUMBER}) ?(?:[条條]|[.、．]?)"
    r"(?: ?之([一二三四五六七八九十]{1,2}))?(?:\.?\(\w{1,4}\))*",
    re.IGNORECASE,
)


class Reference(NamedTuple):
    number: str  # 8, 3.2, or 5-1 for 第五条之一
    start: int
    end: int
    bare: bool  # 3.5 with no word beside it, which is a section only if there is one


def references(text: str) -> Iterator[Reference]:
    for found in _REFERENCE.finditer(plain(text)):
        written = found["number"] or found["bare"] or found["english"] or found["decimal"]
        if number := _number(written, found["insert"]):
            yield Reference(number, *found.span(), bare=bool(found["decimal"]))


def article(clauses: Sequence[Hit], number: str) -> list[Hit]:
    """All the pieces of an article or numbered section, and the sections beneath it."""
    found = [hit for hit in clauses if any(number_of(step.label) == number for step in hit.path)]
    # In a text of articles, the 一、 of its annex is not 第一条.
    articles = [hit for hit in found if _in_article(hit)]
    return articles if any(map(_in_article, clauses)) else found


def number_of(label: str) -> str:
    found = _LABEL.fullmatch(plain(label).strip())
    return _number(found[1], found[2]) if found else ""


def _in_article(hit: Hit) -> bool:
    return bool(hit.path) and bool(re.search("[条條]|(?i:article)", hit.path[-1].label))


def _number(written: str, insert: str | None) -> str:
    try:
        number = written if "." in written else str(parse_number(written))
        return f"{number}-{parse_number(insert)}" if insert else number
    except InvalidInput:
        return ""
