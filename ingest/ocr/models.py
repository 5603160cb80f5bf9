"""Finding and fetching the OCR models."""

import os
import sys
import time
from pathlib import Path

from ...retrieval.errors import Unavailable
from ...retrieval.settings import Settings

NAMES = ("PP-OCRv6_small_det", "PP-OCRv6_small_rec")
_FILES = ["inference.onnx", "inference.yml"]
_REMEDY = (
    "Run `yiju models pull` where the model hub can be reached, or set YIJU_OCR_MODELS to a "
    f"folder that holds {NAMES[0]} and {NAMES[1]}."
)
_RETRY_SECONDS = 600
_failed: dict[Path, float] = {}


def locate(settings: Settings) -> tuple[Path, Path]:
    """The detector's and the recogniser's folders. Only the default place is ever downloaded to."""
    folder = _folder(settings)
    # Without a network, a folder of scans must not wait for the hub once a page.
    due = time.monotonic() - _failed.get(folder, -_RETRY_SECONDS) >= _RETRY_SECONDS
    if settings.ocr_models is None and due:
        try:
            pull(settings)
        except Unavailable:
            _failed[folder] = time.monotonic()
    if found := _found(folder):
        return found
    where = f"in {folder}" if settings.ocr_models else "at hand"
    raise Unavailable(f"No OCR model is {where}. {_REMEDY}")


def pull(settings: Settings) -> Path:
    """Download the models from the hub unless they are there. Returns their folder."""
    folder = _folder(settings)
    if _found(folder):
        return folder
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub as hub

    for name in NAMES:
        repository = f"PaddlePaddle/{name}_onnx"
        try:
            hub.model_info(repository, timeout=3)  # fails fast, where a download would retry
            print(f"Downloading the OCR model {name}. This happens once.", file=sys.stderr)
            hub.snapshot_download(repository, local_dir=folder / name, allow_patterns=_FILES)
        except Exception as error:  # the hub's client raises its HTTP library's errors too
            reason = f"{repository} could not be downloaded ({type(error).__name__})"
            raise Unavailable(f"The OCR model {reason}. {_REMEDY}") from error
    return folder


def _folder(settings: Settings) -> Path:
    return (settings.ocr_models or settings.models / "ocr").expanduser().absolute()


def _found(folder: Path) -> tuple[Path, Path] | None:
    """Any PP-OCR pair in ONNX will do, under its own name."""
    whole = [path for path in sorted(folder.glob("*")) if all((path / f).is_file() for f in _FILES)]
    detectors, recognisers = ([p for p in whole if part in p.name] for part in ("_det", "_rec"))
    return (detectors[0], recognisers[0]) if detectors and recognisers else None
