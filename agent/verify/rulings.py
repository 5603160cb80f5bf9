"""A verdict on one claim, before it is put into words."""

from dataclasses import dataclass

from .align import Match
from .findings import Finding
from .results import Verdict


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    finding: Finding
    confidence: float
    match: Match | None = None  # the deciding provision
    others: tuple[Match, ...] = ()  # shown beside it
    notes: tuple[Finding, ...] = ()
