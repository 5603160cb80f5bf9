"""The sources that a text cites for itself: 根据《个人贷款管理办法》第八条, (section 3.2)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...retrieval.documents import Document, Hit
from ...retrieval.search.articles import article, number_of
from ...retrieval.search.naming import called
from ...retrieval.titles import ARTICLE
from .cutting import ITEM
from .passages import words_of

_N = r"[\d〇零一二三四五六七八九十百千]{1,8}"
_DOTTED = r"\d{1,3}(?:\.\d{1,3}){1,4}"
_ARTICLE = rf"第 ?{_N} ?[条條](?:之[一二三四五六七八九十])?(?:第[（(]?{_N}[）)]?[款项]){{0,2}}"
_PLACE = (
    rf"(?:(?:第{_N}(?:分?编|[章节])|\d{{1,3}}(?= >))(?: ?> ?| )?){{0,4}}"
    rf"(?:{_ARTICLE}(?:[、和及]{_ARTICLE}){{0,5}}|第{_DOTTED}[条节]?"
    rf"|(?<=[》 ]){_DOTTED}(?![\d%万年倍]))"
)
_VERB = r"(?:根据|依据|按照|依照|参见|详见|来源|出处|[依按据见])[:：]?"
_NAMED = r"[一-鿿]{0,30}?(?:法|法典|条例|解释|规定|细则|说明书|编|批复|通知|指引|政策|制度|规程)"
_TITLE = r"《(?P<title>(?:[^《》\n]|《[^《》\n]{1,40}》){1,80})》(?:[一-鿿]{1,3}编)?"
_SAYS = r"(?:的?(?:有关|相关|明确)?(?:规定|要求|指出|明确)(?=[^的])|赋予)?[，,：:]?"
_CITED = re.compile(
    rf"(?P<open>[（(\[【])?(?P<verb>{_VERB})?"
    rf"(?:{_TITLE}(?P<place>{_PLACE})?|(?:(?<![一-鿿])|(?(verb)|(?!)))(?P<name>{_NAMED})?(?P<bare>{_PLACE}))"
    rf"(?(open)[）)\]】]|{_SAYS})"
    r"|(?i:\(?(?:(?:under|per|see|according to|pursuant to) )?(?:section|article|clause|§) ?"
    r"(?P<section>\d{1,3}(?:\.\d{1,3}){0,4}))(?: of the (?P<policy>(?:[A-Z][\w-]+ ?){1,8}))?"
    r"(?:\)|,| ?(?:says|states|provides)(?: that)?)?"
)
_OWN = ("本办法", "本法", "本条例", "本规定", "该办法", "本细则", "办法", "规定")


@dataclass(frozen=True, slots=True)
class Citation:
    start: int
    end: int
    title: str
    labels: tuple[str, ...]  # as written
    leads: bool  # it opens a sentence; one in brackets closes it

    def __str__(self) -> str:
        return (f"《{self.title}》" if self.title else "") + "、".join(self.labels)

    def texts(self, documents: Sequence[Document]) -> list[Document]:
        """Those that the title stands for, in full or in a usual short form."""
        spelled = "".join(
            word.meaning if word.text[-1] == "贷" else word.text
            for word in words_of(self.title).words
        )
        return (
            called(self.title, documents)
            or called(self.title.replace("司法解释", ""), documents)
            or called(spelled, documents)
        )

    def clauses(self, among: Sequence[Hit]) -> list[Hit]:
        """Those that have one of the cited numbers, or lie under it."""
        found = [hit for label in self.labels for hit in article(among, number_of(label))]
        return found if self.labels else list(among)


def find_citations(text: str) -> tuple[str, list[Citation]]:
    """The text with its citations blanked out, and those citations."""
    found, letters = [], list(text)
    for match in _CITED.finditer(text):
        start, end = match.span()
        before = text[max(0, start - 12) : start].rsplit("\n", 1)[-1].rstrip(" *")
        opens = not before or before[-1] in "。；;.：:，,|" or ITEM.fullmatch(before + " ")
        if not (opens or match["open"] or match["section"] or (match["verb"] and match["place"])):
            continue  # 本办法第三十六条规定的情形除外 refers to a clause; it cites no source
        if text.startswith(("规定的", "所", "的"), end) or (
            match["bare"] and text[start].isdigit()
        ):
            continue
        place = match["place"] or match["bare"] or ""
        labels = [m[0] for m in ARTICLE.finditer(place)] or re.findall(_DOTTED, place)
        title = match["title"] or match["name"] or match["policy"] or ""
        title = "" if title in _OWN else title.strip()
        labels = labels or list(filter(None, [match["section"]]))
        found.append(Citation(start, end, title, tuple(labels), text[start] not in "（([【"))
        letters[start:end] = " " * (end - start)
    return "".join(letters), found
