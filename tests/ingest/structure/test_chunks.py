from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.documents import holding, path_of, read
from support.render import PAGE_BREAK, pdf
from yiju.ingest.blocks import Block, Reading, Row
from yiju.ingest.structure.chunks import LIMIT
from yiju.ingest.structure.parser import parse
from yiju.retrieval.outline import Heading, Region

LABELS = ["", "", "", "第一章", "第二章 ", "第一节 ", "第一条 ", "第二条", "第三条 ", "一、", "二、", "（一）", "（二）", "1.", "2. ", "（1）", "1 ", "2 ", "1.1 ", "1.2", "1.0 ", "2.1.1 ", "A.1 ", "附件", "附件：", "附录A", "Article 1 ", "PART II ", "I. ", "(a) ", "SUMMARY: "]  # fmt: skip
BODIES = ["", "总则", "目录", "前言", "【定义】", "（规范性附录）", "贷款管理办法", "押品管理办法", "应具备下列条件：", "期限不超过五年。", "Scope", "The bank shall keep records of each loan.", "总则 …… 3", "期限不超过五年。" * 150, "长" * 1100]  # fmt: skip


@st.composite
def blocks(draw):
    text = draw(st.sampled_from(LABELS)) + draw(st.sampled_from(BODIES) | st.text(max_size=6))
    text = text.strip() or "正文"
    return Block(
        text,
        regions=draw(
            st.sampled_from([(), (Region(0, len(text), 1),), (Region(0, len(text), 2, None, 0.9),)])
        ),
        level=draw(st.sampled_from([None] * 5 + [1, 2])),
        size=draw(st.sampled_from([None, 10, 16])),
        bold=draw(st.booleans()),
        row=draw(st.sampled_from([None] * 8 + [Row(0, (text,))])),
    )


def letters(text):
    return "".join(filter(str.isalnum, text))


@settings(max_examples=300)
@given(st.lists(blocks(), min_size=1, max_size=14))
def test_chunks_cover_the_source_with_nothing_dropped_or_invented(source):
    original = "".join("".join(block.text for block in source).split())
    document = parse(Reading(source), "")
    assert "".join(document.text.split()) == original
    for chunk in document.chunks:
        assert chunk.text.strip()
        assert chunk.text == document.text[chunk.start : chunk.end]
        assert len(chunk.text.encode()) <= LIMIT
        assert all(0 <= r.start <= r.end <= len(chunk.text) for r in chunk.regions)
        assert all(line in document.text for line in chunk.context.split("\n"))
    # What lies between chunks is only headings, and the next chunk's path says it all.
    end = 0
    for chunk in document.chunks:
        assert end <= chunk.start
        names = letters(document.title + "".join(h.label + h.title for h in chunk.path))
        for line in document.text[end : chunk.start].split("\n"):
            assert letters(line) in names
        end = chunk.end
    assert letters(document.text[end:]) in letters(document.title)


def test_a_long_annex_is_cut_at_sentence_ends_and_keeps_its_path():
    annex = "".join(
        f"客户经理应当在第{n}个检查日核对押品的权属、价值和保管情况。" for n in range(1000)
    )
    document = read("a.txt", f"第一条 甲。\n第二条 乙。\n第三条 丙。\n附件\n{annex}")
    pieces = document.chunks[3:]
    assert len(annex) > 30_000
    assert {path_of(piece) for piece in pieces} == {"附件"}
    assert "".join(piece.text for piece in pieces) == f"附件\n{annex}"
    assert all(len(piece.text) <= 1100 and piece.text.endswith("。") for piece in pieces)


def test_long_english_is_not_cut_inside_a_figure():
    document = read("a.txt", "Article 1 " + "The margin is 3.45 per cent a year. " * 300)
    assert len(document.chunks) > 1
    assert all(chunk.text.rstrip().endswith("a year.") for chunk in document.chunks)


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize(
    "line",
    [
        "[2024]15号文另有规定。",
        "-0.5个百分点为下限。",
        "<3年的不适用。",
        "额度=收入*30%*期限",
        "卡号6222****1234、6222****5678",
    ],
)
def test_nothing_is_cleaned_from_a_quote(name, line):
    assert read(name, line).chunks[0].text == line


