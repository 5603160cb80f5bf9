from decimal import Decimal

import pytest

from support import render
from support.materials import (
    HOLDER,
    INVOICE,
    TITLE,
    account,
    answers,
    figures,
    invoice_pdf,
    read,
    statement_pdf,
    table,
)  # fmt: skip
from yiju.agent.materials.statements.read import read_statement
from yiju.agent.materials.statements.table import find_table
from yiju.agent.materials.text import Cell, File, Line
from yiju.retrieval.errors import Unreadable

ROWS = account(purchases=10)


@pytest.mark.parametrize(
    "layout", ["plain", "one column for both", "no sign at all", "English, brackets"]
)
@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("repeat_header", [True, False])
def test_a_pdf_of_several_pages(layout, ruled, repeat_header):
    right = answers(ROWS)
    data = statement_pdf(
        ROWS[::-1],
        layout,
        footer=[f"收入合计：{right['total_in']:,} 支出合计：{right['total_out']:,}"],
        size=7,
        ruled=ruled,
        repeat_header=repeat_header,
        on_page=lambda canvas: canvas.drawString(290, 40, str(canvas.getPageNumber())),
    )
    found = read(data, "a.pdf")
    assert (figures(found), found.holder.value, found.integrity) == (right, HOLDER, "passed")
    assert found.transactions[0].page > 1 and found.transactions[0].box


@pytest.mark.parametrize("centred", [True, False])
def test_wrapped_cells_and_figures_set_right(centred):
    rows = account(purchases=0)

    def draw(canvas):
        canvas.setFont(render.FONT, 8)
        canvas.drawString(40, 800, f"户名：{HOLDER}")
        headings = (
            "记账日期 Date",
            "收入 In",
            "支出 Out",
            "余额 Balance",
            "对手信息 Party",
            "摘要 Type",
        )
        for x, heading in zip((40, 110, 190, 270, 350, 430), headings, strict=True):
            for y, word in zip((770, 760), heading.split(), strict=True):
                canvas.drawString(x, y, word)
        y = 742
        for row in rows:
            parts = [row.party[start : start + 5] for start in range(0, len(row.party), 5)] or [""]
            for index, part in enumerate(parts):
                canvas.drawString(350, y - 10 * index, part)
            level = y - 5 * (len(parts) - 1) * centred
            canvas.drawString(40, level, row.day)
            canvas.drawString(430, level, row.kind + row.note)
            for x, figure in ((178, row.credit), (258, row.debit), (338, f"{row.balance:,}")):
                canvas.drawRightString(x, level, figure)
            y -= 10 * len(parts) + 6

    found = read(render.drawn(draw), "a.pdf")
    assert figures(found) == answers(rows)
    assert [entry.counterparty for entry in found.transactions] == [row.party for row in rows]


def test_a_password():
    data = statement_pdf(ROWS, password="123456")
    assert figures(read(data, "a.pdf", password="123456")) == answers(ROWS)
    with pytest.raises(Unreadable, match="password"):
        read(data, "a.pdf")


def test_a_skewed_scan_gives_the_same_figures_and_leaves_nothing_on_disk(home):
    render.needs_ocr()
    rows = account(purchases=0)
    found = read(render.scan(statement_pdf(rows), skew=2), "a.pdf")
    assert figures(found) == answers(rows)
    assert all(entry.confidence < 1 for entry in found.transactions)
    assert not any(path.is_file() for path in home.rglob("*"))


def test_a_photographed_invoice():
    render.needs_ocr()
    found = read(render.scan(invoice_pdf(), skew=-2, format="JPEG"), "a.jpg")
    for name in ("number", "seller", "buyer_id", "amount_without_tax", "tax", "total"):
        assert str(getattr(found, name).value) == INVOICE[name]


def scanned(row, column, text, confidence):
    """The statement as OCR would give it, with one cell read as `text`."""
    lines = []
    for number, cells in enumerate(TITLE + table(ROWS), 1):
        cells = [Cell(cell, number, None, 1, (0, 0, 1, 1), 0.999) for cell in cells]
        if number == row + len(TITLE) + 2:
            cells[column].text, cells[column].confidence = text, confidence
        lines.append(Line(number, [cell.text for cell in cells], None, cells))
    return read_statement(File("a.png", ""), find_table([lines]), HOLDER, ())


LOAN = next(index for index, row in enumerate(ROWS) if row.amount == 60_000)
OWN = next(index for index, row in enumerate(ROWS) if row.party == HOLDER)


@pytest.mark.parametrize(
    ("column", "text", "field", "integrity"),
    [
        (2, "80,000.00", "amount", "unverified"),
        (2, "6000000", "amount", "unverified"),
        (2, "6□,0#0", "amount", "unverified"),
        (2, "", "amount", "unverified"),
        (4, "7.77", "balance", "passed"),
        (0, "2028-02-03", "date", "unverified"),
    ],
)
def test_a_misread_cell_is_named_and_mended(column, text, field, integrity):
    found = scanned(LOAN, column, text, 0.7)
    assert figures(found) == answers(ROWS)
    assert [(doubt.row, doubt.field) for doubt in found.doubts] == [(LOAN + 1, field)]
    assert found.integrity == integrity


def test_a_clearly_printed_wrong_amount_is_a_real_break():
    found = scanned(LOAN, 2, "80,000.00", 0.999)
    assert [broken.difference for broken in found.balance_breaks] == [Decimal(-20_000)]
    assert found.integrity == "failed"


def test_a_misread_name_is_named():
    assert [doubt.field for doubt in scanned(OWN, 5, "诸云舒", 0.97).doubts] == ["party"]
