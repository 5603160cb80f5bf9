"""PaddleOCR's detector and recogniser, loaded once a process."""

import logging
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...retrieval.errors import Unavailable
from ...retrieval.settings import Settings
from ..pages.page import span
from .models import locate

Grey = NDArray[np.uint8]
Quads = NDArray[np.float32]  # n x 4 x 2, clockwise from the top left

_HEIGHT = 48  # of a line, as the recogniser reads it
_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Recognised:
    characters: list[str]
    confidences: list[float]
    places: list[float]  # of each character's middle, in the line picture's pixels


class Engine:
    def __init__(self, detector: Path, recogniser: Path) -> None:
        library = paddleocr()
        try:
            self._detector = library.TextDetection(
                **model_options(detector), thresh=0.2, box_thresh=0.45, unclip_ratio=1.4
            )
            one_core = {"intra_op_num_threads": 1}
            predictor = library.TextRecognition(**model_options(recogniser), engine_config=one_core)
        except Exception as error:  # PaddleX and ONNX Runtime share no base class
            reason = str(error).partition("\n")[0]
            raise Unavailable(
                f"The OCR models in {detector.parent} cannot be loaded ({reason}). Copy them again."
            ) from error
        self._run = predictor.paddlex_predictor.runner
        self._alphabet: list[str] = predictor.paddlex_predictor.post_op.character
        self._detecting = threading.Lock()

    def detect(self, image: Grey, pixels: int) -> Quads:
        """Find the lines, looking at the page at a `span` of at most `pixels`."""
        import cv2

        scale = min(pixels / span(*image.shape), 1.0)
        size = [max(round(side * scale / 32), 1) * 32 for side in image.shape[::-1]]
        small = cv2.cvtColor(
            cv2.resize(image, size, interpolation=cv2.INTER_AREA), cv2.COLOR_GRAY2BGR
        )
        with self._detecting:
            (found,) = self._detector.predict(small, limit_side_len=max(size), limit_type="max")
        quads = np.array(found["dt_polys"], np.float32).reshape(-1, 4, 2)
        return np.asarray(quads * np.array(image.shape[::-1]) / size, np.float32)

    def recognise(self, lines: Sequence[Grey]) -> list[Recognised]:
        """One line to a core. A batch would be padded to its longest, and the padding read too."""
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            return list(pool.map(self._recognise, lines))

    def _recognise(self, line: Grey) -> Recognised:
        """Decoded here, as PaddleOCR's own mean score would hide one doubtful digit."""
        import cv2

        width = min(max(round(line.shape[1] * _HEIGHT / line.shape[0]), 16), 8000)
        batch = np.zeros((1, 3, _HEIGHT, (width + 23) // 8 * 8), np.float32)
        batch[..., :width] = cv2.resize(line, (width, _HEIGHT)).astype(np.float32) / 127.5 - 1
        frames = self._run(x=[batch])[0][0]
        best = frames.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        peaks = np.maximum.reduceat(frames[np.arange(len(best)), best], starts)
        printed = best[starts] != 0
        step = batch.shape[3] / len(best) * line.shape[1] / width
        return Recognised(
            [self._alphabet[code] for code in best[starts][printed]],
            peaks[printed].tolist(),
            ((starts[printed] + 0.5) * step).tolist(),
        )


def engine(settings: Settings) -> Engine:
    with _loading:
        return _engine(*locate(settings))


@cache
def paddleocr() -> Any:
    """Import PaddleOCR so that it, and the runtime beneath it, contact no host."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ["PADDLE_PDX_DISABLE_MODEL_SOURCE_CHECK"] = "True"
    os.environ.setdefault("PADDLE_PDX_EAGER_INIT", "False")
    root = logging.getLogger()
    level, handlers = root.level, root.handlers[:]
    try:
        import cv2  # noqa: F401  (first, since PaddleX hides why it failed)
        import paddleocr
    except ImportError as error:
        if "libGL" in str(error) or "libglib" in str(error) or "libgthread" in str(error):
            remedy = "Install it: apt-get install libgl1 libglib2.0-0, or dnf install mesa-libGL."
            raise Unavailable(f"OCR needs the system library libGL. {remedy}") from error
        raise Unavailable(f"PaddleOCR cannot be imported ({error}). Install it again.") from error
    finally:  # its dependencies configure the application's logging
        root.setLevel(level)
        root.handlers[:] = handlers
    logging.getLogger("paddlex").setLevel(logging.ERROR)
    return paddleocr


_engine = cache(Engine)


def model_options(folder: Path) -> dict[str, str]:
    name = folder.name.removesuffix("_infer").removesuffix("_onnx")
    return {"model_name": name, "model_dir": str(folder), "engine": "onnxruntime", "device": "cpu"}
