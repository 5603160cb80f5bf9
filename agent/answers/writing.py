"""An answer in a language model's words, of which only verified sentences are kept."""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache

from pydantic import BaseModel, Field

from ...retrieval.documents import Hit
from ...retrieval.errors import Unavailable
from ...retrieval.library import Library
from ..llm import LanguageModel
from ..verify.citations import find_citations
from ..verify.verifier import Verifier
from .results import Sentence

TASK = (
    "Answer the question from the numbered clauses alone, in the question's language, in at most "
    "four short sentences. Each sentence states one thing that one clause says, keeps that "
    "clause's figures, conditions and exceptions, and gives its number in `clause`. Write no "
    "citation in the text. If the clauses do not answer the question, give no sentences."
)


class Drafted(BaseModel):
    text: str = Field(min_length=1, max_length=600)
    clause: int


class Draft(BaseModel):
    sentences: list[Drafted] = Field(max_length=6)


def write_answer(
    library: Library, model: LanguageModel, question: str, hits: Sequence[Hit], as_of: date
) -> tuple[list[Sentence], list[str]]:
    """The sentences that hold, and notes on the rest. No sentences means: quote instead."""
    verifier = Verifier(library)  # with no judge: the model must not vouch for itself
    drafts: list[Draft] = []

    @cache
    def fault(text: str, clause: int) -> str:
        if not 1 <= clause <= len(hits):
            return f"there is no clause {clause}"
        return _fault(verifier, text, hits[clause - 1], as_of)

    def review(draft: Draft) -> str:
        drafts.append(draft)
        faults = [(each.text, fault(each.text, each.clause)) for each in draft.sentences]
        return "\n".join(f"“{text}”: {why}" for text, why in faults if why)

    def holding(draft: Draft) -> list[Sentence]:
        held = {s.text: s.clause for s in draft.sentences if not fault(s.text, s.clause)}
        return [Sentence(text=text, ref=hits[clause - 1].ref) for text, clause in held.items()]

    clauses = [
        {"clause": number, "source": hit.citation, "text": f"{hit.context}\n{hit.text}".strip()}
        for number, hit in enumerate(hits, 1)
    ]
    try:
        draft = model.structured(
            TASK, {"question": question, "clauses": clauses}, Draft, review=review
        )
    except Unavailable as error:
        if not drafts:
            return [], [str(error)]
        draft = max(reversed(drafts), key=lambda each: len(holding(each)))
    # Only the count: an unverified sentence must not reach the reader by way of a note.
    dropped = sum(bool(fault(each.text, each.clause)) for each in draft.sentences)
    notes = [f"Unsupported sentences dropped: {dropped}."] if dropped else []
    return holding(draft), notes if draft.sentences else ["The language model gave no answer."]


def _fault(verifier: Verifier, text: str, hit: Hit, as_of: date) -> str:
    claims = verifier.check(text, [hit]).claims
    for claim in claims:
        if claim.verdict != "supported":
            return claim.reason
    unchecked = list(find_citations(text)[0])
    for claim in claims:
        unchecked[claim.start : claim.end] = " " * (claim.end - claim.start)
    if not claims or re.search(r"\w", "".join(unchecked)):
        return "it holds words that state no rule"
    # Its own clause bears it out, but another in force may say otherwise.
    for claim in verifier.verify(text, as_of=as_of).claims:
        if claim.verdict == "contradicted" or claim.code == "conflict":
            return claim.reason
    return ""
