"""A question that cites an article gets that article, or is told that there is none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from ..documents import Document, Hit
from ..library import Library
from ..terms import PAIR
from ..text import unify
from .articles import article, references
from .naming import QUOTED, called, named_in
from .question import Question, content_terms

MOST_REFERENCES = 10

_POLITE = re.compile(
    "[说写讲]的?是?|规定|内容|原文|全文|条文|具体|查看|查一?下|看看|给我|第[^第]{1,4}[款项]|新规|[里中]"
    r"|\b(?:says?|states?|show|text)\b"
)


@dataclass
class Lookup:
    hits: list[Hit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # one for each citation that leads nowhere
    documents: bool = False  # whether the cited document was found
    alone: bool = False  # the question asks for the article and nothing else


def look_up(
    library: Library, question: Question, documents: Sequence[Document], as_of: date | None
) -> Lookup:
    """By the title with its short forms written out, or else as it was typed."""
    found = _look_up(library, question.rewrite.text, documents, as_of)
    typed = unify(question.query)
    if found.hits or typed == question.rewrite.text:
        return found
    as_typed = _look_up(library, typed, documents, as_of)
    return as_typed if as_typed.hits or not found.documents else found


def _look_up(
    library: Library, text: str, documents: Sequence[Document], as_of: date | None
) -> Lookup:
    result, done, rest = Lookup(), 0, ""
    cited: list[Document] = []
    found = list(references(text))[:MOST_REFERENCES]
    for reference in found:
        before, after = text[done : reference.start], text[reference.end :]
        done, label = reference.end, text[reference.start : reference.end]
        quoted = QUOTED.findall(before)
        if quoted and not called(quoted[-1], documents):
            result.notes.append(f"No document in force is called 《{quoted[-1]}》.")
            cited, rest = [], rest + QUOTED.sub("", before)
            continue
        # In 第8条和第9条 the second belongs to the document of the first.
        named = _cited(before, documents)
        cited = named or cited or _cited(after, documents)
        rest += before if not named or len(before) > _longest(named) else ""
        if not cited:
            continue
        hits = [
            hit
            for document in cited
            for hit in article(
                library.shelf(document.collection).clauses(document, as_of), reference.number
            )
        ]
        result.hits += hits
        result.documents = True
        # A bare 3.5 at the end of a question is a section only if there is one.
        if not hits and not label.replace(".", "").isdecimal():
            titles = "、".join(dict.fromkeys(f"《{document.title}》" for document in cited))
            result.notes.append(f"{titles} has no {label}.")
    if result.hits or result.notes:
        rest += text[done:]
        titles = " ".join(document.title for document in cited)
        words = set(content_terms(_POLITE.sub("。", rest))) - set(content_terms(titles))
        result.alone = sum(word[0] != PAIR and len(word) > 1 for word in words) < 2
    return result


def _cited(text: str, documents: Sequence[Document]) -> list[Document]:
    if quoted := QUOTED.findall(text):
        return called(quoted[-1], documents)
    named = named_in(text, documents)
    # A short title without its brackets: 民法典, 担保解释.
    words = re.sub(
        "^(?:根据|按照|依据|依照|请问|查一?下)|[的里中 ]+$", "", re.split(r"[,。?]", text)[-1]
    )
    return list(named.titled or called(words, documents) or named.topical)


def _longest(documents: Sequence[Document]) -> int:
    return max(len(document.title) for document in documents) + 4
