"""Any text as single claims: an answer, a report, bullets or a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...retrieval.quantities import Quantity
from ...retrieval.search.glossary import Glossary
from .cutting import ITEM, Span, phrases, sentences, trimmed
from .grammar import MODALS, NEGATIVE, Word
from .overlap import Bag
from .phrases import Phrase, read_phrase
from .tables import lines, rows

__all__ = ["Statement", "as_one", "sentences", "split", "with_glossary"]

_JOINS = re.compile(r"但是?|不过|而且|并且?|且|同时|另外|此外|也|还|其中|and |but ")
_COURTESY = re.compile(
    r"[您你]好|谢谢您?|感谢您?的?(?:咨询|提问)?|好的|综上(?:所述)?|总之|hello|hi|thanks|thank you"
)
_CELL = re.compile(r"[^|\t]+")
_WAYS = {"超过": ">", "低于": "<"}
_SUBJECT_ENDS = re.compile(
    r"应当|必须|不得|不能|可以|无需|不超过|不低于|最[长高多低少]|至少|原则上|的|期限|额度|金额|年?利率|[应须为是]"
    r"| (?:must|shall|may|is|are|can|cannot) "
)


@dataclass(frozen=True)
class Statement:
    start: int
    end: int
    text: str  # without its citation
    phrases: tuple[Phrase, ...]
    subject: str = ""  # left out, and supplied by an earlier clause or a lead-in
    carried: tuple[Word, ...] = ()  # all that the earlier clauses speak of
    of_fact: bool = False  # about an applicant, so that 超过1万元 is true of 2万元

    @cached_property
    def bag(self) -> Bag:
        return Bag([*self.words, *self.carried], self.quantities)

    @property
    def conclusion(self) -> Phrase:
        return next((p for p in reversed(self.phrases) if p.role == "main"), self.phrases[-1])

    @property
    def judges(self) -> bool:
        """Whether it says that its case is allowed or not, rather than what must follow from it."""
        last = self.conclusion
        return last.judges or last.mode != "must" or bool(last.quantities)

    @property
    def way(self) -> str:
        """The side of a limit on which it says its case lies: `>` for 超过了上限."""
        said = (_WAYS.get(item.meaning, "") for item in self.conclusion.items)
        return next(filter(None, said), "") if self.conclusion.judges else ""

    @property
    def approves(self) -> bool:
        """Whether it holds its case to be within the rule."""
        last = self.conclusion
        return (last.mode in NEGATIVE) == ("breach" in last.tags)

    @cached_property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]

    @property
    def quantities(self) -> list[Quantity]:
        return [quantity for phrase in self.phrases for quantity in phrase.quantities]

    @property
    def tags(self) -> set[str]:
        return {tag for phrase in self.phrases for tag in phrase.tags}

    @property
    def whole(self) -> str:
        return f"{self.subject}{' ' * self.subject.isascii()}{self.text}".strip()


def with_glossary(claim: Statement, glossaries: Sequence[Glossary]) -> Statement:
    """The claim with what the glossaries offer for its everyday words."""

    def glossed(phrase: Phrase) -> Phrase:
        found = [match for glossary in glossaries for match in glossary.matches(phrase.text)]
        words = []
        for word in phrase.words:
            offers = [
                m
                for match in found
                if match.start <= word.at < match.end
                for m in match.entry.means
            ]
            related = [
                frozenset(w.meaning for w in read_phrase(m, 0, len(m)).words) for m in offers
            ]
            words.append(replace(word, related=tuple(filter(None, related))))
        return replace(phrase, words=tuple(words))

    return replace(claim, phrases=tuple(map(glossed, claim.phrases)))


def as_one(text: str) -> Statement:
    """A question or a statement, undivided."""
    parts = tuple(phrase for span in sentences(text) for phrase in phrases(text, *span))
    return Statement(0, len(text), text, parts or (read_phrase(text, 0, len(text)),))


def split(text: str) -> list[Statement]:
    """Citations must have been blanked out, so that their words and numbers are not claimed."""
    table = rows(text)
    found: list[Statement] = []
    lead: Statement | None = None
    spans = list(lines(text))
    for index, (start, end) in enumerate(spans):
        if (start, end) in table:
            found += _row(text, (start, end), table[start, end], lead) if table[start, end] else []
            continue
        units = _line(text, start, end, lead)
        heads = text[start:end].rstrip(" *").endswith(("：", ":")) or text.startswith("#", start)
        if units and heads and index + 1 < len(spans) and not units[-1].quantities:
            lead = units.pop()
        elif not ITEM.match(text, start, end):
            lead = None
        found += units
    return found


def _line(text: str, start: int, end: int, lead: Statement | None) -> list[Statement]:
    found: list[Statement] = []
    for first, last in sentences(text, start, end):
        groups = _groups([p for p in phrases(text, first, last) if not _COURTESY.fullmatch(p.text)])
        for group in groups:
            span = group[0].start, last if group is groups[-1] else group[-1].end
            own = Statement(*span, " ".join(text[slice(*span)].split()), _as_told(text, group))
            if found:
                own = _after(found[-1], own, same_sentence=group is not groups[0])
            elif lead:
                own = _under(lead, own)
            found.append(own)
    return found


def _groups(parts: list[Phrase]) -> list[list[Phrase]]:
    """Facts of a case stay with the conclusion that is drawn from them."""
    groups: list[list[Phrase]] = []
    stated = False
    for index, part in enumerate(parts):
        joins = bool(_JOINS.match(part.text)) and part.role == "main"
        more = any(_asserts(later) for later in parts[index:])
        if stated and not joins and not any(earlier.mode in MODALS for earlier in groups[-1]):
            # A bare limit before a conclusion is its condition: 金额不超过30万元，可以自主支付.
            apart = part.role != "main" or part.mode == "forbid"
            more = any(later.quantities for later in parts[index:]) or (
                more and apart and part.text[0] != "经"
            )
        excepts = part.role == "exception" and not (more and part.text.startswith("除"))
        if not groups or (stated and not excepts and (more or joins)):
            groups.append([])
            stated = False
        groups[-1].append(part)
        stated = stated or (
            _asserts(part) and not (_is_case(groups[-1]) and _must_follow(parts[index + 1 :]))
        )
    return groups


def _as_told(text: str, group: list[Phrase]) -> tuple[Phrase, ...]:
    """In 合同没约定顺序，银行应先…, what did not happen is a circumstance, not a denied rule."""
    last = group[-1]
    draws = last.mode in MODALS or last.judges or "就" in last.text
    return tuple(
        read_phrase(text, part.start, part.end, "condition")
        if draws and part.mode == "not" and part is not last and not part.judges
        else part
        for part in group
    )


def _asserts(part: Phrase) -> bool:
    limits = any(quantity.bound not in ("", "=", ">") for quantity in part.quantities)
    limits = limits and not part.text.endswith(("后", "前"))
    return part.role == "main" and (part.mode in MODALS or limits or "包括" in part.text)


def _must_follow(rest: list[Phrase]) -> bool:
    return bool(rest and rest[0].mode == "must" and not _JOINS.match(rest[0].text))


def _is_case(parts: list[Phrase]) -> bool:
    """Whether 要 tells of a plan: 银行要收集一名孩子的信息，须经监护人同意."""
    return parts[-1].mode == "must" and any(item.text == "要" for item in parts[-1].items)


def _after(earlier: Statement, own: Statement, same_sentence: bool) -> Statement:
    carried = (*earlier.carried, *earlier.words)[:24]
    first = own.phrases[0]
    if any(word.slot == "actor" for word in first.words) and not same_sentence:
        return replace(own, carried=carried)
    if same_sentence and first.role == "main" and not first.text.startswith(("但", "but")):
        conditions = tuple(phrase for phrase in earlier.phrases if phrase.role == "condition")
        own = replace(own, phrases=(*conditions, *own.phrases))
    ends = _SUBJECT_ENDS.search(earlier.text)
    subject = earlier.subject or (earlier.text[: ends.start()] if ends else "")
    return replace(own, subject=subject, carried=carried)


def _under(lead: Statement, own: Statement) -> Statement:
    """不得用于下列用途： and 购房 are one claim."""
    mode = lead.phrases[-1].mode
    if not mode:
        return replace(own, subject=lead.text.rstrip("：:"), carried=tuple(lead.words))
    parts = (*lead.phrases, *(phrase.governed(mode) for phrase in own.phrases))
    return replace(own, subject=lead.text.rstrip("：:"), phrases=parts)


def _row(text: str, span: Span, worded: list[str], lead: Statement | None) -> list[Statement]:
    """One claim for each cell, about what the first cell names."""
    carried = tuple(lead.words) if lead else ()
    cells = [trimmed(text, *cell.span()) for cell in _CELL.finditer(text, *span)]
    cells = [(start, end) for start, end in cells if start < end]
    subject = f"{worded[0]} " if len(worded) > 1 else ""
    return [
        Statement(
            *place, cell, (read_phrase(subject + cell, 0, len(subject + cell)),), subject, carried
        )
        for place, cell in list(zip(cells, worded, strict=False))[bool(subject) :]
    ]
