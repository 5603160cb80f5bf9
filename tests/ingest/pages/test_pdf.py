import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pypdf
import pytest
from PIL import Image

from support.render import FONT, PAGE_BREAK, drawn, lines, pdf
from yiju.ingest.pages.garbled import is_nonsense
from yiju.ingest.pages.read import is_paged, page_image, read_pages
from yiju.retrieval.errors import NotFound, Unreadable
from yiju.retrieval.settings import Settings
from yiju.retrieval.text import fold

CLAUSE = "第一条 单户限额500万元。"


def texts(reading):
    return [block.text for block in reading.blocks]


def edited(data, edit):
    writer, buffer = pypdf.PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    edit(writer)
    writer.write(buffer)
    return buffer.getvalue()


def test_a_look_alike_radical_stays_as_written_and_is_found(read):
    def remap(writer):
        for font in writer.pages[0]["/Resources"]["/Font"].values():
            if unicode := font.get_object().get("/ToUnicode"):
                unicode.set_data(
                    unicode.get_data().replace(b"<4EBA>", b"<2F08>").replace(b"<6C11>", b"<2EA0>")
                )

    (block,) = read(edited(pdf(["借款人应当以人民币还款。"]), remap)).blocks
    assert block.text == "借款\u2f08应当以\u2f08\u2ea0币还款。"
    assert fold(block.text).index(fold("人民币")) == 6
    assert [(region.start, region.end) for region in block.regions] == [(0, len(block.text))]


@pytest.mark.parametrize(
    ("angle", "size", "grey"),
    [(45, 40, 0.8), (45, 11, 0), (-30, 24, 0.5), (0, 40, 0.8), (0, 14, 0.8)],
)
def test_a_watermark_leaves_the_amount_whole_and_is_listed(read, angle, size, grey):
    def page(number):
        def draw(canvas):
            canvas.drawString(72, 500, f"第{number}条 单户限额5")
            canvas.saveState()
            canvas.translate(160, 498)
            canvas.rotate(angle)
            canvas.setFont(FONT, size)
            canvas.setFillGray(grey)
            canvas.drawCentredString(0, 0, "内部资料 0427")
            canvas.restoreState()
            canvas.drawString(72 + canvas.stringWidth(f"第{number}条 单户限额5"), 500, "00万元。")

        return draw

    reading = read(drawn(page("一"), page("二")))
    assert texts(reading) == [CLAUSE, CLAUSE.replace("一", "二")]
    assert reading.warnings == ["Removed the watermark or stamp “内部资料 0427” (pages 1-2)"]


