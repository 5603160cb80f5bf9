"""How the signals add up to a confidence. They count only where code has left the matter open."""

import math
from collections.abc import Mapping

SUPPORTS = {"": -5.3, "own": 2.0, "conclusion": 0.7, "act": 1.9, "lacking_terms": -0.5, "borrowed": -0.7, "narrower": -0.6, "stronger": -0.2, "precision": 2.6, "kept": 0.6, "measures": 0.4, "measured": 0.5, "restated": 0.3, "translated": 2.1, "relevance": 0.8, "denies": -2.5, "certain": 1.2, "outdone": -2.0, "applied": 1.1}
CONTRADICTS = {"": -6.2, "coverage": 2.2, "act": 0.3, "lacking": -1.1, "borrowed": 1.6, "widens": -1.0, "replaced": 0.8, "narrower": -0.2, "stronger": 2.9, "precision": 1.1, "kept": 1.2, "bans_more": -0.2, "unnamed": -2.4, "other_scope": -0.3, "relevance": 2.4, "mismatch": 3.2, "entails": -0.9, "denies": 1.5, "certain": -0.6, "applied": 1.2}


def chance(weights: Mapping[str, float], seen: Mapping[str, float]) -> float:
    odds = sum(weight * (seen[name] if name else 1.0) for name, weight in weights.items())
    return 1 / (1 + math.exp(-odds))
