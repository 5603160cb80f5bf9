"""What the keyword index and the embedder see of a chunk."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import rjieba
from Stemmer import Stemmer

from .outline import Heading
from .text import HAN, fold, unify

TERMS_VERSION = 2  # raise it with any change to `terms` or `search_text`: indexes then rebuild
K1, B = 1.2, 0.75  # BM25: how soon repeats stop counting, and how much length counts

# Marks a pair of characters or of English words, so that pairs and words are counted apart.
PAIR = "~"

_TOKEN = re.compile(
    rf"(?P<han>[{HAN}]+(?: [{HAN}]\b)*)"  # with letter-spaced headings: 总 则
    r"|(?P<number>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)*)"
    rf"|(?P<word>[^\W\d_{HAN}]+(?:'[a-z]+)?)"
    r"|[.,;:!?()。、\n]"
)
_STOP_TEXT = """
a about also am an and any are as at be been being but by can could did do does for from had has
have he her his how i if in into is it its me might my of on or our shall she should so such than
that the their them then there these they this those to us was we were what when where which who
whom whose why will with would you your
的 了 和 与 及 或 或者 之 其 等 是 在 吗 呢 吧 啊 呀 嘛 么 着 地 得 也 都 就 而 并 于 为 以
"""
STOP_WORDS = frozenset(_STOP_TEXT.split())


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and costs next to nothing to make.
    return str(Stemmer("english", 0).stemWord(word))


def terms(text: str) -> list[str]:
    """BM25 tokens: Chinese words and character pairs, English stems and their pairs, numbers."""
    found: list[str] = []
    previous = ""
    for token in _TOKEN.finditer(fold(text)):
        piece, kind = token[0], token.lastgroup
        if kind == "word":
            if piece not in STOP_WORDS:
                word = stem(piece)
                found += [word, f"{PAIR}{previous} {word}"] if previous else [word]
                previous = word
            continue
        previous = ""
        if kind == "number":
            found.append(piece.replace(",", ""))
        elif kind == "han":
            run = piece.replace(" ", "")
            found += [word for word in rjieba.cut(run) if word not in STOP_WORDS]
            found += [PAIR + first + second for first, second in pairwise(run)]
    return found


def short_title(title: str) -> str:
    """A title without the words that every statute has."""
    return title.removeprefix("中华人民共和国")


def search_text(title: str, path: Sequence[Heading], context: str, text: str) -> str:
    """What BM25 indexes: a clause seldom repeats the subject that its headings name."""
    headings = [heading.title for heading in path]
    # English rules are asked about by number, as in "Rule 3.2.1".
    label = path[-1].label if path and path[-1].label.isascii() else ""
    number = "" if text.startswith(label) else label
    return "\n".join(filter(None, [short_title(title), *headings, number, context, text]))


def embedding_text(title: str, path: Sequence[Heading], context: str, text: str) -> str:
    """What the embedder reads. Titles blur a short vector, so only the clause's own is given."""
    own = path[-1] if path else Heading("")
    body = text.removeprefix(own.label).strip().removeprefix(own.title).strip()
    words = " ".join(filter(None, [own.title[:80], context, body]))
    return unify(words or title or text)
