"""When each document of a collection ends, and why.

Nothing here is stored. It follows from the entries alone, so the order of ingest does not matter
and deleting a successor brings back what it replaced.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import PurePath
from typing import NamedTuple

from ..documents import Collection, Document, Repeal
from ..issuers import is_known, is_national, other_owner, same_issuer
from ..titles import ALIKE, is_notice, resemblance, serial, title_key
from .entries import Entry

NAMESAKES = 50  # how many later documents of the same title each is compared with


class End(NamedTuple):
    until: date
    by: int | None
    reason: str


class Succession:
    def __init__(self, entries: Mapping[int, Entry]) -> None:
        self._entries = entries
        self._ends: dict[int, list[End]] = defaultdict(list)
        self._doubts: dict[int, list[str]] = defaultdict(list)
        self._titled: dict[str, list[Document]] = defaultdict(list)
        self._numbered: dict[tuple[int, ...], list[Document]] = defaultdict(list)
        self._corrected = {
            e.filing.corrects: key for key, e in entries.items() if e.filing.corrects
        }
        standing = [
            entry.document
            for key, entry in entries.items()
            if not (entry.document.deleted or entry.document.draft or key in self._corrected)
            and entry.document.collection is not Collection.CASE
        ]
        for document in standing:
            for key in {title_key(title) for title in (document.title, *document.aliases)}:
                self._titled[key].append(document)
            self._numbered[serial(document.number)].append(document)

        # The id of a document, to those that amend it and the articles that each names.
        self.amended: dict[int, list[tuple[Document, Repeal]]] = defaultdict(list)
        for document in standing:
            for repeal in document.repeals:
                self._repeal(document, repeal)
            for amendment in document.amends:
                for target in self._named(document, amendment, "amends"):
                    self.amended[target.id].append((document, amendment))
        for namesakes in self._titled.values():
            namesakes.sort(key=lambda document: (_date(document) or date.min, document.id))
            for n, older in enumerate(namesakes, 1):
                for newer in namesakes[n : n + NAMESAKES]:
                    self._compare(older, newer)
        self.documents = {key: self._settled(entry) for key, entry in entries.items()}

    def _repeal(self, document: Document, repeal: Repeal) -> None:
        for target in self._named(document, repeal, "repeals"):
            stated = repeal.effective or _date(document)
            until = stated or document.added.date()
            self._ends[target.id].append(End(until, document.id, f"repealed by {_name(document)}"))
            if not stated:
                self._doubts[target.id].append(
                    f"{_name(document)} gives no date, so its repeal counts from its ingest."
                )

    def _named(self, document: Document, named: Repeal, verb: str) -> Iterator[Document]:
        """The documents that `document` means by this name, and has the standing to change."""
        number = serial(named.number)
        found = self._titled.get(title_key(named.title), []) if named.title else []
        if not found and named.title:  # an issuer leaves its own name off the titles it cites
            found = self._titled.get(title_key(document.issuer + named.title), [])
        if not found and len(number) > 1:
            cited = document.model_copy(update={"number": named.number, "issuer": ""})
            found = [other for other in self._numbered[number] if same_issuer(cited, other)]
        found = [
            other
            for other in found
            if other.id != document.id
            and self._entries[document.id].filing.bound.allows(other)
            and not (number and other.number and serial(other.number) != number)
            and not _later(other, document)
            # A new text that repeals its namesake does not mean a second copy of itself.
            and named not in other.repeals
        ]
        if any(same_issuer(document, other) for other in found):
            found = [other for other in found if same_issuer(document, other) is not None]
        for other in found:
            same = same_issuer(document, other)
            if same is None:
                exact = bool(number and other.number) and not is_national(other)
                same = exact or (not is_known(other) and len({d.title for d in found}) == 1)
            if same and not other_owner(document.tags, other.tags):
                yield other
            else:
                self._doubts[document.id].append(
                    f"It says it {verb} {_name(other)}, whose issuer is not known to be the same, "
                    "so that document stands. Set --issuer, or use `yiju docs retire`."
                )

    def _compare(self, older: Document, newer: Document) -> None:
        same = same_issuer(older, newer)
        first, second = self._entries[older.id], self._entries[newer.id]
        same_place = bool(first.filing.origin) and first.filing.origin == second.filing.origin
        if same is False or other_owner(older.tags, newer.tags):
            return
        if not second.filing.bound.allows(older):
            return
        if is_notice(older.title) and not (same_place and older.number == newer.number):
            return
        if any(end.by == newer.id for end in self._ends[older.id]):
            return
        if same is None and not (same_place and PurePath(first.filing.origin).is_absolute()):
            unsigned = not (is_known(older) or is_known(newer))
            same = unsigned and resemblance(first.sketch, second.sketch) >= ALIKE
        start = _date(newer)
        refiled = same_place and older.id < newer.id
        if same is not False and start and (_later(newer, older) or (refiled and not _date(older))):
            self._ends[older.id].append(End(start, newer.id, f"replaced by {_name(newer)}"))
        elif not self._ends[older.id]:
            missing = "issuers" if same is False else "dates"
            self._doubts[max(older.id, newer.id)].append(
                f"Documents {older.id} and {newer.id} share a title, but their {missing} do not "
                "show that one replaces the other, so both stand. Set --effective and --issuer, "
                "or use `yiju docs retire`."
            )

    def _settled(self, entry: Entry) -> Document:
        document = entry.document
        ends = [end for end in self._ends.get(document.id, []) if (end.by or 0) > entry.waived]
        if document.expires and not entry.waived:
            ends.append(End(document.expires, None, "expired"))
        if entry.retired:
            ends.append(End(entry.retired, None, "retired by a person"))
        if by := self._corrected.get(document.id):
            ends = [End(document.effective or date.min, by, f"corrected by document {by}")]
        if not ends and document.id not in self._doubts:
            return document
        settled: dict[str, object] = {"doubts": tuple(self._doubts[document.id][:5])}
        if ends:
            end = min(ends, key=lambda end: end.until)
            settled |= {"until": end.until, "replaced_by": end.by, "reason": end.reason}
        return document.model_copy(update=settled)


def _date(document: Document) -> date | None:
    return document.effective or document.issued


def _later(first: Document, second: Document) -> bool:
    ours, theirs = _date(first), _date(second)
    return bool(ours and theirs and ours > theirs)


def _name(document: Document) -> str:
    return f"《{document.title}》 (document {document.id})"