def test_grey_body_text_is_no_watermark_and_invisible_text_is_no_text(read):
    def draw(canvas):
        canvas.setFillGray(0.6)
        canvas.drawString(72, 500, CLAUSE)
        canvas.setFillGray(1)
        canvas.drawString(72, 480, "第二条 不设限额。")

    reading = read(drawn(draw))
    assert texts(reading) == [CLAUSE]
    assert reading.warnings == ["Page 1: Invisible text was left out"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_a_box_holds_the_ink_of_the_page_as_displayed(read, rotation, angle):
    def draw(canvas):
        canvas.translate(200, 560)
        canvas.rotate(angle)
        canvas.drawString(0, 0, CLAUSE)

    def turn(writer):
        writer.pages[0].rotate(rotation).cropbox = pypdf.generic.RectangleObject([20, 40, 500, 800])

    data = edited(drawn(draw), turn)
    (block,) = read(data).blocks
    ink = np.asarray(Image.open(io.BytesIO(page_image(data, 1))).convert("L")) < 128
    ys, xs = np.nonzero(ink)
    height, width = ink.shape
    assert block.text == CLAUSE
    assert block.regions[0].box == pytest.approx(
        (xs.min() / width, ys.min() / height, xs.max() / width, ys.max() / height), abs=0.02
    )


def test_bookmarks_give_levels_to_the_blocks_they_name(read):
    def mark(writer):
        top = writer.add_outline_item(title="Scope", page_number=0)
        writer.add_outline_item(title="Small firms", page_number=1, parent=top)
        writer.add_outline_item(title="Page 2", page_number=1)

    data = pdf(["Scope", "It covers loans.", PAGE_BREAK, "1.1 Small firms", "They need a plan."])
    assert [block.level for block in read(edited(data, mark)).blocks] == [1, None, 2, None]


def test_faces_and_a_raised_mark(read):
    def draw(canvas):
        text = canvas.beginText(72, 700)
        for font, size, rise, words in [
            ("Helvetica-Bold", 11, 0, "SUMMARY: "),
            ("Helvetica", 11, 0, "The cap is 50"),
            ("Helvetica", 7, 4, "1"),
            ("Helvetica", 11, 0, " per cent."),
        ]:
            text.setFont(font, size)
            text.setRise(rise)
            text.textOut(words)
        canvas.drawText(text)
        canvas.setFont("Helvetica-BoldOblique", 14)
        canvas.drawCentredString(297, 650, "Limits")

    opening, heading = read(drawn(draw)).blocks
    assert (opening.text, opening.lead, opening.bold) == (
        "SUMMARY: The cap is 50¹ per cent.",
        8,
        False,
    )
    assert (heading.size, heading.bold, heading.italic, heading.centred) == (14, True, True, True)


def test_what_is_typed_into_a_form_is_read(read):
    def draw(canvas):
        canvas.drawString(72, 700, "申请金额：")
        canvas.acroForm.textfield(
            name="sum", value="80000", x=130, y=693, height=18, borderWidth=0, fontSize=11
        )

    assert "".join(texts(read(drawn(draw)))).replace(" ", "") == "申请金额：80000"


def test_runs_keep_close_cells_apart(home):
    (page,) = read_pages(
        "流水.pdf", pdf([[["收入", "余额"], ["1,200.00", "35.10"]]]), Settings.load(home)
    )
    assert [run.text for run in page.runs] == ["收入", "余额", "1,200.00", "35.10"]


def test_encryption(read):
    data = pdf([CLAUSE], password="secret")
    assert texts(read(data, "secret")) == [CLAUSE]
    with pytest.raises(Unreadable, match=r"文件\.pdf is encrypted\. Give its password"):
        read(data)
    with pytest.raises(Unreadable, match="password is wrong"):
        read(data, "guess")
    only_against_editing = edited(pdf([CLAUSE]), lambda writer: writer.encrypt("", "owner"))
    assert texts(read(only_against_editing)) == [CLAUSE]


def test_bad_files_are_refused_by_name(read):
    whole = pdf([CLAUSE, PAGE_BREAK, CLAUSE])
    for data, reason in [
        (whole[: len(whole) // 2], "truncated"),
        (b"%PDF-1.7\nnothing", "damaged"),
        (drawn(lines()), "no text"),
        (b"plain text", "not a PDF"),
    ]:
        with pytest.raises(Unreadable, match=f"文件.pdf.*{reason}"):
            read(data)
    with pytest.raises(NotFound):
        page_image(whole, 3)


def test_kind_is_told_by_content(read):
    assert texts(read(b"\xef\xbb\xbf\r\n" + pdf([CLAUSE]) + b"\0" * 3000)) == [CLAUSE]
    assert not is_paged(b"A PDF begins with %PDF-1.7\nand so on.")
    assert not is_paged("BMW贷款办法，适用于汽车贷款。".encode())


def test_threads_share_pdfium(read):
    files = [pdf([f"第{number}条 限额{number}万元。"] * 30) for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, files * 4)) == [read(data) for data in files] * 4


@pytest.mark.parametrize(
    "text", ["犌犅／犜犐犆犛", "!\"#$%&'()*+,-./01", "ÊÚÐÅ¹ÜÀí°ì·¨", "\ue001\ue002\ue003", "ᖂאঞ੢ጟᓳ"]
)
def test_nonsense(text):
    assert is_nonsense(text)


@pytest.mark.parametrize(
    "text",
    [
        "授信管理办法",
        "凱基人壽保單條款",
        "Société Générale à Paris",
        "a+b<=c*(1-d)",
        "α+β≤γ",
        "6222********1234",
        "王堃",
    ],
)
def test_not_nonsense(text):
    assert not is_nonsense(text)


def test_figures_drawn_after_the_rest_of_their_line_fall_into_place(read):
    def draw(canvas):
        canvas.drawString(72, 700, "期限为")
        canvas.drawString(111, 700, "年，可展期")
        canvas.drawString(172, 700, "次。")
        canvas.drawString(72, 600, "其他照旧。")
        canvas.setFont("Helvetica", 11)
        canvas.drawString(105, 700, "3")
        canvas.drawString(166, 700, "1")

    assert texts(read(drawn(draw))) == ["期限为3年，可展期1次。", "其他照旧。"]
