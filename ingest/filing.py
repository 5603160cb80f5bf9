"""Filing one file: is it known, a correction of one that is, or a document of its own?"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Literal

from ..retrieval.documents import Collection, Document, Identity
from ..retrieval.errors import InvalidInput
from ..retrieval.issuers import other_owner, same_issuer
from ..retrieval.masking import find_names, mask
from ..retrieval.outline import Outline
from ..retrieval.store.entries import Entry, Filing, Overrides
from ..retrieval.store.shelf import Shelf
from ..retrieval.titles import ALIKE, is_notice, resemblance, serial, sketch, title_key
from .blocks import UNREAD
from .identity import identify
from .read import outline as read_outline
from .rewriting import corrected, masked

Outcome = Literal["added", "updated", "unchanged"]
_FIELDS = {"title", "number", "issuer", "effective", "expires", "draft"}


def file_document(
    shelf: Shelf, name: str, data: bytes, origin: str, sidecar: Overrides, given: Overrides
) -> tuple[Outcome, Document]:
    asked = sidecar.then(given)
    sha256 = hashlib.sha256(data).hexdigest()
    related = [
        entry
        for entry in shelf.entries(sha256, origin)
        # An upload's name is no place: another branch may send a file of the same name.
        if not other_owner(entry.document.tags, asked.tags) or _same_file(entry, origin)
    ]
    if copies := [entry for entry in related if entry.document.sha256 == sha256]:
        known = next((entry for entry in copies if entry.filing.origin == origin), copies[-1])
        filing = known.filing
        if filing.origin == origin:
            filing = filing.under(sidecar, given)
        else:  # a copy elsewhere may say more of the document, but its silence undoes nothing
            filing = filing.under(filing.sidecar, asked)
        if filing.overrides == known.filing.overrides and not _reads_further(shelf, known, data):
            shelf.store.keep_original(data)  # mends one that was lost
            return "unchanged", known.document
        return "updated", _store(shelf, name, data, _read(shelf, name, data), filing, known)

    outline = _read(shelf, name, data)
    stated = _stated(shelf, outline, name)
    filing = Filing(origin=origin, sidecar=sidecar, overrides=asked)
    earlier = [entry for entry in related if _is_earlier_text(entry, stated, outline, name)]
    if not earlier:
        if related:
            note = f"This file used to hold document {related[-1].document.id}, which still stands."
            outline = replace(outline, warnings=(*outline.warnings, note))
        return "added", _store(shelf, name, data, outline, filing, None)
    known = earlier[-1]
    if _is_new_edition(known, stated, asked):
        kept = known.filing.overrides
        inherited = Overrides(tags=kept.tags, issuer=kept.issuer, title=kept.title)
        filing = known.filing.model_copy(update={"overrides": inherited}).under(sidecar, given)
        return "updated", _store(shelf, name, data, outline, filing, None)
    return "updated", _store(shelf, name, data, outline, known.filing.under(sidecar, given), known)


def correct(shelf: Shelf, key: int, given: Overrides) -> Document:
    """File a new version that stands in for this one. Its citations still resolve."""
    document = shelf.document(key)
    known = shelf.store.catalog.snapshot().entries[key]
    filing = known.filing.under(known.filing.sidecar, given)
    if filing == known.filing:
        return document
    data = shelf.original(document)
    return _store(shelf, document.source, data, _read(shelf, document.source, data), filing, known)


def _read(shelf: Shelf, name: str, data: bytes) -> Outline:
    # A case's OCR text is unmasked, so it stays out of the cache.
    cache = shelf.collection is not Collection.CASE
    return read_outline(name, data, shelf.store.settings, cache=cache)


def _reads_further(shelf: Shelf, known: Entry, data: bytes) -> bool:
    """Whether pages that went unread for want of an OCR model can be read now."""
    return any(UNREAD in note for note in known.document.notes) and not any(
        UNREAD in warning for warning in _read(shelf, known.document.source, data).warnings
    )


def _stated(shelf: Shelf, outline: Outline, name: str) -> Identity:
    """The dates and repeals in a case are about a loan, not about the case."""
    if shelf.collection is Collection.CASE:
        return Identity(title=mask(outline.title, find_names(outline.text)))
    return identify(outline, name)


def _store(
    shelf: Shelf, name: str, data: bytes, outline: Outline, filing: Filing, corrects: Entry | None
) -> Document:
    overrides = filing.overrides
    shelf.check_writable({key: value for key, value in overrides.tags.items() if value})
    fields = overrides.model_dump(include=_FIELDS, exclude_none=True)
    if shelf.collection is Collection.CASE:
        names: Sequence[str] = [*overrides.names, *find_names(f"{name}\n{outline.text}")]
        outline, name = masked(outline, names), mask(name, names)
        fields["title"] = mask(fields.get("title", outline.title), names)
    outline = corrected(outline, overrides.edits)
    stated = _stated(shelf, outline, name)
    identity = stated.model_copy(update=fields)
    if not identity.title.strip():
        raise InvalidInput(f"{name} needs a title that is not empty.")
    if overrides.expires and identity.effective and overrides.expires <= identity.effective:
        raise InvalidInput(f"{name} would expire before it takes effect on {identity.effective}.")
    # Mending a word or a tag must not undo what the document ends outside the mender's scope.
    kept = corrects and all(getattr(corrects.document, key) == value for key, value in identity)
    filing = filing.model_copy(
        update={
            "stated": stated,
            "corrects": corrects.document.id if corrects else None,
            "bound": filing.bound if kept else shelf.scope,
        }
    )
    return shelf.store.add(identity, outline, name, data, filing)


def _same_file(entry: Entry, origin: str) -> bool:
    return entry.filing.origin == origin and PurePath(origin).is_absolute()


def _is_earlier_text(entry: Entry, stated: Identity, outline: Outline, name: str) -> bool:
    """Whether this place held the same instrument before, not just a file of the same name."""
    before = entry.filing.stated or entry.document
    if title_key(before.title) != title_key(stated.title) or same_issuer(before, stated) is False:
        return False
    if before.draft != stated.draft:
        return False
    if is_notice(stated.title) and serial(before.number) != serial(stated.number):
        return False
    telling = stated.title != PurePath(name).stem and not is_notice(stated.title)
    if telling and PurePath(entry.filing.origin).is_absolute():
        return True
    return resemblance(entry.sketch, sketch(outline.text)) >= ALIKE


def _is_new_edition(known: Entry, stated: Identity, asked: Overrides) -> bool:
    """A later start makes a version of its own; anything else mends the one that is there."""
    before = (known.filing.stated or known.document).effective
    if asked.effective and asked.effective != known.filing.overrides.effective:
        return not known.document.effective or asked.effective > known.document.effective
    return bool(stated.effective and (not before or stated.effective > before))