def test_later_pieces_of_a_list_keep_its_lead_in():
    items = "\n".join(f"（{n}）{'提供虚假的收入证明材料' * 8}；" for n in range(1, 30))
    first, *later = read("a.txt", f"第一条 借款人不得有下列行为：\n{items}").chunks
    assert first.context == ""
    assert {piece.context for piece in later} == {"第一条 借款人不得有下列行为："}


def test_an_item_that_is_a_section_keeps_its_lead_in():
    document = read(
        "a.txt",
        "一、下列客户不得准入：\n（一）失信被执行人；\n（二）当前逾期的客户。\n二、其他客户从严审查。",
    )
    assert holding(document, "当前逾期").context == "一、下列客户不得准入："
    assert holding(document, "其他客户").context == ""


def test_a_row_after_a_page_break_has_its_header_and_its_own_page():
    header = ["评级", "限额（万元）"]
    data = pdf(
        [
            "第一条 单户限额如下：",
            [header, ["AAA", "5000"], ["AA", "3000"]],
            PAGE_BREAK,
            [["BBB", "800"], ["BB", "300"]],
        ]
    )
    chunk = holding(read("a.pdf", data), "BBB | 800")
    assert (path_of(chunk), chunk.pages) == ("第一条", [2])
    assert "评级 | 限额（万元）" in chunk.context


def test_later_rows_keep_caption_unit_and_header():
    rows = "\n".join(f"| 第{n}支行 | {n}00 |" for n in range(400))
    document = read(
        "a.md", f"## 一、限额\n表1 支行限额\n单位：万元\n\n| 机构 | 限额 |\n|---|---|\n{rows}"
    )
    assert holding(document, "第399支行").context == "表1 支行限额\n单位：万元\n机构 | 限额"


def test_regions_follow_the_pieces_of_a_paragraph():
    text = "第一条 " + "期限不超过五年。" * 200
    regions = tuple(
        Region(at, min(at + 400, len(text)), 1 + at // 400) for at in range(0, len(text), 400)
    )
    chunks = parse(Reading([Block(text, regions)]), "").chunks
    assert [chunk.pages for chunk in chunks] == [[1, 2, 3], [3, 4, 5]]
    for chunk in chunks:
        assert (chunk.regions[0].start, chunk.regions[-1].end) == (0, len(chunk.text))
        assert all(a.end == b.start for a, b in pairwise(chunk.regions))


def test_headings_have_titles_and_a_chapter_has_no_chunk():
    document = read(
        "a.txt",
        "第一章　总　　则\n【定义】\n第 一 条 贷款指本币贷款。\n第二条 【期限】不超过五年。",
    )
    chapter = Heading("第一章", "总则")
    assert [c.path for c in document.chunks] == [
        (chapter, Heading("第一条", "定义")),
        (chapter, Heading("第二条", "期限")),
    ]


def test_a_run_in_paragraph_before_an_article_is_not_taken_for_its_name():
    blocks = [
        Block("AGENCY: Office of the Comptroller.", lead=7),
        Block("Article 1 Lenders shall keep records of each loan they make."),
    ]
    assert [chunk.text for chunk in parse(Reading(blocks), "").chunks] == [b.text for b in blocks]


def test_the_parts_of_a_sprawling_article_are_cited():
    terms = "\n".join(
        f"{n}、名詞：{'係指保險單上所記載的金額' * 9}。" for n in "一二三四五六七八九十"
    )
    document = read("a.txt", f"第一條 名詞定義如下：\n{terms}\n第二條 以美元給付。")
    assert path_of(holding(document, "六、")) == "第一條 > 六、"


def test_gaps_and_repeats_in_article_numbers_are_reported():
    document = read(
        "a.txt",
        "第一条 甲。\n第二条 乙。\n第五条 丙。\n第五条 丁。\n第六条 戊。\n第六条之一 己。\n第七条 庚。",
    )
    assert document.warnings == (
        "Gap in article numbers: 第五条 follows 第二条 (2 missing).",
        "Article numbers repeat or go back: 第五条 follows 第五条.",
    )
    assert len(document.chunks) == 7
