import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.render import FONT, PAGE_BREAK, drawn, lines, pdf
from yiju.ingest.pages.layout.flow import lay_out
from yiju.ingest.pages.page import Page, Rule, Run, joined

HEADER = ["评级", "限额（万元）"]
LONG = "贷款人应当对借款人的收入、负债和信用记录进行调查核实，" * 4 + "并形成书面意见。"


def texts(reading):
    return [block.text for block in reading.blocks]


def rows(reading):
    return [
        (list(b.row.cells), b.row.header, {r.page for r in b.regions})
        for b in reading.blocks
        if b.row
    ]


def test_clauses_cross_pages_without_headers_footers_or_page_numbers(read):
    def furniture(canvas):
        canvas.setFont(FONT, 9)
        canvas.drawString(72, 800, "云岫银行规章")
        canvas.drawCentredString(297, 40, f"第 {canvas.getPageNumber()} 页")

    clauses = [f"第{number}条 {LONG}" for number in range(1, 41)]
    reading = read(pdf(clauses, on_page=furniture, size=13))
    assert texts(reading) == clauses
    assert any(len({region.page for region in block.regions}) == 2 for block in reading.blocks)
    assert "running header or footer “云岫银行规章”" in reading.warnings[0]


def test_what_opens_every_page_is_not_thereby_a_header(read):
    items = [item for n in (1, 2, 3) for item in (f"附件{n}", "单位：万元", LONG, PAGE_BREAK)]
    assert texts(read(pdf(items))) == [item for item in items if item is not PAGE_BREAK]


def test_a_wrapped_cross_reference_stays_in_its_paragraph(read):
    first = "第七条 借款人申请贷款时，除应当提交本章所列的各项材料以外，还应当符合本办法"
    page = lines(first, "第六条规定的条件。", first.replace("七", "八"), "第三条规定的条件。")
    assert texts(read(drawn(page))) == [
        first + "第六条规定的条件。",
        first.replace("七", "八") + "第三条规定的条件。",
    ]


def test_short_lines_are_blocks_of_their_own(read):
    printed = [
        "4.1 担保要求",
        "4.3规定的情形可免于担保。",
        "4.2 贷款期限",
        "PART II",
        "3 Collateral",
        "(a) Revalue yearly.",
    ]
    assert texts(read(drawn(lines(*printed)))) == printed


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("second", [[["BBB", "800"]], [HEADER, ["BBB", "800"]]])
def test_a_table_keeps_its_header_over_a_page_break(read, ruled, second):
    def page(cells, top):
        def draw(canvas):
            for index, row in enumerate(cells):
                canvas.drawString(106, top - 15 - 22 * index, row[0])
                canvas.drawString(206, top - 15 - 22 * index, row[1])
            if ruled:
                canvas.grid([100, 200, 320], [top - 22 * index for index in range(len(cells) + 1)])

        return draw

    reading = read(drawn(page([HEADER, ["AA", "3000"]], 120), page(second, 770)))
    assert rows(reading) == [
        (HEADER, True, {1}),
        (["AA", "3000"], False, {1}),
        (["BBB", "800"], False, {2}),
    ]
    assert len({block.row.table for block in reading.blocks}) == 1


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("repeat_header", [True, False])
def test_a_long_statement_loses_no_row(read, ruled, repeat_header):
    table = [["日期", "摘要", "支出", "收入", "余额"]]
    for day in range(130):
        amounts = ["35.00", ""] if day % 3 else ["", "9,000.00"]
        table.append(
            [f"2026-01-{day % 28 + 1:02}", "消费" if day % 3 else "工资", *amounts, f"{day},100.00"]
        )
    reading = read(
        pdf(["户名：张三", table, "以上为全部交易。"], ruled=ruled, repeat_header=repeat_header)
    )
    assert [cells for cells, _, _ in rows(reading)] == table
    assert texts(reading)[0] == "户名：张三" and texts(reading)[-1] == "以上为全部交易。"


def test_merged_and_wrapped_cells(read):
    def draw(canvas):
        canvas.grid([100, 200, 300, 400], [700, 680, 620])
        canvas.line(200, 655, 400, 655)
        for x, y, text in [
            *((106, 686, "产品"), (206, 686, "担保"), (306, 686, "限额"), (106, 647, "云商贷")),
            *(
                (206, 664, "信用"),
                (306, 664, "50"),
                (206, 641, "住宅或者商业用房"),
                (206, 626, "抵押"),
                (306, 634, "500"),
            ),
        ]:
            canvas.drawString(x, y, text)

    assert [cells for cells, _, _ in rows(read(drawn(draw)))][1:] == [
        ["云商贷", "信用", "50"],
        ["云商贷", "住宅或者商业用房抵押", "500"],
    ]


def test_clauses_laid_out_in_a_table_are_paragraphs(read):
    reading = read(
        pdf([[["1.1", "A lender shall keep records."], ["1.2", "It shall review them."]]])
    )
    assert texts(reading) == ["1.1 A lender shall keep records.", "1.2 It shall review them."]
    assert not rows(reading)


