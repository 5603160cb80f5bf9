"""A document's number, issuer and dates, taken from its own text."""

import re
from contextlib import suppress
from datetime import date, timedelta

from ..retrieval.dates import DATE, find_dates, parse_date
from ..retrieval.documents import Identity
from ..retrieval.errors import InvalidInput
from ..retrieval.issuers import NATIONAL
from ..retrieval.outline import Outline
from .statements import NUMBER, Statements

HEAD, TAIL = 1500, 600  # how far front matter and signatures reach, in characters

_HAN = "[\u4e00-\u9fff]"
_NUMBER = re.compile(NUMBER)
_LABELLED_NUMBER = re.compile(
    r"(?:文号|发文字号|文件编号|(?i:(?:document|policy|circular|ref\w*)\.? ?(?:no\.?|number)?))"
    r"\s?[:：|]\s?([^\s|，,；;]*\d[^\s|，,；;]*)"
)
_LABELLED_ISSUER = re.compile(
    r"(?:(?:发文|发布|制定|印发|颁布)(?:机关|机构|单位)|(?i:issuer|issued by))"
    r"[ \t:：|]{0,5}([^\s:：|，,；;。.][^\n|，,；;。.]{1,59})"
)
_BRANCH = rf"{_HAN}{{2,8}}?(?:分行|支行|分公司|分局)"
_BODY = (
    rf"{_HAN}{{2,24}}?"
    "(?:银行|农商行|信用(?:合作)?联?社|公司|委员会|总局|管理局|监管局|人民政府|人民法院|办公厅|管理中心)"
)
_SIGNATURE = re.compile(
    rf"^\s*((?:{_BODY}|{_BRANCH}){_HAN}{{0,16}}?)(?:文件\s*$|\s*{DATE}(?:印发)?\s*$)", re.MULTILINE
)
# Not 商业银行法 or 关于审理银行卡…, where the word is the subject and not the author.
_TITLE_ISSUER = re.compile(
    rf"(?!.{{0,12}}(?:共和国|关于).{{0,8}}银行)(?!(?:农村|城市)?(?:商业|外资|村镇|中小|电子|网上|手机|政策性)银行)"
    rf"{_HAN}{{2,12}}?银行(?![业卡法]|保险)(?:股份有限公司)?(?:{_BRANCH})?|{_BRANCH}|{_BODY}(?=关于)"
    rf"|(?!.{{0,14}}关于)(?!农村){_HAN}{{2,16}}?(?:农商行|信用(?:合作)?联社|有限(?:责任)?公司)"
)
# A branch named beside the title, or as the author on a line of its own.
_BRANCH_NOTE = re.compile(
    rf"[（(]({_BRANCH})版?[）)]|^({_BRANCH})(?:{_HAN}{{2,10}}[部室处])?$", re.M
)
_SOME_BRANCH = re.compile(r"各|所有|辖|级|本行|境内|全行|总行|及|和|其")
_NATIONAL = re.compile("|".join(NATIONAL.values()) + "|国务院")
_DRAFT = re.compile(
    r"征求意见稿|徵求意見稿|意见征求稿|(?:送审|讨论|审议|报批|会签|评审|初)稿|草案|草稿|公开征求意见|征求.{1,60}意见的(?:通知|函|公告)"
    r"|(?i:^draft\b|[(\[]draft\b|[-–—_:|] ?draft(?:[ _-]?v?[\d.]+)?(?:\.\w+)?$"
    r"|\bdraft (?:for|version)\b"
    r"|status: ?draft|consultation (?:paper|draft))"
)
_STARTS = re.compile(
    rf"({DATE})\s?起?(?:正式)?(?:施行|实施|生效|执行)"
    rf"|(?:(?:生效|施行|实施|执行)(?:日期|时间|日)|(?i:effective(?: date| from| as of| on)?))"
    rf"\s?[:：|]?\s?({DATE}|\d\d?[/.]\d\d?[/.]\d{{4}})"
)
_LAST_DAY = re.compile(
    rf"^\W*(?:有效期至|(?:失效|截止|到期)日期|(?i:expiry date|expires|valid until))"
    rf"\s?[:：|]?\s?({DATE})",
    re.MULTILINE,
)
# How a registry marks a text that has gone: in its front matter, or on its title or file.
_ENDED_ON = re.compile(
    rf"^[^《\n]*已[于自]\s?({DATE})\s?起?被?(?:废止|失效|作废)\W*$", re.MULTILINE
)
_ENDED = re.compile(
    r"(?:[（(【\[]|^|[-_ ])已(?:废止|失效|作废)(?:[）)】\]_. -]|$)"
    r"|[（(【\[](?:废止|失效|作废)[）)】\]]"
    r"|^(?:时效性|有效性|(?:文件|效力)?状态)\s?[:：|]\s?已?(?:废止|失效|作废)"
)
_PLANNED = re.compile(r"下次|复审|重检|失效|截止|到期|(?i:review|expir)")
_ISSUED = re.compile(
    r"通过|公布|发布|印发|成文|颁布|修[订正改]|令|委员会|(?i:issued|published|date:)"
)


