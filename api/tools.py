"""The tools that agents get, over MCP and in LlamaIndex. A model chooses by their docstrings."""

from collections.abc import Callable
from datetime import date
from typing import Annotated

from pydantic import Field

from ..agent.knowledge_base import KnowledgeBase
from ..agent.verify.results import Verdict
from ..retrieval.dates import parse_date
from ..retrieval.documents import Collection, Status, Value
from .passages import Passage

PAGE = 40

AsOf = Annotated[
    str | None,
    Field(description="YYYY-MM-DD, for the rules as they stood on that day. Leave out for today."),
]
Filters = Annotated[
    dict[str, str] | None,
    Field(description='Only documents with these tags or fields, such as {"branch": "上海"}.'),
]
Offset = Annotated[int, Field(ge=0, description="The `next` of the previous call.")]


class Found(Value):
    answerable: bool
    hits: list[Passage]
    notes: tuple[str, ...]


class CheckedClaim(Value):
    text: str
    verdict: Verdict
    reason: str
    correction: str
    evidence: list[Passage]


class Checked(Value):
    verdict: Verdict
    claims: list[CheckedClaim]


class Answered(Value):
    answered: bool
    answer: str
    citations: list[Passage]


class Listed(Value):
    id: str
    title: str
    number: str
    status: Status
    effective: date | None
    until: date | None
    tags: dict[str, str]


class Catalogue(Value):
    documents: list[Listed]
    next: int | None


class Clauses(Value):
    status: Status
    clauses: list[Passage]
    next: int | None


class Tools:
    """All of them only read. `base` gives the base as the present caller may see it."""

    def __init__(self, base: Callable[[], KnowledgeBase]) -> None:
        self._base = base

    def all(self) -> list[Callable[..., Value]]:
        return [
            self.search_rules,
            self.verify_statement,
            self.answer_question,
            self.read_citation,
            self.list_documents,
            self.read_document,
        ]

    def search_rules(
        self,
        query: Annotated[str, Field(description="One question or topic, in Chinese or English.")],
        collections: Annotated[
            list[Collection] | None,
            Field(
                description="Leave out for the binding ones: policy (credit rules) and product "
                "(limits, terms, rates). case is past decisions; template is report wording."
            ),
        ] = None,
        top: Annotated[int, Field(ge=1, le=50, description="How many clauses to return.")] = 5,
        as_of: AsOf = None,
        filters: Filters = None,
    ) -> Found:
        """Find the clauses of the lender's credit rules and product terms on a topic (检索条款).

        Use it to get source text to quote or reason from, or to look for similar past cases.
        Each hit is word for word, with its citation. If `answerable` is false, the hits are only
        the nearest text and probably do not answer: say that the rules are silent. A hit with
        `binding` false is no rule. `amendments` outrank the text that they come with.
        To learn whether a statement is true, use verify_statement instead.
        """
        found = self._base().search(
            query, collections, top=top, as_of=_day(as_of), filters=filters or {}
        )
        hits = [*map(Passage.of, found.hits)]
        return Found(answerable=found.answerable, hits=hits, notes=found.notes)

    def verify_statement(
        self,
        text: Annotated[str, Field(description="Statements, not questions. Name the product.")],
        as_of: AsOf = None,
        filters: Filters = None,
    ) -> Checked:
        """Check whether statements about credit rules are true under the rules in force (核验).

        Use it on anything a user asserts, and on your own draft before you state a limit, rate,
        term or requirement. It finds the clauses itself. Only `supported` is a pass.
        `contradicted` comes with the clause's own wording in `correction`. `insufficient` means
        that no clause settles it: present it neither as true nor as false.
        """
        result = self._base().verify(text, as_of=_day(as_of), filters=filters or {})
        claims = [
            CheckedClaim.model_validate(dict(claim, evidence=[*map(Passage.of, claim.evidence)]))
            for claim in result.claims
        ]
        return Checked(verdict=result.verdict, claims=claims)

    def answer_question(
        self,
        question: Annotated[str, Field(description="A complete question about the rules.")],
        as_of: AsOf = None,
        filters: Filters = None,
    ) -> Answered:
        """Get a short, finished answer to a question on credit rules, with citations (问答).

        Use it when the answer goes to the user as it is: every sentence is quoted from a clause
        or verified against one, and [1] is the first citation. If `answered` is false, the rules
        do not say, so do not guess. It knows nothing of any customer's account or application.
        """
        found = self._base().ask(question, as_of=_day(as_of), filters=filters or {})
        citations = [*map(Passage.of, found.citations)]
        return Answered(
            answered=found.mode != "insufficient", answer=found.answer, citations=citations
        )

    def read_citation(
        self, ref: Annotated[str, Field(description="A hit's `ref`, such as policy:3:120-188.")]
    ) -> Passage:
        """Get the exact words behind a `ref` that an earlier result or a report gave (查看引文).

        It also resolves text that is no longer in force: compare `until` with the date.
        """
        return Passage.of(self._base().resolve(ref))

    def list_documents(
        self,
        collection: Annotated[Collection | None, Field(description="Leave out for all.")] = None,
        offset: Offset = 0,
    ) -> Catalogue:
        """List the documents held, with their dates and whether they are in force (文件目录).

        Use it for questions on which rules exist or when one took effect or ended, and to learn
        the tags that `filters` can use. It does not search their text.
        """
        documents, today = self._base().documents(collection), date.today()
        listed = [
            Listed.model_validate(
                dict(each, id=f"{each.collection}:{each.id}", status=each.status(today))
            )
            for each in documents[offset : offset + PAGE]
        ]
        return Catalogue(documents=listed, next=_next(offset, len(documents)))

    def read_document(
        self,
        document: Annotated[str, Field(description="An id such as policy:3, or an exact title.")],
        offset: Offset = 0,
    ) -> Clauses:
        """Read one document's clauses in order, a page at a time (通读文件).

        Use it to summarise a document or to go through all its conditions. For one topic,
        search_rules is quicker. Its clauses bind only if `status` is in_force.
        """
        library = self._base().library
        found = library.find(document)
        clauses = library.shelf(found.collection).clauses(found)
        return Clauses(
            status=found.status(date.today()),
            clauses=[*map(Passage.of, clauses[offset : offset + PAGE])],
            next=_next(offset, len(clauses)),
        )


def _day(text: str | None) -> date | None:
    return parse_date(text) if text else None


def _next(offset: int, total: int) -> int | None:
    return offset + PAGE if offset + PAGE < total else None
