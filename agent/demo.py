"""The invented bank as a knowledge base, kept apart from anyone's real one."""

import os

from ..corpora import ROOT
from ..ingest.pipeline import IngestReport
from ..retrieval.documents import Collection
from .gateway.config import MARKER, use_invented
from .knowledge_base import KnowledgeBase

QUESTION = "云易贷最多能贷多少钱"
TRUE = "借款人的负债总额不得超过其年收入的七成。"
FALSE = "云易贷的贷款期限最长为5年。"
EXCEPTION = "68岁的借款人可以申请云易贷。"  # as one past case was allowed to
APPLICATION = ROOT / "applications" / "04-manual-income"


def open_demo() -> KnowledgeBase:
    """`YIJU_HOME` if it is set and holds nothing real, else a folder of the demo's own."""
    base = KnowledgeBase.open()
    home = base.settings.home
    if os.environ.get("YIJU_HOME") and ((home / MARKER).exists() or not base.documents()):
        return base
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return KnowledgeBase.open(home / "cache" / "demo", database_url=None, qdrant_url=None)


def stock_demo(base: KnowledgeBase) -> dict[Collection, IngestReport]:
    use_invented(base.settings)
    return {collection: base.ingest(ROOT / collection, collection) for collection in Collection}
