"""An invoice's XML."""

import datetime as dt
import re
from collections.abc import Callable
from decimal import Decimal
from typing import TypeVar
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from ....retrieval.dates import parse_date
from ....retrieval.errors import InvalidInput
from ....retrieval.numerals import parse_number
from ..facts import Fact, Invoice, InvoiceItem
from ..text import Cell, File, Text, code, yuan
from .checks import CONTRACT, REVERSES, checked

T = TypeVar("T")


def read_markup(file: File, markup: str) -> Invoice:
    try:
        root = fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", markup.lstrip("\ufeff")).strip())
    except (ParseError, ValueError) as error:
        raise InvalidInput(f"its XML is damaged or not allowed ({error}).") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    xml = _Fields(file, root)
    xml.date = xml.get("IssueTime", parse_date, "RequestTime").value
    total = xml.get("BasicInformation/TotalTax-includedAmount", yuan)
    remark = xml.text("AdditionalInformation/Remark")
    reverses = xml.get("RedEInvoice/OriginalInvoiceCode", code)
    red = xml.get("InIssuType/LabelCode", code).value == "N" or (total.value or 0) < 0
    invoice = Invoice(
        file=file.name,
        sha256=file.sha256,
        number=xml.get("TaxSupervisionInfo/InvoiceNumber", code, "EIid"),
        date=xml.get("IssueTime", parse_date, "RequestTime"),
        type=xml.get("GeneralOrSpecialVAT/LabelName", str),
        red_letter=red,
        reverses=reverses if reverses.value else remark.find("reverses", code, REVERSES),
        seller=xml.get("SellerName", str),
        seller_id=xml.get("SellerIdNum", code),
        buyer=xml.get("BuyerName", str),
        buyer_id=xml.get("BuyerIdNum", code),
        amount_without_tax=xml.get("BasicInformation/TotalAmWithoutTax", yuan),
        tax=xml.get("BasicInformation/TotalTaxAm", _tax),
        total=total,
        total_in_words=xml.get("TotalTax-includedAmountInChinese", str),
        remark=xml.get("AdditionalInformation/Remark", str),
        contract_number=remark.find("contract_number", str, CONTRACT),
        items=[
            item
            for number, element in enumerate(root.iter("IssuItemInformation"), 1)
            if (item := _item(_Fields(file, element, f"IssuItemInformation[{number}]/", xml.date)))
        ],
    )
    return checked(invoice, [], scanned=False)


class _Fields:
    def __init__(
        self, file: File, root: Element, prefix: str = "", date: dt.date | None = None
    ) -> None:
        self.file, self.root, self.prefix, self.date = file, root, prefix, date

    def text(self, path: str) -> Text:
        value = self.root.findtext(f".//{path}") or ""
        text = Text(self.file, [Cell(value, 0, self.prefix + path)])
        text.date = self.date
        return text

    def get(self, path: str, read: Callable[[str], T], otherwise: str = "") -> Fact[T]:
        text = self.text(path)
        if text.key:
            return text.at(path, read, 0, len(text.key))
        return self.get(otherwise, read) if otherwise else Fact(unknown=f"no {path} in the XML")


def _item(xml: _Fields) -> InvoiceItem | None:
    amount = xml.get("Amount", yuan)
    if amount.value is None or amount.source is None:
        return None
    return InvoiceItem(
        name=xml.get("ItemName", str).value or "",
        amount=amount.value,
        tax=xml.get("ComTaxAm", _tax).value,
        tax_rate=xml.get("TaxRate", rate).value,
        unit=xml.get("MeaUnits", str).value,
        quantity=xml.get("Quantity", parse_number).value,
        unit_price=xml.get("UnPrice", _price).value,
        source=amount.source,
    )


def _tax(printed: str) -> Decimal:
    """An exempt invoice prints stars."""
    return yuan(printed.strip("*") or "0")


def _price(printed: str) -> Decimal:
    return parse_number(re.sub(r"(\.\d{10})\d+", r"\1", printed))


def rate(printed: str) -> Decimal:
    value = parse_number(printed.rstrip("%％"))
    return value / 100 if printed.endswith(("%", "％")) or value >= 1 else value
