"""Whether an invoice's figures agree with each other."""

from collections import Counter
from decimal import Decimal

from ....retrieval.errors import InvalidInput
from ..codes import check_code
from ..facts import Check, Doubt, Fact, Invoice, Status
from ..text import yuan

REVERSES = (
    r"(?:被红冲蓝字|对应正数|对应蓝字|原)(?:数电|全电)?发?票号码?:?\s?(?P<v>\d(?:\n?\d){19})(?!\d)"
)
CONTRACT = r"合同(?:编号|号)?:?\s?(?P<v>[a-z0-9][a-z0-9/_-]{2,40})"


def agree(
    name: str, what: str, ours: Decimal | None, theirs: Decimal | None, scanned: bool
) -> Check:
    if ours is None or theirs is None:
        return Check(name=name, status="unverified", detail=f"{what} could not be compared.")
    if ours == theirs:
        return Check(name=name, status="passed", detail=f"{what} agree.")
    status: Status = "unverified" if scanned else "failed"
    return Check(name=name, status=status, detail=f"{what} differ: {ours} and {theirs}.")


def checked(invoice: Invoice, doubts: list[Doubt], scanned: bool) -> Invoice:
    words = _in_words(invoice.total_in_words)
    net, tax, total = invoice.amount_without_tax.value, invoice.tax.value, invoice.total.value
    added = None if net is None or tax is None else net + tax
    lines = sum((item.amount for item in invoice.items), Decimal(0)) if invoice.items else None
    checks = [
        agree("total_in_words", "The total in words and in figures", words, total, scanned),
        agree("sum", "Amount plus tax, and the total,", added, total, scanned),
        agree("items", "The sum of the items and the amount", lines, net, scanned),
        check_code("seller_id", invoice.seller_id),
    ]
    if invoice.buyer_id.value:  # a private buyer has none
        checks.append(check_code("buyer_id", invoice.buyer_id))
    update: dict[str, object] = {"checks": checks, "doubts": doubts}
    if scanned:
        update |= _mend(invoice, doubts, words, added)
    return invoice.model_copy(update=update)


def _in_words(words: Fact[str]) -> Decimal | None:
    try:
        return None if words.value is None else yuan(words.value)
    except InvalidInput:
        return None


def _mend(
    invoice: Invoice, doubts: list[Doubt], words: Decimal | None, added: Decimal | None
) -> dict[str, Fact[Decimal]]:
    """A scan shows its total three ways. A figure stands only if another bears it out."""
    votes = Counter(value for value in (words, added, invoice.total.value) if value is not None)
    proved = next((value for value, count in votes.items() if count > 1), None)
    suspect = ["amount_without_tax", "tax"] if proved is None or added != proved else []
    if proved is None or invoice.total.value != proved:
        suspect.append("total")
    mended: dict[str, Fact[Decimal]] = {}
    for name in suspect:
        fact: Fact[Decimal] = getattr(invoice, name)
        reason = "the scanned figures do not add up"
        value, source = None, fact.source
        if name == "total" and proved is not None:
            value, source = proved, source or invoice.total_in_words.source
        if source:
            read = str(fact.value or "")
            doubts.append(
                Doubt(field=name, read=read, reason=reason, source=source, corrected=value)
            )
            mended[name] = Fact(
                value=value, source=source, unknown=reason if value is None else None
            )
    return mended
