import io
import random
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.materials import (
    HOLDER,
    LAYOUTS,
    OPENING,
    TITLE,
    account,
    answers,
    as_csv,
    figures,
    read,
    statement,
    table,
)  # fmt: skip
from yiju.agent.materials.statements.cells import money
from yiju.retrieval.errors import Unreadable

ROWS = account()
RIGHT = answers(ROWS)


def status(document, name):
    return next(check.status for check in document.checks if check.name == name)


def workbook(*sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_every_layout_gives_the_same_answers(layout, step):
    found = read(statement(ROWS[::step], layout))
    assert figures(found) == RIGHT
    assert (found.holder.value, found.opening_balance) == (HOLDER, OPENING)
    assert found.cashflow.monthly_repayments == Decimal("3250.40")
    assert found.integrity == "passed", found.checks


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_raised_amount_breaks_the_chain_in_every_layout(layout):
    rows = account()
    forged = next(row for row in rows[8:] if row.income)
    forged.amount += 5000
    forged.__post_init__()
    found = read(statement(rows[::-1], layout))
    [broken] = found.balance_breaks
    assert (broken.date, broken.difference) == (forged.when.date(), -5000)
    assert found.integrity == "failed"


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("delimiter", [";", "\t", "|"])
def test_other_encodings_separators_and_empty_rows(encoding, delimiter):
    spaced = [row for line in TITLE + table(ROWS) for row in (line, [""] * 7)]
    assert figures(read(as_csv(spaced, delimiter).encode(encoding))) == RIGHT


def test_pages_with_repeated_headers_subtotals_and_balances_carried_over():
    header, *body = table(ROWS)
    pages = []
    for start in range(0, len(body), 10):
        carried = ROWS[start].balance - ROWS[start].amount
        pages += [
            *TITLE,
            header,
            [body[start][0], "承前页", "", "", carried],
            *body[start : start + 10],
        ]
        pages += [["本页小计", "", "1.00", "2.00"], [f"第{start // 10 + 1}页 共4页"]]
    found = read(as_csv([*pages, ["合计", "", RIGHT["total_in"], RIGHT["total_out"]]]))
    assert figures(found) == RIGHT
    assert (status(found, "totals"), found.integrity) == ("passed", "passed")


@pytest.mark.parametrize(
    "footer",
    [
        "收入合计：{total_in},支出合计：{total_out}",
        "# 收入合计: 12笔，共{total_in}元",
        "贷方发生额汇总：,{total_in},借方发生额汇总：,{total_out}",
        "总收入笔数,总收入金额,总支出笔数,总支出金额\n12,{total_in},25,{total_out}",
        "Total credits,,{total_in}",
        "共{rows}笔",
        "以上 共{rows}笔,,{total_in}",
        "合计,共{rows}笔,{total_in},{total_out}",
    ],
)
def test_footers_are_checked_and_are_no_rows(footer):
    found = read(statement(ROWS) + footer.format(**RIGHT))
    assert (figures(found), status(found, "totals")) == (RIGHT, "passed")
    shortened = read(statement(ROWS[:-6]) + footer.format(**RIGHT))
    assert status(shortened, "totals") == "failed"


def test_one_sheet_a_month_each_newest_first():
    months = [[row for row in ROWS[::-1] if row.when.month == month] for month in range(1, 7)]
    found = read(workbook(TITLE, *map(table, months)), "a.xlsx")
    assert (figures(found), found.holder.value) == (RIGHT, HOLDER)


def test_a_web_page_saved_as_xls():
    rows = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in table(ROWS))
    assert figures(read(f"<html><body><table>{rows}</table></body></html>", "a.xls")) == RIGHT


def test_rows_sorted_by_something_else_are_no_forgery():
    rows = account(purchases=20)
    shuffled = random.Random(1).sample(rows, len(rows))
    assert figures(read(statement(shuffled))) == answers(rows)


def test_a_date_and_a_balance_printed_once_a_day():
    rows = account(purchases=20)
    header, *body = table(rows)
    for index, row in enumerate(rows[1:], 1):
        if row.day == rows[index - 1].day:
            body[index][0], body[index - 1][4] = "", ""
    assert figures(read(as_csv([header, *body]))) == answers(rows)


def test_a_memo_that_wraps_to_a_row_of_its_own():
    found = read(
        "日期,金额,余额,摘要\n2026-01-05,900,900,网银转入个人消费贷\n,,,款发放\n2026-01-06,-5,895,消费"
    )
    assert (found.rows, found.monthly_income) == (2, 0)


def test_a_negative_debit_undoes_a_payment():
    found = read(
        statement([]) + "2026-01-05,转账,,80,20\n2026-01-06,转账,,-80,100\n2026-01-07,转账,,9,91"
    )
    assert (found.total_in, found.monthly_income, found.balance_breaks) == (80, 0, [])


