"""Sentence templates: those of the template collection, or else the ones Yiju ships."""

import re
from datetime import date
from functools import cache

from ...corpora import ROOT
from ...retrieval.documents import Collection
from ...retrieval.library import Library
from ...retrieval.titles import title_key
from ..rules.dossier import Language

Wording = dict[str, str]  # by key

SLOT = re.compile(r"\{(\w+)\}")
_DOCUMENTS: dict[Language, tuple[str, str]] = {
    "zh": ("贷款审查报告用语", "贷款审查报告用语.md"),
    "en": ("Loan review report wording", "loan-review-report-wording.md"),
}


@cache
def built_in(language: Language) -> Wording:
    text = (ROOT / "template" / _DOCUMENTS[language][1]).read_text("utf-8")
    return dict(re.findall(r"^## (\S+)\n\n(.+)$", text, re.MULTILINE))


def wording_in_force(library: Library, language: Language, as_of: date) -> Wording:
    """A template must keep its slots in their order, or a value could take its limit's place."""
    shelf, wording = library.shelf(Collection.TEMPLATE), dict(built_in(language))
    for document in shelf.in_force(as_of):
        if title_key(document.title) == title_key(_DOCUMENTS[language][0]):
            for hit in shelf.clauses(document):
                key = hit.path[-1].title if hit.path else ""
                text = " ".join(hit.text.removeprefix(key).split())
                if key in wording and SLOT.findall(text) == SLOT.findall(wording[key]):
                    wording[key] = text
    return wording


def fill(template: str, values: dict[str, str]) -> str:
    return SLOT.sub(lambda slot: values[slot[1]], template)
