"""How the signals add up to a confidence. They count only where code has left the matter open."""

import math
from collections.abc import Mapping

SUPPORTS = {
    "": -3.2,
    "own": 1.2,
    "conclusion": 1.5,
    "precision": 1.6,
    "kept": 0.2,
    "measured": 0.4,
    "relevance": 0.2,
    "entails": 1.6,
    "denies": -1.5,
    "applied": 1.4,
}
CONTRADICTS = {
    "": -3.7,
    "missing": -2.5,
    "kept": 1.7,
    "unnamed": -1.7,
    "recall": 1.3,
    "relevance": 2.1,
    "mismatch": 2.4,
    "entails": -1.3,
    "denies": 2.1,
    "applied": 0.4,
}


def chance(weights: Mapping[str, float], seen: Mapping[str, float]) -> float:
    odds = sum(weight * (seen[name] if name else 1.0) for name, weight in weights.items())
    return 1 / (1 + math.exp(-odds))
