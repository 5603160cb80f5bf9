"""Two copies of a text with the same offsets: one to match against, one to quote."""

from collections.abc import Callable

from ...retrieval.text import unify


class _Table(dict[int, str]):
    def __init__(self, change: Callable[[str], str]) -> None:
        self.change = change

    def __missing__(self, code: int) -> str:
        changed = self.change(chr(code))
        self[code] = changed if len(changed) == 1 else chr(code) if changed else " "
        return self[code]


def _as_meant(char: str) -> str:
    radical = "\u2e80" <= char <= "\u2fdf"
    wide = "\uff00" <= char <= "\uffef" and char.isalnum()
    return unify(char) if radical or wide or char.isspace() or not char.isprintable() else char


_QUOTED = _Table(_as_meant)
_MATCHED = _Table(lambda char: "-" if char in "−–—‐" else unify(char).lower())


def legible(text: str) -> str:
    """As printed, but with the ordinary character for a look-alike radical or a wide digit."""
    return text.translate(_QUOTED)


def key(text: str) -> str:
    """Simplified, narrow and in lower case."""
    return text.translate(_MATCHED)
