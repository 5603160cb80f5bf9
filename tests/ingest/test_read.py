import re

import pytest

from support.documents import docx, paragraph, path_of, read, zipped
from support.render import pdf
from yiju.ingest import limits
from yiju.ingest.sources import walk
from yiju.retrieval.errors import Unreadable

REFUSED = {
    "empty.txt": (b"", "empty"),
    "blank.docx": (docx(paragraph(" ")), "no text"),
    "cut.docx": (docx(paragraph("正文"))[:-40], "truncated"),
    "broken.docx": (zipped({"word/document.xml": "<w:document"}), "damaged"),
    "broken.xlsx": (zipped({"xl/workbook.xml": "<workbook"}), "damaged"),
    "cut.doc": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100), "damaged"),
    "locked.docx": (bytes(range(256)), "encrypted"),
    "rules.rar": (b"Rar!\x1a\x07\x00", "Unpack"),
    "slides.pptx": (zipped({"ppt/presentation.xml": ""}), "Save it as PDF"),
    "bomb.docx": (docx(paragraph("0" * 200_000)), "too large"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(name, monkeypatch):
    monkeypatch.setattr(limits, "XML_BYTES", 100_000)
    data, cause = REFUSED[name]
    with pytest.raises(Unreadable, match=f"{re.escape(name)}.*{cause}"):
        read(name, data)


@pytest.mark.parametrize("name", ["a.txt", "a.docx", "a"])
def test_content_decides_the_kind(name):
    assert path_of(read(name, pdf(["第一条 期限不超过五年。"])).chunks[0]) == "第一条"


def test_unreadable_domestic_formats_are_named_and_the_pdf_still_loads(base, tmp_path):
    folder = tmp_path / "drive"
    folder.mkdir()
    (folder / "通知.ofd").write_bytes(zipped({"OFD.xml": "<broken"}))
    (folder / "细则.wps").write_bytes(bytes(range(256)))
    (folder / "办法.pdf").write_bytes(pdf(["贷款管理办法", "第一条 期限不超过五年。"]))
    report = base.ingest([folder], into="policy")
    assert report.added == 1
    assert sorted(failure.reason[:6] for failure in report.failed) == ["细则.wps", "通知.ofd"]


def test_every_article_of_the_real_rules_is_one_chunk_under_its_chapter(shared):
    total = 0
    for source in walk([shared / "credit/docs"]):
        wanted, chapter = [], None
        for line in source.read().decode().splitlines():
            if found := re.match(r"[#\s]*(第[零一二三四五六七八九十百千]+([章条]))\s", line):
                chapter = found[1] if found[2] == "章" else chapter
                wanted += [(chapter, found[1])] if found[2] == "条" else []
        labels = [
            [h.label for h in chunk.path] for chunk in read(source.name, source.read()).chunks
        ]
        articles = [path for path in labels if path and path[-1].endswith("条")]
        assert [
            (next((x for x in path if x.endswith("章")), None), path[-1]) for path in articles
        ] == wanted
        total += len(wanted)
    assert total == 2104
