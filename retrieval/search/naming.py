"""Which documents a question names: by title, short title, number, or product."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..documents import Collection, Document
from ..text import fold
from ..titles import title_key

QUOTED = re.compile(r"《((?:[^《》]|《[^《》]{0,80}》){1,120})》")

_KIND = re.compile(
    r"(?:产品|业务)?(?:监督)?(?:管理)?(?:暂行|试行|实施|操作)?"
    r"(?:办法|规定|条例|细则|规程|指引|规则|制度|政策|说明书|说明|手册|介绍|法)$"
    r"|(?:product)?(?:sheet|policy|rules|rulebook|regulations|guidelines|measures|manual|act|law)$"
)
_ISSUER = re.compile(
    r"^.{2,12}?(?:银行|信用社|公司)(?:股份有限公司)?(?!业|法)|^最高人民法院|^[a-z]{2,20}?bank(?!ing|rupt)"
)
_LEAD = re.compile("[,。?;:]|根据|按照|依据|依照|参照|适用|违反|请问|查一?下")
_BRACKETED = re.compile(r"\(([A-Z]{2,8})\)")


@dataclass(frozen=True)
class Named:
    titled: tuple[Document, ...] = ()  # by a title or number
    topical: tuple[Document, ...] = ()  # by what the title is about: 汽车贷款 for 汽车贷款管理办法

    @property
    def documents(self) -> tuple[Document, ...]:
        return self.titled + tuple(d for d in self.topical if d not in self.titled)


def named_in(text: str, documents: Sequence[Document]) -> Named:
    """A name inside a longer one does not count: 云易贷尊享版 does not name 云易贷."""
    key = name_key(text)
    found: list[tuple[int, int, bool, Document]] = []
    for document in documents:
        for name, whole in _names(document.title, document.number, document.aliases):
            if name in key:
                spots = re.finditer(re.escape(name), key)
                found += [(*spot.span(), whole, document) for spot in spots]
    spans = {(start, end) for start, end, _, _ in found}
    inner = {
        span
        for span in spans
        if any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in spans)
    }
    kept = [(whole, d) for start, end, whole, d in found if (start, end) not in inner]
    titled = [d for whole, d in kept if whole]
    for quoted in QUOTED.findall(text):
        titled += called(quoted, documents)
    codes = set(re.findall(r"\b[A-Z]{2,8}\b", text))  # Conduct of Business Rulebook (COBS)
    coded = [d for d in documents if codes and codes.intersection(_BRACKETED.findall(d.title))]
    return Named(_distinct(titled), _distinct([d for whole, d in kept if not whole] + coded))


def called(name: str, documents: Sequence[Document]) -> list[Document]:
    """The documents that a title, perhaps shortened, stands for. Only the closest are given."""
    key = title_key(name)
    if len(key) < 2:
        return []
    known = [(_names(d.title, d.number, d.aliases), d) for d in documents]
    exact = [d for names, d in known if any(key == name for name, _ in names)]
    if exact:
        return exact
    # 民法典 stands for each of its books, and 担保解释 for a title with these words in it.
    return [d for d in documents if title_key(d.title).startswith(key) and key[-1] in "法典"] or [
        d for d in documents if _abbreviates(key, title_key(d.title))
    ]


def named_last(text: str, documents: Sequence[Document]) -> list[Document]:
    """The documents whose name a text ends with. 个人贷款合同 is a contract, and names none."""
    text = text[-200:].rstrip("的里中之 ,").removesuffix("新规")
    if text.endswith("》") and (quoted := QUOTED.findall(text)):
        return called(quoted[-1], documents)
    key = name_key(text)
    found = [
        (len(name), document)
        for document in documents
        for name, _ in _names(document.title, document.number, document.aliases)
        if key.endswith(name)
    ]
    longest = max((length for length, _ in found), default=0)
    code = f"({text.rpartition(' ')[2]})"
    return (
        list(_distinct([document for length, document in found if length == longest]))
        or [document for document in documents if code in document.title]
        # A short title without its brackets: 民法典, 担保解释.
        or called(_LEAD.split(text)[-1], documents)
    )


def titles_of(document: Document) -> list[str]:
    """The names that stand for a document itself, as `name_key` writes them."""
    names = _names(document.title, document.number, document.aliases)
    return [name for name, whole in names if whole]


def without_other_products(documents: Sequence[Document], named: Named) -> list[Document]:
    """Once a product is named, another's sheet is no answer, however alike it reads."""
    wanted = [d for d in named.documents if d.collection is Collection.PRODUCT]
    if not wanted:
        return list(documents)
    subjects = [subject_of(d.title) for d in wanted]
    return [d for d in documents if d in wanted or not _rival(d, subjects)]


def _rival(document: Document, subjects: list[str]) -> bool:
    if document.collection is not Collection.PRODUCT:
        return False
    # A price list or a catalogue covers every product, and stays.
    own = subject_of(document.title)
    return any(own[:2] == other[:2] or own[-1:] == other[-1:] for other in subjects)


def _abbreviates(short: str, title: str) -> bool:
    rest = iter(title)
    return not short.isascii() and len(short) > 2 and all(letter in rest for letter in short)


def name_key(text: str) -> str:
    return re.sub(r"中华人民共和国|[\W_]", "", fold(text))


@lru_cache(maxsize=50_000)
def subject_of(title: str) -> str:
    return _KIND.sub("", _ISSUER.sub("", title_key(title)))


@lru_cache(maxsize=50_000)
def _names(title: str, number: str, aliases: tuple[str, ...]) -> tuple[tuple[str, bool], ...]:
    """Each name, and whether it names the document itself or only its subject."""

    def candidates() -> Iterator[tuple[str, bool]]:
        full, subject = title_key(title), subject_of(title)
        yield from ((name_key(name), True) for name in (number, *aliases))
        yield full, True
        if len(subject) > 1:
            kind = re.search("(?:办法|规定|条例|细则|规程|指引|规则|制度|说明书)$", full)
            yield _ISSUER.sub("", full), True
            yield (subject + kind[0] if kind else ""), True
        if len(subject) > 2:
            yield subject, False

    return tuple((name, whole) for name, whole in dict.fromkeys(candidates()) if len(name) > 1)


def _distinct(documents: list[Document]) -> tuple[Document, ...]:
    return tuple({(d.collection, d.id): d for d in documents}.values())
