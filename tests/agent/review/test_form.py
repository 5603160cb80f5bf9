import io
from datetime import date
from decimal import Decimal

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.render import pdf
from support.review import SAMPLES
from yiju.agent.review.form import read_form
from yiju.retrieval.errors import InvalidInput
from yiju.retrieval.settings import Settings

ID = "110101198805129017"
RIGHT = {
    "customer": "007",
    "name": "张明远",
    "id_number": ID,
    "product": "云易贷",
    "amount": Decimal(120000),
    "term": 36,
    "monthly_income": Decimal("18500.5"),
    "consent": True,
    "date": date(2026, 7, 6),
}
ROWS = [
    ["客户号", "007"],
    ["申请人姓名", "张明远"],
    ["身份证号码", ID],
    ["贷款产品", "云易贷"],
    ["申请金额（万元）", "12"],
    ["期限（年）", "3"],
    ["月收入", "￥18500.50"],
    ["征信授权", "是"],
    ["申请日期", "2026年7月6日"],
]


def read(name, data):
    form = read_form(name, data.encode() if isinstance(data, str) else data, Settings())
    return form and form.model_dump(exclude={"sources"}, exclude_none=True)


def lines(rows, separator):
    return "\r\n".join(separator.join(row) for row in rows)


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def word(rows):
    document = docx.Document()
    table = document.add_table(0, 2)
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(stream := io.BytesIO())
    return stream.getvalue()


FORMS = {
    "gbk.csv": lines([["个人贷款申请表", ""], [], ["项目", "内容"], *ROWS], ",").encode("gbk"),
    "semicolons.csv": lines(ROWS, ";").encode("utf-8-sig"),
    "across.csv": lines(zip(*ROWS, strict=True), ","),
    "unquoted.csv": lines([*ROWS[:4], ["金额", "120,000"], *ROWS[5:]], ","),
    "notepad.txt": lines(ROWS, "：").encode("utf-16"),
    "spaces.txt": lines(ROWS, " "),
    "two-a-line.txt": lines(
        [["：".join(row) for row in ROWS[n : n + 2]] for n in range(0, 9, 2)], "  "
    ),
    "table.md": lines([["", *row, ""] for row in ROWS], " | "),
    "reversed.csv": lines([row[::-1] for row in ROWS], ","),
    "typed.yaml": lines(ROWS, "："),
    "typed.toml": lines([[name, f'"{value}"'] for name, value in ROWS], " = "),
    "book.xlsx": workbook([["贷款申请表"], [], *([None, *row] for row in ROWS)]),
    "four-columns.xlsx": workbook([[*ROWS[n], *ROWS[n + 1]] for n in range(0, 8, 2)] + ROWS[8:]),
    "申请表.docx": word(ROWS),
    "a.yaml": f"Customer ID: 007\napplicant:\n  name: 张明远\n  id: {ID}\nspouse:\n  name: 李文静\n"
    "loan:\n  product: 云易贷\n  amount: 拾贰万元整\n  term: 3 years\nAnnual income: 222,006\n"
    "consent: yes\ndate: 6 July 2026",
    "a.json": f'{{"customerId": "007", "name": "张明远", "idNumber": {ID}, "product": "云易贷", "amount": 120000,'
    '"termMonths": 36, "monthlyIncome": 18500.50, "purpose": null, "consent": true, "date": "2026/7/6"}',
    "a.toml": f'customer = "007"\nname = "张明远"\nid_number = "{ID}"\nproduct = "云易贷"\n'
    'amount = "12万"\nterm = "36期"\nmonthly_income = 18_500.5\nconsent = true\ndate = 2026-07-06',
}


@pytest.mark.parametrize("name", FORMS)
def test_every_way_of_saving_a_form_reads_alike(name):
    assert read(name, FORMS[name]) == RIGHT


def test_a_printed_form():
    assert read("申请表.pdf", pdf([f"{name}：{value}" for name, value in ROWS])) == RIGHT


def test_a_field_knows_its_line():
    assert read_form("a.csv", FORMS["gbk.csv"], Settings()).sources["amount"].line == 8


def test_no_material_is_taken_for_a_form():
    for file in SAMPLES.glob("0*/*"):
        is_form = file.stem in ("申请表", "application")
        assert bool(read(f"scan{file.suffix}", file.read_bytes())) == is_form, file
    assert not read("consent form.txt", "Name: Li Na\nDate: 2026-07-01")
    assert not read(
        "合同.txt", "购销合同\n产品名称：钢材\n金额：50000元\n期限：三个月内交货\n日期：另行约定"
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("金额：20", "万元"),
        ("金额：-5000", "amount"),
        ("金额：12.000", "thousands"),
        ("金额：USD 5000", "yuan"),
        ("月收入：一两万左右", "monthly_income"),
        ("期限：90天", "term"),
        ("期限：0", "whole number"),
        ("申请日期：03/04/2026", "day first"),
        ("申请日期：2099-01-01", "future"),
        ("身份证号：1.10101E+17", "rounded"),
        ("征信授权：待定", "neither"),
        ("产品：云薪贷", "twice"),
    ],
)
def test_a_doubtful_value_is_refused_with_its_cause(line, cause):
    with pytest.raises(InvalidInput, match=cause):
        read("申请表.txt", f"产品：云易贷\n{line}")


def test_a_sheet_of_several_applicants_is_refused():
    names, values = zip(*ROWS, strict=True)
    with pytest.raises(InvalidInput, match="several rows"):
        read("申请表.csv", lines([names, values, values], ","))


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([row[0] for row in ROWS]),
            st.text("0123.,-万年元 e:：[{\"'一十", max_size=9),
        )
    ),
    st.sampled_from(["txt", "csv", "yaml", "toml", "json"]),
)
def test_any_typing_gives_a_sound_form_or_a_message(rows, suffix):
    try:
        form = read(f"申请表.{suffix}", lines(rows, ": ") + "\n")
    except InvalidInput:
        return
    assert (form or {}).get("amount", 100) >= 100
    assert (form or {}).get("term", 1) >= 1
