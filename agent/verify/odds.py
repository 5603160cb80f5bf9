"""How the signals add up to a confidence. They count only where code has left the matter open."""

import math
from collections.abc import Mapping

SUPPORTS = {
    "": -5.4,
    "own": 2.4,
    "conclusion": 1.3,
    "act": 1.6,
    "precision": 2.8,
    "measured": 1.4,
    "lacking_terms": -0.7,
    "borrowed": -0.9,
    "drops_limit": -1.0,
    "drops_subject": -0.6,
    "unnamed": -0.6,
    "outdone": -2.0,
    "translated": 1.8,
    "applied": 0.9,
    "relevance": 1.1,
    "entails": 0.4,
    "denies": -2.9,
    "certain": 0.8,
}
CONTRADICTS = {
    "": -6.0,
    "coverage": 2.5,
    "conclusion": 0.3,
    "act": 0.3,
    "precision": 0.9,
    "lacking": -0.6,
    "borrowed": 1.2,
    "drops_limit": -1.0,
    "unnamed": -2.0,
    "stronger": 1.7,
    "applied": 0.4,
    "relevance": 2.4,
    "mismatch": 3.5,
    "entails": -0.5,
    "denies": 1.5,
}


def chance(weights: Mapping[str, float], seen: Mapping[str, float]) -> float:
    odds = sum(weight * (seen[name] if name else 1.0) for name, weight in weights.items())
    return 1 / (1 + math.exp(-odds))
