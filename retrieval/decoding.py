"""Bytes to text."""

from .errors import Unreadable

# What Chinese and English files are saved in. An open guess mistakes short Chinese for others.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp950", "cp1252"]


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(
        data, cp_isolation=ENCODINGS, preemptive_behaviour=False, threshold=0.5
    ).best()
    if best is None:
        raise Unreadable("It is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252.")
    return str(best)