def test_a_failed_payment_moves_nothing():
    found = read(
        "日期,金额,余额,状态\n2026-01-05,-10,90,成功\n2026-01-06,-50,90,失败\n2026-01-07,-5,85,成功"
    )
    assert (found.total_out, found.balance_breaks) == (15, [])


def test_currencies_are_never_added():
    found = read(
        "日期,币种,金额,余额\n2026-01-05,人民币,+60,60\n2026-01-06,美元,+7,7\n2026-01-07,人民币,-5,55"
    )
    assert (found.rows, found.total_in, found.balance_breaks) == (3, 60, [])
    assert status(found, "currency") == "unverified"


def test_sub_accounts_have_a_chain_each():
    rows = [
        f"2026-01-{day:02},{day % 2},-1,{1000 * (day % 2 + 1) - day // 2}" for day in range(2, 12)
    ]
    assert read("\n".join(["日期,子账号,金额,余额", *rows])).balance_breaks == []


def test_the_holder_is_checked_against_the_applicant():
    assert status(read(statement(ROWS), applicant="邰望"), "holder") == "failed"
    assert status(read(statement(ROWS, title=[])), "holder") == "unverified"
    assert status(read(statement(ROWS, title=[["户名：褚*舒"]])), "holder") == "unverified"


@pytest.mark.parametrize(
    "title",
    [
        "客户名称,褚云舒,账号,6299000011112222",
        "户名,账号,币种\n褚云舒,6299000011112222,人民币",
        "户名:褚云舒账号:6299000011112222",
        "卡号/账号:6299000011112222客户名称:褚云舒起始日期:20260101结束日期:20260630",
        "# 户    名: [褚云舒]\n# 账    号: [6299000011112222   一卡通]",
        "开户机构名称：云岫支行 户名 Account Name：褚云舒 账号/卡号 Account No：6299000011112222",
        "尊敬的褚云舒先生：\n卡号：6299000011112222",
    ],
)
def test_spellings_of_the_holder(title):
    found = read(f"{title}\n{as_csv(table(ROWS))}", applicant=None)
    assert (found.holder.value, found.account.value) == (HOLDER, "6299000011112222")
    assert figures(found) == RIGHT


def test_the_holder_is_the_name_in_every_row():
    found = read(statement(ROWS, "payer and payee", title=[]), applicant=None)
    assert (found.holder.value, figures(found)) == (HOLDER, RIGHT)


def test_an_english_statement():
    found = read(
        "Account name: Mr John Smith,Currency: GBP\nPeriod: 1 January 2026 to 28 February 2026\n"
        "Date,Description,Debit,Credit,Balance\n01 Jan,Balance brought forward,,,100.00\n"
        '05 Jan,ACME LTD SALARY,,"£3,000.00","3,100.00"\n06 Jan,TFR FROM SMITH JOHN,,500.00,"3,600.00"\n'
        '09 Feb,REFUND BOOKSHOP,,20.00,"3,620.00"\n10 Feb,CASH DEPOSIT,,80.00,"3,700.00"',
        applicant="John Smith",
    )
    assert (found.rows, found.monthly_income, found.currency) == (4, 1500, "GBP")
    assert found.integrity == "passed"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("01/02/2026,-5,5\n01/03/2026,-1,4", "'01/02/2026' is ambiguous"),
        ("2026-01-02,-5,5\n2026-13-45,-1,4", "line 3: '2026-13-45' is not a date"),
        ("2026-01-02,-5,5\n2026-01-03,########,4", "line 3: '########' is not an amount"),
        ("2026-01-02,1.234,5", "line 2: '1.234' is not an amount"),
        ("2026-01-02,5,\n2026-01-03,6,", "line 2: nothing shows whether 5.00 was paid in or out"),
        ("2026-01-02,-5,5\n99991231,-1,4", "line 3: '99991231' is not a date"),
        ("2026-01-02,,5\n2026-01-03,,4", "line 2 has a date but no amount"),
        ("01-02,-5,5", "not a full date"),
        ("", "no transactions"),
    ],
)
def test_what_is_ambiguous_is_named(rows, message):
    with pytest.raises(Unreadable, match=message):
        read(f"日期,金额,余额\n{rows}")


@given(
    st.decimals(-(10**11), 10**11, places=2),
    st.sampled_from(["{:f}", "{:e}", "{:+,f}", "¥{:,f}", '="{:f}"', "{:,f} 元", "RMB {:,f}"]),
)
def test_money_survives_its_spelling(value, form):
    text = form.format(value)
    assert money(text) == money(text.translate({44: ".", 46: ","}), comma=True) == value


@given(st.lists(st.lists(st.text("0123456789-.,:/借贷合计 ", max_size=10), max_size=8), max_size=6))
def test_any_rows_are_read_or_refused(rows):
    try:
        found = read(as_csv(table(ROWS[:3]) + rows))
    except Unreadable as error:
        assert "file.csv" in str(error)
    else:
        assert found.rows >= 3
