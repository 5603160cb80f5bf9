"""Where a language model can help search and the verifier. If it fails, they go on without it."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ..retrieval.errors import Unavailable
from ..retrieval.settings import Settings
from .llm import language_model

MOST_REWRITES = 3
REWRITE = (
    f"Reword the question up to {MOST_REWRITES} ways, in its own language, using the formal terms "
    "that lending regulations would use. Keep its numbers and names. Do not answer it."
)
JUDGE = (
    "Decide whether the claim follows from the provision alone. Answer 'follows' only if the "
    "provision says all that the claim says, of the same party and under the same conditions."
)


class Rewrites(BaseModel):
    queries: list[Annotated[str, Field(min_length=1, max_length=300)]]


class Judgement(BaseModel):
    verdict: Literal["follows", "does_not_follow", "unsure"]


def rewriter(settings: Settings) -> Callable[[str], list[str]] | None:
    """Other wordings of a query, or None if no model is configured."""
    if not (model := language_model(settings)):
        return None

    def rewrite(query: str) -> list[str]:
        try:
            reply = model.structured(REWRITE, {"question": query}, Rewrites, fast=True)
        except Unavailable:
            return []
        return [text for text in dict.fromkeys(reply.queries) if text != query][:MOST_REWRITES]

    return rewrite


def paraphrase_judge(settings: Settings) -> Callable[[str, str], bool | None] | None:
    """Whether a claim follows from a provision, or None if no model is configured."""
    if not (model := language_model(settings)):
        return None

    def judge(provision: str, claim: str) -> bool | None:
        try:
            reply = model.structured(JUDGE, {"provision": provision, "claim": claim}, Judgement)
        except Unavailable:
            return None
        return None if reply.verdict == "unsure" else reply.verdict == "follows"

    return judge
