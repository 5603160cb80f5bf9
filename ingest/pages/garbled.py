"""Finding text whose font has a missing or wrong map to Unicode."""

import re
from collections import defaultdict
from functools import cache

from .pieces import Piece

_NO_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
_HAN = re.compile("[\u3400-\u9fff]")
_ACCENTED = re.compile("[\xa1-\xb6\xb8-\xff]")
_OTHER_SCRIPT = re.compile("[\u0100-\u1fff\ua000-\ud7ff]")
_SYMBOL = re.compile(r"""[!"#$&'*+;<=>?@\[\\\]^`{|}~]""")
_ENGLISH = re.compile(r"\b(?:the|and|of|to|in|for|shall|is)\b", re.IGNORECASE)
_SAMPLE = 400  # characters of each font


def mark_garbled(pieces: list[Piece]) -> None:
    """Judge each font of a page by all it prints. `garbled` comes in as the file's own doubt."""
    fonts: dict[int, list[Piece]] = defaultdict(list)
    for piece in pieces:
        fonts[piece.font].append(piece)
    for group in fonts.values():
        text = " ".join(piece.text for piece in group)[:_SAMPLE]
        unmapped = sum(piece.garbled for piece in group) > len(group) / 2
        # Bullets come from symbol fonts, one at a time; TeX's fonts have no map but use ASCII.
        bullets = len(set(text)) <= 3 and all(len(piece.text) == 1 for piece in group)
        english = len(_ENGLISH.findall(text)) > len(text) / 100
        bad = not bullets and not english and (unmapped or is_nonsense(text))
        for piece in group:
            piece.garbled = bad
            if not piece.text.isprintable():
                piece.garbled |= len(_NO_CHARACTER.findall(piece.text)) > 2 + len(piece.text) / 4
                piece.text = _NO_CHARACTER.sub(_stand_in, piece.text)


def is_nonsense(text: str) -> bool:
    """Whether no Chinese or English writer would have typed this."""
    text = text.replace(" ", "")
    count = len(text)
    symbols = _SYMBOL.findall(text)
    if len(symbols) > 0.4 * count and len(set(symbols)) >= 5:
        return True
    if len(_NO_CHARACTER.findall(text)) > 0.3 * count:
        return True
    if text.isascii():
        return False
    han = set(_HAN.findall(text))
    if len(han) >= 3 and len(han & _common_han()) < 0.4 * len(han):
        return True
    scripts = {ord(character) >> 7 for character in _OTHER_SCRIPT.findall(text)}
    accented = _ACCENTED.findall(text)
    return len(scripts) >= 4 or (len(accented) > count / 2 and len(set(accented)) >= 5)


def _stand_in(match: re.Match[str]) -> str:
    """Private characters are kept as written; a code that is no character shows as lost."""
    return match[0] if "\ue000" <= match[0] <= "\uf8ff" else "\ufffd"


@cache
def _common_han() -> frozenset[str]:
    """The everyday characters: the first levels of GB 2312 and of Big5."""
    levels = (("gb2312", range(0xB0, 0xD8), 0xA1), ("big5", range(0xA4, 0xC7), 0x40))
    return frozenset(
        "".join(
            bytes((lead, trail)).decode(encoding, "ignore")
            for encoding, leads, first in levels
            for lead in leads
            for trail in range(first, 0xFF)
        )
    )
