"""The words that make a number a limit, and whether the limit includes the number."""

import re
from typing import Literal

Bound = Literal["", "=", "<", "<=", ">", ">="]

OPPOSITE: dict[Bound, Bound] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "", "": ""}

_NOT = (
    r"(?:不得|不能|不可以?|不应当?|不应该|不准|不许|不允许|不宜|不会|禁止|严禁"
    r"|没有?|未|不)再?"
    r"|\b(?:not|no|never|cannot) (?:(?:at any time|in total|in aggregate|normally|be|to) ){0,3}"
)
_STRICT: dict[Bound, str] = {
    ">": r"超过|超出|高于|大于|多于|长于|晚于|迟于|突破|高过|[超逾](?=[\d一二三四五六七八九十])"
    r"|[>＞](?!=)|\b(?:exceed(?:s|ed|ing)?|(?:more|greater|longer|higher|later|older) than"
    r"|in excess of|(?:over|above|beyond)(?= (?:[^ ]+ )?(?:[$¥£€]|\d|\w+ (?:year|month|day))))",
    "<": r"低于|小于|少于|短于|早于|不足|不到|不满(?!足)|未满(?!足)|[<＜](?!=)"
    r"|\b(?:(?:less|fewer|lower|shorter|earlier|younger) than|below"
    r"|under(?= (?:[A-Z]{3} ?)?(?:[$¥£€]|\d)))",
    ">=": r"达到(?!或)|年满|(?<![届期])满(?=[\d一二三四五六七八九十半])|\breach(?:es|ed)?\b",
}
_FIXED: dict[Bound, str] = {
    "<=": r"小于(?:或)?等于|最长|最多|最高(?!额[抵质保担]|人民)"
    r"|最大|最迟|最晚|至多|至迟|顶多|上限|封顶"
    r"|(?<!最低)限额|[≤≦]|<="
    r"|\b(?:at most|up to|maximum|max\b|within|cap(?:ped)?\b|ceiling|limited to)",
    ">=": r"大于(?:或)?等于|达到或(?:者)?超过|最短|最少|最低(?:限额)?|最小"
    r"|至少|起码|起[贷存借购](?:金额|额)?|下限|底线|[≥≧]|>="
    r"|\b(?:at least|minimum|min\b|floor)",
    "=": r"正好|恰好|刚好|恰为|\bexactly",
}
_KINDS = [(bound, False) for bound in _FIXED] + [(bound, True) for bound in _STRICT]
BEFORE = re.compile(
    "|".join(f"({source})" for source in _FIXED.values())
    + f"|(?P<negated>{_NOT})?(?:"
    + "|".join(f"({source})" for source in _STRICT.values())
    + ")",
    re.IGNORECASE,
)

INCLUDED = (
    r" ?[（(](?:不含|不包括|含|包括|包含|inclusive|exclusive)"
    r"(?:本数|[\d.,一二三四五六七八九十百千万]{1,12}[^（()）]{0,5})?(?:[，,]下同)?[）)]"
)
AFTER = re.compile(
    rf"(?P<first>{INCLUDED})?"
    r"(?:(?P<least>[及或]?以上|起(?![至到诉算计息])"
    r"| (?:or|and) (?:more|above|over|longer|higher|older))"
    r"|(?P<most>[及或]?以[下内]|之内|内(?![部容控])|为限|为上限|封顶"
    r"| (?:or|and) (?:less|fewer|below|under|shorter|lower|younger))"
    r"|(?P<over>以外|[之以]?后(?=才)))?"
    rf"(?P<last>{INCLUDED})?",
    re.IGNORECASE,
)


def bound_before(match: re.Match[str]) -> Bound:
    """What a match of `BEFORE` says."""
    groups = [*match.groups()[: len(_FIXED)], *match.groups()[len(_FIXED) + 1 :]]
    bound, negatable = next(kind for kind, text in zip(_KINDS, groups, strict=True) if text)
    return OPPOSITE[bound] if negatable and match["negated"] else bound


def bound_after(match: re.Match[str], before: Bound) -> Bound:
    """What a match of `AFTER` makes of the bound that the words before the number gave."""
    bound: Bound = (
        ">=" if match["least"] else "<=" if match["most"] else ">" if match["over"] else before
    )
    note = match["first"] or match["last"]
    if not note or bound in ("", "="):
        return bound
    if "不" in note or "exclusive" in note.lower():
        return "<" if bound[0] == "<" else ">"
    return "<=" if bound[0] == "<" else ">="
