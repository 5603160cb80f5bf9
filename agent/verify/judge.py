"""One claim against some passages. Code goes first; a model is asked only about what is left."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .align import Match, Passage, align
from .claims import Statement
from .paraphrase import pair
from .results import ParaphraseJudge, Verdict
from .stance import Finding, findings, unmet

Entailment = Callable[[str, str], Sequence[float]]

RELATED = 0.45  # the coverage below which a provision is about something else
SAME_MATTER = 0.7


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
    entailment: Entailment
    paraphrase: ParaphraseJudge | None = None

    def decide(self, claim: Statement, passages: Sequence[Passage]) -> Ruling:
        matches = align(claim, passages)
        if not matches or matches[0].coverage < RELATED:
            return Ruling("insufficient", Finding("no_clause"), 0.9)
        match = matches[0]
        if found := findings(claim, match):
            if found[0].contradicts and match.coverage >= SAME_MATTER:
                return Ruling("contradicted", found[0], match.coverage, match)
            return Ruling("insufficient", found[0], 0.6, match)
        if claim.text in match.provision.text and unmet(claim, match)[0] > 0.9:
            return Ruling("supported", Finding("quoted"), 0.99, match)
        entails, _, denies = self.entailment(*pair(claim, match))
        odds = 10 * (match.coverage - 0.85) + 2.5 * entails + 1.5 * bool(match.figures.pairs) - 1
        support = 1 / (1 + math.exp(-odds))
        if support > 0.5:
            return Ruling("supported", Finding("paraphrase"), support, match)
        if denies > 0.8 and match.coverage >= SAME_MATTER:
            return Ruling("contradicted", Finding("meaning"), denies, match)
        return Ruling("insufficient", Finding("unproven"), 1 - support, match)
