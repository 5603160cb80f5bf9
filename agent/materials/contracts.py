"""Contracts: parties, amount and dates."""

import re
from decimal import Decimal
from functools import partial

from ...retrieval.dates import parse_date
from .codes import check_code
from .facts import Contract, Fact
from .invoices.checks import agree
from .text import CODE, DAY, FIGURE, PHRASE, WORDS, Text, code, day_after, label, yuan

TITLE = r"^[^\n\t:,。]{0,40}(?:合 ?同|协 ?议|\bcontract|\bagreement) ?书?(?:\([^\n)]{1,12}\))?$"
_BUYER = (
    "买方|买受人|购买方|购货方|采购方|需方|订货方|委托方|委托人|发包方|发包人|承租方|承租人|定作方"
    "|buyer|purchaser|customer"
)
_SELLER = (
    "卖方|出卖人|销售方|供货方|供应商|供方|受托方|受托人|承包方|承包人|出租方|出租人|承揽方|服务方"
    "|seller|supplier|vendor"
)
_SIGNED = "签订日期|签订时间|签署日期|签约日期|签约时间|订立日期|signing date|signed on"
_NUMBER = label("合同编号|合同号|协议编号|contract no.|contract no|contract number")
# From the surest name for the whole price to the least.
_TOTALS = (
    "合同(?:含税)?总(?:金额|价款?|额)|含税总(?:金额|价款?)|价税合计"
    "|total contract (?:price|amount|value)",
    "(?:成交|交易|转让|购[房车]|房屋)(?:总?价[款格]?|总?金额|总额)",
    "合同(?:金额|价款?|价格)|[借贷]款(?:金额|本金)|contract (?:price|amount|value|sum)",
    "总(?:金额|价款?|额|计|费用)|合计|total (?:price|amount)",
)
_NUMERAL = r"¥\d零壹贰叁肆伍陆柒捌玖拾"
_LEAD = (
    rf"(?!的|之|\s?×)(?:\([^()\n]{{1,20}}\)|[^\n。;%({_NUMERAL}]){{0,24}}?(?=[{_NUMERAL}]|rmb|cny)"
)
_NOT_THE_PRICE = r"不含税|未税|超过|[低高少大小]于|达到|违约|exceed"
_SIZED = rf"{FIGURE}(?: ?[万亿])?"
_FIGURES = rf"(?:(?:¥|rmb|cny|人民币) ?(?P<a>{_SIZED})|(?P<b>{_SIZED}) ?(?:元|yuan))"
_IN_WORDS = rf"(?={WORDS})(?=[^\s,。()]{{0,30}}[元圆])(?P<v>{WORDS})"
_TERM = (
    r"(?:期限|有效期|租期|工期|服务期|\bterm\b)[^\n。]{0,40}?"
    rf"(?P<start>{DAY})\s?(?:起|开始)?,?\s?(?:至|到|-|~|to|until|through)\s?(?P<end>{DAY})"
)


def read_contract(text: Text) -> Contract:
    signed = text.dated(
        "signed",
        day_after(_SIGNED),
        rf"于 ?(?P<v>{DAY})[^\n。]{{0,20}}(?:签订|签署|订立)",
        rf"(?:made|entered into|dated)(?: on| as of)? (?P<v>{DAY})",
        rf"(?<![^\s])(?:日 ?期|date):\s?(?P<v>{DAY})",
    )
    party_a = _party(text, "party_a", "甲方|party a")
    party_b = _party(text, "party_b", "乙方|party b")
    buyer, seller = _party(text, "buyer", _BUYER), _party(text, "seller", _SELLER)
    amount, words = _amount(text)
    start = text.day("start", "生效日期|起始日期|effective date")
    end = text.day("end", "有效期至|到期日|终止日期|expiry date")
    if term := next(text.matches(_TERM), None):
        start, end = (text.at(name, parse_date, *term.span(name)) for name in ("start", "end"))
    checks = [
        check_code("code", text.at("code", code, *found.span("v")))
        for found in text.matches(rf"{label('统一社会信用代码|身份证号|身份证号码')}(?P<v>{CODE})")
    ]
    if words is not None:
        what = "The amount in words and in figures"
        checks.insert(0, agree("amount_in_words", what, words, amount.value, text.scanned))
    return Contract(
        file=text.file.name,
        sha256=text.file.sha256,
        checks=checks,
        title=text.find("title", str, rf"(?P<v>{TITLE})"),
        number=text.find(
            "number",
            str,
            rf"{_NUMBER}(?<=[:\s])(?P<v>[^\s,;。]{{2,40}}?)(?=[\s,;。]|$|签订|[甲乙]方)",
            r"^编 ?号: ?(?P<v>[^\s,;。]{2,40})",
        ),
        party_a=party_a if party_a.value else buyer,
        party_b=party_b if party_b.value else seller,
        buyer=buyer,
        seller=seller,
        amount=amount,
        signed=signed,
        start=start,
        end=end,
        doubts=text.doubts,
    )


def _party(text: Text, name: str, roles: str) -> Fact[str]:
    """甲方(买方):X, 买方(以下简称甲方):X, or X(以下简称甲方)."""
    role = "|".join(word if word.isascii() else " ?".join(word) for word in roles.split("|"))
    note = r"(?: ?\([^()\n]{1,20}\))?"
    value = rf"[ \t]*(?::\s?|\t)(?![(_]|盖章|签字|[甲乙]方)(?P<v>{PHRASE})(?!:)"
    called = r"\((?:以下|下)?[简统]?称?[ \"“]{0,2}"
    return text.find(
        name,
        _name,
        rf"(?:{role})(?:名称)?{note}{note}{value}",
        rf"\([^()\n]{{0,8}}(?:{role})[^()\n]{{0,8}}\){value}",
        rf"(?:^|[\s:,与和由])(?P<v>[^\s:,。与由]{{4,40}}?) ?{called}(?:{role})",
    )


def _name(printed: str) -> str:
    return re.split(r"\s?[(（](?:以下|下称|简称|盖章|公章|签|[甲乙买卖]方|the |herein)", printed)[0]


def _amount(text: Text) -> tuple[Fact[Decimal], Decimal | None]:
    """The price in figures, and what its sentence gives in words."""
    for names in _TOTALS:
        for found in text.matches(rf"(?<!不含税)(?<!未税)(?:{names}){_LEAD}"):
            sentence = re.split("[\n。;]", text.key[found.end() : found.end() + 90])[0]
            span = slice(found.start(), found.end() + len(sentence))
            if re.search(_NOT_THE_PRICE, found[0]) or text.has(r"美元|港[币元]|欧元|usd|\$", span):
                continue
            words = text.find("amount", yuan, _IN_WORDS, span=span)
            figures = next(text.matches(_FIGURES, span), None)
            between = text.key[found.end() : figures.start()] if figures else ""
            if figures and not re.search(r"\d|其中|预付|定金|税额", between):
                place = figures.span("a" if figures["a"] else "b")
                return text.at("amount", yuan, *place), words.value
            unit, bare = re.search(r"(万?)元\)", found[0]), re.match(FIGURE, sentence)
            if unit and bare:  # 合同金额(万元):50
                read = partial(_in_unit, unit[1])
                return text.at("amount", read, found.end(), found.end() + bare.end()), words.value
            if words.value is not None:
                return words, None
    return Fact(unknown="no total price in yuan was found"), None


def _in_unit(unit: str, printed: str) -> Decimal:
    return yuan(printed + unit)
