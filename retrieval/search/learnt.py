"""Terms that the documents define for themselves: 以下简称…, 本办法所称…, "X" means…."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import rjieba

from ..documents import Document
from ..library import Library
from ..store.store import Store
from ..text import HAN, is_chinese, unify
from .glossary import Entry, Glossary
from .naming import subject_of

MOST_SENSES = 2  # 单位 or 本法 is short for something else in every text, and so teaches nothing

_CUE = re.compile(r"[简簡统統下][称稱]|所[称稱]|[(（][\"“]?(?:the [\"“])?[A-Z]{2}")
_SHORT = re.compile(
    rf"(?:《([^《》]{{2,60}})》|([{HAN}a-z、]{{2,40}}))\((?:以下|下文)?(?:均?[简统]称|下称|称)为?[:\s]?"
    r"[\"“《]?([^()\"“”《》,]{2,16})[\"”》]?\)",
    re.IGNORECASE,
)
_DEFINED = re.compile(
    rf"所称的?[\"“]?([{HAN}]{{2,16}}?)[\"”]?,?(?:是指|系指|指|包括)([^。;\n]{{2,200}})"
)
_ACRONYM = re.compile(r"\([\"“]?(?:the [\"“])?([A-Z]{2,8})s?[\"”]?\)")
_LINKS = re.compile(
    "是|的|对|由|向|指|为|与|在|经|从|及其|以及|包括|根据|依照|按照|规范|设立|适用于"
)
_MINOR = frozenset({"of", "and", "the", "for", "in", "to", "on"})


class Learnt(NamedTuple):
    glossary: Glossary
    subjects: tuple[str, ...]  # what the titles are about, such as the names of products
    chinese: float  # the share of the passages that are in Chinese


class _Read(NamedTuple):
    entries: tuple[Entry, ...]
    chinese: bool


_known: WeakKeyDictionary[Store, dict[int, _Read]] = WeakKeyDictionary()
_lock = threading.Lock()


def learn(library: Library, documents: Sequence[Document]) -> Learnt:
    """From these documents alone, so that nothing out of scope or out of force shows through."""
    stores = {kind: library.shelf(kind).store for kind in {d.collection for d in documents}}
    with _lock:
        read = [_read(stores[document.collection], document) for document in documents]
    chinese = sum(d.chunks for d, each in zip(documents, read, strict=True) if each.chinese)
    return Learnt(
        _merged(tuple(each.entries for each in read if each.entries)),
        tuple(subject_of(document.title) for document in documents),
        chinese / max(sum(document.chunks for document in documents), 1),
    )


def _read(store: Store, document: Document) -> _Read:
    known = _known.setdefault(store, {})
    if document.id not in known:  # a version's text never changes
        text = store.catalog.text_of(document.id)
        known[document.id] = _Read(tuple(definitions(text)), is_chinese(text[:2000]))
    return known[document.id]


def definitions(text: str) -> Iterator[Entry]:
    found: list[Entry] = []
    for cue in _CUE.finditer(text):
        before = unify(text[max(cue.start() - 100, 0) : cue.start()])
        near = before + unify(text[cue.start() : cue.start() + 230])
        if cue[0][0] == "所":
            found += _defined(near[len(before) :])
        elif acronym := _ACRONYM.match(near, len(before)):
            found += _alike(_spelled_out(acronym[1], before), acronym[1])
        else:
            for short in _SHORT.finditer(near):
                if short.start() < len(before) < short.end():
                    found += _alike(short[1] or _last_name(short[2]), short[3])
    yield from dict.fromkeys(found)


def _alike(full: str, short: str) -> Iterator[Entry]:
    if len(full) > len(short):
        if "、" not in full:
            yield Entry(short.casefold(), (full,))
        yield from (Entry(part.casefold(), (short,)) for part in _listed(full) if short not in part)


def _defined(sentence: str) -> Iterator[Entry]:
    """本办法所称押品，包括房产、存单和应收账款: a rule on 押品 answers a question on 存单."""
    if found := _DEFINED.match(sentence):
        term, members = found[1], _listed(re.split("包括(?:但不限于)?", found[2])[-1])
        yield from (Entry(f"{term}+{asking}", (f"所称{term}",)) for asking in ("什么", "啥", "算"))
        if all(len(member) <= 12 and not _LINKS.search(member) for member in members):
            yield from (Entry(part.casefold(), (term,)) for part in members if term not in part)


def _listed(text: str) -> list[str]:
    parts = (re.sub("等.*", "", part) for part in re.split("、|,|或者|以及|(?<!共)和", text))
    return [part for part in parts if len(part) > 1 and not part.startswith(("其他", "他"))]


def _last_name(words: str) -> str:
    """The name at the end of a run of text: what follows its last linking word."""
    cut = rjieba.cut(words.rpartition("所称")[2])
    start = max((n + 1 for n, word in enumerate(cut) if _LINKS.fullmatch(word)), default=0)
    return "".join(cut[start:])


def _spelled_out(acronym: str, before: str) -> str:
    """The words just before an acronym, if their initials spell it."""
    words = re.findall("[A-Za-z]+", before)[-2 * len(acronym) :]
    for first in reversed(range(len(words))):
        tail = words[first:]
        major = [word for word in tail if word.lower() not in _MINOR]
        if acronym in ("".join(word[0] for word in some).upper() for some in (tail, major)):
            return " ".join(tail)
    return ""


@lru_cache(maxsize=32)
def _merged(documents: tuple[tuple[Entry, ...], ...]) -> Glossary:
    senses: dict[str, dict[str, str]] = defaultdict(dict)
    for entries in documents:
        for entry in entries:
            senses[entry.said].setdefault(entry.means[0].casefold(), entry.means[0])
    return Glossary(
        Entry(said, tuple(means.values()))
        for said, means in senses.items()
        if len(means) <= MOST_SENSES
    )
