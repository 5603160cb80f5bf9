"""Which versions of which documents a search reads."""

from collections.abc import Sequence
from datetime import date

from ..documents import Collection, Document
from ..filters import Condition
from ..library import Library
from .glossary import glossaries
from .history import earlier_versions, retired_titles
from .rewriting import rewrite_query


def select(
    library: Library,
    query: str,
    collections: Sequence[Collection],
    as_of: date | None,
    filters: Sequence[Condition],
    history: bool,
) -> tuple[list[Document], list[str]]:
    """The versions, and what the user should know about the choice."""
    day = as_of or date.today()
    # One read of each catalog, so that a version and its successor are never both in force.
    allowed = [
        document
        for collection in dict.fromkeys(collections)
        for document in library.documents(collection)
        if all(condition.matches(document) for condition in filters)
    ]
    in_force = [document for document in allowed if document.status(day) == "in_force"]
    retired = [
        document
        for document in allowed
        if document.status(day) == "retired" and not document.corrected
    ]
    notes = []
    if retired:
        wording = rewrite_query(query, glossaries(library.settings))
        if history and as_of is None and (earlier := earlier_versions(wording, retired)):
            return earlier, [
                f"This searched an earlier text, as asked. {_ended(d)}" for d in earlier
            ]
        gone = retired_titles(wording.text, retired, in_force)
        notes += [f"{_ended(document)} To search it, give an earlier date." for document in gone]
    if not in_force:
        notes.append(
            f"No document {'that passes the filters ' * bool(filters)}is in force on {day}."
        )
    if stale := [each for each in library.stale_embedders() if each in collections]:
        notes.append(f"Run `yiju reindex`: {', '.join(stale)} still uses the previous embedder.")
    return in_force, notes


def _ended(document: Document) -> str:
    return f"《{document.title}》 has not been in force since {document.until}."
