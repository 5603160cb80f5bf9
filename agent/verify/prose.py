"""A caller's own text need not be a rule, so the NLI model reads the passage as a whole too."""

from collections.abc import Sequence
from dataclasses import replace

from ...retrieval.quantities import respell
from .align import align
from .claims import Statement
from .findings import Finding
from .judge import Judge
from .mismatch import mismatches
from .paraphrase import in_english
from .passages import Passage
from .rulings import Ruling

LONGEST = 1500
# The entailment that must second a paraphrase found by its words, and the one that may stand
# alone where code finds no mismatch. The model is much surer of itself in Chinese.
CHINESE, ENGLISH = (0.8, 0.98), (0.5, 0.7)
DENIES = 0.8


def against_prose(judge: Judge, claim: Statement, passages: Sequence[Passage]) -> Ruling:
    ruling = judge.decide(claim, passages)
    match = ruling.match or next(iter(align(claim, passages, 1)), None)
    open_ = ruling.finding.code in ("paraphrase", "unproven", "uncovered", "no_clause")
    if (
        not match
        or match.hit
        or not open_
        or (match.figures.pairs and ruling.verdict == "supported")
    ):
        return ruling
    text = match.passage.text if len(match.passage.text) <= LONGEST else match.provision.text
    pair = respell(text), respell(claim.whole)
    entails, _, denies = map(float, judge.models.nli.probabilities([pair])[0])
    if denies >= DENIES:
        return Ruling("contradicted", Finding("meaning"), denies, match)
    english = in_english(text) and in_english(claim.text)
    agrees, alone = ENGLISH if english else CHINESE
    if ruling.verdict == "supported" and entails < agrees:
        return replace(ruling, verdict="insufficient", finding=Finding("unproven"), confidence=0.5)
    if ruling.verdict == "insufficient" and entails >= alone:
        found = [f for f in mismatches(claim, match) if not (english and f.code == "uncovered")]
        return ruling if found else Ruling("supported", Finding("paraphrase"), 0.7 * entails, match)
    return ruling
