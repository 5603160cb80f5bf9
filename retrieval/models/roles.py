"""The three jobs that models do."""

from collections.abc import Sequence

import numpy as np

from ..errors import Unavailable
from ..text import unify
from .card import Floats, Network

NLI_LABELS = ("entailment", "neutral", "contradiction")


class Embedder:
    def __init__(self, network: Network) -> None:
        self._network = network
        self.name = network.card.name
        self.dimension = network.card.width

    def passages(self, texts: Sequence[str]) -> Floats:
        return self._embed(self._network.card.passage_prefix, texts, bulk=True)

    def queries(self, texts: Sequence[str]) -> Floats:
        return self._embed(self._network.card.query_prefix, texts, bulk=False)

    def _embed(self, prefix: str, texts: Sequence[str], bulk: bool) -> Floats:
        vectors = self._network.run([prefix + unify(text) for text in texts], bulk)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
        return vectors


class Reranker:
    def __init__(self, network: Network) -> None:
        if network.card.width != 1:
            raise Unavailable(f"{network.card.name} is no reranker: it must give one score.")
        self._network = network

    def logits(self, query: str, texts: Sequence[str]) -> Floats:
        query = unify(query)
        return self._network.run([(query, unify(text)) for text in texts])[:, 0]

    def scores(self, query: str, texts: Sequence[str]) -> Floats:
        """How well each text answers the query, from 0 to 1."""
        return np.asarray(1 / (1 + np.exp(-self.logits(query, texts).clip(-50, 50))))


class Nli:
    def __init__(self, network: Network) -> None:
        labels = network.card.labels
        if sorted(labels) != sorted(NLI_LABELS):
            raise Unavailable(
                f"{network.card.name} is no NLI model: its labels are {', '.join(labels)}, "
                f"not {', '.join(NLI_LABELS)}."
            )
        self._network = network
        self._order = [labels.index(label) for label in NLI_LABELS]

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (premise, hypothesis), a row of (entailment, neutral, contradiction)."""
        logits = self._network.run([(unify(first), unify(second)) for first, second in pairs])
        odds = np.exp(logits[:, self._order] - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))
