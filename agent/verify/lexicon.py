"""What the word lists in `wording/` say: meanings, kinds, rivals, weights and grammar."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from ...retrieval.terms import stem


def english_key(words: list[str]) -> str:
    return " ".join(stem(word) for word in words)


def _key(word: str) -> str:
    return english_key(re.split("[_-]", word)) if word.isascii() else word


def _lines(name: str) -> Iterator[list[str]]:
    text = (files(__package__) / "wording" / f"{name}.txt").read_text("utf-8")
    for line in text.splitlines():
        if line and not line.startswith("#"):
            yield line.split()


class Lexicon:
    def __init__(self) -> None:
        self.tags = {_key(word): tag[:-1] for tag, *words in _lines("grammar") for word in words}
        self.weights = {
            _key(word): float(weight[:-1]) for weight, *words in _lines("light") for word in words
        }
        self.meanings: dict[str, tuple[str, ...]] = {}
        self.spellings: dict[str, list[str]] = {}
        for words in _lines("same"):
            cut = words.index("=") if "=" in words else len(words)
            if cut == len(words):
                self.spellings[words[0]] = [word.replace("_", " ") for word in words[1:]]
            for word in words[:cut]:
                self.meanings.setdefault(_key(word), tuple(words[cut + 1 :] or words[:1]))
        self.broader: dict[str, set[str]] = defaultdict(set)
        for words in _lines("kinds"):
            for word in words[: words.index("<")]:
                self.broader[word].update(words[words.index("<") + 1 :])
        self.near: dict[str, set[str]] = defaultdict(set)
        for words in _lines("near"):
            for word in words:
                self.near[word].update(words)
        self.rivals: dict[str, dict[str, str]] = defaultdict(dict)
        self.parties: set[str] = set()
        self.negative = {word for words in _lines("negative") for word in words}
        self.limiting = {word for words in _lines("limiting") for word in words}
        self.narrow = {word for words in _lines("narrow") for word in words}
        for kind, *words in _lines("rivals"):
            self.parties.update(words if kind == "party:" else ())
            for word in words:
                self.rivals[word] |= {w: kind[:-1] for w in words if not self.alike(word, w)}
        self.known = {*self.tags, *self.weights, *self.meanings, *self.near, *self.rivals}
        self.known.update(self.broader, *self.broader.values(), *_lines("terms"))

    def within(self, narrow: str, broad: str) -> bool:
        return narrow == broad or broad in self.broader.get(narrow, ())

    def alike(self, first: str, second: str) -> bool:
        return self.within(first, second) or self.within(second, first)


@cache
def lexicon() -> Lexicon:
    return Lexicon()
