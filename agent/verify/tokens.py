"""Folded text cut into words, with the lexicon's words kept whole."""

import re
from collections.abc import Iterator

import rjieba

from ...retrieval.text import HAN
from .lexicon import english_key, lexicon

LONGEST_CHINESE = 16
LONGEST_ENGLISH = 4
_RUN = re.compile(rf"(?P<han>(?:抵\(质\)押|[{HAN}])+)|[a-z\d][a-z\d+]*(?:[ -]+[a-z\d][a-z\d+]*)*")
_WORD = re.compile(r"[a-z\d+]+")

Token = tuple[int, int, str]  # start, end, and the key under which the lexicon would list it


def tokens(text: str) -> Iterator[Token]:
    for run in _RUN.finditer(text):
        for start, end, key in _chinese(run[0]) if run["han"] else _english(run[0]):
            yield run.start() + start, run.start() + end, key


def _english(run: str) -> Iterator[Token]:
    words, known, at = list(_WORD.finditer(run)), lexicon().known, 0
    while at < len(words):
        for size in range(min(LONGEST_ENGLISH, len(words) - at), 0, -1):
            key = english_key([word[0] for word in words[at : at + size]])
            if size == 1 or key in known:
                yield words[at].start(), words[at + size - 1].end(), key
                at += size
                break


def _chinese(run: str) -> list[Token]:
    """The cheapest cut, where listed words are cheap and jieba settles the rest."""
    known = lexicon().known
    cuts = {start: end for _, start, end in rjieba.tokenize(run, hmm=False)}
    best: list[tuple[float, int]] = [(0.0, len(run))] * (len(run) + 1)
    for start in reversed(range(len(run))):
        options = []
        for end in range(start + 1, min(start + LONGEST_CHINESE, len(run)) + 1):
            word = run[start:end]
            if word in known:
                cost = 1 + 0.25 * (start not in cuts) + 0.25 * (end not in cuts and end < len(run))
            elif end == start + 1:
                cost = 1.3 if cuts.get(start) == end else 1.7
            elif cuts.get(start) == end:
                cost = _unlisted(word)
            else:
                continue
            options.append((cost + best[end][0], end))
        best[start] = min(options)
    found, start = [], 0
    while start < len(run):
        end = best[start][1]
        found.append((start, end, run[start:end]))
        start = end
    return found


def _unlisted(word: str) -> float:
    """jieba glues 不 and 应 to what follows, which would hide them."""
    words = lexicon()
    if word[0] in "不未无没" or (word[0] in words.tags and word[1:] in words.known):
        return 9.0
    return 1.1 if len(word) == 2 else 3.0
