"""Bytes to text."""

from .errors import Unreadable

# What Chinese and English files are saved in. An open guess mistakes short Chinese for others.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ENCODINGS += ["gb18030", "big5hkscs", "cp1252"]


def decode(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False
    )["encoding"]
    try:
        return data.decode(found or "")
    except (LookupError, UnicodeDecodeError) as error:
        raise Unreadable(
            "It is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252, or it is cut short."
        ) from error
