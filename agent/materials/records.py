"""Company registry and court enforcement records."""

import re
from collections import defaultdict
from itertools import pairwise

from ...retrieval.errors import InvalidInput
from .characters import key
from .codes import check_code
from .facts import Enforcement, EnforcementCase, Fact, Registry
from .identity import COMPANY, ESTABLISHED, REPRESENTATIVE, credit_code
from .text import FIGURE, Text, day_after, field, label, yuan

STATUS = "登记状态|经营状态|企业状态|主体状态|营业状态"
CASE_NUMBER = r"[(\[〔]\d{4}[)\]〕] ?[^\s,。:]{0,12}执[^\s\d,。]{0,4} ?\d{1,8} ?号"

_LOOKED_UP = day_after("查询日期|查询时间|报告生成时间|生成时间|报告日期|打印日期")
_INACTIVE = (
    r"吊销|注销|撤销|停业|歇业|清算|关闭|解散|破产|除名|非正常|不正常|未开业"
    r"|revoked|dissolved|inactive|closed|deregistered|liquidat"
)
_ACTIVE = r"存续|在业|开业|在营|正常|在册|登记成立|仍注册|\bactive\b|in operation"
_MET = r"执行完毕|履行完毕|全部履行|已履行|已清偿|已结清|全部执行到位|satisfied|paid in full"
_UNMET = r"未|部分|终本|终结本次|中止|恢复|\bnot\b|unsatisfied|part"
_NONE = (
    r"未(?:查询?|检索|搜索|找)到|没有(?:查询?|找)到|未发现|暂无|查无"
    r"|无(?:相关|被?执行|失信)?(?:记录|信息|结果)|共 ?0 ?条"
)
_AMOUNT = label("执行标的|执行标的金额|标的金额|执行金额|未履行金额")
_PERSON = "被执行人姓名/名称|被执行人姓名|被执行人名称|失信被执行人|被执行人"
_NUMBER = "身份证号码/组织机构代码|证件号码|身份证号码|身份证号|统一社会信用代码|组织机构代码"
_CASE_STATUS = "案件状态|执行状态|状态|被执行人的履行情况|履行情况|结案方式"


def is_active(status: str) -> bool | None:
    """None for 迁出 or an unknown word, which say neither."""
    status = key(status)
    if re.search(_INACTIVE, status):
        return False
    return True if re.search(_ACTIVE, status) else None


def is_open(status: str) -> bool:
    """Only full performance closes a case: 终本 and a bare 结案 do not mean paid."""
    status = key(status)
    return not re.search(_MET, status) or re.search(_UNMET, status) is not None


def _active(printed: str) -> bool:
    if (active := is_active(printed)) is None:
        raise InvalidInput(f"{printed} does not say whether the company is active")
    return active


def _listed(printed: str) -> bool:
    if re.search(r"^[无否0]|暂无|未列入|未被列入|没有|已移出", printed):
        return False
    if re.search(r"^[有是1-9]|列入|异常|未按|无法联系", printed):
        return True
    raise InvalidInput(f"{printed} does not say whether the company is listed")


def read_registry(text: Text) -> Registry:
    date, number = text.dated("date", _LOOKED_UP), credit_code(text)
    status = rf"{field(STATUS)}(?P<v>[^\t\n:。; ]{{2,30}})"
    return Registry(
        file=text.file.name,
        sha256=text.file.sha256,
        checks=[check_code("code", number)],
        name=text.phrase("name", COMPANY),
        code=number,
        representative=text.phrase("representative", REPRESENTATIVE),
        established=text.day("established", ESTABLISHED),
        status=text.find("status", str, status),
        active=text.find("active", _active, status),
        abnormal=text.find(
            "abnormal",
            _listed,
            r"经营异常(?:名录)?(?:信息|状态)?[:\s]{1,4}(?P<v>[^\t\n]{1,30})",
            r"(?P<v>(?:暂无|未被?|已被?|被)列入)经营异常",
        ),
        date=date,
        doubts=text.doubts,
    )


def read_enforcement(text: Text) -> Enforcement:
    date = text.dated("date", _LOOKED_UP)
    name = text.phrase("name", "查询对象|被查询人|查询姓名|姓名|名称")
    name = name if name.value else text.phrase("name", _PERSON)
    number = text.number("id_number", _NUMBER)
    cases = [_case(text, span, name, number) for span in _spans(text)]
    if not cases and (not text.has(_NONE) or text.has(rf"{_AMOUNT}¥?[1-9]")):
        raise InvalidInput("it lists no case that can be read, nor says that none was found.")
    return Enforcement(
        file=text.file.name,
        sha256=text.file.sha256,
        name=name,
        id_number=number,
        date=date,
        cases=cases,
        doubts=text.doubts,
    )


def _spans(text: Text) -> list[slice]:
    """Each case's text. It starts as many lines above its number as the first case does."""
    numbers = [found.start() for found in text.matches(rf"{field('案号|执行案号')}\S")]
    numbers = numbers or [found.start() for found in text.matches(CASE_NUMBER)]
    if not numbers:
        return []
    # The label that opens the first case opens every case.
    opening = rf"{field(_PERSON)}|{field('执行法院')}|{field('立案时间|立案日期')}"
    places: dict[str, list[int]] = defaultdict(list)
    for found in text.matches(opening):
        places[found[0]].append(found.start())
    fits = (at for at in places.values() if len(at) == len(numbers) and at[0] < numbers[0])
    starts = next(fits, numbers)
    return [slice(start, end) for start, end in pairwise([*starts, len(text.key)])]


def _case(text: Text, span: slice, name: Fact[str], number: Fact[str]) -> EnforcementCase:
    person, card = text.phrase("name", _PERSON, span), text.number("id_number", _NUMBER, span)
    status = text.find("status", str, rf"{field(_CASE_STATUS)}(?P<v>[^\t\n]{{2,30}})", span=span)
    amount = rf"{_AMOUNT}(?:¥|人民币)?(?P<v>{FIGURE}万?)"

    def marked(words: str) -> bool:
        said = rf"(?<![无未非])(?<!未被)(?<!解除)(?:{words})(?![^\t\n:]{{0,8}}[:\t] ?[否无未])"
        return text.has(said, span) or text.has(rf"\A[^\n]{{0,20}}(?:{words})")

    return EnforcementCase(
        number=text.find(
            "number", str, rf"(?P<v>{CASE_NUMBER})", rf"{field('案号')}(?P<v>\S+)", span=span
        ),
        name=person if person.value else name,
        # The number looked up says nothing of a case that names someone else.
        id_number=card if card.value or person.value not in (None, name.value) else number,
        court=text.phrase("court", "执行法院|法院", span),
        filed=text.day("filed", "立案时间|立案日期", span),
        amount=text.find("amount", yuan, amount, span=span),
        status=status,
        open=is_open(status.value or ""),
        dishonest=marked("失信"),
        spending_limited=marked("限制高?消费"),
    )
