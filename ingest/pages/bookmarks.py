"""Giving a block the level of the bookmark that names it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from ..blocks import Block
from ..structure.labels import parse_label
from .page import Bookmark


def set_levels(blocks: Sequence[Block], bookmarks: Sequence[Bookmark]) -> None:
    """A bookmark that matches no block, such as "Page 3" or a file's name, says nothing."""
    marked = {mark.page for mark in bookmarks}
    by_page: dict[int, list[tuple[str, str, Block]]] = defaultdict(list)
    for block in blocks:
        if block.regions[0].page in marked and not block.row and not block.note:
            label = parse_label(block.text)
            bare = _key(block.text[label.end :][:200]) if label else ""
            by_page[block.regions[0].page].append((_key(block.text[:200]), bare, block))
    for mark in bookmarks:
        title = _key(mark.title[:200])
        free = [entry for entry in by_page[mark.page] if title and entry[2].level is None]
        matches = [block for whole, bare, block in free if title in (whole, bare)]
        if not matches and parse_label(mark.title):  # the text may run on, or the title wrap
            matches = [
                block
                for whole, _, block in free
                if whole.startswith(title) or (len(whole) > 2 and title.startswith(whole))
            ]
        if matches:
            matches[0].level = mark.level


def _key(text: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", text)).casefold()
