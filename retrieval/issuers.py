"""Whether two documents come from one issuer, or from an issuer and its successor."""

import re
from functools import lru_cache

from .documents import Identity
from .text import fold

# National bodies under their names and the codes in their document numbers, successors together.
NATIONAL = {
    "金融监管总局": (
        "国家金融监督管理总局|金融监管总局|银行保险监督管理委员会|银保监会|银行业监督管理委员会|银监会"
        "|保险监督管理委员会|保监会|^(?:银监|银保监|保监|金)$"
    ),
    "人民银行": "人民银行|^银$",
    "国务院": "^(?:中华人民共和国)?国务院(?:办公厅)?$|^国$",
    "全国人大": "全国人民代表大会|全国人大|^(?:中华人民共和国)?主席$",
    "最高人民法院": "最高人民法院|^法$",
    "证监会": "证券监督管理委员会|证监会|^证监$",
}
_LOCAL = re.compile(r"分行|支行|分局|监管局|分公司|营业管理部|\bbranch\b")
_CODE = re.compile(r"^(.*?)(?:办公厅|办公室|办|发|规|字|函|释|通|令|公告)*\s*(?:[\[〔(【]|\d|第)")
_FORM = re.compile(r"股份有限公司|有限责任公司|有限公司|总行|办公[厅室]|\s")
# Tags that name whose document it is.
OWNER_TAGS = ("branch", "issuer", "region", "customer", "分行", "机构", "地区")


def same_issuer(first: Identity, second: Identity) -> bool | None:
    """None where the documents do not say enough to compare."""
    ours, theirs = _signs(first.issuer, first.number), _signs(second.issuer, second.number)
    national = [ours[0] | ours[1], theirs[0] | theirs[1]]
    if all(national) and any(names & NATIONAL.keys() for names in national):
        return bool(national[0] & national[1] & NATIONAL.keys())
    shared = [bool(a & b) for a, b in zip(ours, theirs, strict=True) if a and b]
    return all(shared) if shared else None


def is_known(identity: Identity) -> bool:
    return any(_signs(identity.issuer, identity.number))


def is_national(identity: Identity) -> bool:
    return any(names & NATIONAL.keys() for names in _signs(identity.issuer, identity.number))


def other_owner(first: dict[str, str], second: dict[str, str]) -> bool:
    return any(first[key] != second[key] for key in OWNER_TAGS if key in first and key in second)


@lru_cache(maxsize=20_000)
def _signs(issuer: str, number: str) -> tuple[frozenset[str], frozenset[str]]:
    """The issuer by its name, and by the code in its document number."""
    code = _CODE.match(fold(number))
    return _bodies(fold(issuer)), _bodies(code[1] if code else "")


def _bodies(name: str) -> frozenset[str]:
    national = {body for body, pattern in NATIONAL.items() if re.search(pattern, name)}
    if national and not _LOCAL.search(name):
        return frozenset(national)
    return frozenset(filter(None, [_FORM.sub("", name)]))
