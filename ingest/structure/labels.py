"""Recognise the number a line begins with. Whether it is a heading is decided elsewhere."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from ...retrieval.errors import InvalidInput
from ...retrieval.numerals import parse_number


class Tier(Enum):
    ANNEX = auto()  # 附件1, Schedule 2, a form's code
    DIVISION = auto()  # 编, 章, 节, Part, Chapter, Section
    ARTICLE = auto()  # 条, Article, §
    DECIMAL = auto()  # 3.2.1, A.1
    LIST = auto()  # 一、 （一） 1. （1） II. A. and a bare 3
    ITEM = auto()  # (a) 1) ① and bullets, which are never headings


@dataclass(frozen=True, slots=True)
class Label:
    tier: Tier
    kind: str  # labels of one kind count in one sequence: 章, article, （一）
    number: tuple[int, ...]  # 第五条之一 is (5, 1); empty where there is none
    text: str
    end: int  # where the rest of the line begins

    @property
    def counted(self) -> tuple[int, ...]:
        """Clause 2.0 is clause 2."""
        return (
            self.number[:-1] if self.tier is Tier.DECIMAL and not self.number[-1] else self.number
        )


LETTERED = 1000  # A.1 counts as (1001, 1), after all numbered clauses

_HAN = "〇○零一二三四五六七八九十百千两廿壹贰貳叁參参肆伍陆陸柒捌玖拾佰"
_HAN_NUMBER = rf"[{_HAN}](?: ?[{_HAN}]){{0,8}}"
_WORDS = (  # noqa: SIM905
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
).split()
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
_SIMPLIFIED = str.maketrans("條節編錄貳參参陸○", "条节编录贰叁叁陆零")
_ARTICLES = {"条", "article", "clause", "rule", "regulation", "§"}
_ALIASES = {"art": "article", "sec": "section"}

_UNIT = re.compile(
    rf"[【\[]?第 *({_HAN_NUMBER}|[IVX]{{1,4}}|[Ⅰ-Ⅻ]|\d{{1,4}}(?:\.\d{{1,3}})*)(?: ?- ?(\d))? *"
    rf"(分 ?[编編]|部 ?分|[卷编編篇章节節条條])(?: ?之 ?([{_HAN}]{{1,3}}|\d\d?))?[】\]]?"
)
_ANNEX = re.compile(
    r"(附 *[件录錄表]|附(?= *[\d:]))"
    rf"(?: *\(?({_HAN_NUMBER}|\d\d?(?:[-.]\d\d?)?(?!\d)|[A-Z](?![A-Za-z]))\)?)?"
)
_COUNT = (
    rf"[Ⅰ-Ⅻ]|\d{{1,4}}(?:[.-]\d{{1,3}})*[A-Za-z]?|[IVXL]{{1,7}}[aA]?|[A-Z]|(?i:{'|'.join(_WORDS)})"
)
_ENGLISH = re.compile(
    r"(?=[A-Z§])((?i:book|title|subtitle|part|subpart|division|subdivision|chapter|subchapter"
    r"|section|subsection|article|clause|rule|regulation|principle|art\.|sec\.)|§) *"
    rf"(?<![A-Za-z](?=[A-Za-z]))({_COUNT})(?![A-Za-z\d])"
)
_ENGLISH_ANNEX = re.compile(
    r"(?=[A-Z])((?i:annexure|annex|appendix|schedule|exhibit|attachment))"
    rf"(?: +({_COUNT})(?![A-Za-z\d])| *$|(?= *[:–—-]))"
)
_FORM_CODE = re.compile(r"[A-Z]\d{5,6}(?= *[《\u4e00-\u9fff])")
_DECIMAL = re.compile(r"(?:\d{1,3}|[A-Z])(?: ?\. ?\d{1,3}(?!\d)){1,6}(?!\.?\d)")
_OLD_ANNEX_CLAUSE = re.compile(r"([A-Z])(\d\d?(?:\.\d\d?){0,4})(?= *[\u4e00-\u9fff])")
# OCR reads 一 as a dash.
_DASH_FOR_ONE = re.compile(
    r"^[—-](?=、)|(?<=^\()[—-](?=\))|(?<=[第十百零])[—-](?=[十百条條章节節])"
)
_LISTS = [
    ("一、", re.compile(rf"({_HAN_NUMBER}) ?[、.,]")),
    ("（一）", re.compile(rf"[(〔] ?({_HAN_NUMBER}) ?[)〕]")),
    ("（1）", re.compile(r"\( ?(\d{1,3}) ?\)")),
    ("1、", re.compile(r"(\d{1,3}) ?、")),
    ("1.", re.compile(r"(\d{1,3}) ?\.")),
    ("1", re.compile(r"(\d{1,3})(?= +[^\d\s]|[\u4e00-\u9fff]| *$)")),
    ("I.", re.compile(r"([IVX]{1,6})(?:\.(?= |[\u4e00-\u9fff])|、)")),
    ("A.", re.compile(r"([A-Z])\.(?= )")),
]
_ITEM = re.compile(r"\(?(?:[a-z]|[ivx]{2,5}|\d\d?|[A-Z]) ?\)|[a-z]\. |[•·▪●○◆■※]|[-–*] |——")
_SPACES = re.compile(r"\s")
# One character for one, so that offsets hold: full-width forms, and radicals used as characters.
_NARROW = {
    code: folded
    for code in (*range(0xFF01, 0xFF5F), *range(0x2F00, 0x2FD6), 0x3000)
    if len(folded := unicodedata.normalize("NFKC", chr(code))) == 1
} | dict.fromkeys((0x9, 0xA0, *range(0x2000, 0x200B)), " ")
_REACH = 48


def parse_label(line: str) -> Label | None:
    head = line[:_REACH].translate(_NARROW)
    indent = len(head) - len(head.lstrip())
    found = _recognise(_DASH_FOR_ONE.sub("一", head[indent:]))
    if not found:
        return None
    tier, kind, number, length = found
    printed = line[indent : indent + length]
    worded = printed.startswith("§") or (printed[:2].isalpha() and printed[:2].isascii())
    text = " ".join(printed.split()) if worded else _SPACES.sub("", printed)
    return Label(tier, kind, number, text.strip("【】[]"), indent + length)


def _recognise(head: str) -> tuple[Tier, str, tuple[int, ...], int] | None:
    if not head:
        return None
    if found := _UNIT.match(head):
        kind = found[3].replace(" ", "").translate(_SIMPLIFIED)
        return _unit(kind, found[1], found[2] or found[4], found.end())
    if found := _ENGLISH.match(head):
        kind = found[1].lower().rstrip(".")
        return _unit(_ALIASES.get(kind, kind), found[2], None, found.end())
    if found := _ANNEX.match(head) or _ENGLISH_ANNEX.match(head):
        kind = found[1].replace(" ", "").lower().translate(_SIMPLIFIED)
        return Tier.ANNEX, kind, _numbers(found[2] or "", kind), found.end()
    if found := _FORM_CODE.match(head):
        return Tier.ANNEX, "form", (int(found[0][1:]),), found.end()
    # "1. 2024年" and "2. 5 years" are items that begin with a figure.
    if (found := _DECIMAL.match(head)) and not re.match(r"\d+\. \d+ ?[年月个%万天a-z]", head):
        first, *rest = found[0].replace(" ", "").split(".")
        top = int(first) if first.isdecimal() else LETTERED + _value(first, "letter")
        inserted = bool(re.match(r"[A-Z] [A-Z]", head[found.end() :]))
        return Tier.DECIMAL, "1.1", (top, *map(int, rest)), found.end() + inserted
    if found := _OLD_ANNEX_CLAUSE.match(head):  # A2.1, in standards before 2000
        number = LETTERED + _value(found[1], "letter"), *map(int, found[2].split("."))
        return Tier.DECIMAL, "1.1", number, found.end()
    for kind, pattern in _LISTS:
        if found := pattern.match(head):
            formal = kind == "一、" and found[1][0] in _HAN[16:]
            return Tier.LIST, "壹、" if formal else kind, (_value(found[1], kind),), found.end()
    if found := _ITEM.match(head):
        return Tier.ITEM, "item", (), found.end()
    return (Tier.ITEM, "item", (), 1) if "①" <= head[0] <= "⒛" else None


def _unit(
    kind: str, count: str, insert: str | None, end: int
) -> tuple[Tier, str, tuple[int, ...], int]:
    number = _numbers(count, kind) + ((_value(insert, kind),) if insert else ())
    if "." in count and kind != "§":  # Section 2.01, 第3.2条
        return Tier.DECIMAL, "1.1", number, end
    if kind == "article" and not count[0].isdecimal():  # ARTICLE IV of a contract holds sections
        return Tier.DIVISION, kind, number, end
    return Tier.ARTICLE if kind in _ARTICLES else Tier.DIVISION, kind, number, end


def _numbers(count: str, kind: str) -> tuple[int, ...]:
    if inserted := re.fullmatch(r"([\d.-]+)([A-Za-z])|([IVXL]+)([aA])", count):  # 5a follows 5
        base, letter = filter(None, inserted.groups())
        return (*_numbers(base, kind), _value(letter.upper(), "letter"))
    return tuple(_value(part, kind) for part in re.split(r"[.-]", count) if part)


@lru_cache(maxsize=4096)
def _value(count: str, kind: str) -> int:
    if count.isdecimal():
        return int(count)
    if "Ⅰ" <= count <= "Ⅻ":
        return int(unicodedata.numeric(count))
    if count.lower() in _WORDS:
        return _WORDS.index(count.lower()) + 1
    if not count.isascii():
        try:
            return int(parse_number(count.replace(" ", "").translate(_SIMPLIFIED)))
        except InvalidInput:
            return 0
    if kind not in ("letter", "A.", "附录") and count != "L" and set(count) <= set(_ROMAN):
        digits = [_ROMAN[letter] for letter in count]
        return sum(-a if a < b else a for a, b in zip(digits, [*digits[1:], 0], strict=True))
    return ord(count[0]) - ord("A") + 1
