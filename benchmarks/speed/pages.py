"""Paged files: text PDFs against LlamaIndex, scans against plain PaddleOCR, and growth."""

import io
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import numpy as np
import pypdf
import pypdfium2

from ...ingest.ocr.engine import model_options, paddleocr
from ...ingest.ocr.models import locate
from ...ingest.pages.read import read_pages
from ...ingest.read import outline
from ...retrieval.errors import Unavailable
from ...retrieval.settings import Settings

# The sample's PDFs with a good text layer throughout. hkma-aml-svf-guideline.pdf is one too, but
# pypdf needs most of a minute for it, which would flatter us.
TEXT = (
    "commercial-bank-law-webprint.pdf",
    "eba-stress-testing-guidelines.pdf",
    "gbt-5795-2006-isbn.pdf",
    "kgi-life-policy-terms.pdf",
    "nfra-capital-rules.pdf",
    "nfra-working-capital-loans.pdf",
)
LONG = "nfra-capital-rules.pdf"


def measure(data: Path, scratch: Path) -> dict[str, float]:
    folder, settings = data / "documents", Settings.load(scratch / "pages")
    return text_pdfs(folder, settings) | growth(folder, settings) | scans(folder, settings)


def text_pdfs(folder: Path, settings: Settings) -> dict[str, float]:
    from llama_index.core import Document
    from llama_index.core.node_parser import SentenceSplitter

    splitter = SentenceSplitter()

    def peer(content: bytes) -> object:
        """What LlamaIndex's `PDFReader` does, a document a page, then its default splitter."""
        pages = pypdf.PdfReader(io.BytesIO(content)).pages
        return splitter.get_nodes_from_documents([Document(text=p.extract_text()) for p in pages])

    files = [(folder / name).read_bytes() for name in TEXT]
    peer(files[0])
    outline(TEXT[0], files[0], settings)
    theirs = [_seconds(partial(peer, content)) for content in files]
    ours = [_seconds(partial(outline, "text.pdf", content, settings)) for content in files]
    ratios = [a / b for a, b in zip(theirs, ours, strict=True)]
    return {
        "text_pdf_seconds": sum(ours),
        "text_pdf_peer_seconds": sum(theirs),
        "text_pdf_speedup": sum(theirs) / sum(ours),
        "text_pdf_speedup_median_file": median(ratios),
        "text_pdf_speedup_worst_file": min(ratios),
    }


def growth(folder: Path, settings: Settings) -> dict[str, float]:
    results: dict[str, float] = {}
    for count in (100, 1000):
        source = pypdfium2.PdfDocument(folder / LONG)
        content = _pages_of(source, list(islice(cycle(range(len(source))), count)))
        # A process each, so that the peak is this file's alone.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            seconds, peak = pool.submit(_outline_alone, content, settings.home).result()
        results |= {f"pdf_{count}_pages_seconds": seconds, f"pdf_{count}_pages_peak_mb": peak}
    ratio = results["pdf_1000_pages_seconds"] / results["pdf_100_pages_seconds"]
    return results | {"pdf_1000_over_100_pages": ratio}


def scans(folder: Path, settings: Settings) -> dict[str, float]:
    """The first pages of each scan, with no cache. Empty where there are no OCR models."""
    try:
        detector, recogniser = map(model_options, locate(settings))
    except Unavailable:
        return {}
    plain = paddleocr().PaddleOCR(
        text_detection_model_name=detector["model_name"],
        text_detection_model_dir=detector["model_dir"],
        text_recognition_model_name=recogniser["model_name"],
        text_recognition_model_dir=recogniser["model_dir"],
        use_doc_orientation_classify=False,
        use_doc_unwarping=False,
        use_textline_orientation=False,
        engine="onnxruntime",
    )
    sample = pypdfium2.PdfDocument.new()
    for file in sorted(folder.glob("scan-*.pdf")):
        source = pypdfium2.PdfDocument(file)
        sample.import_pages(source, list(range(min(len(source), 3))))
    content, count = _pages_of(sample, list(range(len(sample)))), len(sample)
    path = settings.home.with_name("scans.pdf")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    plain.predict(np.full((640, 640, 3), 255, np.uint8))
    read_pages("first.pdf", _pages_of(sample, [0]), settings)
    theirs = _seconds(lambda: plain.predict(str(path)))
    ours = _seconds(lambda: outline(path.name, content, settings))
    return {
        "scan_seconds_a_page": ours / count,
        "scan_peer_seconds_a_page": theirs / count,
        "scan_speedup": theirs / ours,
    }


def _outline_alone(content: bytes, home: Path) -> tuple[float, float]:
    settings = Settings.load(home)
    outline("warm.pdf", _pages_of(pypdfium2.PdfDocument(content), [0, 1]), settings)
    seconds = _seconds(lambda: outline("long.pdf", content, settings))
    status = Path("/proc/self/status")
    if sys.platform == "linux":  # where `ru_maxrss` starts from the parent's peak
        return seconds, int(status.read_text().partition("VmHWM:")[2].split()[0]) / 2**10
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def _pages_of(source: pypdfium2.PdfDocument, indices: list[int]) -> bytes:
    copy, buffer = pypdfium2.PdfDocument.new(), io.BytesIO()
    copy.import_pages(source, indices)
    copy.save(buffer)
    return buffer.getvalue()


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
