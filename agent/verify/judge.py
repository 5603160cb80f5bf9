"""One claim against some passages. Code goes first; models are asked only about what is left."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...retrieval.models import Models
from ...retrieval.numerals import NUMBER, plain
from .align import Match, align
from .claims import Statement
from .copies import is_quoted
from .findings import Finding
from .mismatch import mismatches
from .odds import CONTRADICTS, SUPPORTS, chance
from .paraphrase import pair
from .passages import Passage
from .results import ParaphraseJudge, Verdict
from .signals import signals

RELATED = 0.35  # the coverage below which a provision is about something else
RERANKED = 4
CLOSE = 0.4  # a provision further than this behind the best is not worth reranking
RELEVANCE = 0.07  # what one unit of the reranker's logit adds to a provision's score
SURE = 0.6
LEGIBLE = 0.9  # OCR confidence below which a digit is not relied on


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    finding: Finding
    confidence: float
    match: Match | None = None
    others: tuple[Match, ...] = ()
    notes: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Judge:
    models: Models
    paraphrase: ParaphraseJudge | None = None

    def decide(self, claim: Statement, passages: Sequence[Passage]) -> Ruling:
        matches = align(claim, passages)
        if not matches or max(match.coverage for match in matches) < RELATED:
            return Ruling("insufficient", Finding("no_clause"), 0.9)
        quoted = (
            m for m in matches if is_quoted(claim, m.provision) and m.fit > matches[0].fit - 0.1
        )
        if match := next(quoted, None):
            ruling = self._rule(claim, match, None, matches)
        elif _verbatim(matches[0]) and (
            len(matches) == 1 or matches[0].fit >= max(m.fit for m in matches)
        ):
            ruling = self._rule(claim, matches[0], None, matches)
        else:
            ruling = self._rule(claim, *self._most_relevant(claim, matches), matches)
        if ruling.match and ruling.match.hit and ruling.match.hit.amendments:
            return self._as_amended(claim, ruling, ruling.match, passages)
        return _legible(_undisputed(claim, ruling, matches))

    def _most_relevant(self, claim: Statement, matches: list[Match]) -> tuple[Match, float]:
        close = [m for m in matches[:RERANKED] if m.score > matches[0].score - CLOSE]
        texts = [f"{m.hit.document[-12:] if m.hit else ''} {m.provision.text[:240]}" for m in close]
        logits = map(float, self.models.reranker.logits(claim.whole, texts))
        scored = zip(close, logits, strict=True)
        best, logit = max(scored, key=lambda row: row[0].score + RELEVANCE * row[1])
        # Within a clause the words alone choose: a figure moved from the next limb must not.
        limbs = [m for m in matches if m.passage is best.passage and m.figures.pairs]
        if (
            best.figures.restated
            and (limb := max(limbs, key=lambda m: m.fit)).fit > best.fit + 0.02
        ):
            return limb, logit
        if mismatches(claim, best):
            fitting = [m for m in matches if m.passage is best.passage and m.fit > best.fit - 0.04]
            best = next((m for m in fitting if not mismatches(claim, m)), best)
        return best, logit

    def _rule(
        self, claim: Statement, match: Match, relevance: float | None, matches: list[Match]
    ) -> Ruling:
        found = mismatches(claim, match)
        if relevance is None and found:
            verdict: Verdict = "contradicted" if found[0].contradicts else "insufficient"
            return Ruling(verdict, found[0], 0.97, match)
        if is_quoted(claim, match.provision) and not match.features["unnamed"]:
            return Ruling("supported", Finding("quoted"), 0.99, match)
        if found and not found[0].contradicts:
            return Ruling("insufficient", found[0], 0.7, match)
        seen = signals(claim, match) | {"relevance": 0.8 if relevance is None else relevance / 10}
        seen |= {"mismatch": float(bool(found)), "entails": 0.0, "denies": 0.0, "certain": 0.0}
        seen["outdone"] = _outdone(claim, match, matches)
        seen["by_figure"] = float(bool(found) and bool(match.figures.pairs))
        seen["applied"] = float(
            bool(match.figures.first("inside", "outside"))
            or any(p.claimed.derived for p in match.figures.pairs)
        )
        seen["applied"] = float(seen["applied"] or claim.conclusion.judges)
        if not (seen["by_figure"] or seen["applied"]):  # the model cannot do sums
            entails, _, denies = self.models.nli.probabilities([pair(claim, match)])[0]
            seen |= {
                "entails": float(entails),
                "denies": float(denies),
                "certain": float(entails > 0.99),
            }
        support = 0.0 if found else chance(SUPPORTS, seen)
        if support >= SURE:
            return Ruling("supported", Finding("paraphrase"), support, match)
        denial = chance(CONTRADICTS, seen)
        if denial >= 0.5 and (found or seen["denies"] > 0.5):
            return Ruling("contradicted", found[0] if found else Finding("meaning"), denial, match)
        if not found and support >= 0.1 and self.paraphrase:
            if self.paraphrase(match.provision.text, claim.whole):
                return Ruling("supported", Finding("paraphrase"), SURE, match)
        return Ruling("insufficient", Finding("unproven"), 1 - max(support, denial), match)

    def _as_amended(
        self, claim: Statement, ruling: Ruling, old: Match, passages: Sequence[Passage]
    ) -> Ruling:
        """The latest amendment has the say. The old words alone support nothing."""
        assert old.hit
        latest = max(old.hit.amendments, key=lambda amendment: str(amendment.effective or ""))
        stored = [passage for passage in passages if passage.hit and passage.hit.ref == latest.ref]
        notice = stored[0] if stored else Passage(latest.text, latest.citation)
        new = self.decide(claim, [replace(notice, amends=old.passage)])
        note = Finding("amended", latest.citation, old.passage.citation)
        if new.verdict != "insufficient":
            return replace(new, others=(old,), notes=(note,))
        return Ruling("insufficient", note, 0.6, old)


def _outdone(claim: Statement, match: Match, matches: list[Match]) -> float:
    """How near the best provision that gainsays the claim comes to this one, by words alone."""
    for other in sorted(matches, key=lambda other: -other.fit)[:4]:
        found = mismatches(claim, other) if other is not match and not other.swaps else []
        if (
            found
            and found[0].contradicts
            and other.features["match"] > match.features["match"] - 0.1
        ):
            return min(1.0, max(0.0, 4 * (other.fit - match.fit + 0.15)))
    return 0.0


def _verbatim(match: Match) -> bool:
    return match.coverage >= 0.99 and match.features["pairs"] >= 0.85


def _undisputed(claim: Statement, ruling: Ruling, matches: list[Match]) -> Ruling:
    """Another text in force that fits as well, with another figure, leaves the claim open."""
    match = ruling.match
    if not match or ruling.verdict == "insufficient" or not match.figures.pairs:
        return ruling
    for other in matches:
        apart = (
            other.hit and other.hit.version,
            other.hit and other.hit.collection,
            not other.hit and other.passage.citation,
        ) != (
            match.hit and match.hit.version,
            match.hit and match.hit.collection,
            not match.hit and match.passage.citation,
        )
        if not apart or other.swaps or other.fit < match.fit - 0.06 or other.coverage < 0.85:
            continue
        if (other.hit and other.hit.amendments) or other.passage.title.share(
            claim.words
        ) < match.passage.title.share(claim.words) - 0.05:
            continue
        found = mismatches(claim, other)
        differs = any(f.code in ("quantity", "beyond_limit") and f.contradicts for f in found)
        if differs if ruling.verdict == "supported" else not found and other.figures.pairs:
            conflict = Finding("conflict", other.passage.citation)
            return Ruling("insufficient", conflict, 0.8, match, (other,))
    return ruling


def _legible(ruling: Ruling) -> Ruling:
    match = ruling.match
    if not (match and match.hit and match.figures.pairs):
        return ruling
    start, end = match.provision.start, match.provision.end
    for region in match.hit.regions:
        shared = match.hit.text[max(start, region.start) : min(end, region.end)]
        if region.confidence < LEGIBLE and re.search(NUMBER, plain(shared)):
            return Ruling("insufficient", Finding("doubtful_ocr"), 1 - region.confidence, match)
    return ruling
