"""Business licences and ID cards."""

import datetime as dt

from ...retrieval.dates import parse_date
from .codes import birth_date, check_code, valid_id
from .facts import Check, Fact, IdCard, Licence, Status
from .text import DAY, PHRASE, Text, code, day_after, label, yuan

CREDIT_CODE = "统一社会信用代码|社会信用代码|信用代码|注册号"
COMPANY = "名称|企业名称|公司名称|单位名称|字号名称|市场主体名称"
REPRESENTATIVE = "法定代表人|经营者|负责人|执行事务合伙人|投资人|法人代表"
ESTABLISHED = "成立日期|注册日期|成立时间|设立日期"

_FOREVER = "长期|永久|无固定期限|不约定期限"
_USCC = r"(?<![0-9a-z])(?P<v>[159y][1-9]\d{6}[0-9a-z]{10})(?![0-9a-z])"
_CAPITAL = (
    r"(?:人民币)?(?P<v>[\d零壹贰叁肆伍陆柒捌玖拾][\d,. 零壹贰叁肆伍陆柒捌玖拾佰仟万亿]{0,30})"
    r"(?:[元圆]|人民币|$|\t)"
)
_ADDRESS = r"(?P<v>[^\n]+(?:\n(?!公民|身份|签发|有效|中华|居民|\d{17})[^\n:]+){0,2})"
_CARD_DAY = r"(?:19|20)\d\d[ \t]{0,3}年?[ \t]{0,3}\d\d?[ \t]{0,3}月[ \t]{0,3}\d\d?[ \t]{0,3}日"


def printed_field(text: Text, name: str, words: str) -> Fact[str]:
    """On a card or licence no colon follows a label, and OCR may lose the gap as well."""
    found = text.phrase(name, words)
    glued = rf"(?:^|\t)(?>{label(words)})(?P<v>{PHRASE})(?!:)"
    return found if found.value else text.find(name, str, glued)


def credit_code(text: Text) -> Fact[str]:
    found = text.number("code", CREDIT_CODE)
    return found if found.value else text.find("code", code, _USCC)


def read_licence(text: Text) -> Licence:
    text.dated("date", day_after("核准日期|发照日期"), rf"(?:^|登记机关\s?)(?P<v>{DAY})$")
    number = credit_code(text)
    return Licence(
        file=text.file.name,
        sha256=text.file.sha256,
        checks=[check_code("code", number)],
        name=printed_field(text, "name", COMPANY),
        code=number,
        type=printed_field(text, "type", "类型|企业类型|公司类型|主体类型"),
        representative=printed_field(text, "representative", REPRESENTATIVE),
        capital=text.find("capital", yuan, label("注册资本|注册资金|出资额") + _CAPITAL),
        established=text.day("established", ESTABLISHED),
        expires=_expiry(text, "营业期限|经营期限|合伙期限"),
        address=printed_field(text, "address", "住所|经营场所|主要经营场所|营业场所|地址"),
        doubts=text.doubts,
    )


def _expiry(text: Text, words: str) -> Fact[dt.date]:
    def read(printed: str) -> dt.date:
        return dt.date.max if printed in _FOREVER else parse_date(printed)

    start = rf"(?:自?{DAY}\s?(?:-{{1,2}}|至|到|~|一)\s?)"
    return text.find(
        "expires",
        read,
        rf"{label(words)}{start}(?P<v>{DAY}|{_FOREVER})",
        rf"{label(words)}(?P<v>{_FOREVER})",
        rf"{label(words)}至:?\s?(?P<v>{DAY}|{_FOREVER})",
    )


def read_id_card(text: Text) -> IdCard:
    number = text.number("number", "公民身份号码|身份证号码|身份证号|身份号码")
    if not number.value:
        number = text.find("number", code, r"(?<!\d)(?P<v>\d{17}[\dx])(?!\d)")
    sex = text.find("sex", str, label("性别") + "(?P<v>[男女])")
    born = text.find("born", _card_day, rf"{label('出生|出生日期')}(?P<v>{_CARD_DAY}|{DAY})")
    checks = [check_code("number", number)]
    if number.value and valid_id(number.value):
        encoded = "男" if int(number.value[16]) % 2 else "女"
        checks += _fits("birth_date", born.value, birth_date(number.value), text.scanned)
        checks += _fits("sex", sex.value, encoded, text.scanned)
    return IdCard(
        file=text.file.name,
        sha256=text.file.sha256,
        checks=checks,
        name=printed_field(text, "name", "姓名"),
        number=number,
        sex=sex,
        born=born,
        address=text.find(
            "address", lambda printed: "".join(printed.split()), label("住址") + _ADDRESS
        ),
        expires=_expiry(text, "有效期限|有效期"),
        doubts=text.doubts,
    )


def _card_day(printed: str) -> dt.date:
    return parse_date("".join(printed.split()))


def _fits(name: str, printed: object, encoded: object, scanned: bool) -> list[Check]:
    if printed is None:
        return []
    status: Status = "passed" if printed == encoded else "unverified" if scanned else "failed"
    fits = "fits" if printed == encoded else "does not fit"
    detail = f"The printed {name.replace('_', ' ')} {fits} the number."
    return [Check(name=name, status=status, detail=detail)]
