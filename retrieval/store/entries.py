"""What a catalog keeps about a document beside its text."""

from datetime import date

from ..documents import Document, Identity, Value
from ..outline import Heading
from ..scope import Scope


class Edit(Value):
    """A person's correction of the chunk that read `original`."""

    original: str
    at: int = 0  # its offset, to tell it from a chunk that reads the same
    text: str | None = None
    path: tuple[Heading, ...] | None = None


class Overrides(Value):
    """What a person says of a document. It outranks the text and survives a re-ingest."""

    title: str | None = None
    number: str | None = None
    issuer: str | None = None
    effective: date | None = None
    expires: date | None = None
    draft: bool | None = None
    tags: dict[str, str] = {}  # an empty value removes the tag
    names: tuple[str, ...] = ()  # to mask in a case, beside those found
    edits: tuple[Edit, ...] = ()

    def then(self, later: "Overrides") -> "Overrides":
        merged = {
            "tags": self.tags | later.tags,
            "names": tuple(dict.fromkeys(self.names + later.names)),
            "edits": self.edits + later.edits,
        }
        given = {key: value for key, value in later if value is not None}
        return self.model_copy(update=given | merged)


class Filing(Value):
    """How a document came to be filed as it is."""

    origin: str = ""  # the path it was read from, or the name it was uploaded under
    stated: Identity | None = None  # before overrides
    sidecar: Overrides = Overrides()  # as last read
    overrides: Overrides = Overrides()  # the sidecar's, the flags' and the corrections'
    bound: Scope = Scope()  # of whoever filed it: it ends or amends nothing outside this
    corrects: int | None = None  # the version that this one stands in for, on all dates

    def under(self, sidecar: Overrides, given: Overrides) -> "Filing":
        """Only what changed in the sidecar applies again, so it cannot undo a later correction."""
        old = self.sidecar
        changed = {key: value for key, value in sidecar if value != getattr(old, key)}
        tags = dict.fromkeys(old.tags, "") | sidecar.tags
        changed["tags"] = self.overrides.tags | {
            key: value for key, value in tags.items() if value != old.tags.get(key)
        }
        overrides = self.overrides.model_copy(update=changed).then(given)
        return self.model_copy(update={"sidecar": sidecar, "overrides": overrides})


class Entry(Value):
    """A document as filed. When it ends is worked out from all entries, never stored."""

    document: Document
    filing: Filing = Filing()
    sketch: tuple[int, ...] = ()  # to tell a new text of one instrument from a namesake
    terms: int = 0  # about how many BM25 terms it has
    retired: date | None = None  # by a person
    waived: int = 0  # reinstated: its expiry and documents up to this id do not end it
