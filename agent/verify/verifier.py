"""Text in, a verdict on each of its claims out."""

from collections.abc import Iterable, Iterator
from datetime import date

from ...retrieval.documents import Hit
from ...retrieval.errors import InvalidInput
from ...retrieval.filters import Condition
from ...retrieval.library import Library
from ...retrieval.search.glossary import Glossary, glossaries
from .applicant import against_facts, is_of_applicant, premises, states_a_fact
from .authority import against_hits, against_rules
from .citations import Citation, find_citations
from .claims import Statement, sentences, split, with_glossary
from .evidence import Evidence
from .findings import Finding
from .judge import Judge
from .paraphrase import in_english
from .passages import Passage
from .reasons import reason
from .results import Basis, Claim, Fact, ParaphraseJudge, Verification
from .rulings import Ruling

LONGEST_TEXT = 50_000
LONGEST_SENTENCE = 1_000
MOST_CLAIMS = 500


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
        claims = []
        for claim, cited in _statements(text, glossaries(self.library.settings)):
            personal = is_of_applicant(claim, known)
            if not claim.phrases:
                claims.append(_reported(text, claim, _TOO_LONG, "rules"))
                continue
            if personal and not cited and all(map(states_a_fact, claim.phrases)):
                told, ruled = _apart(claim), False
            else:
                told, ruled = premises(claim) if personal and known else [], True
            for part in told:
                claims.append(
                    _reported(text, part, against_facts(self._judge, part, known), "facts")
                )
            if ruled:
                ruling = against_rules(self._judge, claim, cited, evidence)
                claims.append(_reported(text, claim, ruling, "rules"))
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


def _apart(claim: Statement) -> list[Statement]:
    """Each fact of a sentence may come from another document."""
    return (premises(claim) if len(claim.phrases) > 1 else []) or [claim]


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
