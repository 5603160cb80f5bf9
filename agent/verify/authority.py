"""Which clause has the say: the one cited, the one in force, and never a case."""

from collections.abc import Sequence
from dataclasses import replace

from ...retrieval.documents import Document, Hit
from .align import Match, align
from .citations import Citation
from .claims import Statement
from .evidence import Evidence, about
from .findings import Finding
from .judge import Judge
from .mismatch import mismatches
from .passages import Passage
from .prose import against_prose
from .rulings import Ruling

_UNGROUNDED = ("no_clause", "no_figure", "unproven", "uncovered")
PLAINLY = 0.3
CLEARLY = 0.08  # the lead in alignment at which one clause plainly fits better than another


def against_rules(
    judge: Judge, claim: Statement, citations: Sequence[Citation], evidence: Evidence
) -> Ruling:
    pool = evidence.rules(claim)
    if citations:
        return _as_cited(judge, claim, citations, evidence, pool)
    ruling = judge.decide(claim, pool)
    if ruling.verdict != "supported" or ruling.finding.code != "quoted":
        ruling = _with_history(judge, claim, ruling, evidence.superseded(claim))
    if ruling.finding.code in _UNGROUNDED and len(claim.words) > 2:
        case = next(iter(align(claim, evidence.cases(claim))), None)
        if (
            case
            and case.coverage >= 0.7
            and not case.figures.first("differs")
            and not case.figures.absent
        ):
            note = Finding("case_only", case.passage.citation)
            return replace(ruling, finding=note)
    return ruling


def against_hits(
    judge: Judge, claim: Statement, citations: Sequence[Citation], pool: list[Passage]
) -> Ruling:
    texts = list({(h.collection, h.version): _text_of(h) for p in pool if (h := p.hit)}.values())
    pool = _within(pool, about(claim, texts), strings=True)
    if not (citations and texts):
        return against_prose(judge, claim, pool)
    cited = []
    for citation in citations:
        own = _within(pool, citation.texts(texts) if citation.title else texts)
        hits = citation.clauses([passage.hit for passage in own if passage.hit])
        cited += [passage for passage in own if passage.hit in hits]
    return _cited_or_other(judge, claim, citations[0], cited, pool, "no_document")


def _text_of(hit: Hit) -> Document:
    """As much of a document as its name is told by."""
    return Document.model_construct(title=hit.document, collection=hit.collection, id=hit.version)


def _within(pool: list[Passage], texts: list[Document], strings: bool = False) -> list[Passage]:
    keys = {(document.collection, document.id) for document in texts}
    return [p for p in pool if ((p.hit.collection, p.hit.version) in keys if p.hit else strings)]


def _as_cited(
    judge: Judge,
    claim: Statement,
    citations: Sequence[Citation],
    evidence: Evidence,
    pool: list[Passage],
) -> Ruling:
    cited: list[Passage] = []
    for citation in citations:
        if citation.title:
            texts = evidence.named(citation)
        else:  # a bare 第六条 is of the text that the claim is about
            near = {(m.hit.collection, m.hit.version) for m in align(claim, pool, 2) if m.hit}
            texts = [d for d in evidence.in_force if (d.collection, d.id) in near]
        if not texts:
            return Ruling("insufficient", Finding("no_document", claimed=str(citation)), 0.9)
        if texts[0] not in evidence.in_force:
            current = judge.decide(claim, pool)
            old = Finding("superseded", f"《{texts[0].title}》")
            return Ruling("contradicted", old, 0.9, current.match)
        found = evidence.cited(claim, citation, texts)
        if not found:
            return _cited_or_other(judge, claim, citation, [], pool, "no_article")
        cited += found
    ruling = _cited_or_other(judge, claim, citations[0], cited, pool, "no_article")
    if ruling.verdict == "contradicted" and ruling.finding.code != "wrong_article":
        return _with_history(judge, claim, ruling, evidence.superseded(claim))
    return ruling


def _cited_or_other(
    judge: Judge,
    claim: Statement,
    citation: Citation,
    cited: list[Passage],
    pool: list[Passage],
    missing: str,
) -> Ruling:
    refs = {passage.hit.ref for passage in cited if passage.hit}
    rest = [p for p in pool if p.hit and p.hit.ref not in refs]
    mine = max(align(claim, cited), key=lambda match: match.fit, default=None)
    other = next((m for m in align(claim, rest, 3) if not mismatches(claim, m)), None)
    lead = other.fit - (mine.fit if mine else 0) if other else 0
    own = judge.decide(claim, cited)
    if (
        other
        and lead > 0
        and (
            own.verdict != "supported"
            or (lead > PLAINLY and mine and mine.coverage < other.coverage - 0.1)
        )
    ):
        plainly = other.coverage >= 0.65 and lead > PLAINLY
        if plainly or judge.decide(claim, [other.passage]).verdict == "supported":
            wrong = Finding("wrong_article", claimed=str(citation))
            notes = () if cited else (Finding(missing, claimed=str(citation)),)
            shown = (mine,) if mine else ()
            return Ruling("contradicted", wrong, other.coverage, other, shown, notes)
    if not cited:
        finding = Finding(missing, claimed=str(citation))
        return Ruling("contradicted" if missing == "no_article" else "insufficient", finding, 0.8)
    return own


def _with_history(judge: Judge, claim: Statement, ruling: Ruling, old: list[Passage]) -> Ruling:
    """A claim that only a superseded text bears out is contradicted, and that text is named."""
    best = next(iter(align(claim, old)), None)
    if not best or mismatches(claim, best) or best.coverage < 0.7:
        return ruling
    if ruling.match and ruling.match.provision.text == best.provision.text:
        return ruling
    if ruling.verdict != "contradicted":
        unsettled = (
            ruling.match and not mismatches(claim, ruling.match) and ruling.match.coverage > 0.6
        )
        if unsettled or not _fits_better(best, ruling.match):
            return ruling
    if ruling.verdict == "supported" or judge.decide(claim, old).verdict != "supported":
        return ruling
    finding = Finding("superseded", best.passage.citation)
    notes = (ruling.finding,) if ruling.verdict == "contradicted" else ()
    return Ruling("contradicted", finding, 0.9, ruling.match, (best,), notes)


def _fits_better(old: Match, current: Match | None) -> bool:
    return (
        not current
        or old.coverage > current.coverage + CLEARLY
        or (old.figures.restated and not current.figures.restated)
    )
