import pytest

from support.ofd import ofd, text
from support.render import drawn, lines, scan
from yiju.ingest.pages.read import is_paged
from yiju.retrieval.errors import Unreadable


@pytest.mark.parametrize("namespace", ["http://www.ofdspec.org/2016", "http://www.ofdspec.org"])
def test_text_outline_and_watermark(read, namespace):
    mark = text("内部资料0427", 30, 75, attributes='Size="9" CTM="0.7 -0.7 0.7 0.7 0 0"')
    outline = '<OutlineElem Title="总则"><Actions><Action><Goto><Dest PageID="p1"/></Goto></Action></Actions></OutlineElem>'
    pages = text("单户限额500万元。", 30, 60, "g 4 4 g 3 2 4 4") + mark, text("总则", 30, 60)
    data = ofd(*pages, outline=outline, namespace=namespace)
    reading = read(data)
    assert is_paged(data)
    assert [(b.text, b.level, b.regions[0].page) for b in reading.blocks] == [
        ("单户限额500万元。", None, 1),
        ("总则", 1, 2),
    ]
    assert reading.blocks[0].regions[0].box == pytest.approx(
        (30 / 210, 60 / 297, 64 / 210, 64 / 297), abs=0.002
    )
    assert "内部资料0427" in reading.warnings[0]


def test_a_template_holds_the_form_and_the_page_its_values(read):
    grid = "M 0 0 L 80 0 L 80 20 L 0 20 C M 0 10 L 80 10 M 40 0 L 40 20"
    form = (
        f'<PathObject Boundary="28 58 80 20"><AbbreviatedData>{grid}</AbbreviatedData></PathObject>'
    )
    reading = read(
        ofd(
            text("AA3000", 30, 70, "2 38 g 3 2"), template=form + text("评级限额", 30, 60, "4 36 4")
        )
    )
    assert [block.row.cells for block in reading.blocks] == [("评级", "限额"), ("AA", "3000")]


def test_a_scan_inside_an_ofd_is_read_by_ocr(ocr):
    picture = scan(drawn(lines("单户限额500万元。", x=30, y=150), size=(210, 297)), format="PNG")
    data = ofd(
        '<ImageObject Boundary="0 0 210 297" ResourceID="m"/>',
        files={"Doc_0/Res/scan.png": picture},
    )
    assert [block.text.replace(" ", "") for block in ocr(data).blocks] == ["单户限额500万元。"]


@pytest.mark.parametrize(
    "content",
    [
        "<Page",
        '<!DOCTYPE a [<!ENTITY b "c">]><Page>&b;</Page>',
        f"<Page>{text('限额', 'nan', 0)}</Page>",
    ],
)
def test_a_damaged_file_is_refused(read, content):
    with pytest.raises(Unreadable, match="damaged"):
        read(ofd("", files={"Doc_0/Pages/0/Content.xml": content}))
