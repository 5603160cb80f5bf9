"""From the words people use to the words rules use.

A glossary has one rule a line, with alternatives between commas:

    流贷, 流资贷 = 流动资金贷款     a short form: the query is written out in full
    往后延, 晚点还 > 展期           related wording: searched for as well
    抵押+卖 > 转让抵押财产          both words must occur, anywhere in the query
    collateral ~ 押品, 抵押物       each side finds the other
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import rjieba

from ..decoding import decode
from ..errors import InvalidInput
from ..settings import Settings
from ..terms import stem
from ..text import HAN, unify

USER_FILE = "glossary.txt"

_UNIT = re.compile(rf"[{HAN}]|[^\W_{HAN}]+|[^\s\w/-]")
_RULE = re.compile(r"([^=>~]+)([=>~])([^=>~]+)")

Key = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Entry:
    said: str
    means: tuple[str, ...]
    replaces: bool = False
    translates: bool = False


class Match(NamedTuple):
    start: int  # in the folded text
    end: int
    entry: Entry


class Glossary:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries: dict[Key, list[tuple[Entry, list[Key]]]] = defaultdict(list)
        self._beginnings: set[Key] = set()
        for entry in entries:
            keys = [tuple(unit for unit, _, _ in _units(part)) for part in entry.said.split("+")]
            self._entries[keys[0]].append((entry, keys[1:]))
            self._beginnings.update(key[:n] for key in keys for n in range(1, len(key) + 1))

    def matches(self, folded: str) -> list[Match]:
        """The entries that apply to a folded text, in order."""
        present = list(self._phrases(folded))
        keys = {key for key, _, _ in present}
        breaks = _word_breaks(folded)
        found = []
        for key, start, end in present:
            whole = start in breaks and end in breaks
            # 个贷 is in 这个贷款 only by accident: it ends one word and begins another.
            inside = len(key) > 1 and not any(place in breaks for place in range(start + 1, end))
            for entry, others in self._entries.get(key, ()):
                fits = whole or (not entry.replaces and (inside or len(key) > 2))
                if fits and keys.issuperset(others):
                    found.append(Match(start, end, entry))
        return found

    def _phrases(self, folded: str) -> Iterator[tuple[Key, int, int]]:
        units = _units(folded)
        for first, (_, start, _) in enumerate(units):
            key: Key = ()
            for place in range(first, len(units)):
                key += (units[place][0],)
                if key not in self._beginnings:
                    break
                yield key, start, units[place][2]


def parse(text: str, name: str) -> Iterator[Entry]:
    for number, line in enumerate(unify(text).split("\n"), 1):
        line = line.partition("#")[0].strip()
        if not line:
            continue
        rule = _RULE.fullmatch(line)
        left, right = (_alternatives(rule[1]), _alternatives(rule[3])) if rule else ((), ())
        if not (rule and left and right):
            raise InvalidInput(f"{name}, line {number}: expected a rule like 流贷 = 流动资金贷款.")
        both = rule[2] == "~"
        for said in left:
            yield Entry(said.casefold(), right, rule[2] == "=" and "+" not in said, both)
        for said in right if both else ():
            yield Entry(said.casefold(), left, translates=True)


def glossaries(settings: Settings) -> list[Glossary]:
    """The user's own, which is read again when it changes, and the built-in one."""
    file = settings.home / USER_FILE
    return [_own(file.read_bytes(), str(file)), built_in()] if file.is_file() else [built_in()]


@cache
def built_in() -> Glossary:
    files = sorted(Path(__file__).with_name("wording").glob("*.txt"))
    return Glossary(entry for file in files for entry in parse(file.read_text("utf-8"), file.name))


@lru_cache(maxsize=8)
def _own(data: bytes, name: str) -> Glossary:
    return Glossary(parse(decode(data), name))


def _alternatives(side: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split("[,;]", side))))


def _units(folded: str) -> list[tuple[str, int, int]]:
    """Chinese by the character and English by the stem, so that loans finds loan."""
    return [
        (stem(unit[0]) if len(unit[0]) > 3 else unit[0], *unit.span())
        for unit in _UNIT.finditer(folded)
    ]


def _word_breaks(folded: str) -> set[int]:
    places = {0} | {place for word in re.finditer("[a-z0-9]+", folded) for place in word.span()}
    return places | {end for _, _, end in rjieba.tokenize(folded, "default", False)}
