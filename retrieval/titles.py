"""Telling when two titles, document numbers or texts stand for the same instrument."""

import heapq
import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

from .text import fold

SKETCH_SIZE = 48
ALIKE = 0.25  # the resemblance from which two texts of one title are one instrument
ARTICLE = re.compile(
    r"第\s*([\d〇零一二三四五六七八九十百千]+)\s*[条條](之[一二三四五六七八九十]+)?"
)

_EDITION = re.compile(
    r"[(\[〔][^()\[\]〔〕]{0,20}(?:\d{4}|修订|修正|试行|暂行|版|稿|v\d|draft|revis|edition|version)"
    r"[^()\[\]〔〕]{0,20}[)\]〕]|\b(?:v|version )\d[\d.]*$|\d{4}年?(?:修订)?版$"
)
_WRAPPED = re.compile(r"(?:印发|发布|公布|修订)《(.+)》的(?:通知|公告)$")
_NOTICE = re.compile(r"(?:通知|公告|通告|通报|批复|函|纪要|决定|意见|报告|notice|circular|memo)$")


@lru_cache(maxsize=50_000)
def title_key(title: str) -> str:
    """A title without its edition, its punctuation or the notice that issues it."""
    plain = _EDITION.sub("", fold(title).strip()).strip()
    if wrapped := _WRAPPED.search(plain):
        plain = wrapped[1]
    return re.sub(r"^the |中华人民共和国|(?<=银行)股份有限公司|[\W_]", "", plain)


def is_notice(title: str) -> bool:
    """Notices reuse their titles, so a shared one proves nothing."""
    return bool(_NOTICE.search(title_key(title)))


def serial(number: str) -> tuple[int, ...]:
    """The year and serial of a document number, however its issuer is abbreviated."""
    return tuple(int(digits) for digits in re.findall(r"\d{1,9}", number))


def sketch(text: str) -> tuple[int, ...]:
    """The smallest hashes of a text's three-character runs."""
    plain = re.sub(r"[\W\d_]", "", text[:200_000])
    runs = {plain[n : n + 3] for n in range(len(plain) - 2)}
    return tuple(heapq.nsmallest(SKETCH_SIZE, (zlib.crc32(run.encode()) for run in runs)))


def resemblance(first: Sequence[int], second: Sequence[int]) -> float:
    """The share of runs that two sketched texts have in common, roughly."""
    smallest = sorted({*first, *second})[:SKETCH_SIZE]
    return len(set(smallest).intersection(first, second)) / max(len(smallest), 1)
