"""Choosing how each model runs, and loading it once for the whole process."""

import os
import threading
from pathlib import Path
from typing import Literal

from pydantic import PositiveInt

from ..settings import Section, Settings
from .card import Card, Form, Network, Role
from .gpu import TorchNetwork, has_gpu
from .roles import Embedder, Nli, Reranker

_networks: dict[tuple[object, ...], Network] = {}
_loading: dict[tuple[object, ...], threading.Lock] = {}


class Inference(Section):
    table = "inference"

    device: Literal["auto", "cpu", "cuda", "mps", "torch-cpu"] = "auto"
    int8: bool = True
    threads: PositiveInt | None = None


class Models:
    """Cheap to make. Each model loads on first use and may be called from any thread."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._inference = settings.section(Inference)

    @property
    def embedder(self) -> Embedder:
        return self.embedder_named(self._settings.embedder)

    def embedder_named(self, name: str) -> Embedder:
        return Embedder(self._network(name, "embedder"))

    @property
    def reranker(self) -> Reranker:
        return Reranker(self._network(self._settings.reranker, "reranker"))

    @property
    def nli(self) -> Nli:
        return Nli(self._network(self._settings.nli, "nli"))

    def pull(self, gpu: bool = False) -> list[tuple[Path, Card]]:
        """Prepare all three now, in the form that this machine or one with a GPU needs."""
        from .cache import prepare

        settings = self._settings
        names: dict[Role, str] = {
            "embedder": settings.embedder,
            "reranker": settings.reranker,
            "nli": settings.nli,
        }
        return [
            prepare(settings.models, name, role, "torch" if gpu else self._form(role))
            for role, name in names.items()
        ]

    def _device(self) -> str:
        if self._inference.device == "auto":
            return "cuda" if has_gpu() else "cpu"
        return self._inference.device

    def _form(self, role: Role) -> Form:
        if self._device() != "cpu":
            return "torch"
        return "int8" if self._inference.int8 and role != "nli" else "float"

    def _network(self, name: str, role: Role) -> Network:
        key = (self._settings.models, name, role, self._inference)
        with _loading.setdefault(key, threading.Lock()):
            if key not in _networks:
                _networks[key] = self._load(name, role)
            return _networks[key]

    def _load(self, name: str, role: Role) -> Network:
        from .cache import prepare
        from .cpu import CpuNetwork

        folder, card = prepare(self._settings.models, name, role, self._form(role))
        if card.form == "torch":
            return TorchNetwork(folder, card, self._device().removeprefix("torch-"))
        return CpuNetwork(folder, card, self._inference.threads or _cores())


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
