import datetime as dt
import io
import zipfile
from xml.sax.saxutils import escape

import pytest

from support.materials import INVOICE, invoice_pdf, invoice_pieces, invoice_xml, read
from yiju.agent.materials.invoices.netting import standing
from yiju.retrieval.errors import Unreadable

RED = {
    "number": "26992000000000880603",
    "amount_without_tax": "-86400.00",
    "tax": "-11232.00",
    "total": "-97632.00",
    "total_in_words": "（负数）玖万柒仟陆佰叁拾贰圆整",
    "remark": f"被红冲蓝字数电发票号码：{INVOICE['number']}",
}


def ofd(attach=False, **changes):
    millimetre = 72 / 25.4
    objects = "".join(
        f'<TextObject Boundary="{x / millimetre} {(388 - y) / millimetre} 80 4" Size="3.175"><TextCode X="0" Y="3">{escape(text)}</TextCode></TextObject>'
        for x, y, text in invoice_pieces(**changes)
    )
    with zipfile.ZipFile(data := io.BytesIO(), "w") as package:
        package.writestr("OFD.xml", "<OFD><DocBody><DocRoot>Doc.xml</DocRoot></DocBody></OFD>")
        package.writestr(
            "Doc.xml", '<Document><Pages><Page ID="1" BaseLoc="1.xml"/></Pages></Document>'
        )
        package.writestr("1.xml", f"<Page><Content>{'' if attach else objects}</Content></Page>")
        if attach:
            package.writestr("Attachs/invoice.xml", invoice_xml(**changes))
    return data.getvalue()


FORMS = {
    "xml": invoice_xml,
    "xml in GBK": lambda **changes: invoice_xml(**changes).replace("UTF-8", "GBK").encode("gbk"),
    "pdf": invoice_pdf,
    "pdf, seller first": lambda **changes: invoice_pdf(
        sides=("销售方信息", "购买方信息"), **changes
    ),
    "ofd": ofd,
    "ofd with xml": lambda **changes: ofd(attach=True, **changes),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_facts(form):
    blue, red = read(form()), read(form(**RED))
    for invoice, right in ((blue, INVOICE), (red, INVOICE | RED)):
        assert {name: str(getattr(invoice, name).value) for name in right} == right
        assert invoice.integrity == "passed", invoice.checks
    assert (blue.date.value, blue.contract_number.value) == (dt.date(2026, 4, 17), "ST-2026-009")
    assert (blue.red_letter, red.red_letter, red.reverses.value) == (False, True, INVOICE["number"])
    assert str(blue.items[0].tax_rate) == "0.13"


@pytest.mark.parametrize("form", [invoice_xml, invoice_pdf])
def test_words_and_figures_must_agree(form):
    found = read(form(total_in_words="壹万柒仟陆佰叁拾贰圆整"))
    assert [check.name for check in found.checks if check.status == "failed"] == ["total_in_words"]


def test_a_private_buyer_has_no_code():
    found = read(invoice_pdf(buyer="褚云舒", buyer_id=""))
    assert (found.buyer_id.value, found.seller_id.value) == (None, INVOICE["seller_id"])


def test_netting():
    blue, copy, red = read(invoice_xml()), read(invoice_pdf()), read(invoice_xml(**RED))
    part = read(invoice_xml(**RED | {"total": "-632.00"}))
    assert standing([blue, copy]) == [blue]
    assert standing([red, blue, copy, red]) == []
    assert sum(invoice.total.value for invoice in standing([blue, part])) == 97_000


def test_damaged_xml_and_entities_are_refused():
    for markup in (invoice_xml()[:-30], '<!DOCTYPE a [<!ENTITY x "y">]><EInvoice>&x;</EInvoice>'):
        with pytest.raises(Unreadable, match="XML"):
            read(markup, "a.xml")
