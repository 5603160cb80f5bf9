from datetime import date

import pytest
import xlwt
from openpyxl import Workbook
from openpyxl.styles import Font

from support.documents import holding, path_of, read, saved
from yiju.ingest.readers.sheet_looks import as_shown
from yiju.ingest.readers.sheets import grids
from yiju.retrieval.errors import Unreadable


def workbook(rows, *merges):
    book = Workbook()
    book.active.title = "利率"
    for row in rows:
        book.active.append(row)
    for cells in merges:
        book.active.merge_cells(cells)
    return book


def test_grids_keep_physical_rows_and_stored_values():
    book = workbook([[], ["日期", " 金额 "], [date(2026, 1, 2), 0.1 + 0.2], [20260103, 1e16]])
    assert grids("a.xlsx", saved(book))[0].rows == [
        ["", ""],
        ["日期", "金额"],
        ["2026-01-02", "0.3"],
        ["20260103", "10000000000000000"],
    ]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.csv", '明细\n\n账号,金额\n="0012","1,200.50"\n', "utf-8-sig"),
        ("a.csv", "明细\n\n账号;金额\n0012\t;1,200.50\t\n", "utf-8"),
        ("a.CSV", "明细\r\n\r\n账号;金额\r\n0012;1,200.50\r\n", "gb18030"),
        ("a.xls", "明细\n\n账号\t金额\n0012\t1,200.50\n", "utf-16"),
        (
            "a.xls",
            "<html><table><tr><td>明细<tr><tr><td>账号<td>金额<tr><td>0012<td>1,200.50</table>",
            "utf-8",
        ),
    ],
)
def test_exports_give_the_same_grid(name, text, encoding):
    assert grids(name, text.encode(encoding))[0].rows == [
        ["明细"],
        [],
        ["账号", "金额"],
        ["0012", "1,200.50"],
    ]


def test_sheets_and_bands_are_headings_and_rows_are_not():
    rows = [
        ["附件1"],
        ["贷款利率表"],
        ["产品", "期限", "利率"],
        ["个人贷款"],
        ["1. 安居贷", "一年", 0.0345],
        [None, "三年", 0.04],
        ["企业贷款"],
        ["2. 经营贷", "一年", 0.05],
    ]
    book = workbook(rows, "A2:C2", "A4:C4", "A5:A6", "A7:C7")
    for place in ("C5", "C6", "C8"):
        book.active[place].number_format = "0.00%"
    old = book.create_sheet("旧")
    old.append(["作废", 1])
    old.sheet_state = "hidden"
    document = read("a.xlsx", saved(book))
    chunk = holding(document, "1. 安居贷 | 三年 | 4.00%")
    assert (document.title, path_of(chunk)) == ("贷款利率表", "利率 > 个人贷款")
    assert "产品 | 期限 | 利率" in holding(document, "经营贷").context
    assert document.warnings == ("The hidden sheet 旧 was left out.",)


def test_a_second_table_on_a_sheet_has_its_own_header():
    book = workbook(
        [
            ["产品", "利率"],
            ["安居贷", 3],
            [],
            ["机构", "限额"],
            *([f"第{n}支行", n] for n in range(300)),
        ]
    )
    book.active["A4"].font = book.active["B4"].font = Font(bold=True)
    assert holding(read("a.xlsx", saved(book)), "第299支行").context == "机构 | 限额"


def test_an_old_workbook_shows_its_percentages():
    book = xlwt.Workbook()
    sheet = book.add_sheet("抵押率")
    sheet.write_merge(0, 1, 0, 0, "住宅")
    for row, rate in enumerate([0.7, 0.6]):
        sheet.write(row, 1, rate, xlwt.easyxf(num_format_str="0%"))
    assert read("a.xls", saved(book)).text == "抵押率\n住宅 | 70%\n住宅 | 60%"


@pytest.mark.parametrize(
    ("stored", "pattern", "shown"),
    [("0.0345", "0%", "3.45%"), ("0.333333333333", "0.0%", "33.3%"), ("500", '0"万元"', "500万元"), ("1200.5", "#,##0.00_);[Red](#,##0.00)", "1,200.50"), ("5", '0"%"', "5%"), ("12", "0.00E+00", "12"), ("0.00005", "0.00000", "0.00005"), ("12", "0000", "0012"), ("3", "@", "3")],
)  # fmt: skip
def test_number_formats(stored, pattern, shown):
    assert as_shown(stored, pattern) == shown


def test_one_far_cell_is_refused_before_memory_is_allotted():
    book = workbook([["产品"]])
    book.active["XFD1048576"] = 1
    with pytest.raises(Unreadable, match="too large"):
        grids("a.xlsx", saved(book))


def test_a_header_of_two_unmerged_rows():
    rows = "".join(f"第{n}支行,{n},{n}\n" for n in range(300))
    document = read("a.csv", f"限额表\n机构,限额,\n,一年,三年\n{rows}")
    assert holding(document, "第299支行").context == "限额表\n机构 | 限额\n| 一年 | 三年"
