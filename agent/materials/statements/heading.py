"""What a statement says outside its rows: holder, account, period and totals."""

import datetime as dt
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from dateutil.relativedelta import relativedelta

from ....retrieval.dates import parse_date
from ....retrieval.errors import InvalidInput
from ..facts import Fact
from ..text import DAY, PHRASE, Cell, File, Line, Text, label, labelled
from . import cells
from .cells import Period
from .entries import currency
from .table import OPENING, Table, squeezed

_HOLDER = label(
    "户名|客户名称|客户姓名|姓名|单位名称|企业名称|公司名称|账户户名|户主|持卡人|开户人|用户"
    "|account holder|account holder name|customer name"
)
_ACCOUNT_NAME = label("账户名称|account name|name")  # at some banks a product or a nickname
_ACCOUNT = label("账号|卡号|账户|账户号|账户号码|account number|account no|account no.|account|a/c")
_START = label("起始日期|开始日期|起始时间|开始时间|起始日|起日|日期从|start date|from date|from")
_END = label(
    "终止日期|结束日期|截止日期|终止时间|结束时间|截止时间|截止日|止日|end date|to date|to"
)
_TIME = r"(?: ?\d\d:\d\d(?::\d\d)?)?\]?"
_RANGE = rf"(?P<start>{DAY}){_TIME}[ \t]{{0,4}}(?:-{{1,3}}|~|至|到|to)[ \t\[]{{0,4}}(?P<end>{DAY})"
_MONTH = r"(20\d\d)[-/.年](\d\d?)月?"
_MONTHS = rf"{_MONTH} ?(?:-{{1,3}}|~|至|到) ?{_MONTH}(?![-/.\d])"
_OURS = r"(?<!对方)(?<!对手)(?<!对方账)(?<!银行)(?<!机构)(?<!bank )(?<!branch )(?<!product )"
_NOT_PRINTED = "the file does not print it"
_WALLET = r"支付宝|微信|alipay|wechat"
_LABELS = (
    r"户名|[账卡]号$|名称$|姓名|日期|币种|[合总]计|总|笔数|余额|account|name|total|balance|period"
)


def notes(file: File, table: Table) -> Text:
    return Text(file, labelled(table.notes, _LABELS))


def holder(text: Text, table: Table) -> Fact[str]:
    found = text.find(
        "holder",
        str,
        *(
            rf"{_OURS}{name}(?<=[:\s\[])(?:account name:? ?)?(?P<v>{PHRASE})(?!:| name)"
            for name in (_HOLDER, _ACCOUNT_NAME)
        ),
        r"尊敬的 ?(?!客户|用户)(?P<v>[^\s:,]{2,40}?) ?(?:先生|女士)",
        r"兹证明:? ?(?P<v>[^\s(,]{2,40})",
    )
    for other in (_column(text.file, table, "holder"), _own_side(text.file, table)):
        found = found if found.value else other
    return found


def _own_side(file: File, table: Table) -> Fact[str]:
    """With a column each for payer and payee, the holder is the one name in every row."""
    section = table.sections[0]
    sides = [*section.header["payer"][:1], *section.header["payee"][:1]]
    pairs = [{row.cells[index] for index in sides} - {""} for row in section.rows]
    if any(len(pair) == 2 for pair in pairs) and len(common := set.intersection(*pairs)) == 1:
        first = section.rows[0].located()
        return _whole(file, next(cell for cell in first if cell.text in common), "holder")
    return Fact(unknown=_NOT_PRINTED)


def _whole(file: File, cell: Cell, name: str) -> Fact[str]:
    text = Text(file, [cell])
    return text.at(name, str, 0, len(text.key))


def account(text: Text, table: Table) -> Fact[str]:
    number = r"(?P<v>\d[\d*-]{2,30}(?: [\d*]{3,6}){0,5}|\*[\d*]{4,30}|[\w.*-]{1,40}@[\w.]{1,40})"
    found = text.find("account", str, rf"{_OURS}{_ACCOUNT}{number}")
    return found if found.value else _column(text.file, table, "account")


def _column(file: File, table: Table, role: str) -> Fact[str]:
    """Corporate exports repeat the holder in every row."""
    for section in table.sections:
        index = section.fullest(role)
        if index is not None and len(values := set(section.column(index))) == 1 and any(values):
            return _whole(file, section.rows[0].located()[index], role)
    return Fact(unknown=_NOT_PRINTED)


def period(text: Text) -> Period | None:
    """The stated period. Where each page states its own, all of them together."""
    apart = rf"{_START}(?P<start>{DAY})[\s\S]{{0,120}}?{_END}(?P<end>{DAY})"
    spans = []
    for pattern in (_RANGE, apart):
        for found in text.matches(pattern):
            spelled = [cells.split_time(found[end])[0] for end in ("start", "end")]
            with suppress(InvalidInput, KeyError):
                spans.append(_span(*spelled))
    for found in () if spans else text.matches(_MONTHS):
        with suppress(ValueError):
            first, last = (dt.date(int(found[at]), int(found[at + 1]), 1) for at in (1, 3))
            spans.append((first, last + relativedelta(day=31)))
    spans = [(start, end) for start, end in spans if start <= end]
    spans = [span for span in spans if all(day.year in cells.YEARS for day in span)]
    return (min(span[0] for span in spans), max(span[1] for span in spans)) if spans else None


def _span(start: str, end: str) -> Period:
    with suppress(InvalidInput):
        return parse_date(start), parse_date(end)
    known = cells.dates([start, end], None)
    return known[start], known[end]


def unit(text: Text) -> str:
    found = next(text.matches(r"单位: ?(?:人民币)?(万元|千元|分)"), None)
    return found[1] if found else ""


def stated_currency(text: Text) -> str:
    found = next(text.matches(rf"{label('币种|币别|货币|currency')}([^\s:]{{2,8}})"), None)
    return currency(found[1]) if found else ""


def is_wallet(text: Text, table: Table) -> bool:
    head = table.sections[0].header
    return bool(head["paid_with"] and head["flag"]) or (not head["balance"] and text.has(_WALLET))


def figures(line: Line, indexes: list[int]) -> Iterator[Decimal]:
    comma = cells.decimal_comma(line.cells)
    for index in indexes:
        with suppress(ValueError):
            if (value := cells.money(line.cells[index], comma)) is not None:
                yield value


def opening_balance(table: Table, oldest_first: bool) -> Decimal | None:
    """A balance brought forward, on a row of its own at the old end of the table."""
    section = table.sections[0 if oldest_first else -1]
    for line in section.summaries if section.rows else ():
        first, last = section.rows[0], section.rows[-1]
        before = line.sheet == first.sheet and line.number < first.number
        after = line.sheet == last.sheet and line.number > last.number
        carried = any(OPENING.fullmatch(squeezed(cell)) for cell in line.cells)
        if carried and (before if oldest_first else after):
            return next(figures(line, section.header["balance"]), None)
    return None
