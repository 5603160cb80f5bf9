"""The stock stack: what an engineer wires up in an afternoon, on the same three models.

LlamaIndex over Qdrant's local mode, rank-bm25 on jieba words, and sentence-transformers on
PyTorch: the top 10 from each are reranked, and the NLI model judges a claim by the best hit.
"""

import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..agent.knowledge_base import KnowledgeBase
from ..agent.verify.results import Verdict
from ..retrieval.documents import BINDING
from ..retrieval.errors import Unavailable
from ..retrieval.settings import Settings
from .scratch import PassageId

try:
    import jieba
    from llama_index.core import StorageContext, VectorStoreIndex
    from llama_index.core.postprocessor import SentenceTransformerRerank
    from llama_index.core.schema import NodeWithScore, TextNode
    from llama_index.embeddings.huggingface import HuggingFaceEmbedding
    from llama_index.vector_stores.qdrant import QdrantVectorStore
    from qdrant_client import QdrantClient
    from rank_bm25 import BM25Okapi
    from sentence_transformers import CrossEncoder
except ImportError as error:
    raise Unavailable(f"The stock stack needs Yiju's `peer` extra ({error}).") from error

EACH = 10
_VERDICTS: dict[str, Verdict] = {"entailment": "supported", "contradiction": "contradicted"}


class Passage(NamedTuple):
    id: str
    text: str


def passages_of(base: KnowledgeBase, passage_id: PassageId) -> list[Passage]:
    """One chunk an article, with its document's title. The stack has no notion of versions."""
    texts: dict[str, str] = {}
    for collection in BINDING:
        shelf = base.library.shelf(collection)
        for document in shelf.documents():
            for hit in shelf.clauses(document):
                if hit.path:
                    key = passage_id(hit)
                    texts[key] = f"{texts.get(key, hit.document)} {hit.text}"
    return [Passage(*item) for item in texts.items()]


class StockStack:
    def __init__(self, settings: Settings) -> None:
        jieba.setLogLevel(logging.WARNING)
        self._settings = settings

    @cached_property
    def embedder(self) -> Any:
        return HuggingFaceEmbedding(model_name=self._settings.embedder, device="cpu")

    @cached_property
    def _reranker(self) -> Any:
        return SentenceTransformerRerank(model=self._settings.reranker, top_n=EACH, device="cpu")

    @cached_property
    def _nli(self) -> Any:
        # The checkpoint is stored in half precision, which a CPU runs many times slower.
        return CrossEncoder(self._settings.nli, device="cpu", model_kwargs={"dtype": "float32"})

    def ingest(
        self,
        passages: Sequence[Passage],
        folder: Path | None = None,
        vectors: Sequence[list[float]] | None = None,
    ) -> None:
        """`vectors` stand in for its own, where embedding a large set would take it an hour."""
        self._nodes = [
            TextNode(text=p.text, metadata={"id": p.id}, embedding=vectors[n] if vectors else None)
            for n, p in enumerate(passages)
        ]
        for node in self._nodes:
            node.excluded_embed_metadata_keys = ["id"]
        client = QdrantClient(path=str(folder)) if folder else QdrantClient(":memory:")
        store = QdrantVectorStore("stock", client=client)
        storage = StorageContext.from_defaults(vector_store=store)
        index = VectorStoreIndex(self._nodes, storage_context=storage, embed_model=self.embedder)
        self._retriever = index.as_retriever(similarity_top_k=EACH)
        self._bm25 = BM25Okapi([_words(passage.text) for passage in passages])

    def search(self, query: str, rerank: bool = True) -> list[Passage]:
        found = {hit.node.node_id: hit for hit in self._retriever.retrieve(query)}
        for n in np.argsort(-self._bm25.get_scores(_words(query)))[:EACH]:
            found.setdefault(self._nodes[n].node_id, NodeWithScore(node=self._nodes[n], score=0))
        hits = list(found.values())
        if rerank:
            hits = self._reranker.postprocess_nodes(hits, query_str=query)
        return [Passage(hit.metadata["id"], hit.text) for hit in hits]

    def verify(self, claim: str) -> Verdict:
        return self.check(claim, self.search(claim)[0].text)

    def check(self, claim: str, evidence: str) -> Verdict:
        scores = self._nli.predict([(evidence, claim)], show_progress_bar=False)[0]
        return _VERDICTS.get(
            self._nli.config.id2label[int(scores.argmax())].lower(), "insufficient"
        )


def _words(text: str) -> list[str]:
    return [word for word in jieba.lcut(text.lower()) if word.strip()]
