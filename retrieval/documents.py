"""Stored documents, and the passages quoted from them."""

from datetime import date, datetime
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, computed_field

from .outline import Heading, Region


class Collection(StrEnum):
    POLICY = "policy"
    PRODUCT = "product"
    CASE = "case"
    TEMPLATE = "template"

    @property
    def binds(self) -> bool:
        return self in BINDING


BINDING = (Collection.POLICY, Collection.PRODUCT)

Status = Literal["in_force", "not_yet_in_force", "retired", "draft", "deleted"]


class Value(BaseModel):
    """An immutable result."""

    model_config = ConfigDict(frozen=True)


class Repeal(Value):
    """A text that a document says it repeals, or whose articles it says it amends."""

    title: str
    number: str = ""
    articles: tuple[str, ...] = ()
    effective: date | None = None  # where the sentence gives a day of its own
    at: int = 0  # where an amendment stands in the text


class Identity(Value):
    """What a document says of itself, after any overrides."""

    title: str
    number: str = ""
    issuer: str = ""
    issued: date | None = None
    effective: date | None = None  # None is undated, and in force
    expires: date | None = None  # the first day on which it no longer holds
    draft: bool = False
    repeals: tuple[Repeal, ...] = ()
    amends: tuple[Repeal, ...] = ()
    aliases: tuple[str, ...] = ()  # other names people cite it by


class Document(Identity):
    """One version of a document. Its text never changes."""

    collection: Collection
    id: int
    source: str  # the file's name
    sha256: str  # of the original
    added: datetime
    chunks: int
    tags: dict[str, str] = {}
    notes: tuple[str, ...] = ()  # from reading it
    doubts: tuple[str, ...] = ()  # what was left undecided between it and other documents
    until: date | None = None  # the first day out of force, for whatever reason
    replaced_by: int | None = None
    reason: str = ""  # why it ends
    deleted: bool = False

    @property
    def corrected(self) -> bool:
        """Another version stands in for this one on all dates."""
        return self.reason.startswith("corrected")

    def status(self, as_of: date) -> Status:
        if self.deleted:
            return "deleted"
        if self.draft:
            return "draft"
        if self.until and self.until <= as_of:
            return "retired"
        if self.effective and as_of < self.effective:
            return "not_yet_in_force"
        return "in_force"


class Amendment(Value):
    """A passage of another document that changes the cited article."""

    ref: str
    citation: str
    text: str
    effective: date | None


class Hit(Value):
    """A passage, word for word, with its permanent citation."""

    collection: Collection
    document: str  # the title
    source: str
    version: int  # `Document.id`
    path: tuple[Heading, ...]
    text: str
    start: int  # offsets into the document's text
    end: int
    score: float = 0.0
    context: str = ""
    regions: tuple[Region, ...] = ()
    effective: date | None = None
    until: date | None = None
    tags: dict[str, str] = {}
    amendments: tuple[Amendment, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ref(self) -> str:
        """Resolves to the same words for good."""
        return f"{self.collection}:{self.version}:{self.start}-{self.end}"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def citation(self) -> str:
        steps = " > ".join(heading.label or heading.title for heading in self.path)
        return f"《{self.document}》{steps}"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def pages(self) -> list[int]:
        return sorted({region.page for region in self.regions})

    @computed_field  # type: ignore[prop-decorator]
    @property
    def confidence(self) -> float:
        """That of the least certain line; below 1 only for OCR."""
        return min((region.confidence for region in self.regions), default=1.0)
