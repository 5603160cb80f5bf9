"""Text in, a verdict on each of its claims out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date

from ...retrieval.documents import Hit
from ...retrieval.errors import InvalidInput
from ...retrieval.filters import Condition
from ...retrieval.library import Library
from ...retrieval.search.glossary import Glossary, glossaries
from .authority import against_hits, against_rules
from .citations import Citation, find_citations
from .claims import Statement, as_one, sentences, split, with_glossary
from .evidence import Evidence
from .findings import Finding
from .grammar import MODALS
from .judge import Judge, Ruling
from .paraphrase import in_english
from .passages import Passage
from .reasons import reason
from .results import Basis, Claim, Fact, ParaphraseJudge, Verification

LONGEST_TEXT = 50_000
LONGEST_SENTENCE = 1_000
MOST_CLAIMS = 500

_PARTICULAR = re.compile(
    r"申请人|借款人|客户|[该本此这](?:笔|次|企业|公司|人)|先生|女士|\b(?:applicant|borrower|customer)",
    re.IGNORECASE,
)
_NORMATIVE = re.compile(
    r"规定|政策|制度|办法|监管|[上下]限|限额|最[高长低短多少]|一律|任何|所有|符合|合规|达标"
    r"|\b(?:policy|rules?|limit|maximum|minimum|eligible)\b",
    re.IGNORECASE,
)


class Verifier:
    """`judge` is asked only about paraphrases in which code found no mismatch."""

    def __init__(self, library: Library, judge: ParaphraseJudge | None = None) -> None:
        self.library = library
        self._judge = Judge(library.models, judge)

    def verify(
        self,
        text: str,
        as_of: date | None = None,
        facts: Iterable[Fact | str] = (),
        filters: Iterable[Condition] = (),
    ) -> Verification:
        """Check text against the rules in force, and what it says of an applicant against facts."""
        evidence = Evidence(self.library, as_of or date.today(), list(filters))
        known = [Fact(text=fact) if isinstance(fact, str) else fact for fact in facts]
        file = [Passage(fact.text, fact.source or fact.text) for fact in known]
        claims = []
        for claim, cited in _statements(text, glossaries(self.library.settings)):
            basis: Basis = "rules"
            if not claim.phrases:
                ruling = _TOO_LONG
            elif known and not cited and _of_applicant(claim, known):
                basis, ruling = "facts", self._judge.decide(_unnamed(claim, known), file)
                if not ruling.match:
                    ruling = replace(ruling, finding=Finding("no_fact"))
            else:
                ruling = against_rules(self._judge, claim, cited, evidence)
            claims.append(_reported(text, claim, ruling, basis))
        return Verification(claims=tuple(claims), as_of=evidence.as_of)

    def check(self, text: str, passages: Iterable[Hit | str]) -> Verification:
        """Check text against the caller's own passages, with no search. This certifies no rule."""
        given = [passages] if isinstance(passages, str) else list(passages)
        if sum(len(p if isinstance(p, str) else p.text) for p in given) > 10 * LONGEST_TEXT:
            raise InvalidInput(f"The passages are longer than {10 * LONGEST_TEXT:,} characters.")
        pool = [
            Passage(passage, f"[{number}]") if isinstance(passage, str) else Passage.of(passage)
            for number, passage in enumerate(given, 1)
            if isinstance(passage, str) or passage.collection.binds
        ]
        claims = []
        for claim, cited in _statements(text, glossaries(self.library.settings)):
            ruling = against_hits(self._judge, claim, cited, pool) if claim.phrases else _TOO_LONG
            claims.append(_reported(text, claim, ruling, "passages"))
        return Verification(claims=tuple(claims), basis="passages")


_TOO_LONG = Ruling("insufficient", Finding("too_long"), 1.0)


def _statements(text: str, own: list[Glossary]) -> Iterator[tuple[Statement, list[Citation]]]:
    """Each claim, with the citations of its sentence. One too long to read has no phrases."""
    if len(text) > LONGEST_TEXT:
        raise InvalidInput(
            f"The text is longer than {LONGEST_TEXT:,} characters. Send it in parts."
        )
    blanked, citations = find_citations(text)
    spans = list(sentences(blanked))
    unread = [(start, end) for start, end in spans if end - start > LONGEST_SENTENCE]
    for start, end in unread:
        blanked = blanked[:start] + " " * (end - start) + blanked[end:]
    found = [with_glossary(claim, own) for claim in split(blanked)] + [
        Statement(a, b, text[a:b], ()) for a, b in unread
    ]
    if len(found) > MOST_CLAIMS:
        raise InvalidInput(f"The text has more than {MOST_CLAIMS} claims. Send it in parts.")
    cited: dict[tuple[int, int], list[Citation]] = {}
    for citation in citations if spans else ():
        cited.setdefault(_sentence_of(citation, spans, blanked), []).append(citation)
    for claim in sorted(found, key=lambda claim: claim.start):
        yield (
            claim,
            [c for (a, b), own in cited.items() if a < claim.end and claim.start < b for c in own],
        )


def _sentence_of(citation: Citation, spans: list[tuple[int, int]], text: str) -> tuple[int, int]:
    """A citation belongs to the sentence that it stands in, closes or opens."""
    before = [span for span in spans if span[0] <= citation.start]
    if len(before) == len(spans):
        return before[-1]
    following = spans[len(before)]
    opens = not text[citation.end : following[0]].strip(" *") and citation.leads
    return (
        following
        if opens and (not before or before[-1][1] < citation.start)
        else (before or spans)[-bool(before)]
    )


def _of_applicant(claim: Statement, facts: list[Fact]) -> bool:
    """Facts are the caller's own, so they must never reach a statement of a rule."""
    if any(phrase.mode in MODALS for phrase in claim.phrases) or _NORMATIVE.search(claim.whole):
        return False
    if any(phrase.role == "condition" and phrase.text.endswith("的") for phrase in claim.phrases):
        return False
    said = claim.whole + "".join(word.text for word in claim.carried)
    return bool(_PARTICULAR.search(said)) or any(f.subject and f.subject in said for f in facts)


def _unnamed(claim: Statement, facts: list[Fact]) -> Statement:
    """张三的月收入 and 申请人的月收入 are one thing."""
    for fact in facts:
        if fact.subject and fact.subject in claim.text and fact.subject not in fact.text:
            return replace(
                as_one(claim.text.replace(fact.subject, "申请人")), carried=claim.carried
            )
    return claim


def _reported(text: str, claim: Statement, ruling: Ruling, basis: Basis) -> Claim:
    match = ruling.match
    shown = [match, *ruling.others] if match else list(ruling.others)
    span = (match.provision.start, match.provision.end) if match else None
    source = match.passage.citation if match else ""
    return Claim(
        text=text[claim.start : claim.end],
        start=claim.start,
        end=claim.end,
        subject=claim.subject,
        verdict=ruling.verdict,
        reason=reason([ruling.finding, *ruling.notes], source, in_english(claim.text), basis),
        code=ruling.finding.code,
        confidence=round(ruling.confidence, 2),
        basis=basis,
        evidence=tuple({m.hit.ref: m.hit for m in shown if m.hit}.values()),
        quote=match.passage.text[slice(*span)] if match and span else "",
        span=span,
        citation=source,
        correction=match.provision.text if match and ruling.verdict == "contradicted" else "",
    )
