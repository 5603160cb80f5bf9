"""An invoice as printed: PDF, OFD or picture."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal

from ....retrieval.errors import InvalidInput
from ....retrieval.numerals import parse_number
from ..facts import Fact, Invoice, InvoiceItem, Source
from ..text import (
    CODE,
    CRISP,
    DAY,
    FIGURE,
    NOT_FOUND,
    PHRASE,
    SURE,
    Text,
    code,
    day_after,
    label,
    yuan,
)
from .checks import CONTRACT, REVERSES, checked
from .markup import rate

_YEN = r"(?:[¥y羊] ?)"  # as OCR sees it
_MONEY = rf"(?P<v>-?{_YEN}?{FIGURE})"
_WORDS = r"(?:\(负数\) ?|负)?[零壹贰叁肆伍陆柒捌玖拾][^\s(¥]{0,30}[圆元角分整正]"
_SUM = r"^(?:合\s*计|[合计])\s*"
_ITEM = (
    rf"^(?P<name>\*[^\t\n]{{0,80}}?)(?P<rest>[\t ][^\n]{{0,120}}?)?[\t ](?P<amount>{FIGURE})[\t ]?"
    rf"(?P<rate>1?\d(?:\.\d)?%|免税|不征税|\*+)[\t ]?(?P<tax>{FIGURE}|\*+)$"
)


def read_printed(text: Text) -> Invoice:
    date = text.dated("date", day_after("开票日期"), rf"(?P<v>{DAY})")
    number = text.find(
        "number",
        code,
        rf"{label('发票号码')}\n?(?P<v>\d{{20}}|\d{{8}})(?!\d)",
        r"(?:^|\t)(?P<v>\d{2}\d{18})(?:$|\t)",
    )
    if number.source and SURE <= number.source.confidence < CRISP:
        text.doubt(
            "number", number.value, "The scan is unclear, and it has no check digit.", number.source
        )
    total = text.find("total", _money, rf"小\s?写\)?[:\s]*{_MONEY}", rf"{_WORDS}\s+{_MONEY}")
    named = rf"(?<!项目)(?<!服务)(?<!货物){label('名称')}(?<=[:\s])(?P<v>{PHRASE})(?!:)"
    buyer, seller = _sides(text, "name", str, named)
    buyer_id, seller_id = _sides(text, "id", code, rf"(?:识别号|信用代码)[:\s]{{0,4}}(?P<v>{CODE})")
    reverses = text.find("reverses", code, REVERSES)
    invoice = Invoice(
        file=text.file.name,
        sha256=text.file.sha256,
        number=number,
        date=date,
        type=text.find("type", _type, r"(?P<v>[专普] ?[用通] ?发 ?票)"),
        red_letter=(total.value or 0) < 0 or text.has(r"\(负数\)|被红冲"),
        reverses=reverses,
        seller=seller,
        seller_id=seller_id,
        buyer=buyer,
        buyer_id=buyer_id,
        amount_without_tax=text.find(
            "amount_without_tax", _money, _SUM + _MONEY, rf"^(?=-?{_YEN}){_MONEY}\s+-?{_YEN}"
        ),
        tax=text.find(
            "tax",
            _money,
            rf"(?:{_SUM}|^(?=-?{_YEN}))-?{_YEN}?{FIGURE}[\t ]*(?P<v>-?{_YEN}?{FIGURE}|\*+)",
        ),
        total=total,
        total_in_words=text.find("total_in_words", str, rf"(?P<v>{_WORDS})"),
        remark=text.find("remark", _remark, r"小\s?写[^\n]*\n(?P<v>(?:(?!开票人)[^\n]+\n?){1,8})"),
        contract_number=text.find("contract_number", str, CONTRACT),
        items=[item for found in text.matches(_ITEM) if (item := _item(text, found))],
    )
    return checked(invoice, text.doubts, text.scanned)


def _money(printed: str) -> Decimal:
    return yuan(re.sub(r"[^\d.−-]", "", printed) or "0")


def _remark(printed: str) -> str:
    """The box under the total, without its upright caption."""
    if remark := " ".join(re.sub(r"(?m)^(?:备\s?注[:：]?|[备注](?!\S))", "", printed).split()):
        return remark
    raise InvalidInput("the invoice has no remark")


def _type(printed: str) -> str:
    return "增值税专用发票" if printed[0] in "专專" else "普通发票"


def _sides(
    text: Text, what: str, read: Callable[[str], str], pattern: str
) -> tuple[Fact[str], Fact[str]]:
    """The buyer's and the seller's. Both have the same labels, so their places decide."""
    found = [text.at(what, read, *match.span("v")) for match in text.matches(pattern)][:2]
    captions = [
        next((text.source(*match.span()) for match in text.matches(caption)), None)
        for caption in (r"(?<![^\s])购(?:\s|买|货|方)", r"(?<![^\s])销(?:\s|售|货|方)")
    ]
    missing: Fact[str] = Fact(unknown=NOT_FOUND)
    places = [fact.source for fact in found if fact.source]
    if len(places) == 2:
        swapped = not _precedes(*places)
        if captions[0] and captions[1]:
            swapped ^= not _precedes(captions[0], captions[1])
        return (found[1], found[0]) if swapped else (found[0], found[1])
    if not places:
        return missing, missing
    if places[0].box and captions[0] and captions[1] and captions[0].box and captions[1].box:
        axis = 0 if abs(captions[0].box[0] - captions[1].box[0]) > 0.2 else 1
        first, second = sorted((captions[0].box[axis], captions[1].box[axis]))
        in_second = places[0].box[axis] > second - 0.03
        is_buyer = in_second == (captions[0].box[axis] != first)
        return (found[0], missing) if is_buyer else (missing, found[0])
    # A private buyer has no code. One name alone could be either's.
    return (missing, found[0]) if what == "id" else (missing, missing)


def _precedes(first: Source, second: Source) -> bool:
    if first.box and second.box:
        axis = 0 if abs(first.box[0] - second.box[0]) > 0.2 else 1
        return first.box[axis] <= second.box[axis]
    return (first.line or 0) <= (second.line or 0)


def _item(text: Text, found: re.Match[str]) -> InvoiceItem | None:
    rest = text.printed[slice(*found.span("rest"))].split() if found["rest"] else []
    unit = quantity = price = None
    with suppress(InvalidInput, ValueError):
        *words, counted, priced = rest
        quantity, price = parse_number(counted), parse_number(priced[:16])
        unit = words[-1] if words else None
    with suppress(InvalidInput):
        return InvoiceItem(
            name=text.printed[slice(*found.span("name"))],
            amount=yuan(found["amount"]),
            tax=_money(found["tax"]),
            tax_rate=rate(found["rate"]) if "%" in found["rate"] else None,
            unit=unit,
            quantity=quantity,
            unit_price=price,
            source=text.source(*found.span()),
        )
    return None
