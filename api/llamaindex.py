"""Yiju inside LlamaIndex: a retriever, a node parser and tools."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from inspect import getdoc
from itertools import groupby
from pathlib import PurePath
from typing import Any

from llama_index.core.node_parser import NodeParser
from llama_index.core.node_parser.node_utils import build_nodes_from_splits
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import BaseNode, NodeWithScore, QueryBundle, TextNode
from llama_index.core.tools import FunctionTool

from ..agent.knowledge_base import Filters, KnowledgeBase
from ..ingest.read import outline
from ..retrieval.documents import Collection, Hit
from ..retrieval.search.results import SearchResult
from ..retrieval.settings import Settings
from .passages import AMENDED, NOT_BINDING, Passage
from .tools import Tools

__all__ = ["YijuNodeParser", "YijuRetriever", "yiju_tools"]


class YijuRetriever(BaseRetriever):
    """The clauses in force, one to a node. A node's id is its permanent citation."""

    def __init__(
        self,
        base: KnowledgeBase,
        collections: Sequence[Collection | str] | str | None = None,
        *,
        top: int = 5,
        as_of: date | None = None,
        filters: Filters = (),
        fast: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        filters = filters if isinstance(filters, dict) else list(filters)
        self._search: Callable[[str], SearchResult] = lambda query: base.search(
            query, collections, top=top, as_of=as_of, filters=filters, fast=fast
        )

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        found = self._search(query_bundle.query_str)
        return [NodeWithScore(node=_node(h, found.answerable), score=h.score) for h in found.hits]

    async def _aretrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return await asyncio.to_thread(self._retrieve, query_bundle)


class YijuNodeParser(NodeParser):
    """Cuts documents into clauses that know their headings, for an index of your own."""

    @classmethod
    def class_name(cls) -> str:
        return "YijuNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **_: Any
    ) -> list[BaseNode]:
        return [node for _, pages in groupby(nodes, _file) for node in self._clauses([*pages])]

    def _clauses(self, pages: list[BaseNode]) -> Iterator[BaseNode]:
        texts = [page.get_content() for page in pages]
        if not any(text.strip() for text in texts):
            return
        # Whatever the file was, its reader has made text of it.
        name = PurePath(pages[0].metadata.get("file_name") or "document")
        suffix = ".md" if name.suffix.lower() == ".md" else ".txt"
        parsed = outline(name.stem + suffix, "\n".join(texts).encode(), Settings.load())
        at = 0
        for chunk in parsed.chunks:
            opening = chunk.text[:12]
            at = next((n for n in range(at, len(texts)) if opening in texts[n]), at)
            [node] = build_nodes_from_splits([chunk.text], pages[at], id_func=self.id_func)
            steps = [f"{heading.label} {heading.title}".strip() for heading in chunk.path]
            node.metadata |= {"title": parsed.title, "path": " > ".join(steps)}
            if chunk.context:
                node.metadata["context"] = chunk.context
            yield node


def yiju_tools(base: KnowledgeBase) -> list[FunctionTool]:
    """The tools of the MCP server. Pass `base.within(scope)` to bound what an agent sees."""
    return [
        FunctionTool.from_defaults(tool, description=getdoc(tool), callback=_as_json)
        for tool in Tools(lambda: base).all()
    ]


def _as_json(result: Any) -> str:
    return str(result.model_dump_json())


def _file(node: BaseNode) -> str:
    """LlamaIndex reads a PDF as one document a page, and headings run on from page to page."""
    name = node.metadata.get("file_path") or node.metadata.get("file_name")
    return str(name) if name and "page_label" in node.metadata else node.node_id


def _node(hit: Hit, answerable: bool) -> TextNode:
    passage = Passage.of(hit)
    shown = {
        "citation": passage.citation,
        "note": "" if passage.binding else NOT_BINDING,
        "context": passage.context,
        AMENDED: "\n".join(passage.amendments),
    }
    hidden = passage.model_dump(mode="json", exclude={"text", "score", *shown})
    hidden |= {"document": hit.document, "tags": hit.tags, "answerable": answerable}
    return TextNode(
        id_=hit.ref,
        text=hit.text,
        metadata={key: value for key, value in shown.items() if value} | hidden,
        excluded_llm_metadata_keys=list(hidden),
        excluded_embed_metadata_keys=list(hidden),
        start_char_idx=hit.start,
        end_char_idx=hit.end,
    )
