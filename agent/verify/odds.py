"""How the signals add up to a confidence. They count only where code has left the matter open."""

import math
from collections.abc import Mapping

SUPPORTS = {"": -5.3, "own": 1.5, "act": 1.6, "lacking_terms": -0.3, "widens": -0.9, "precision": 2.5, "kept": 1.4, "measures": 0.2, "restated": 0.7, "translated": 2.5, "relevance": 0.5, "entails": 0.7, "denies": -1.8, "certain": 1.5, "outdone": -1.5, "applied": 1.5}
CONTRADICTS = {"": -5.3, "coverage": 1.2, "conclusion": 0.8, "lacking": -1.0, "lacking_terms": -0.3, "borrowed": 1.5, "kept": 1.5, "unnamed": -1.8, "relevance": 3.2, "mismatch": 3.0, "entails": -2.2, "denies": 2.2, "applied": 1.0}


def chance(weights: Mapping[str, float], seen: Mapping[str, float]) -> float:
    odds = sum(weight * (seen[name] if name else 1.0) for name, weight in weights.items())
    return 1 / (1 + math.exp(-odds))
