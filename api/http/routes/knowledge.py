"""Search, verify, ask and citations."""

from typing import Annotated

from fastapi import Path
from pydantic import Field

from ....agent.answers.results import Answer
from ....agent.verify.results import Fact, Verification
from ....retrieval.documents import Collection, Hit
from ....retrieval.errors import InvalidInput
from ....retrieval.search.results import SearchResult
from ..bodies import Body, Day, Name, example
from ..route import Who, needs, new_router

router = new_router("Knowledge")

MOST_HITS = 100

Question = Annotated[str, Field(min_length=1, max_length=4000)]
Passage = Annotated[str, Field(min_length=1, max_length=100_000)]


class Reading(Body):
    as_of: Day | None = Field(default=None, description="The day whose rules apply; else today.")
    filters: dict[Name, Name] = Field(
        default={}, max_length=20, description="Tags or fields that a document must have."
    )


class SearchRequest(Reading):
    model_config = example(query="申请人最大可以多少岁", top=3)

    query: Question
    collections: list[Collection] | None = Field(
        default=None, max_length=4, description="Policy and product, unless given."
    )
    top: int = Field(default=5, ge=1, le=MOST_HITS)
    fast: bool = Field(default=False, description="Leave out the reranker.")
    explain: bool = Field(default=False, description="Add each stage's ranks and times.")


class VerifyRequest(Reading):
    model_config = example(text="申请人年龄不得超过70周岁。")

    text: Passage
    facts: list[Fact] = Field(
        default=[], max_length=1000, description="They ground only claims about an applicant."
    )
    passages: list[Passage] | None = Field(
        default=None,
        min_length=1,
        max_length=100,
        description="Check against these instead. That certifies nothing about policy.",
    )


class AskRequest(Reading):
    model_config = example(question="云易贷最长可以借多久？")

    question: Question


@router.post("/search", openapi_extra=needs("read", slow=True))
def search(body: SearchRequest, caller: Who) -> SearchResult:
    """The clauses in force that best answer a query, word for word and with their citations."""
    return caller.base.search(**dict(body))


@router.post("/verify", openapi_extra=needs("read", slow=True))
def verify(body: VerifyRequest, caller: Who) -> Verification:
    """Judge each claim of a text. Only `supported` is a pass."""
    if body.passages is None:
        return caller.base.verify(
            body.text, as_of=body.as_of, facts=body.facts, filters=body.filters
        )
    if body.as_of or body.facts or body.filters:
        raise InvalidInput("With passages nothing is searched: leave out as_of, facts and filters.")
    return caller.base.check(body.text, body.passages)


@router.post("/ask", openapi_extra=needs("read", slow=True))
def ask(body: AskRequest, caller: Who) -> Answer:
    """An answer in which every sentence is quoted from a clause or verified against one."""
    return caller.base.ask(body.question, as_of=body.as_of, filters=body.filters)


@router.get("/citations/{ref}", openapi_extra=needs("read"))
def citation(ref: Annotated[str, Path(examples=["policy:1:0-20"])], caller: Who) -> Hit:
    """The words that a hit's `ref` points to, whether or not they are still in force."""
    return caller.base.resolve(ref)
