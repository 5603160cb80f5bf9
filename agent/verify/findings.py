"""Differences between a claim and a provision that code can find. Any one rules out `supported`."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    stated: str = ""
    claimed: str = ""
    contradicts: bool = True  # otherwise it only leaves the claim unproven
