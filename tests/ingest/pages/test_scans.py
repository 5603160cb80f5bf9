import io
import subprocess
import sys

import pypdf
import pytest
from PIL import Image, ImageFilter

from support.render import FONT, drawn, lines, needs_ocr, pdf, pictures, saved, scan, sealed
from yiju.corpora import ROOT as CORPORA
from yiju.ingest.ocr.cache import forget
from yiju.ingest.ocr.runs import confidence
from yiju.ingest.pages.page import DOUBTFUL
from yiju.ingest.pages.read import read_paged
from yiju.retrieval.errors import Unreadable
from yiju.retrieval.settings import Settings

CLAUSES = ["第一条 单户限额500万元。", "第二条 贷款期限不得超过36个月。"]
SLIP = (300, 200)  # a small page is read quickly


def slip(*texts):
    return drawn(lines(*texts or CLAUSES, x=40, y=130), size=SLIP)


def plain(reading):
    return [block.text.replace(" ", "") for block in reading.blocks]


EXPECTED = [clause.replace(" ", "") for clause in CLAUSES]


def merged(*files, overlay=None):
    writer, buffer = pypdf.PdfWriter(), io.BytesIO()
    for data in files:
        writer.append(io.BytesIO(data))
    if overlay:
        writer.pages[0].merge_page(pypdf.PdfReader(io.BytesIO(overlay)).pages[0])
    writer.write(buffer)
    return buffer.getvalue()