def test_columns_are_read_in_turn_and_a_footnote_follows_its_paragraph(read):
    left = [f"the lender keeps record number {n} in the" for n in range(10, 20)]
    right = [f"the auditor reads report number {n} to the" for n in range(10, 19)] + ["board."]

    def draw(canvas):
        canvas.setFont("Helvetica", 11)
        for index, pair in enumerate(zip(left, right, strict=True)):
            canvas.drawString(72, 400 - 13 * index, pair[0])
            canvas.drawString(300, 400 - 13 * index, pair[1])
        canvas.setFont("Helvetica", 8)
        canvas.drawString(72, 255, "1 See the annex.")
        canvas.setFont("Helvetica", 18)
        canvas.drawCentredString(290, 440, "Keeping and Reviewing Records")

    reading = read(drawn(draw))
    assert texts(reading) == [
        "Keeping and Reviewing Records",
        " ".join(left + right),
        "1 See the annex.",
    ]
    assert [block.note for block in reading.blocks] == [False, False, True]


def test_a_hyphen_at_a_line_end_goes_only_if_the_document_spells_the_word_whole(read):
    page = lines(
        "Each regulation binds, and so does any regu-", "lation on cross-", "border loans."
    )
    assert texts(read(drawn(page))) == [
        "Each regulation binds, and so does any regulation on cross-border loans."
    ]


places = st.integers(0, 28).map(lambda step: 20.0 * step + 10)
placed = st.tuples(
    places,
    places,
    st.sampled_from([7.0, 10.0, 16.0]),
    st.sampled_from(["{}", "第一条 {}", "{}" + "文" * 20, "1.1", "30", "{}。"]),
)
rules = st.lists(
    st.tuples(places, places, places).map(lambda r: Rule(r[0], min(r[1:]), max(r[1:]))), max_size=8
)


@settings(max_examples=250)
@given(st.lists(st.tuples(st.lists(placed, max_size=25), rules, rules), min_size=1, max_size=3))
def test_any_layout_keeps_all_text_and_places_it(drawings):
    marks = (chr(code) for code in range(0x5000, 0x6000))
    pages, written = [], {}
    for number, (runs, across, down) in enumerate(drawings, 1):
        page = Page(number, 595, 842, across=joined(across), down=joined(down))
        for x, y, size, form in runs:
            mark = next(marks)
            text = form.format(mark)
            written |= {mark: number} if "{}" in form else {}
            page.runs.append(Run(text, x, y + 150, x + size * len(text), y + 150 + size, size))
        pages.append(page)
    blocks = lay_out(pages).blocks
    assert all(any(mark in block.text for block in blocks) for mark in written)
    for block in blocks:
        assert block.regions
        for region in block.regions:
            assert all(
                written.get(c, region.page) == region.page
                for c in block.text[region.start : region.end]
            )


def test_text_inside_a_frame_with_a_boxed_header_is_not_a_table(read):
    def page(number):
        def draw(canvas):
            canvas.grid([60, 300, 535], [800, 778])
            canvas.rect(60, 60, 475, 718)
            canvas.drawString(66, 785, "云岫银行信贷手册")
            canvas.drawString(306, 785, f"第{number}页 共3页")
            lines(f"{number} 总则", f"{number}.1 限额为{number}0万元。")(canvas)

        return draw

    reading = read(drawn(page(1), page(2), page(3)))
    assert texts(reading) == [
        t for n in (1, 2, 3) for t in (f"{n} 总则", f"{n}.1 限额为{n}0万元。")
    ]


def test_a_short_chapters_running_header_goes_with_the_others(read):
    def page(title, clause):
        return lambda canvas: (canvas.drawString(72, 800, title), lines(clause, "以上。")(canvas))

    clauses = [f"第{number}条 限额为{number}万元。" for number in range(1, 7)]
    reading = read(drawn(*map(page, ["第一章 总则"] * 5 + ["第二章 附则"], clauses)))
    assert texts(reading)[::2] == clauses


def test_vertical_text_is_read_from_the_right(read):
    columns = ["第一條本契約之解釋應探求當事人真意。", "第二條借款期間為五年。"]

    def draw(canvas):
        for index, column in enumerate(columns):
            lines(*column, x=500 - 22 * index, step=11.5)(canvas)

    reading = read(drawn(draw))
    assert texts(reading) == columns
    left, top, right, bottom = reading.blocks[0].regions[0].box
    assert (left * 595, right * 595, top * 842) == pytest.approx(
        (500, 511, 93), abs=2
    ) and bottom > 0.3


def test_text_on_a_wide_character_grid_is_no_table(read):
    printed = ["第一章总则", "第一条贷款期限不得超过五年。", "第二条单户限额为五百万元整。"]

    def draw(canvas):
        for index, text in enumerate(printed):
            canvas.drawString(72, 700 - 20 * index, text, charSpace=11)

    assert [text.replace(" ", "") for text in texts(read(drawn(draw)))] == printed


def test_a_run_in_heading_opens_a_paragraph_even_after_a_full_line(read):
    printed = [
        f"{word}: " + "the rule applies to all lenders, " * 2 + "as it stands."
        for word in ("AGENCY", "ACTION")
    ]
    assert texts(read(drawn(lines(*printed)))) == printed
