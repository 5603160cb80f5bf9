"""What each column of a statement means, from its heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ....retrieval.text import HAN
from ..characters import key

_IN = "收入|存入|转入|贷方|入账|进账|收款|来账|汇入|存款|增加|收方|贷记"
_OUT = "支出|支取|取出|转出|借方|出账|付款|往账|汇出|取款|提取|提款|减少|付方|借记|付出"
_OTHER = "对方|对手|他方|往来|收付款?[方人]|收款?/付款?[方人]|收\\(付\\)|付款?/收款?[方人]|交易对象"
_SIDE = r"(?:.{0,4}[额数])?(?:\(.*\)|\))?$"  # so not 收款行 or 入账账号
_NUMBER = "账号|卡号|账户$|账户号"

# The first pattern that fits gives the role. Of two columns with one role, the earlier rule wins.
_CHINESE = [
    ("ignored", "上[笔次期日]余额|(?<![当目])前余额|期初|昨日|冻结|积分|笔数|汇率|利率|存期|起息"
                "|到期|打印|修改"),
    ("balance", "^(?!.*可用).*(?:余额|结余|结存)"),
    ("balance", "余额"),
    ("fee", "^(?:手续费|服务费)"),
    ("flag", "^(?:借/?贷|贷/?借|收/?[支付]|[支付]/?收|进/?出|出/?入账?|存/?取|来/?往账?|增/?减)"
             "(?:/其他|标[志识记]位?|方向|类[型别]|状态|别)?$|方向|^收入/?支出(?:标[志识]|类型)?$"),
    ("currency", "币[种别]|货币"),
    ("paid_with", "^(?:支付|付款|收/付款|收付款)方式"),
    ("memo", "^摘要代?码$"),  # most banks print the words here, not a code
    ("ignored", "开户|行名|行号|银行$|行别|机构|网点|柜员|操作员|渠道|地区|国家|钞|储种|凭证|场所"
                "|流水号|单号|日志|序号|编号|交易号|交易码|代码|传票|终端|来源地|成功退款|账户类型"),
    ("party", f"(?:{_OTHER}).*(?:名|信息|单位)"),
    ("party_account", f"(?:{_OTHER}).*(?:{_NUMBER})"),
    ("party", f"{_OTHER}|商户名|^商户$"),
    ("payer_account", f"^(?:付款|汇款|转出|付方).*(?:{_NUMBER})"),
    ("payee_account", f"^(?:收款|转入|收方).*(?:{_NUMBER})"),
    ("payer", "^(?:付款|汇款|转出|付)(?:[人方]|户名|单位|账户名)(?!.*额)"),
    ("payee", "^(?:收款|转入|收)(?:[人方]|户名|单位|账户名)(?!.*额)"),
    ("date", "^(?:交易|发生)(?:日|时间|创建时间)"),
    ("date", "日期|时间|^(?:记账|入账|会计|账务|工作)日|时刻"),
    ("amount", f"(?:{_IN}|收|存|贷).{{0,4}}(?:{_OUT})|(?:{_OUT}|支|借).{{0,4}}(?:{_IN})"
               "|收/?支金额"),
    ("in", f"^(?:记账|本币|人民币).*(?:{_IN})"),
    ("out", f"^(?:记账|本币|人民币).*(?:{_OUT})"),
    ("entered", "^入账金额"),
    ("in", f"(?:{_IN}){_SIDE}|^[收贷存入]$|\\([收贷]\\)|^贷金额"),
    ("out", f"(?:{_OUT}){_SIDE}|^[支借取付出]$|\\([支付借]\\)|^借金额"),
    ("amount", "^(?:记账|本币|人民币).*额"),
    ("amount", "金额|发生额|交易额|数额|变动额"),
    ("status", "状态|交易结果"),
    ("holder", "户名|账户名|客户名|姓名|单位名称"),
    ("account", f"{_NUMBER}"),
    ("memo", "摘要|附言|备注|用途|说明|类型|种类|分类|名称|详情|描述|商品|方式"
             "|留言|注释|现转|事由"),
]  # fmt: skip
_ENGLISH = [
    ("balance", r"^(?!.*(?:available|opening|previous)).*\bbal(?:ance)?\b"),
    ("balance", "available bal"),
    ("flag", r"^(?:dr ?/? ?cr|cr ?/? ?dr|d ?/? ?c|c/d|in/out|debit/credit|credit/debit)"
             r"(?: flag| mark)?$|direction|indicator"),
    ("ignored", r"\b(?:branch|channel|che(?:ck|que)|serial|sort code|id|rate|opening|previous)\b"),
    ("date", r"^(?:transaction|trans\.?|txn|tran|trade)? ?(?:date|time)"),
    ("date", r"date\b|\btime\b|^posted$"),
    ("currency", r"^(?:\w+ )?(?:currency|ccy)$"),
    ("fee", "^fees?$"),
    ("amount", r"(?:debit|withdrawal)s?/(?:credit|deposit)|(?:credit|deposit)s?/(?:debit|withdr)"),
    ("in", r"\b(?:credits?|deposits?|in|inflows?|receipts?|income|received|cr|lodge?ments?)\b"),
    ("out", r"\b(?:debits?|withdraw\w*|out|outflows?|payments|payment$|expenses?|spent|dr)\b"),
    ("amount", r"\bam(?:oun)?t\b|^value$"),
    ("party_account", r"(?:counter|opposite|other|beneficiary).*(?:account|acc|a/c)(?!.*name)"),
    ("party", r"counter ?party|other party|pay[ae][er] ?/|/ ?pay[ae][er]|merchant|^name$|opposite"),
    ("payer", "payer|remitter|sender"),
    ("payee", "payee|beneficiary|recipient"),
    ("status", "status|^state$"),
    ("holder", "(?:account|customer) (?:name|holder)"),
    ("account", r"account|a/c|\bcard\b"),
    ("memo", "descri|detail|particular|narrat|memo|remark|type|reference|purpose|summary|note"),
]  # fmt: skip
_RULES = [
    [(role, re.compile(pattern)) for role, pattern in rules] for rules in (_CHINESE, _ENGLISH)
]
_HAS_HAN = re.compile(f"[{HAN}]")
_UNIT = re.compile(r"\((?:单位:?)?[+-]?(?:人民币)?(?:万?元|千元|分)?\)|\[\]|[#*:.']")
_LONGEST = 60


@lru_cache(maxsize=2048)
def meaning(heading: str) -> tuple[str, int]:
    """The role of a heading, empty if it has none, and its rank within the role."""
    text = " ".join(key(heading).split())
    if len(text) > _LONGEST or re.search(r"\d{3}|:\s?\S.*[^)]$", text):
        return "", 0
    chinese = _HAS_HAN.search(text) is not None
    if chinese:
        text = _UNIT.sub("", re.sub(r"[a-z]+(?:/[a-z]+)*|\s", "", text)).strip("/-")
    else:
        text = re.sub(r"\(.*\)", "", text.replace("_", " ")).strip(" #")
    for rank, (role, pattern) in enumerate(_RULES[not chinese]):
        if pattern.search(text):
            return role, rank
    return "", 0


@dataclass
class Header:
    headings: list[str]
    columns: dict[str, list[int]]  # by role, likeliest first; "" holds the unknown ones

    def __getitem__(self, role: str) -> list[int]:
        return self.columns.get(role, [])

    @cached_property
    def amounts(self) -> list[int]:
        return self["amount"] + self["in"] + self["out"]


def header(cells: Sequence[str]) -> Header | None:
    """The row as a statement's header, if it names a date and some money."""
    columns: dict[str, list[int]] = {}
    for index in sorted(range(len(cells)), key=lambda index: meaning(cells[index])[1]):
        columns.setdefault(meaning(cells[index])[0], []).append(index)
    # 入账金额 is money in beside 出账金额, and otherwise the amount as booked.
    role = "in" if "out" in columns and "in" not in columns else "amount"
    if entered := columns.pop("entered", []):
        columns[role] = entered + columns.get(role, [])
    # 收入/支出 marks the direction beside an amount, and is otherwise the signed amount.
    if not {"amount", "in", "out"} & columns.keys() and {"flag", "balance"} <= columns.keys():
        columns["amount"] = columns.pop("flag") if "支出" in cells[columns["flag"][0]] else []
    if "date" in columns and (columns.get("amount") or {"in", "out"} <= columns.keys()):
        return Header(list(cells), columns)
    return None


def stacked(upper: Sequence[str], lower: Sequence[str]) -> Header | None:
    """A header of two rows, such as 发生额 over 借方 and 贷方."""
    if any(char.isdigit() for cell in lower for char in cell):
        return None
    joined, above = [], ""
    for index in range(max(len(upper), len(lower))):
        top, bottom = (row[index] if index < len(row) else "" for row in (upper, lower))
        above = top or (above if bottom else "")
        joined.append(
            above if above == bottom else f"{above.removesuffix('信息')} {bottom}".strip()
        )
    return header(joined)