def without_unicode_map(data):
    writer, buffer = pypdf.PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        font.get_object().pop("/ToUnicode", None)
    writer.write(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(("turn", "skew"), [(0, 3), (1, -2), (2, 0), (3, 8)])
def test_skewed_and_turned_pages_are_read_and_boxed_as_displayed(ocr, turn, skew):
    image = pictures(slip(), skew=skew)[0].rotate(90 * turn, expand=True)
    reading = ocr(saved([image], "PNG"))
    assert plain(reading) == EXPECTED
    for block in reading.blocks:
        (region,) = block.regions
        assert DOUBTFUL < region.confidence < 1
        left, top, right, bottom = region.box
        box = (
            left * image.width - 3,
            top * image.height - 3,
            right * image.width + 3,
            bottom * image.height + 3,
        )
        image.paste("white", tuple(map(round, box)))
    assert image.convert("L").getextrema()[0] > 128, "ink outside every box"


def test_a_phone_photo_is_turned_as_the_camera_noted(ocr):
    exif = Image.Exif()
    exif[0x0112] = 6
    upright = pictures(slip())[0]
    shade = Image.linear_gradient("L").resize(upright.size).convert("RGB")
    photo = Image.blend(upright, shade, 0.35).rotate(90, expand=True)
    reading = ocr(saved([photo], "JPEG", exif=exif))
    assert plain(reading) == EXPECTED
    left, top, right, bottom = reading.blocks[0].regions[0].box
    assert right - left > 3 * (bottom - top)


def test_each_frame_of_a_tiff_is_a_page(ocr):
    frames = [pictures(slip(clause), dpi=200)[0].convert("1", dither=None) for clause in CLAUSES]
    reading = ocr(saved(frames, "TIFF", compression="group4"))
    assert plain(reading) == EXPECTED
    assert [block.regions[0].page for block in reading.blocks] == [1, 2]


def test_transparent_and_deep_pictures(ocr):
    grey = pictures(slip())[0].convert("L")
    clear = Image.new("RGBA", grey.size)
    clear.putalpha(grey.point(lambda value: 255 - value))
    deep = grey.convert("I").point(lambda value: value * 200 + 9000).convert("I;16")
    assert plain(ocr(saved([clear], "PNG"))) == plain(ocr(saved([deep], "PNG"))) == EXPECTED


def test_a_seal_is_lifted_off_a_figure(ocr):
    reading = ocr(saved([sealed(pictures(slip())[0], (0.42, 0.36))], "JPEG"))
    assert plain(reading) == EXPECTED
    assert "seal" in reading.warnings[0]


def test_the_sample_notice_keeps_its_red_letterhead_and_the_date_under_its_seal(ocr):
    found = plain(ocr((CORPORA / "policy/关于信贷档案保管与借阅的通知.pdf").read_bytes()))
    assert found[:3] == [
        "云岫银行股份有限公司文件",
        "云岫银发〔2025〕33号",
        "云岫银行关于信贷档案保管与借阅的通知",
    ]
    assert found[-3:] == [
        "四、本通知自2025年8月1日起施行。",
        "云岫银行股份有限公司",
        "2025年7月18日",
    ]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_scanned_table_keeps_its_cells(ocr, ruled):
    table = [["评级", "限额（万元）", "年限"], ["AA", "3000", "5"], ["BBB", "800", "1"]]
    reading = ocr(scan(pdf([table], ruled=ruled)))
    assert [
        [c.replace("(", "（").replace(")", "）") for c in b.row.cells] for b in reading.blocks
    ] == table


def test_a_watermark_in_the_picture_is_not_text(ocr):
    def draw(canvas):
        canvas.saveState()
        canvas.translate(140, 115)
        canvas.rotate(45)
        canvas.setFont(FONT, 26)
        canvas.setFillGray(0.78)
        canvas.drawCentredString(0, 0, "内部资料 0427")
        canvas.restoreState()
        lines(*CLAUSES, x=40, y=130)(canvas)

    reading = ocr(scan(drawn(draw, size=SLIP)))
    assert plain(reading) == EXPECTED
    assert "watermark" in reading.warnings[0]


def test_only_pages_without_good_text_go_to_ocr(ocr):
    stamp = drawn(lines("www.example.com 免费下载", x=60, y=60), size=SLIP)
    reading = ocr(merged(scan(slip(CLAUSES[0])), slip(CLAUSES[1]), overlay=stamp))
    assert plain(reading) == EXPECTED
    assert [block.regions[0].confidence == 1 for block in reading.blocks] == [False, True]
    assert reading.warnings == [
        "Removed the watermark or stamp “www.example.com 免费下载” (page 1)"
    ]


def test_a_title_with_no_unicode_map_is_read_by_ocr_and_the_body_is_not(ocr, read):
    def title(canvas):
        canvas.setFont(FONT, 18)
        canvas.drawCentredString(150, 160, "授信管理办法")

    data = merged(slip(), overlay=without_unicode_map(drawn(title, size=SLIP)))
    reading = ocr(data)
    assert plain(reading) == ["授信管理办法", *EXPECTED]
    assert [block.regions[0].confidence == 1 for block in reading.blocks] == [False, True, True]
    without_models = read(data)
    assert plain(without_models) == EXPECTED
    assert without_models.warnings[0].startswith("Page 1: Text that needs OCR was not read")


def test_a_wholly_garbled_page_is_read_by_ocr(ocr, read):
    data = without_unicode_map(slip())
    assert plain(ocr(data)) == EXPECTED
    with pytest.raises(Unreadable, match="needs OCR"):
        read(data)


def test_a_smudged_digit_is_reported(ocr):
    image = pictures(slip())[0]
    spot = (262, 122, 290, 152)
    image.paste(image.crop(spot).filter(ImageFilter.GaussianBlur(4)), spot)
    reading = ocr(saved([image], "PNG"))
    assert plain(reading)[0] == EXPECTED[0] or (
        reading.blocks[0].regions[0].confidence < DOUBTFUL
        and "OCR is unsure of" in reading.warnings[0]
    )


def test_one_doubtful_digit_is_not_averaged_away():
    assert confidence("单户限额为500万元", [1, 1, 1, 1, 1, 0.55, 1, 1, 1, 1]) == 0.55
    assert confidence("单户限额为500万元", [0.55, 1, 1, 1, 1, 1, 1, 1, 1, 1]) > DOUBTFUL
    assert confidence("472.917.462", [1] * 11) < DOUBTFUL
    assert confidence("5O0万元", [1] * 5) < DOUBTFUL


def test_the_cache_is_asked_for_and_can_be_emptied(ocr, home):
    data = scan(slip())
    ocr(data)
    assert not home.exists()
    reading = ocr(data, cache=True)
    no_models = Settings.load(home, ocr_models=home / "none")
    assert read_paged("renamed.pdf", data, no_models, cache=True) == reading
    forget(data, no_models)
    assert not list((home / "cache" / "ocr").iterdir())


def test_without_models_a_scan_is_named_with_the_remedy(read):
    with pytest.raises(
        Unreadable, match=r"文件\.pdf needs OCR for page 1.*yiju models pull.*YIJU_OCR_MODELS"
    ):
        read(scan(slip()))
    reading = read(merged(scan(slip()), slip(CLAUSES[0]), slip(CLAUSES[1])))
    assert plain(reading) == EXPECTED
    assert reading.warnings[0].startswith("Page 1: Text that needs OCR was not read")


def test_bad_pictures_are_refused(ocr):
    whole = scan(slip(), format="PNG")
    for data, reason in [
        (whole[: len(whole) // 2], "truncated"),
        (saved([Image.new("L", (300, 300), 255)], "PNG"), "no text"),
        (saved([Image.new("1", (14000, 14000))], "TIFF", compression="group4"), "too large"),
    ]:
        with pytest.raises(Unreadable, match=reason):
            ocr(data)


def test_ocr_opens_no_connection_and_prints_nothing(tmp_path):
    needs_ocr()
    (tmp_path / "scan.pdf").write_bytes(scan(slip()))
    program = """
import os, sys
def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(3)
sys.addaudithook(refuse)
from yiju.ingest.pages.read import read_paged
from yiju.retrieval.settings import Settings
assert read_paged("scan", open("scan.pdf", "rb").read(), Settings.load()).blocks
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_long_screenshot_is_not_shrunk_to_a_strip(ocr):
    page = pictures(slip())[0]
    tall = Image.new("RGB", (page.width, 6000), "white")
    tall.paste(page, (0, 3000))
    assert plain(ocr(saved([tall], "PNG"))) == EXPECTED


def test_a_spaced_out_label_keeps_its_numeral(ocr):
    def draw(canvas):
        for y, numeral in ((140, "一"), (110, "二")):
            canvas.drawString(30, y, f"第{numeral}條", charSpace=16)
            canvas.drawString(115, y, "借款期間不得超過五年。")

    assert [text[:3] for text in plain(ocr(scan(drawn(draw, size=SLIP))))] == ["第一條", "第二條"]
