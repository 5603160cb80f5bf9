"""The wording of a message: where one request ends, and what leans on an earlier one."""

import re
from typing import Any

from ...retrieval.text import fold
from .cues import CUES
from .mentions import Mentions
from .results import OPERATIONS, Intent

MOST_PIECES = 8
_BREAK = re.compile(
    r"(?<=[。？?！!；;\n，])|(?<=\D,)|(?<=[a-z]\. )"
    r"|(?=然后|顺便|另外|并且|以及|并[帮给把申告查]|再帮)"
    r"|(?<=\w )(?=and (?:then|also|what|how|why|who|is|does|has|please|tell|show|check)\b|then )"
)
_LINK = re.compile(r"^(?:然后|顺便|另外|并且?|以及|再|先|还有|对了|那|(?i:and|then|also)\b|\s)+")
_ORDER = re.compile(
    r"帮|给|把|替|(?<!申)请(?!问)|麻烦|^(?:申请|提交|发起|办|解|减|免|降|下调)|[吧掉][。!,]?$"
    r"|please|can you|^(?:waive|un\w+|lower|reduce|cut|remove|lift|request|cancel|give|apply)"
)
_FILLER = re.compile(
    r"[@#\W_]|那么?|呢|的|再|看|查|一?下|换成?|就?是|客户|编?号|案件|这[个位]|还有|和|吧|啊|哦|对|按|如果|话"
    r"|\b(?:and|what|how|about|for|it|s|is|the|customer|case|number|same|now|one)\b"
)
_WONDERS = re.compile(
    r"[吗么呢?]$|多少|谁|怎么|如何|是否|能否|可否|能不能|可不可以|行不行|^(?:who|what|how|may|can|is)\b"
)
_POLITE = re.compile(r"帮|麻烦|(?<!申)请(?!问)|提交|好吗|please|(?:can|could|would) you")
_SPEAKER = re.compile(r"[@我他她]|本人|客户|借款人|\b(?:i|s?he|customer|borrower)\b")
_NO = re.compile(r"不|别|算了|取消|n't|\b(?:no|not|never|cancel)\b")
_GENERAL = re.compile(
    r"[\W_]|这种|这个|这样|情况|那么?|按照?|根据|规定|制度|政策|行里|相关|应?该|应当|要|怎么|如何|处理|处置|办|说|是"
    r"|有|没有|什么|的|上|呢|吗|我们|依据"
    r"|\b(?:what|how|does|do|should|must|the|our|we|polic\w+|rules?|says?|about|it|under|handle"
    r"|tell|me|that|this|then|is|are|in|case)\b"
)
_POINTS = re.compile(r"这种|这类|这样|该情况|此类|\b(?:such a|this|that) (?:case|situation)")
_ASKING = re.compile(
    r"(?<![a-z])[a-z]{1,4}[-\d]{3,}\w{0,16}?(?![a-z0-9])|有没有|是不是|是否|[查看]一?[下看询]|帮我|[他她吗呢了?,。]"
    r"|\b(?:can you|please|check|whether|is|does|has|have|any)\b"
)


def split(message: str) -> list[str]:
    """The clauses of a message that has a few; none if it has one, or very many."""
    found = [_LINK.sub("", piece).strip() for piece in _BREAK.split(message)]
    found = [piece for piece in found if re.search(r"\w", piece)]
    return found if 1 < len(found) <= MOST_PIECES else []


def is_sentence(piece: str) -> bool:
    return piece.endswith(("?", "？"))


def stands_alone(piece: str, intent: Intent) -> bool:
    """Whether a clause asks for something, rather than giving the background."""
    if intent in OPERATIONS:
        withheld = takes_back(piece, intent) or only_wonders(piece, intent)
        return bool(_ORDER.search(piece)) and not withheld
    if intent == "confirmation":  # 领导同意了 is no customer's word
        return bool(CUES["avow"].search(piece) and _SPEAKER.search(piece))
    if intent == "wrong":
        return bool(CUES["fault"].search(piece))
    return bool(CUES["question"].search(piece) or CUES["look"].search(piece))


def repeats(later: Any, earlier: Any) -> bool:
    """Whether a request has the intent of an earlier one, and names nothing new."""
    return all(not new or new == old for new, old in zip(later, earlier, strict=True))


def takes_back(text: str, intent: Intent) -> bool:
    """不要给他解冻 is close to 给他解冻 in all but its meaning."""
    return intent in OPERATIONS and bool(CUES["retract"].search(text))


def only_wonders(text: str, intent: Intent) -> bool:
    """可以给他减免吗 asks whether it is allowed. 能帮他减免吗 asks for it."""
    return intent in OPERATIONS and bool(_WONDERS.search(text)) and not _POLITE.search(text)


def only_names(named: Mentions) -> bool:
    return bool(re.search("[@#]", named.blanked)) and not _FILLER.sub("", named.blanked)


def gives_details(named: Mentions) -> bool:
    """Whether a message does little but name someone or something."""
    rest = _FILLER.sub("", named.blanked)
    if named.grade or named.income:
        return not _NO.search(rest)
    return only_names(named) or (named.stranger and named.blanked.rstrip("?").endswith("呢"))


def points_back(text: str) -> bool:
    return bool(CUES["party"].search(text))


def with_topic(question: str, before: str) -> str:
    """按规定怎么处理？ can only be searched for together with what it refers to."""
    folded = _ASKING.sub("", fold(question))
    if len(_GENERAL.sub("", folded)) > 1 and not _POINTS.search(folded):
        return question
    return f"{_ASKING.sub('', fold(before)).strip()} {question}"
