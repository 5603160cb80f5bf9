"""How the signals add up to a confidence. They count only where code has left the matter open."""

import math
from collections.abc import Mapping

# Logistic weights, fitted on model-labelled development claims over the real lending rules and
# the invented bank. Signs were fixed beforehand. The empty name is the intercept.
SUPPORTS = {
    "": -5.6,
    "own": 1.8,
    "conclusion": 1.1,
    "act": 1.9,
    "precision": 3.1,
    "measured": 1.5,
    "lacking_terms": -0.6,
    "borrowed": -1.0,
    "drops_limit": -0.3,
    "drops_subject": -0.5,
    "unnamed": -0.4,
    "outdone": -1.3,
    "translated": 1.9,
    "applied": 1.0,
    "relevance": 1.6,
    "entails": 0.5,
    "denies": -3.3,
    "certain": 0.4,
}
CONTRADICTS = {
    "": -5.3,
    "coverage": 3.2,
    "precision": 0.6,
    "lacking": -0.6,
    "borrowed": 0.7,
    "drops_limit": -0.6,
    "drops_subject": -0.3,
    "unnamed": -2.0,
    "stronger": 1.0,
    "applied": 0.8,
    "relevance": 2.5,
    "mismatch": 2.8,
    "doubt": 2.6,
    "entails": -0.3,
    "denies": 1.7,
    "certain": -0.5,
}


def chance(weights: Mapping[str, float], seen: Mapping[str, float]) -> float:
    odds = sum(weight * (seen[name] if name else 1.0) for name, weight in weights.items())
    return 1 / (1 + math.exp(-odds))
