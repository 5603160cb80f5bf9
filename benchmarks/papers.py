"""The files that an invented applicant hands in, and what the outside sources hold on them."""

import json
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

import cn2an

from .applicants import APPLIED, SIGNED, Applicant

SUPPLIER, SUPPLIER_CODE = "云岫市澜序精密机械有限公司", "91990100MA0T103750"
FORMS = ("申请表.toml", "申请表.csv", "申请表.txt", "application.json", "application.yaml")


def papers(a: Applicant, form: str = FORMS[0]) -> dict[str, bytes]:
    files = [
        ("form", form, _form(a, form)),
        ("id_card", "身份证.txt", _id_card(a)),
        ("statement", "银行流水.csv", _statement(a)),
        ("credit_report", "信用报告.txt", _credit_report(a)),
    ]
    if a.company:
        files += [("licence", "营业执照.txt", _licence(a)), ("contract", "合同.txt", _contract(a))]
        files += [("invoice", name, text) for name, text in _invoices(a)]
    return {name: text.encode() for kind, name, text in files if kind != a.absent}


def records(a: Applicant) -> dict[str, dict[str, Any]]:
    """By kind of source."""
    person = {"customer": a.customer, "id_number": a.id_number, "name": a.name}
    loan = {"product": "云易贷", "balance": "100", "overdue_days": int(a.arrears == "account")}
    asked = [{"date": str(day), "reason": "贷款审批"} for day in a.enquiries]
    owed = {"total_debt": _yuan(a.debt), "in_arrears": a.arrears == "bureau"}
    found: dict[str, dict[str, Any]] = {
        "account": {"customer": a.customer, "name": a.name, "status": "正常", "loans": [loan]},
        "bureau": person | owed | {"enquiries": asked},
    }
    if a.court:
        found["courts"] = person | {"cases": [{"number": "（2026）云01执9号", "status": a.court}]}
    if a.company:
        company = {"credit_code": a.credit_code, "name": a.company}
        found |= {"registry": company | {"status": a.status}, "tax": company | {"arrears": "0"}}
    return found


def _yuan(fen: int, grouped: bool = False) -> str:
    return format(Decimal(fen) / 100, ",.2f" if grouped else ".2f")


def _in_words(fen: int) -> str:
    return "（负数）" * (fen < 0) + str(cn2an.an2cn(_yuan(abs(fen)), "rmb"))


def _day(day: date) -> str:
    return f"{day.year}年{day.month}月{day.day}日"


def _form(a: Applicant, name: str) -> str:
    fields = [
        ("客户号", "customer", a.customer),
        ("姓名", "name", a.name),
        ("身份证号", "id_number", a.id_number),
        ("产品", "product", a.product),
        ("申请金额", "amount", _yuan(a.amount).removesuffix(".00")),
        ("期限（月）", "term_months", str(a.term)),
        ("用途", "purpose", a.purpose),
        ("月收入", "monthly_income", _yuan(a.declared).removesuffix(".00")),
        ("现有月供", "monthly_repayments", _yuan(a.repayments).removesuffix(".00")),
        ("企业名称", "company", a.company),
        ("征信授权", "consent", "是" if name.startswith("申") else "yes"),
        ("申请日期", "date", str(APPLIED)),
    ]
    pairs = {zh if name.startswith("申") else en: value for zh, en, value in fields if value}
    suffix = name.rpartition(".")[2]
    if suffix == "json":
        return json.dumps(pairs, ensure_ascii=False, indent=2) + "\n"
    line = {"toml": '"{}" = "{}"', "csv": "{},{}", "txt": "{}：{}", "yaml": "{}: {}"}[suffix]
    return "".join(line.format(*pair) + "\n" for pair in pairs.items())


def _id_card(a: Applicant) -> str:
    return f"""中华人民共和国居民身份证
姓名 {a.name_on_card or a.name}
性别 {"男" if a.serial % 2 else "女"} 民族 汉
出生 {_day(a.born)}
住址 云岫市青禾区栖梧路1号
公民身份号码 {a.id_number}
有效期限 2024.01.01-2044.01.01
"""


