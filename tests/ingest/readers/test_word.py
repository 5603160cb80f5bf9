import shutil
import subprocess

import pytest
from docx import Document

from support.documents import docx, holding, paragraph, path_of, read, run, saved
from yiju.retrieval.errors import Unreadable


def level(depth, spelling, pattern, start=1, more=""):
    return f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{spelling}"/>{more}<w:lvlText w:val="{pattern}"/></w:lvl>'


def numbering(*levels, second=""):
    """Lists 1 and 2, made from one definition."""
    link = '<w:abstractNumId w:val="0"/>'
    return f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum><w:num w:numId="1">{link}</w:num><w:num w:numId="2">{link}{second}</w:num>'


def item(text, depth=0, list_id=1, more=""):
    return paragraph(
        text, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>{more}'
    )


def lines(data):
    return read("a.docx", data).text.split("\n")


def test_automatic_numbers_appear_as_word_shows_them():
    levels = numbering(
        level(0, "chineseCounting", "第%1条", 12), level(1, "chineseCounting", "（%2）")
    )
    body = (
        item("贷款期限不得超过五年。"),
        item("消费贷款；", 1),
        item("经营贷款。", 1),
        item("可以展期。"),
        item("限一次。", 1),
    )
    document = read("a.docx", docx(*body, numbering=levels))
    assert [(path_of(c), c.text) for c in document.chunks] == [
        ("第十二条", "第十二条 贷款期限不得超过五年。\n（一） 消费贷款；\n（二） 经营贷款。"),
        ("第十三条", "第十三条 可以展期。\n（一） 限一次。"),
    ]


@pytest.mark.parametrize(
    ("spelling", "start", "shown"),
    [("chineseCountingThousand", 1001, "一千零一"), ("chineseCountingThousand", 110, "一百一十"), ("japaneseCounting", 20, "二十"), ("chineseLegalSimplified", 3, "叁"), ("ideographTraditional", 2, "乙"), ("decimalEnclosedCircleChinese", 4, "④"), ("decimalFullWidth", 12, "１２"), ("upperRoman", 14, "XIV"), ("lowerLetter", 28, "bb"), ("decimalZero", 7, "07")],
)  # fmt: skip
def test_number_formats(spelling, start, shown):
    assert lines(docx(item("文"), numbering=numbering(level(0, spelling, "%1、", start)))) == [
        f"{shown}、 文"
    ]


@pytest.mark.parametrize(("override", "expected"), [("", ["1.", "2.", "3."]), ('<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>', ["1.", "1.", "2."])])  # fmt: skip
def test_a_second_list_counts_on_unless_it_restarts(override, expected):
    data = docx(
        item("甲"),
        item("乙", 0, 2),
        item("丙", 0, 2),
        numbering=numbering(level(0, "decimal", "%1."), second=override),
    )
    assert [line.split()[0] for line in lines(data)] == expected


def test_articles_can_count_on_across_chapters():
    levels = numbering(
        level(0, "chineseCounting", "第%1章"),
        level(1, "chineseCounting", "第%2条", more='<w:lvlRestart w:val="0"/>'),
        level(2, "decimal", "%1.%3", more="<w:isLgl/>"),
    )
    data = docx(
        item("总则"),
        item("甲。", 1),
        item("附则"),
        item("乙。", 1),
        item("丙。", 2),
        numbering=levels,
    )
    assert lines(data)[-2:] == ["第二条 乙。", "2.1 丙。"]


def test_a_style_numbers_its_paragraphs_unless_one_opts_out():
    styles = '<w:style w:styleId="a"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style><w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>'
    styled = '<w:pStyle w:val="b"/>'
    data = docx(
        paragraph("甲", styled),
        item("乙", 0, 0, styled),
        paragraph("丙", styled),
        styles=styles,
        numbering=numbering(level(0, "decimal", "%1.")),
    )
    assert lines(data) == ["1. 甲", "乙", "2. 丙"]


def test_tracked_changes_are_read_as_accepted():
    changed = (
        run("抵押率不得超过")
        + f"<w:del><w:r><w:delText>70%</w:delText></w:r></w:del><w:ins>{run('60%')}</w:ins>"
    )
    moved = item(f"<w:moveFrom>{run('移走的条文。')}</w:moveFrom>", more="<w:rPr><w:del/></w:rPr>")
    data = docx(
        item(changed),
        moved,
        item("每年重估。"),
        numbering=numbering(level(0, "chineseCounting", "第%1条")),
    )
    document = read("a.docx", data)
    assert document.text == "第一条 抵押率不得超过60%\n第二条 每年重估。"
    assert "unaccepted tracked changes" in document.warnings[0]


def test_hidden_and_struck_text_is_left_out_and_reported():
    document = read(
        "a.docx",
        docx(
            paragraph(
                run("上限为")
                + run("70%", "<w:strike/>")
                + run("60%", '<w:strike w:val="0"/>')
                + run("草稿", "<w:vanish/>")
            )
        ),
    )
    assert (document.text, document.warnings) == (
        "上限为60%",
        ("Hidden or struck-through text was left out.",),
    )


def test_boxes_notes_symbols_and_controls_are_read_once():
    box = f"<w:r><w:pict><w:txbxContent>{paragraph('框内文字')}</w:txbxContent></w:pict></w:r>"
    sign = '<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>'
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    body = f"<w:sdt><w:sdtContent>{paragraph(run('期限') + sign + run('5年') + note + box)}</w:sdtContent></w:sdt>"
    assert lines(
        docx(body, footnotes=f'<w:footnote w:id="2">{paragraph("含展期")}</w:footnote>')
    ) == ["期限≤5年", "含展期", "框内文字"]


def rules():
    document = Document()
    document.add_heading("授信限额管理办法", 0)
    document.add_heading("限额", 1)
    table = document.add_table(4, 3)
    for r, row in enumerate(
        [["类别", "一年", "三年"], ["1. 个人", "30", "20"], ["", "10", "5"], ["2. 企业", "500", ""]]
    ):
        for c, text in enumerate(row):
            table.cell(r, c).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    table.cell(3, 1).merge(table.cell(3, 2))
    document.add_heading("审批", 1)
    document.add_table(1, 1).cell(0, 0).text = "第一条 分行审批。\n第二条 总行备案。"
    return saved(document)


def check_rules(document):
    assert document.title == "授信限额管理办法"
    assert (
        document.chunks[0].text
        == "限额\n类别 | 一年 | 三年\n1. 个人 | 30 | 20\n1. 个人 | 10 | 5\n2. 企业 | 500 | 500"
    )
    assert path_of(holding(document, "总行备案")) == "审批 > 第二条"


def test_styles_merged_cells_and_a_framing_table():
    check_rules(read("misnamed.doc", rules()))


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_wps_file_is_read_through_libreoffice(tmp_path):
    (tmp_path / "a.docx").write_bytes(rules())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "doc", "a.docx"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    check_rules(read("细则.wps", (tmp_path / "a.doc").read_bytes()))


def test_without_libreoffice_the_message_says_so(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda program: None)
    with pytest.raises(Unreadable, match=r"细则\.wps needs LibreOffice.*\.docx"):
        read("细则.wps", rb"{\rtf1 text}")
