"""Questions about a text that is no longer in force."""

import re
from collections.abc import Sequence
from datetime import date

from ..documents import Document
from ..text import fold, is_chinese
from ..titles import title_key
from .naming import name_key, named_in, titles_of
from .results import Rewrite

_OLD = r"(?:[旧老]版?本?的?|(?:以前|原来|修订前|修改前|已?废止)的|(?P<year>(?:19|20)\d\d)年?版?的?)"
_EDITION = r"(?P<edition>(?:19|20)\d\d)(?:年?版|(?![年\d]))"
_IN_ENGLISH = re.compile(
    r"\b(?:(?:old|former|previous|repealed|superseded) (?P<edition>\d{4} )?|the (?P<year>\d{4}) )"
    r"(?:[\w-]+ ){0,4}(?:law|rules|measures|policy|regulations)\b"
)


def earlier_versions(rewrite: Rewrite, retired: Sequence[Document]) -> list[Document]:
    """The retired texts that a question asks for in so many words: 旧版…办法, 2006年的…法."""
    key = name_key(rewrite.text)
    english = None if is_chinese(rewrite.text) else _IN_ENGLISH.search(fold(rewrite.text))
    translated = " ".join([rewrite.text, *(way for e in rewrite.expansions for way in e.means)])
    meant = named_in(translated, retired).documents if english else ()
    latest: dict[str, Document] = {}
    for document in sorted(retired, key=lambda document: document.until or date.min):
        cues = [
            re.search(f"{_OLD}{re.escape(title)}|{re.escape(title)}{_EDITION}", key)
            for title in titles_of(document)
            if title in key
        ]
        years = {day.year for day in (document.issued, document.effective) if day}
        for cue in filter(None, [*cues, english if document in meant else None]):
            year = cue["year"] or cue["edition"]
            if not year or int(year) in years:
                latest[title_key(document.title)] = document
    return list(latest.values())


def retired_titles(
    text: str, retired: Sequence[Document], in_force: Sequence[Document]
) -> list[Document]:
    """The retired texts that a question names by a title which nothing in force bears."""
    key = name_key(text)
    named = {title_key(d.title): d for d in retired if title_key(d.title) in key}
    current = [title_key(document.title) for document in in_force] if named else []
    return [d for title, d in named.items() if not any(title in other for other in current)]
