"""Decided cases like this one. They are for reference, and ground nothing."""

from ...retrieval.documents import Collection, Hit
from ...retrieval.library import Library
from ...retrieval.search.engine import search
from ..report.display import Words
from .state import Case


def similar_cases(library: Library, case: Case, count: int) -> list[Hit]:
    """Two passages of each: the one that matched, and its last, which says how it ended."""
    shelf, as_of = library.shelf(Collection.CASE), case.review.as_of
    if not count or not shelf.in_force(as_of):
        return []
    words = Words(case.language)
    failed = [words("measure", f.measure) for f in case.review.findings if f.status == "failed"]
    query = " ".join([case.form.product or "", *(failed or [case.form.purpose or ""])])
    result = search(
        library, query, collections=[Collection.CASE], top=count * 3, as_of=as_of, fast=True
    )
    found: dict[int, list[Hit]] = {}
    for hit in result.hits:
        if hit.version not in found and len(found) < count:
            last = shelf.clauses(shelf.document(hit.version))[-1]
            found[hit.version] = [hit] if last.ref == hit.ref else [hit, last]
    return [hit for hits in found.values() for hit in hits]
