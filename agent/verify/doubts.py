"""What undoes a verdict that the deciding provision alone would give."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace

from ...retrieval.numerals import NUMBER, plain
from .align import Match
from .claims import Statement
from .findings import Finding
from .mismatch import mismatches
from .rulings import Ruling

LEGIBLE = 0.9  # the OCR confidence below which a digit is not relied on
AS_CLOSE = 0.06
_OPPOSED = ("quantity", "beyond_limit", "negation", "reversed")


def with_doubts(claim: Statement, ruling: Ruling, matches: Sequence[Match]) -> Ruling:
    match = ruling.match
    if not match or ruling.verdict == "insufficient":
        return ruling
    if claim.quantities and (confidence := _legibility(match)) < LEGIBLE:
        return Ruling("insufficient", Finding("doubtful_ocr"), 1 - confidence / 2, match)
    for other in matches:
        if _fits_as_well(claim, other, match) and _says_otherwise(claim, other, ruling):
            conflict = Finding("conflict", other.passage.citation)
            return Ruling("insufficient", conflict, 0.8, match, (other,))
    exceptions = [phrase for phrase in match.provision.phrases if phrase.role == "exception"]
    if ruling.verdict == "supported" and exceptions and "except" not in claim.tags:
        return replace(ruling, notes=(Finding("exception", exceptions[-1].text),))
    return ruling


def _legibility(match: Match) -> float:
    """The confidence of the least certain line that holds one of the provision's numbers."""
    start, end = match.provision.start, match.provision.end
    return min(
        (
            region.confidence
            for region in (match.hit.regions if match.hit else ())
            if re.search(
                NUMBER, plain(match.passage.text[max(start, region.start) : min(end, region.end)])
            )
        ),
        default=1.0,
    )


def _origin(match: Match) -> Hashable:
    return (match.hit.collection, match.hit.version) if match.hit else match.passage.citation


def _fits_as_well(claim: Statement, other: Match, match: Match) -> bool:
    if _origin(other) == _origin(match) or other.swaps or (other.hit and other.hit.amendments):
        return False
    # The text that the claim names prevails over one that merely has its words.
    telling = [word for word in claim.words if word.weight > 0.35]
    named = [each.passage.title.share(telling) for each in (other, match)]
    return (
        other.coverage >= 0.85 and other.fit >= match.fit - AS_CLOSE and named[0] >= named[1] - 0.05
    )


def _says_otherwise(claim: Statement, other: Match, ruling: Ruling) -> bool:
    found = mismatches(claim, other)
    if ruling.verdict == "supported":
        return any(finding.contradicts and finding.code in _OPPOSED for finding in found)
    return not found and (bool(other.figures.pairs) or other.features["pairs"] >= 0.85)
