"""Running a model through sentence-transformers, which is how a GPU is served."""

import shutil
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from .card import Card, Floats, Input, Role

BATCH = 64


@cache
def has_gpu() -> bool:
    # Importing torch takes seconds, so it is asked only where a driver is installed.
    if not shutil.which("nvidia-smi"):
        return False
    import torch

    return bool(torch.cuda.is_available())


def load(name: str, role: Role, device: str) -> Any:
    """A hub name or a folder, as sentence-transformers loads it."""
    import torch
    from sentence_transformers import CrossEncoder, SentenceTransformer

    kind = SentenceTransformer if role == "embedder" else CrossEncoder
    return kind(name, device=device, model_kwargs={"dtype": torch.float32}).eval()


class TorchNetwork:
    def __init__(self, folder: Path, card: Card, device: str) -> None:
        self.card = card
        self._model = load(str(folder), card.role, device)
        self._model.max_seq_length = card.max_tokens
        self._lock = threading.Lock()  # its tokenizer keeps state

    def run(self, inputs: Sequence[Input], bulk: bool = False) -> Floats:
        import torch

        options = {"batch_size": BATCH, "show_progress_bar": False, "prompt": ""}
        with self._lock:
            if not inputs:
                rows = []
            elif self.card.role == "embedder":
                rows = self._model.encode(list(inputs), **options)
            else:
                raw = torch.nn.Identity()
                rows = self._model.predict(list(inputs), activation_fn=raw, **options)
        return np.array(rows, np.float32).reshape(len(inputs), self.card.width)
