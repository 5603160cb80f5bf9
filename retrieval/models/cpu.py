"""Running an exported model on OpenVINO, without torch or transformers."""

import os
import sys
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from tokenizers import Tokenizer

from .card import NETWORK, TOKENIZER, Card, Floats, Input

CHARACTERS_PER_TOKEN = 20  # more than any text has: what lies beyond would be cut off anyway

_tokenizers: dict[str, Tokenizer] = {}
# While someone waits for an answer from any model, an ingest keeps to one core.
_awaited: list[object] = []
_single_file = threading.Lock()
_first_use = threading.Lock()


@cache
def openvino() -> Any:
    """Import OpenVINO, which reports every import unless its telemetry package is missing."""
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    return openvino


def features(tokenizer: Tokenizer, item: Input, max_tokens: int) -> dict[str, NDArray[np.int64]]:
    """Tokenize one text or pair. Of a pair that is too long, the longer text gives way first."""
    texts = [item] if isinstance(item, str) else item
    parts = [
        tokenizer.encode(text[: max_tokens * CHARACTERS_PER_TOKEN], add_special_tokens=False)
        for text in texts
    ]
    room = max_tokens - tokenizer.num_special_tokens_to_add(len(parts) == 2)
    for place, part in enumerate(sorted(parts, key=len)):
        part.truncate(room // (len(parts) - place))
        room -= len(part)
    joined = tokenizer.post_process(parts[0], parts[1] if parts[1:] else None)
    return {
        "input_ids": np.array([joined.ids], np.int64),
        "token_type_ids": np.array([joined.type_ids], np.int64),
    }


def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.encode_special_tokens = True  # a "</s>" in a document is text
    return tokenizer


class CpuNetwork:
    """Runs each input alone, one to a core.

    Nothing is padded, so no work is wasted and an output never depends on its neighbours.
    The cores never wait for one another, and sleep when there is nothing to do.
    """

    def __init__(self, folder: Path, card: Card, threads: int) -> None:
        self.card = card
        with ThreadPoolExecutor(1) as background:
            compiling = background.submit(_compile, folder, card, threads)
            with _first_use:
                if card.vocabulary not in _tokenizers:
                    _tokenizers[card.vocabulary] = load_tokenizer(folder)
            compiled = compiling.result()
        self._tokenizer = _tokenizers[card.vocabulary]
        self._names = [port.any_name for port in compiled.inputs]
        self._idle: SimpleQueue[Any] = SimpleQueue()
        self._streams = compiled.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS")
        # Twice as many requests as streams, so that the next is tokenized while one runs.
        for _ in range(2 * self._streams):
            self._idle.put(compiled.create_infer_request())
        # OpenVINO's bindings set themselves up on first use, holding a C++ lock while they wait
        # for the GIL. Two threads that get there together hang for ever, so one goes first.
        with _first_use:
            self._infer("")

    def run(self, inputs: Sequence[Input], bulk: bool = False) -> Floats:
        infer = self._infer_yielding if bulk else self._infer
        if not bulk:
            _awaited.append(self)
        try:
            if len(inputs) < 2:
                rows = [infer(item) for item in inputs]
            else:
                with ThreadPoolExecutor(2 * self._streams) as pool:
                    rows = list(pool.map(infer, inputs))
        finally:
            if not bulk:
                _awaited.remove(self)
        return np.array(rows, np.float32).reshape(len(inputs), self.card.width)

    def _infer_yielding(self, item: Input) -> Any:
        with _single_file if _awaited else nullcontext():
            return self._infer(item)

    def _infer(self, item: Input) -> Any:
        given = features(self._tokenizer, item, self.card.max_tokens)
        request = self._idle.get()
        try:
            request.start_async({name: given[name] for name in self._names})
            request.wait()
            return request.get_output_tensor().data[0].copy()
        finally:
            self._idle.put(request)


def _compile(folder: Path, card: Card, threads: int) -> Any:
    core = openvino().Core()
    options: Mapping[str, Any] = {
        "NUM_STREAMS": threads,
        "INFERENCE_NUM_THREADS": threads,
        "ENABLE_CPU_PINNING": False,  # several processes may share the machine
    }
    # bf16 has the range of f32. The f16 that Arm would choose overflows in some models.
    if card.form == "int8" or "BF16" not in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        options = {**options, "INFERENCE_PRECISION_HINT": "f32"}
    if not os.access(folder, os.W_OK):
        return core.compile_model(folder / NETWORK, "CPU", options)
    with FileLock(folder / "compile.lock"):  # OpenVINO writes its cache in place
        cached = {**options, "CACHE_DIR": str(folder / "compiled")}
        return core.compile_model(folder / NETWORK, "CPU", cached)
