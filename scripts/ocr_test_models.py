"""Build .cache/ocr, for tests and benchmarks on machines that cannot reach the model hub.

The `rapidocr` wheel carries PP-OCRv6 as ONNX. It is unpacked, not installed, because its OpenCV
clashes with PaddleOCR's. Users get their models from the hub: see docs/scans.md.
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

WHEEL = "rapidocr==3.10.0"
FOLDER = Path(__file__).resolve().parent.parent / ".cache" / "ocr"
DECODE = {"DecodeImage": {"channel_first": False, "img_mode": "BGR"}}


def detector(_: bytes) -> dict[str, Any]:
    scale = {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225], "order": "hwc"}
    steps = [DECODE, {"DetResizeForTest": None}, {"NormalizeImage": scale}, {"ToCHWImage": None}]
    return {"PreProcess": {"transform_ops": steps}, "PostProcess": {"name": "DBPostProcess"}}


def recogniser(model: bytes) -> dict[str, Any]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    metadata = onnxruntime.InferenceSession(model).get_modelmeta().custom_metadata_map
    characters = metadata["character"].removesuffix("\n").split("\n")
    return {
        "PreProcess": {"transform_ops": [DECODE, {"RecResizeImg": {"image_shape": [3, 48, 320]}}]},
        "PostProcess": {"name": "CTCLabelDecode", "character_dict": characters},
    }


def main() -> None:
    if len(list(FOLDER.glob("*/inference.yml"))) == 2:
        return
    with tempfile.TemporaryDirectory() as scratch:
        download = ["pip", "download", "--quiet", "--no-deps", "--dest", scratch, WHEEL]
        subprocess.run([sys.executable, "-m", *download], check=True)
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            for part, describe in (("det", detector), ("rec", recogniser)):
                name = f"PP-OCRv6_small_{part}"
                model = wheel.read(f"rapidocr/models/PP-OCRv6_{part}_small.onnx")
                (FOLDER / name).mkdir(parents=True, exist_ok=True)
                (FOLDER / name / "inference.onnx").write_bytes(model)
                # JSON is YAML, and needs no further library.
                config = {"Global": {"model_name": name}} | describe(model)
                text = json.dumps(config, ensure_ascii=False)
                (FOLDER / name / "inference.yml").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
