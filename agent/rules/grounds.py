"""Check each entry of the rules file against its clause in force."""

import re
from collections import defaultdict
from datetime import date
from typing import Literal

from ...retrieval.documents import BINDING, Document, Hit, Value
from ...retrieval.errors import Unavailable
from ...retrieval.library import Library
from ...retrieval.quantities import find_quantities
from ...retrieval.terms import terms
from . import quotes
from .rulebook import CITATION, SHIPPED, Entry, Rule, Rulebook, Score, load_rules, rules_file

Problem = Literal[
    "no_document", "no_article", "reworded", "figure", "unquoted", "amended", "conflict", "advice"
]
LATER_CLAUSES = 5  # looked at for each entry
DAYS_AHEAD = 5  # the next days on which some text begins or ends
REMEMBERED = 32


class Grounds(Value):
    """One entry, the clause in force that it cites, and what is wrong between them."""

    id: str
    citation: str  # as the rules file gives it
    quote: str
    clause: Hit | None = None
    stale: Problem | None = None
    reason: str = ""


_known: dict[object, dict[str, Grounds]] = {}


def check_rules(
    library: Library, rulebook: Rulebook | None = None, as_of: date | None = None
) -> dict[str, Grounds]:
    """By id. Remembered until the rules, the day or a binding collection changes."""
    rulebook = rulebook or load_rules(rules_file(library.settings))
    day = as_of or date.today()
    revisions = [library.shelf(collection).revision() for collection in BINDING]
    # Views of one library share its `models`.
    key = (library.models, library.scope.model_dump_json(), rulebook.version, day, *revisions)
    if (found := _known.get(key)) is None:
        found = _Check(library, rulebook, day).run()
        if len(_known) >= REMEMBERED:
            _known.clear()
        _known[key] = found
    return found


def going_stale(library: Library, rulebook: Rulebook, as_of: date | None = None) -> list[Grounds]:
    """Entries that fit today, but not a text that is already filed and takes effect later."""
    day = as_of or date.today()
    documents = [d for each in BINDING for d in library.documents(each) if not d.draft]
    turns = {turn for d in documents for turn in (d.effective, d.until) if turn and turn > day}
    today = check_rules(library, rulebook, day)
    found: dict[str, Grounds] = {}
    for turn in sorted(turns)[:DAYS_AHEAD]:
        for key, grounds in check_rules(library, rulebook, turn).items():
            if grounds.stale and not today[key].stale and key not in found:
                found[key] = grounds.model_copy(update={"reason": f"From {turn}: {grounds.reason}"})
    return list(found.values())


def stale_rules(library: Library) -> list[Grounds]:
    """Stale now or soon. The invented bank's rules count only where its documents are filed."""
    file = rules_file(library.settings)
    rulebook = load_rules(file)
    wanted = set(rulebook.entries)
    if file == SHIPPED:
        held = {quotes.squeeze(d.title) for each in BINDING for d in library.documents(each)}
        entries = rulebook.entries.values()
        wanted = {e.id for e in entries if quotes.squeeze(_cited(e.clause)[0]) in held}
    if not wanted:
        return []
    found = [*check_rules(library, rulebook).values(), *going_stale(library, rulebook)]
    return [grounds for grounds in found if grounds.stale and grounds.id in wanted]


class _Stale(Exception):
    def __init__(self, problem: Problem, reason: str, clause: Hit | None = None) -> None:
        self.problem, self.reason, self.clause = problem, reason, clause


