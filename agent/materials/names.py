"""Whether two documents name the same person, company or number."""

import re

from .characters import key

_TITLE = re.compile(r"^(?:mr|mrs|ms|miss|dr)\b\.?|(?:先生|女士)$")
_NOISE = re.compile(r"[^\w*]")
_COMPANY = re.compile(
    r"公司|集团|银行|中心|合作社|事务所|商行|经营部|工作室|医院|学校|大学|[店厂局]$"
    r"|\b(?:ltd|limited|inc|llc|plc|corp|company|bank)\b"
)


def bare(name: str) -> str:
    """Without title, spaces or punctuation; the words of a Latin name in one order."""
    name = _TITLE.sub("", key(name).strip())
    if name.isascii() and "*" not in name:
        words = re.findall(r"\w+", name.replace("limited", "ltd"))
        return "".join(words if is_company(name) else sorted(words))
    return _NOISE.sub("", name)


def romanised(name: str) -> set[str]:
    """The bare forms that a Chinese name takes in pinyin, as remittances print it."""
    from pypinyin import lazy_pinyin

    sounds = lazy_pinyin(name)
    surname, given = sounds[0], "".join(sounds[1:])
    return set(map(bare, [f"{surname} {given}", " ".join(sounds), surname + given]))


def is_company(name: str) -> bool:
    return _COMPANY.search(key(name)) is not None


def same_name(first: str, second: str) -> bool:
    """A masked name (张*丰) matches any that it could hide."""
    return _could_be(bare(first), bare(second))


def same_number(first: str, second: str) -> bool:
    """ID, account or credit codes. A masked one matches any that it could hide."""
    return _could_be(_NOISE.sub("", key(first)), _NOISE.sub("", key(second)))


def _could_be(first: str, second: str) -> bool:
    if not first.strip("*") or not second.strip("*"):
        return False
    if "*" not in first + second:
        return first == second
    if len(first) == len(second):
        return all(a == b or "*" in (a, b) for a, b in zip(first, second, strict=True))
    # A mask need not be as long as what it hides.
    masked, other = (first, second) if "*" in first else (second, first)
    ours, theirs = masked.split("*"), other.split("*")
    if len(theirs) == 1:
        fits = len(other) > len(ours[0]) + len(ours[-1])
        return fits and other.startswith(ours[0]) and other.endswith(ours[-1])
    heads = zip(ours[0], theirs[0], strict=False)
    tails = zip(ours[-1][::-1], theirs[-1][::-1], strict=False)
    return all(a == b for a, b in (*heads, *tails))
