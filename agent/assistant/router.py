"""The intent of a message, learnt from examples by kernel ridge regression."""

import hashlib
import io
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...retrieval.decoding import decode
from ...retrieval.errors import InvalidInput
from ...retrieval.files import write_whole
from ...retrieval.library import Library
from ...retrieval.text import HAN, fold
from .cues import CUES
from .results import INTENTS, Intent

SHIPPED = Path(__file__).with_name("examples.toml")
OWN = "routing.toml"
MOST_EXAMPLES = 5000  # the fit is cubic in them
# Chosen by leaving out one example at a time.
MEANING_SHARPNESS, CUE_SHARPNESS, CUE_SHARE, RIDGE = 2.0, 0.2, 0.25, 0.1
SURE, SURE_UNNAMED = 0.3, 0.65
ACTS: dict[Intent, tuple[str, ...]] = {
    "fee_waiver": ("waive",),
    "rate_discount": ("lower",),
    "unfreeze": ("lift", "freeze"),
    "confirmation": ("avow",),
}
BLOCK = 100

Array = NDArray[np.float32]


class Guess(NamedTuple):
    intent: Intent
    score: float  # about 1 for a known example


class Router:
    """Reads folded text in which @ stands for a customer or case, and # for a product."""

    def __init__(self, library: Library, examples: dict[str, Intent]) -> None:
        self._models = library.models
        texts = list(examples)
        self._cues = _cues(texts)
        # In blocks, so that adding an example embeds only the last block again.
        blocks = [texts[start : start + BLOCK] for start in range(0, len(texts), BLOCK)]
        self._vectors = np.concatenate([self._stored_vectors(library, block) for block in blocks])
        targets = np.array([[intent == each for each in INTENTS] for intent in examples.values()])
        kernel = self._likeness(self._vectors, self._cues) + RIDGE * np.eye(len(texts))
        self._weights = np.linalg.solve(kernel, targets.astype(float))

    def guess(self, texts: Sequence[str]) -> list[Guess]:
        scores = self._likeness(self._embed(texts), _cues(texts)) @ self._weights
        return [_best(row, text) for row, text in zip(scores, texts, strict=True)]

    def _likeness(self, vectors: Array, cues: Array) -> Array:
        meaning = np.exp(MEANING_SHARPNESS * (vectors @ self._vectors.T - 1))
        differing = cues @ (1 - self._cues).T + (1 - cues) @ self._cues.T
        wording = np.exp(-CUE_SHARPNESS * differing)
        return np.asarray((1 - CUE_SHARE) * meaning + CUE_SHARE * wording, np.float32)

    def _embed(self, texts: Sequence[str]) -> Array:
        return self._models.embedder.queries([_worded(text) for text in texts])

    def _stored_vectors(self, library: Library, texts: list[str]) -> Array:
        key = hashlib.sha256("\n".join([library.settings.embedder, *texts]).encode()).hexdigest()
        file = library.settings.home / "cache" / f"routing-{key[:16]}.npy"
        if not file.exists():
            data = io.BytesIO()
            np.save(data, self._embed(texts))
            write_whole(file, data.getvalue())
        return np.asarray(np.load(file), np.float32)


def read_examples(own: bytes | None) -> dict[str, Intent]:
    """The shipped examples, then a home's own, which win where both have a message."""
    examples: dict[str, Intent] = {}
    for data in filter(None, (SHIPPED.read_bytes(), own)):
        try:
            tables = tomllib.loads(decode(data))
        except tomllib.TOMLDecodeError as error:
            raise InvalidInput(f"{OWN} is not valid TOML: {error}.") from None
        for intent, given in tables.items():
            if intent not in INTENTS or not isinstance(given, str | list):
                raise InvalidInput(f"{OWN}: give messages under one of {', '.join(INTENTS)}.")
            lines = given.splitlines() if isinstance(given, str) else map(str, given)
            examples |= {fold(line).strip(): intent for line in lines if line.strip()}
    if len(examples) > MOST_EXAMPLES:
        raise InvalidInput(f"{OWN} takes the examples past their limit of {MOST_EXAMPLES}.")
    return examples


def _best(scores: Array, text: str) -> Guess:
    """What would be written down needs more than a look-up: its act named, or a close match."""
    for index in np.argsort(-scores):
        intent, score = INTENTS[index], float(scores[index])
        named = intent not in ACTS or any(CUES[act].search(text) for act in ACTS[intent])
        if score >= (SURE if named else SURE_UNNAMED):
            return Guess(intent, score)
    return Guess("unclear", float(scores.max()))


def _cues(texts: Sequence[str]) -> Array:
    return np.array([[bool(cue.search(text)) for cue in CUES.values()] for text in texts], "f4")


def _worded(text: str) -> str:
    if re.search(f"[{HAN}]", text):
        return text.replace("@", "该客户").replace("#", "这款贷款产品")
    return text.replace("@", "the customer").replace("#", "this loan product")
