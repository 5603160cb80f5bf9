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
from .naming import QUOTED, named_in, named_last
from .question import Question, content_terms

MOST_REFERENCES = 10
MOST_BESIDE = 3  # pieces of a cited section that come before the answer to the rest of a question

_FOLLOWING = re.compile(r" (?:of|in) [^,.?]{1,80}| ?\(?《[^《》]{1,80}》")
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
    result, done, rest, titles = Lookup(), 0, "", ""
    cited: list[Document] = []
    for reference in list(references(text))[:MOST_REFERENCES]:
        before, after = text[done : reference.start], text[reference.end :]
        done, label = reference.end, text[reference.start : reference.end]
        rest += f"{before}。"
        # In 第8条和第9条 the second belongs to the document of the first.
        cited = named_last(before, documents) or (cited if len(before) < 6 else [])
        if not cited and (quoted := QUOTED.findall(before)) and "》" in before[-3:]:
            result.notes.append(f"No document in force is called 《{quoted[-1]}》.")
            continue
        if not cited and (following := _FOLLOWING.match(after)):
            cited = list(named_in(following[0], documents).documents)
        hits = [
            hit
            for document in cited
            for hit in article(
                library.shelf(document.collection).clauses(document, as_of), reference.number
            )
        ]
        result.hits += hits
        result.documents |= bool(cited)
        names = "、".join(dict.fromkeys(f"《{document.title}》" for document in cited))
        titles += names
        if cited and not hits and not reference.bare:
            result.notes.append(f"{names} has no {label}.")
    if result.hits or result.notes:
        rest = _POLITE.sub("。", QUOTED.sub("。", rest + text[done:]))
        words = set(content_terms(rest)) - set(content_terms(titles))
        result.alone = sum(word[0] != PAIR and len(word) > 1 for word in words) < 2
    if not result.alone:
        del result.hits[MOST_BESIDE:]
    return result