def identify(outline: Outline, name: str) -> Identity:
    text = outline.text
    body = next((c.start for c in outline.chunks if c.path and c.path[-1].label), HEAD)
    head = text[: min(body, HEAD)]
    said = Statements(outline.title, text)
    lines = [line.strip() for line in head.splitlines()]
    issued, revised = _issued(lines, text[-TAIL:])
    effective = _labelled_start(lines) or said.start(issued) or issued
    if effective and revised:
        # An amended text keeps its first commencement clause, but did not read so back then.
        effective = max(effective, revised)
    last_day = _first_date(found[1]) if (found := _LAST_DAY.search(head)) else None
    number = _number(head)
    short = [line for line in lines[:8] if len(line) < 60 and not line.endswith("。")]
    expires = last_day + timedelta(days=1) if last_day else said.expiry(effective)
    if ended := _ENDED_ON.search(head):
        expires = _first_date(ended[1])
    elif any(map(_ENDED.search, [outline.title, name, *short])):
        expires = min(expires or date.max, date.today())  # all that is known is that it is past
    return Identity(
        title=outline.title,
        number=number,
        issuer=_issuer(outline.title, number, head, text),
        issued=issued,
        effective=effective,
        expires=expires,
        draft=any(_DRAFT.search(line) for line in [outline.title, name, *short]),
        repeals=tuple(said.repeals()),
        amends=tuple(said.amendments()),
        aliases=tuple(re.findall(r"现将《([^《》]+)》[^。]{0,30}(?:印发|发布)", head)),
    )


def _number(head: str) -> str:
    for found in _NUMBER.finditer(re.sub(DATE, "，", head)):
        before = found.string[max(found.start() - 3, 0) : found.start()]
        if "》" not in before and not re.match("根据|依据|按照", found[0]):  # else another's
            return found[0].strip()
    labelled = _LABELLED_NUMBER.search(head)
    return labelled[1].rstrip(".") if labelled else ""


def _issuer(title: str, number: str, head: str, text: str) -> str:
    own_head = re.sub("《[^《》]*》", "", head)
    front = "\n".join(line for line in own_head.splitlines() if re.search(DATE, line))
    interprets = re.search(
        r"本.{1,4}由([^，。\n]{2,30}?)(?:负责)?(?:制定[、和])?解释", text[-20_000:]
    )
    interpreter = interprets[1] if interprets else ""
    found = [
        *_LABELLED_ISSUER.findall(head),
        *re.findall("^(.+)令", number),
        *_SIGNATURE.findall(head),
        *_SIGNATURE.findall(text[-TAIL:]),
        *_matched(_TITLE_ISSUER.match(title)),
        *map("".join, _BRANCH_NOTE.findall(head)),
        *_matched(_NATIONAL.search(front)),
        *_matched(_NATIONAL.search(interpreter) or _TITLE_ISSUER.match(interpreter)),
        *re.findall(rf"本.{{1,4}}适用于(?:本行|我行)?({_BRANCH})", text[:5000]),
    ]
    names = [name.strip() for name in found if not ("分行" in name and _SOME_BRANCH.search(name))]
    # A branch writes under its bank's name too; the branch is the issuer.
    return next((name for name in names if re.search(_BRANCH, name)), names[0] if names else "")


def _issued(lines: list[str], tail: str) -> tuple[date | None, date | None]:
    """The latest day on which it was passed or published, and on which it was revised."""
    days, revisions = [], []
    for line in lines:
        dates = list(find_dates(line))
        for n, (day, start, end) in enumerate(dates):
            after = line[end : dates[n + 1][1] if n + 1 < len(dates) else None]
            words = line[max(start - 12, 0) : start] + after
            prose = line.endswith("。") and not line.startswith(("（", "("))
            if prose or _STARTS.search(line[max(start - 16, 0) : end + 6]):
                continue
            if _PLANNED.search(line[max(start - 20, 0) : start]) or re.match(
                "起?被?(?:废止|失效|作废)", after
            ):
                continue
            if _ISSUED.search(words) or not words.strip("（）() "):
                days.append(day)
            if re.search("修[订正]", after):
                revisions.append(day)
    signed = re.findall(rf"^\s*(?:{_HAN}{{0,30}}\s)?({DATE})(?:印发)?\s*$", tail, re.MULTILINE)
    days = days or [day for text in signed[:1] for day, _, _ in find_dates(text)]
    return max(days, default=None), max(revisions, default=None)


def _labelled_start(lines: list[str]) -> date | None:
    own = (line for line in lines if "》" not in line or re.search("现予|现将|印发", line))
    found = [match[1] or match[2] for line in own for match in _STARTS.finditer(line)]
    with suppress(InvalidInput):  # 01/02/2025 could be either day
        return parse_date(found[-1]) if found else None
    return None


def _first_date(text: str) -> date | None:
    return next((day for day, _, _ in find_dates(text)), None)


def _matched(found: re.Match[str] | None) -> list[str]:
    return [found[0]] if found else []
