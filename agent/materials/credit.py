"""The 简版 personal credit report, whose accounts are sentences."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Literal

from ...retrieval.dates import DATE, parse_date
from ...retrieval.errors import InvalidInput
from .codes import check_code
from .facts import Check, CreditAccount, CreditReport, Enquiry, Fact
from .text import CRISP, DAY, FIGURE, Text, day_after, yuan

_OPENS = (
    rf"(?P<date>{DATE})\s?,?\s?(?:(?P<lender>[^\d,。;][^,。;]{{1,60}}?)"
    r"(?:发放的|为[^,。]{0,20}授信|办理的|接收债权|进行[^,。]{0,8}代偿)|为[^。]{1,120}?(?:担保|还款责任))"
)
_FURNITURE = re.compile(r"第 ?\d+ ?页.{0,12}|\d{1,3} ?/ ?\d{1,3}")
_REASONS = (
    "贷款审批|信用卡审批|担保资格审查|贷后管理|本人查询|保前审查|保后管理|资信审查|融资审批|额度审批"
    "|异议核查|司法调查|公积金提取复核|特约商户实名审查|客户准入资格审查|法人代表[^审]{0,14}审查"
)
_ENQUIRIES = r"查询记录明细|^查询记录$|查询机构\s+查询原因|查询日期:[^\n]*查询原因"
_COUNTED = ("贷款审批", "信用卡审批", "担保资格审查")
_CURRENCIES = {"美元": "USD", "港": "HKD", "欧元": "EUR", "日元": "JPY", "英镑": "GBP"}


def read_credit_report(lines: Text) -> CreditReport:
    date = lines.dated("date", day_after("报告时间|报告日期|查询时间"))
    # Sentences wrap anywhere, and across pages.
    text = Text(lines.file, (c for c in lines.cells if not _FURNITURE.fullmatch(c.text)), wrap="")
    text.date, text.doubts = lines.date, lines.doubts
    accounts = list(_accounts(text))
    enquiries = list(_enquiries(lines))
    number = lines.number("number", "证件号码|身份证号码|身份证号")
    whole = _completeness(lines, text, accounts)
    owed = [account for account in accounts if account.type != "guarantee"]
    return CreditReport(
        file=text.file.name,
        sha256=text.file.sha256,
        checks=[
            whole,
            _enquiries_read(lines, enquiries),
            *([] if "*" in (number.value or "") else [check_code("number", number)]),
        ],
        name=lines.phrase("name", "姓名|被查询者姓名"),
        number=number,
        date=date,
        total_debt=_total(text, owed, whole),
        guaranteed=_total(text, [a for a in accounts if a.type == "guarantee"], whole),
        in_arrears=_arrears(text, owed, whole),
        accounts=accounts,
        enquiries=enquiries,
        enquiries_by_reason=Counter(enquiry.reason for enquiry in enquiries),
        doubts=text.doubts,
    )


def _accounts(text: Text) -> Iterator[CreditAccount]:
    end = next(text.matches("非信贷交易记录|机构查询记录明细"), None)
    opened = list(text.matches(_OPENS))
    headings = [
        (found.start(), found[1]) for found in text.matches("(从未|发生过)[^。,]{0,8}逾期过?的")
    ]
    stops = [*(found.start() for found in opened[1:]), len(text.key)]
    for found, stop in zip(opened, stops, strict=False):
        if end and found.start() < end.start():
            stop = min(stop, end.start())
        # An account runs to its last full stop: a heading may follow it.
        words = text.key[found.start() : stop]
        own = re.match(
            r"[^。]*(?:。\s?(?:截至|最近|当前|其中|余额|该|已|\d{4}年\d\d?月[^\d])[^。]*)*", words
        )
        above = bisect_left(headings, (found.start(), ""))
        span = slice(found.start(), found.start() + (own.end() if own else 0))
        yield _account(text, found, span, never_late=above > 0 and headings[above - 1][1] == "从未")


def _account(text: Text, found: re.Match[str], span: slice, never_late: bool) -> CreditAccount:
    words = "".join(text.key[span].split())

    def figure(name: str, *leads: str) -> Decimal | None:
        patterns = (rf"{lead}\s?(?P<v>{FIGURE})(?!\d*[年个])" for lead in leads)
        return text.find(name, yuan, *patterns, span=span).value

    def months(pattern: str) -> int:
        return int(match[1]) if (match := re.search(pattern, words)) else 0

    kind: Literal["loan", "card", "credit_line", "guarantee"] = "loan"
    if not found["lender"]:
        kind = "guarantee"
    elif re.search("贷记卡|信用卡", words):
        kind = "card"
    elif "授信" in words:
        kind = "credit_line"
    closed = re.search("已结清|已?销户|已转出", words) is not None and "未结清" not in words
    bad = re.search("呆账|代偿|接收债权", words) is not None
    balance = figure("balance", r"(?<!分期)余额[为:]?", "已使用额度", "已用额度")
    if balance is None and (closed or "未激活" in words):
        balance = Decimal("0.00")
    late: bool | None = None
    if (
        "当前有逾期" in words
        or figure("arrears", "逾期金额[为:]?", "当前逾期总?额")
        or (bad and not closed)
    ):
        late = True
    elif closed or never_late or re.search("当前无逾期|当前未逾期|未激活|从未.{0,3}逾期", words):
        late = False
    source = text.source(span.start, span.stop)
    if source.confidence < CRISP:
        text.doubt("balance", balance, "The scan is unclear, and no sum checks it.", source)
    lender = found.span("lender") if found["lender"] else None
    if bank := next(text.matches(r"在([^,。]{2,40}?)办理", span), None):
        lender = lender or bank.span(1)
    opened = None
    with suppress(InvalidInput):
        opened = parse_date(found["date"])
    return CreditAccount(
        type=kind,
        lender="".join(text.printed[slice(*lender)].split()) if lender else "",
        opened=opened,
        currency=next((c for name, c in _CURRENCIES.items() if f"({name}" in words), "CNY"),
        amount=figure(
            "amount", "发放的", "信用额度", "授信额度", "(?:责任|担保|代偿)金额", "金额为?"
        ),
        balance=balance,
        closed=closed,
        in_arrears=late,
        overdue_months=months(r"有(\d{1,2})个月处于逾期"),
        over_90_days_months=months(r"其中(\d{1,2})个月逾期超过90天"),
        bad_debt=bad,
        source=source,
    )


def _completeness(lines: Text, text: Text, accounts: list[CreditAccount]) -> Check:
    """An account missed would lower the debt, so every sign of one must be accounted for."""
    summary = next(lines.matches(r"^账户数((?:\s(?:\d{1,3}|-+)){1,6})$"), None)
    listed = sum(map(int, re.findall(r"\d+", summary[1]))) if summary else 0
    owed = sum(account.type != "guarantee" for account in accounts)
    signs = sum(1 for _ in text.matches(r"截至 ?\d{4} ?年 ?\d\d? ?月[^。]{0,40}?(?:余额|额度)"))
    if owed < max(listed, text.key.count("发放的")) or len(accounts) < signs:
        detail = "the report mentions more accounts than could be read"
    elif not accounts and not text.has("没有[^。]{0,10}信贷(?:交易)?(?:记录|信息)|无信贷"):
        detail = "no account could be read, and the report does not say that there is none"
    else:
        return Check(
            name="accounts", status="passed", detail=f"{len(accounts)} accounts were read."
        )
    return Check(name="accounts", status="unverified", detail=detail)


def _total(text: Text, accounts: list[CreditAccount], whole: Check) -> Fact[Decimal]:
    """The report gives foreign accounts in yuan too."""
    if whole.status != "passed":
        return Fact(unknown=whole.detail)
    current = [account for account in accounts if not account.closed]
    if unread := next((account for account in current if account.balance is None), None):
        return Fact(unknown="an open account's balance could not be read", source=unread.source)
    total = sum(filter(None, (account.balance for account in current)), Decimal("0.00"))
    return Fact(value=total, source=current[0].source if current else text.source(0, 1))


def _arrears(text: Text, accounts: list[CreditAccount], whole: Check) -> Fact[bool]:
    if late := next((account for account in accounts if account.in_arrears), None):
        return Fact(value=True, source=late.source)
    if whole.status != "passed":
        return Fact(unknown=whole.detail)
    if silent := next((account for account in accounts if account.in_arrears is None), None):
        return Fact(
            unknown="an open account does not say if it is in arrears", source=silent.source
        )
    return Fact(value=False, source=accounts[0].source if accounts else text.source(0, 1))


def _enquiries_read(lines: Text, enquiries: list[Enquiry]) -> Check:
    start = next(lines.matches(_ENQUIRIES), None)
    if start is None and not lines.has("(?:没有|无)[^。]{0,20}查询"):
        detail = "The report has no part on enquiries. Pages may be missing."
    elif start and len(enquiries) < len(
        list(lines.matches(rf"^(?:\d{{1,3}}\W{{1,2}})?{DAY}", slice(start.start(), None)))
    ):
        detail = "Some lines under the enquiries could not be read."
    else:
        return Check(name="enquiries", status="passed", detail=f"{len(enquiries)} were read.")
    return Check(name="enquiries", status="unverified", detail=detail)


def _enquiries(lines: Text) -> Iterator[Enquiry]:
    start = next(lines.matches(_ENQUIRIES), None)
    row = (
        rf"^(?:(?:编号:)?\d{{1,3}}[.、\s]\s?)?(?:查询日期:)?(?P<date>{DAY})\s*(?:查询机构:)?"
        rf"(?P<by>[^\n]{{0,60}}?)\s*(?:查询原因:)?(?P<reason>{_REASONS}|(?<=[\s:])[^\s:]+$)"
    )
    for found in lines.matches(row, slice(start.start(), None)) if start else ():
        known = re.search(_REASONS, lines.key[found.start() : found.end() + 40].partition("\n")[0])
        reason = known[0] if known else found["reason"]
        with suppress(InvalidInput):
            yield Enquiry(
                date=parse_date(found["date"]),
                by=lines.printed[slice(*found.span("by"))],
                reason=reason,
                counts=reason in _COUNTED or not known,
                source=lines.source(*found.span()),
            )
