"""The fields of an application form: what people call them, and how they write the values."""

import re
import unicodedata
from decimal import Decimal
from typing import Any, NamedTuple

from ...retrieval.dates import parse_date
from ...retrieval.errors import InvalidInput
from ...retrieval.numerals import parse_number
from ...retrieval.quantities import find_quantities
from ...retrieval.text import fold, unify
from ..materials.codes import valid_id

_NAMES = {
    "customer": "客户号 客户编号 客户id 客户代码 customer customerid customerno customernumber",
    "name": "姓名 申请人 申请人姓名 借款人 借款人姓名 客户姓名 客户名称 name fullname applicant "
    "applicantname borrower borrowername customername",
    "id_number": "身份证 身份证号 身份证号码 身份证件号码 证件号 证件号码 公民身份号码 id idno "
    "idnumber idcard idcardnumber nationalid",
    "product": "产品 产品名称 贷款产品 申请产品 贷款品种 product productname loanproduct",
    "amount": "金额 申请金额 贷款金额 借款金额 申请额度 申请贷款金额 amount loanamount "
    "requestedamount amountrequested",
    "term": "期限 贷款期限 申请期限 借款期限 期数 term loanterm tenor",
    "purpose": "用途 贷款用途 借款用途 资金用途 purpose loanpurpose",
    "monthly_income": "月收入 月均收入 申报月收入 个人月收入 税后月收入 月薪 monthlyincome "
    "declaredmonthlyincome monthlysalary",
    "annual_income": "年收入 申报年收入 个人年收入 税后年收入 年薪 annualincome yearlyincome "
    "declaredannualincome",
    "monthly_repayments": "月还款 月还款额 月供 现有月供 现有月还款额 现有债务月供 每月还款额 "
    "monthlyrepayments monthlyrepayment existingrepayments existingmonthlyrepayments "
    "monthlydebtpayments",
    "company": "企业名称 公司名称 经营企业 经营主体 company companyname businessname",
    "credit_code": "统一社会信用代码 信用代码 creditcode uscc unifiedsocialcreditcode",
    "consent": "征信授权 征信查询授权 同意查询征信 授权查询征信 是否授权查询征信 是否同意查询征信 "
    "consent bureauconsent creditcheckconsent",
    "date": "日期 申请日期 填表日期 date applied applicationdate",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}
_NOTE = re.compile(r"\(([^()]*)\)|[/_ ](万元|元|月|年|months|years|yuan|cny|rmb)$")
_NUMBERING = re.compile(r"^\W*\d{1,2}[.、)]")
_BLANK = {"", "-", "--", "—", "/", "null", "~", "n/a", "na", "未填", "待补充"}
_NOTHING = {"无", "没有", "none", "nil"}
_YES = {"是", "同意", "已授权", "授权", "已签署", "已同意", "有", "√", "✓", "yes", "y", "true", "1"}
_NO = {"否", "不同意", "未授权", "未签署", "×", "no", "n", "false", "0"} | _NOTHING
SMALLEST = 100  # yuan; an amount or income below it was meant in 万元
LARGEST = 10**12
LONGEST_TERM = 1200
LONGEST_TEXT = 500


class Label(NamedTuple):
    field: str
    note: str  # what stands in brackets, such as the unit


def label(text: str) -> Label | None:
    if len(text) > 80:
        return None
    plain = _NUMBERING.sub("", fold(text)).strip(" :*")
    note = " ".join(filter(None, (part for found in _NOTE.findall(plain) for part in found)))
    for name in (_NOTE.sub("", plain), re.sub(r"(?<=term)(?:in)?(?:months|years)$", "", plain)):
        if field := _FIELDS.get(re.sub(r"[\W_]", "", name)):
            return Label(field, note or ("years" if plain.endswith("years") else ""))
    return None


def read_value(found: Label, text: str) -> tuple[str, Any]:
    """The field and its value, which is None if it was left blank."""
    field, text = found.field, text.strip()
    word = fold(text)
    if len(text) > LONGEST_TEXT:
        raise InvalidInput(f"it is longer than {LONGEST_TEXT} characters.")
    if field == "consent" and word not in _BLANK:
        if word not in _YES | _NO:
            raise InvalidInput(f"{text!r} is neither yes (是) nor no (否).")
        return field, word in _YES
    if word in _NOTHING and field == "monthly_repayments":
        return field, Decimal(0)
    if word in _BLANK | _NOTHING:
        return field.replace("annual", "monthly"), None
    match field:
        case "annual_income":
            return "monthly_income", round(_money(word, found) / 12, 2)
        case "amount" | "monthly_income" | "monthly_repayments":
            return field, _money(word, found)
        case "term":
            return field, _months(word, found.note)
        case "date":
            return field, parse_date(text)
        case "customer" | "id_number" | "credit_code":
            return field, _number(text, field)
    return field, " ".join(unicodedata.normalize("NFC", text).split())


def _money(text: str, found: Label) -> Decimal:
    per = "年|year" if found.field == "annual_income" else "月|month"
    plain = re.sub(rf"人民币|rmb|cny|yuan|¥|(?:/|每|per |a )(?:{per})", "", text).strip()
    plain = re.sub(r"(?<=\d)[ '](?=\d{3}\b)", "", plain)
    if re.fullmatch(r"\d+\.\d{3}", plain) and "万" not in found.note:
        raise InvalidInput(f"{text!r} could have a decimal point or a thousands mark. Write 12000.")
    if re.search(r"美元|港|欧元|usd|hkd|eur|\$", f"{text} {found.note}"):
        raise InvalidInput("amounts must be in yuan.")
    plain = re.sub(r"(?<=\d) ?w$", "万", plain)
    value = parse_number(plain)
    if not re.search("[万亿元萬圆]", plain):
        value *= 10_000 if "万" in found.note else 1000 if "千" in found.note else 1
    least = 0 if found.field == "monthly_repayments" else SMALLEST
    if value < least and (value or found.field == "amount"):
        raise InvalidInput(f"{text!r} is too small in yuan. If it is in 万元, write {text}万元.")
    if value >= LARGEST:
        raise InvalidInput(f"{text!r} is too large to be meant.")
    return value


def _months(text: str, note: str) -> int:
    found = find_quantities(text.removesuffix("期").strip())
    if len(found) != 1 or found[0].unit not in ("", "month") or "-" in text[: found[0].start]:
        raise InvalidInput(f"{text!r} is not a term such as 24个月 or 2 years.")
    months = found[0].value
    if not found[0].unit and re.search("[日天周]|day|week", note):
        raise InvalidInput("give the term in months or years.")
    if not found[0].unit and re.search("年|year", note):
        months *= 12
    if months != int(months) or not 0 < months <= LONGEST_TERM:
        raise InvalidInput(f"{text!r} is not a whole number of months from 1 to {LONGEST_TERM}.")
    return int(months)


def _number(text: str, field: str) -> str:
    number = "".join(unify(text).split()).upper().strip("'=\"")
    if re.fullmatch(r"[\d,]+(?:\.0+)?", number):  # a spreadsheet took it for a number
        number = number.partition(".")[0].replace(",", "")
    rounded = field == "id_number" and re.fullmatch(r"\d{15}000", number) and not valid_id(number)
    if rounded or re.fullmatch(r"\d\.\d+E\+?\d+", number):
        raise InvalidInput(
            "a spreadsheet has rounded it. Format the cell as text and type it again."
        )
    return number
