"""A hit as a language model should see it: few tokens, and nothing that would mislead."""

from datetime import date
from typing import Any, Self

from ..retrieval.documents import Collection, Hit, Value

NOT_BINDING = "仅供参考，不是规定 (for reference only, not a rule)"
AMENDED = "已修改 (amended by)"


class Passage(Value):
    citation: str
    text: str
    context: str  # the lead-in or table header that the text continues
    amendments: list[str]  # in force, and they outrank the text
    binding: bool
    ref: str
    collection: Collection
    source: str
    pages: list[int]
    effective: date | None
    until: date | None
    score: float

    @classmethod
    def of(cls, hit: Hit) -> Self:
        amendments = [f"{change.citation}: {change.text}" for change in hit.amendments]
        shown: dict[str, Any] = {"amendments": amendments, "score": round(hit.score, 4)}
        return cls(
            **dict(hit) | shown,
            citation=hit.citation,
            binding=hit.collection.binds,
            ref=hit.ref,
            pages=hit.pages,
        )

    def prose(self) -> str:
        """All that matters in one text, for a framework that passes on nothing else."""
        lines = [
            self.citation if self.binding else f"{self.citation} {NOT_BINDING}",
            self.context,
            self.text,
            *(f"{AMENDED} {change}" for change in self.amendments),
        ]
        return "\n".join(filter(None, lines))
