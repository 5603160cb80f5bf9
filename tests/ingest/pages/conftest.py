import pytest

from support.render import needs_ocr
from yiju.ingest.pages.read import read_paged
from yiju.retrieval.settings import Settings


@pytest.fixture
def read(home):
    """Reads with no OCR model at hand, so a test also shows that none was needed."""
    settings = Settings.load(home, ocr_models=home / "none")
    return lambda data, password=None: read_paged("文件.pdf", data, settings, password)


@pytest.fixture
def ocr(home):
    needs_ocr()
    return lambda data, **options: read_paged("扫描件", data, Settings.load(home), **options)