class _Check:
    def __init__(self, library: Library, rulebook: Rulebook, day: date) -> None:
        self.library, self.rulebook, self.day = library, rulebook, day
        self.documents = [d for each in BINDING for d in library.in_force(each, day)]
        self.named = defaultdict(list)
        for document in self.documents:
            for name in {document.title, document.number, *document.aliases}:
                self.named[quotes.squeeze(name)].append(document)
        self.products = sorted(rulebook.products, key=lambda each: -len(each.name))
        self.quoted = defaultdict(list)
        for entry in rulebook.entries.values():
            self.quoted[quotes.squeeze(entry.clause)].append(entry.quote)
        self.clauses: dict[tuple[str, int], list[Hit]] = {}

    def run(self) -> dict[str, Grounds]:
        return {key: self._grounds(entry) for key, entry in self.rulebook.entries.items()}

    def _grounds(self, entry: Entry) -> Grounds:
        cited = Grounds(id=entry.id, citation=entry.clause, quote=entry.quote)
        title, _ = _cited(entry.clause)
        try:
            if not (documents := self.named.get(quotes.squeeze(title))):
                raise _Stale("no_document", f"No 《{title}》 is in force on {self.day}.")
            # Where namesakes are in force together, the entry must fit them all.
            clause, *_ = [self._against(entry, document) for document in documents]
        except _Stale as stale:
            found = {"clause": stale.clause, "stale": stale.problem, "reason": stale.reason}
            return cited.model_copy(update=found)
        return cited.model_copy(update={"clause": clause})

    def _against(self, entry: Entry, document: Document) -> Hit:
        pieces = self._article(entry, document)
        clause = next((hit for hit in pieces if quotes.stands_in(entry.quote, hit.text)), pieces[0])
        text = "\n".join(hit.text for hit in pieces)
        if clause.amendments:
            notice = max(clause.amendments, key=lambda each: each.effective or date.min)
            clause = self.library.resolve(notice.ref)
            text = clause.text
            if not quotes.stands_in(entry.quote, text):
                raise _Stale("amended", f"{notice.citation} amends it: {text}", clause)
        elif not quotes.stands_in(entry.quote, text):
            if moved := self._moved(entry, document):
                raise _Stale("reworded", f"The quote now stands in {moved.citation}.", moved)
            if not self._paraphrases(entry, pieces):
                raise _Stale("reworded", f"{clause.citation} now says: {text}", clause)
            text = entry.quote
        adds = entry.points >= 0 if isinstance(entry, Score) else None
        if reason := quotes.unstated(entry.terms(), entry.quote, adds):
            raise _Stale("figure", reason, clause)
        if extra := quotes.unquoted(entry.terms(), text, self.quoted[quotes.squeeze(entry.clause)]):
            reason = f"{clause.citation} also says “{extra}”, which no entry quotes."
            raise _Stale("unquoted", reason, clause)
        stated = {quantity.value for quantity in find_quantities(text)}
        for advice in entry.advice.values() if isinstance(entry, Rule) else ():
            for quantity in quotes.figures(advice):
                if quantity.value not in stated:
                    reason = f"The advice gives {quantity.text}, which the clause does not."
                    raise _Stale("advice", reason, clause)
        self._no_later_word(entry, document, clause)
        return clause

    def _article(self, entry: Entry, document: Document) -> list[Hit]:
        """The pieces of the cited clause. A citation may leave out the chapter."""
        steps = [quotes.label(step) for step in re.split("[>＞]", _cited(entry.clause)[1])]
        found = defaultdict(list)
        for hit in self._clauses(document):
            last = hit.path[-len(steps) :]
            if len(last) == len(steps) and all(
                step in (quotes.label(heading.label), quotes.label(heading.title))
                for step, heading in zip(steps, last, strict=True)
            ):
                found[hit.path].append(hit)
        if len(found) != 1:
            how_many = "several clauses" if found else "no clause"
            raise _Stale("no_article", f"{entry.clause} names {how_many} of the text in force.")
        return next(iter(found.values()))

    def _clauses(self, document: Document) -> list[Hit]:
        key = (document.collection, document.id)
        if key not in self.clauses:
            self.clauses[key] = self.library.shelf(document.collection).clauses(document, self.day)
        return self.clauses[key]

    def _moved(self, entry: Entry, document: Document) -> Hit | None:
        return next(
            (h for h in self._clauses(document) if quotes.stands_in(entry.quote, h.text)), None
        )

    def _paraphrases(self, entry: Entry, pieces: list[Hit]) -> bool:
        """Other words may say the same, but not if they bring another figure or an exception."""
        text = "\n".join(hit.text for hit in pieces)
        if not quotes.same_substance(text, "\n".join(self.quoted[quotes.squeeze(entry.clause)])):
            return False
        from ..verify.verifier import Verifier

        try:
            return Verifier(self.library).check(entry.quote, pieces).verdict == "supported"
        except Unavailable:
            return False

    def _no_later_word(self, entry: Entry, cited: Document, clause: Hit) -> None:
        """A notice may set another figure without naming the article that it overrides."""
        if not entry.terms():
            return
        since = clause.effective or date.min
        names = [product.name for product in self.products]
        excused = {quotes.squeeze(citation) for citation in entry.despite}
        for collection in BINDING:
            later = [
                document
                for document in self.documents
                if document.collection is collection and document is not cited
                if (
                    document.effective > since
                    if document.effective
                    else document.added > cited.added
                )
            ]
            shelf = self.library.shelf(collection)
            found = shelf.sparse(dict.fromkeys(terms(entry.quote), 1.0), later, LATER_CLAUSES)
            for hit in shelf.hits([key for key, _ in found], self.day):
                if quotes.squeeze(hit.citation) in excused:
                    continue
                for sentence in quotes.rivals(entry.terms(), entry.quote, hit.text, names):
                    if self._concerns(entry, f"{hit.document}{sentence}"):
                        raise _Stale("conflict", f"The later {hit.citation} says: {sentence}", hit)

    def _concerns(self, entry: Entry, text: str) -> bool:
        """Whether a text is about one of the entry's products, or names none."""
        named = []
        for product in self.products:
            if product.name in text:
                named.append(product)
                text = text.replace(product.name, " ")
        own = any(product.name in entry.quote for product in self.products)
        return any(map(entry.covers, named)) if named or own else True


def _cited(citation: str) -> tuple[str, str]:
    found = CITATION.fullmatch(citation)
    assert found  # the rules file was validated
    return found["document"], found["article"]