def _statement(a: Applicant) -> str:
    """Among the income lie a loan, a refund, a redemption and the applicant's own money."""
    memo, payer = ("货款", "云岫市晴川百货有限公司") if a.company else ("代发工资", SUPPLIER)
    rows = [
        (date(2026, 2, 3), "跨行转入", 3_000_000, a.name),
        (date(2026, 3, 16), "贷款发放", 2_000_000, "云岫消费金融有限公司"),
        (date(2026, 4, 22), "消费退款", 26_800, "晴川商城"),
        (date(2026, 5, 7), "理财赎回", 1_500_000, "云岫理财有限公司"),
    ]
    for month, swing in enumerate((3, -3, 1, -1, 2, -2), 1):
        rows.append((date(2026, month, 10), memo, a.income + swing * (a.income // 100), payer))
        rows.append((date(2026, month, 14), "消费", -(a.income // 5 + month * 1357), "晴川商城"))
        if a.repayments:
            rows.append((date(2026, month, 20), "贷款还款", -a.repayments, "云岫银行"))
    balance = 1_000_000 + 6 * a.repayments
    lines = [
        f"户名：{a.name},账号：6299000000{int(a.customer[1:]):06}",
        "起止日期：2026-01-01 至 2026-06-30",
        "交易日期,摘要,收入,支出,余额,对方户名",
    ]
    for index, (day, memo, fen, party) in enumerate(sorted(rows)):
        balance += fen + (500_000 if a.tampered and index == 8 else 0)
        sides = f"{_yuan(fen)}," if fen > 0 else f",{_yuan(-fen)}"
        lines.append(f"{day},{memo},{sides},{_yuan(balance)},{party}")
    return "\n".join(lines) + "\n"


def _credit_report(a: Applicant) -> str:
    now = "当前有逾期" if a.arrears == "report" else "当前无逾期"
    past = "最近5年内有2个月处于逾期状态，没有发生过90天以上逾期。" * a.was_overdue
    asked = [(day, "贷款审批") for day in a.enquiries] + [(date(2026, 6, 12), "贷后管理")]
    listed = "\n".join(
        f"{n} {_day(day)} 云岫银行 {why}" for n, (day, why) in enumerate(sorted(asked)[::-1], 1)
    )
    return f"""个人信用报告
报告编号：2026070200001 报告时间：2026-07-02 10:00:00
姓名：{a.name} 证件类型：身份证 证件号码：{a.id_number}
信贷记录
1.2025年5月6日云岫银行发放的{a.debt // 50 + 10_000:,}元（人民币）其他个人消费贷款，\
2028年5月6日到期。截至2026年6月，余额{_yuan(a.debt, True).removesuffix(".00")}，{now}。{past}
2.2021年2月1日云岫银行发放的50,000元（人民币）其他个人消费贷款，2023年2月已结清。
查询记录
机构查询记录明细
编号 查询日期 查询机构 查询原因
{listed}
个人查询记录明细
1 2026年7月2日 本人 本人查询（互联网个人信用信息服务平台）
"""


def _licence(a: Applicant) -> str:
    return f"""营业执照
统一社会信用代码：{a.credit_code}
名称：{a.company}
类型：有限责任公司
法定代表人：{a.name}
注册资本：壹佰万元整
成立日期：2016年4月18日
营业期限：2016年4月18日至长期
住所：云岫市青禾区栖梧路18号
"""


def _contract(a: Applicant) -> str:
    return f"""设备采购合同
合同编号：LX-2026-031
甲方（买方）：{a.company}
乙方（卖方）：{SUPPLIER}
第一条 合同总金额为人民币{_yuan(a.contract, True)}元（大写：{_in_words(a.contract)}）。
第二条 合同期限自{_day(SIGNED)}起至2026年12月31日止。
签订日期：{_day(SIGNED)}
"""


def _invoices(a: Applicant) -> Iterator[tuple[str, str]]:
    first = a.invoiced * 3 // 5
    yield "发票1.xml", _invoice(a, 1, first)
    yield "发票2.xml", _invoice(a, 2, a.invoiced - first)
    if a.duplicated:  # saved a second time, so its bytes differ
        yield "发票1（副本）.xml", _invoice(a, 1, first).replace("\n", "\n ")
    if a.reversed_too:
        yield "发票3.xml", _invoice(a, 3, a.contract // 3)
        yield "发票4（红字）.xml", _invoice(a, 4, -(a.contract // 3))


def _invoice(a: Applicant, serial: int, total: int) -> str:
    net = round(total / Decimal("1.13"))
    number = f"269920000000004705{serial:02}"
    remark = f"被红冲蓝字数电发票号码：{int(number) - 1}" if total < 0 else ""
    buyer = "云岫市远帆物流有限公司" if a.other_buyer and serial == 2 else a.company
    return f"""<?xml version="1.0" encoding="utf-8"?>
<EInvoice>
<Header><EIid>{number}</EIid><InherentLabel>
<InIssuType><LabelCode>{"N" if total < 0 else "Y"}</LabelCode></InIssuType>
<GeneralOrSpecialVAT><LabelName>普通发票</LabelName></GeneralOrSpecialVAT>
</InherentLabel></Header>
<EInvoiceData>
<SellerInformation><SellerIdNum>{SUPPLIER_CODE}</SellerIdNum>
<SellerName>{SUPPLIER}</SellerName></SellerInformation>
<BuyerInformation><BuyerIdNum>{a.credit_code}</BuyerIdNum>
<BuyerName>{buyer}</BuyerName></BuyerInformation>
<BasicInformation><TotalAmWithoutTax>{_yuan(net)}</TotalAmWithoutTax>
<TotalTaxAm>{_yuan(total - net)}</TotalTaxAm>
<TotalTax-includedAmount>{_yuan(total)}</TotalTax-includedAmount>
<TotalTax-includedAmountInChinese>{_in_words(total)}</TotalTax-includedAmountInChinese>
</BasicInformation>
<IssuItemInformation><ItemName>*通用设备*封箱机</ItemName><Amount>{_yuan(net)}</Amount>
<TaxRate>0.13</TaxRate><ComTaxAm>{_yuan(total - net)}</ComTaxAm></IssuItemInformation>
<AdditionalInformation><Remark>{remark}</Remark></AdditionalInformation>
</EInvoiceData>
<TaxSupervisionInfo><InvoiceNumber>{number}</InvoiceNumber>
<IssueTime>{a.invoice_day}</IssueTime></TaxSupervisionInfo>
</EInvoice>
"""
