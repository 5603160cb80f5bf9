"""What is known of a prepared model without loading it."""

from collections.abc import Sequence
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from ..documents import Value

Role = Literal["embedder", "reranker", "nli"]
# The first two run on OpenVINO; the last is the model as sentence-transformers saves it.
Form = Literal["int8", "float", "torch"]
Input = str | tuple[str, str]
Floats = NDArray[np.float32]

CARD = "card.json"
NETWORK = "network.xml"
TOKENIZER = "tokenizer.json"


class Card(Value):
    name: str
    role: Role
    form: Form
    max_tokens: int
    width: int  # of one output
    labels: tuple[str, ...] = ()
    query_prefix: str = ""
    passage_prefix: str = ""
    vocabulary: str = ""  # a digest: models that have the same tokenizer load it once


class Network(Protocol):
    card: Card

    def run(self, inputs: Sequence[Input], bulk: bool = False) -> Floats:
        """One row of raw outputs for each input. Bulk work gives way to any other."""
