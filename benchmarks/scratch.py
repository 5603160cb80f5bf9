"""A home of its own for each evaluated corpus, kept so that the next run embeds nothing."""

import hashlib
import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..agent.knowledge_base import KnowledgeBase
from ..ingest.blocks import Block
from ..ingest.structure import lines as printed
from ..ingest.structure.chunks import cut
from ..ingest.structure.tree import Section
from ..retrieval.documents import Collection, Document, Hit, Identity
from ..retrieval.errors import InvalidInput
from ..retrieval.library import Library
from ..retrieval.outline import Chunk, Heading, Outline
from ..retrieval.settings import Settings
from ..retrieval.store.catalog import batches
from .questions import hit_article, is_beir, read_lines

Progress = Callable[[int, int, str], None]
PassageId = Callable[[Hit], str]


def scratch_base(
    settings: Settings, folder: Path, progress: Progress, docs: Path | None = None
) -> tuple[KnowledgeBase, PassageId]:
    """The set's corpus as a knowledge base, and what the set calls the passage of a hit."""
    corpus = corpus_of(folder, docs)
    key = hashlib.sha256(repr(sorted(corpus.values())).encode()).hexdigest()[:16]
    apart = {
        "home": settings.home / "cache" / "eval" / key,
        "database_url": None,
        "qdrant_url": None,
    }
    base = KnowledgeBase(Library(settings.model_copy(update=apart)))
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    base.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    base.settings.home.touch()  # in use, so that it does not expire
    if base.library.stale_embedders():
        base.reindex(lambda done, total: progress(done, total, "Embedding"))
    if is_beir(folder):
        return base, _load_passages(base, corpus[Collection.POLICY], progress)
    for collection, path in corpus.items():
        report = base.ingest(path, collection, lambda source: progress(0, 0, source.name))
        _keep_only(base, collection, [filed.document for filed in report.files])
        if report.failed and not report.files:
            raise InvalidInput(report.failed[0].reason)
    return base, hit_article


def corpus_of(folder: Path, docs: Path | None = None) -> dict[Collection, Path]:
    if docs:
        return {Collection.POLICY: docs.resolve()}
    folder = folder.resolve()
    for near in (folder, folder.parent, folder.parent.parent):
        own = near / ("corpus.jsonl" if is_beir(folder) else "docs")
        if own.exists():
            return {Collection.POLICY: own}
        if not is_beir(folder) and (near / Collection.POLICY).is_dir():
            return {each: near / each for each in Collection if (near / each).is_dir()}
    raise InvalidInput(f"No documents were found beside {folder}. Give --docs PATH, or --own.")


def _keep_only(base: KnowledgeBase, collection: Collection, wanted: list[Document]) -> None:
    keys = {document.id for document in wanted}
    # Oldest first: deleting a version takes those that it corrected with it.
    for document in base.documents(collection):
        if document.id not in keys:
            base.delete(collection, document.id)


def _load_passages(base: KnowledgeBase, file: Path, progress: Progress) -> PassageId:
    shelf = base.library.shelf(Collection.POLICY)
    known = {document.sha256: document for document in shelf.documents()}
    places: dict[int, tuple[list[int], list[str]]] = {}
    groups, wanted = list(_documents(read_lines(file, "_id", "text"))), []
    for n, (title, rows) in enumerate(groups):
        data = json.dumps(rows, ensure_ascii=False).encode()
        starts = [0]
        for row in rows:
            starts.append(starts[-1] + len(row["text"]) + 1)
        document = known.get(hashlib.sha256(data).hexdigest())
        if document is None:
            progress(n, len(groups), title)
            text = "\n".join(row["text"] for row in rows)
            chunks = [
                c for row, at in zip(rows, starts, strict=False) for c in _chunks(title, row, at)
            ]
            outline = Outline(title, text, tuple(chunks))
            document = shelf.add(Identity(title=title), outline, file.name, data, {})
        wanted.append(document)
        places[document.id] = starts, [str(row["_id"]) for row in rows]
    _keep_only(base, Collection.POLICY, wanted)
    shelf.store.index.catch_up()

    def passage_id(hit: Hit) -> str:
        starts, ids = places[hit.version]
        return ids[bisect_right(starts, hit.start) - 1]

    return passage_id


def _documents(rows: list[dict[str, Any]]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """Passages by the document they name. Those that name none are filed a thousand together."""
    named = defaultdict(list)
    for row in rows:
        lines = (row["text"].strip() or str(row.get("title") or "")).splitlines()
        row["text"] = "\n".join(filter(None, map(str.strip, lines)))
        if row["text"]:
            named[(row.get("metadata") or {}).get("document", "")].append(row)
    for title, passages in named.items():
        for some in batches(passages, 100_000 if title else 1000):
            yield title, some


def _chunks(title: str, row: dict[str, Any], at: int) -> Iterator[Chunk]:
    above = (row.get("metadata") or {}).get("heading_path") or []
    path = [_heading(text) for text in above]
    own = str(row.get("title") or "").removeprefix(title).strip()
    if own:
        path.append(Heading(own) if title else Heading("", own))
    # The set has settled the structure; only over-long passages are cut, as ingest cuts them.
    lines = printed.read_lines([Block(text) for text in row["text"].split("\n")])
    for chunk in cut(lines, [Section(tuple(path), lines)])[1]:
        yield replace(chunk, start=at + chunk.start, end=at + chunk.end)


def _heading(text: str) -> Heading:
    label, _, title = text.partition(" ")
    numbered = label.startswith("第") or any(map(str.isdigit, label))
    return Heading(label, title) if numbered else Heading("", text)
