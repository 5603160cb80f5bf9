"""From the bytes of a file to its outline."""

import re
from pathlib import PurePath

from ..retrieval.decoding import decode
from ..retrieval.outline import Chunk, Heading, Outline
from ..retrieval.settings import Settings
from .blocks import Reading
from .readers.markdown import read_markdown

_RANKS = ["编", "分编", "章", "节", "条"]
_LABEL = re.compile(r"(第[零一二三四五六七八九十百千]+(编|分编|章|节|条)|Article \d+)\.?\s+")


def read_blocks(name: str, data: bytes, settings: Settings, password: str | None = None) -> Reading:
    return read_markdown(decode(data))


def outline(name: str, data: bytes, settings: Settings) -> Outline:
    blocks = read_blocks(name, data, settings).blocks
    text = "\n".join(block.text for block in blocks)
    title = " ".join(b.text for b in blocks[:2] if b.level == 1) or PurePath(name).stem
    stack: list[tuple[int, Heading]] = []
    spans: list[tuple[tuple[Heading, ...], int, int]] = []
    start, fresh = 0, True
    for block in blocks:
        label, end = _LABEL.match(block.text), start + len(block.text)
        article = label is not None and label[2] in ("条", None)
        if label or (block.level or 0) > 1:
            rank = 9 if article else block.level or _RANKS.index(label[2] if label else "章")
            rest = "" if article else block.text[label.end() if label else 0 :]
            stack = [entry for entry in stack if entry[0] < rank]
            stack.append((rank, Heading(label[1] if label else "", rest)))
            fresh = True
            if not article:
                start = end + 1
                continue
        first = start if fresh else spans.pop()[1]
        spans.append((tuple(heading for _, heading in stack), first, end))
        start, fresh = end + 1, False
    return Outline(title, text, tuple(Chunk(p, text[a:b], a, b) for p, a, b in spans))
