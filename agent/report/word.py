"""A report as a Word document."""

import io
import re
from collections.abc import Iterable, Sequence

import docx
from docx.document import Document
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from .display import Words
from .model import Line, Report, Sentence

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_word(report: Report) -> bytes:
    words, page = Words(report.language), _Page()

    def section(key: str, sentences: Sequence[Sentence]) -> None:
        if sentences:
            page.heading(words("page", key))
            page.sentences(sentences, "List Bullet")

    def lines(key: str, rows: Sequence[Line]) -> None:
        if rows:
            page.heading(words("page", key))
            page.table((row.label, row.value, row.place) for row in rows)

    page.heading(words("page", "title"), 0)
    facts = {"number": report.case, "as_of": report.as_of, "rules": report.rules_version}
    page.text("    ".join(f"{words('page', key)} {value}" for key, value in facts.items()))
    page.heading(report.conclusion)
    page.sentences((*report.summary, *report.notices))
    section("missing", report.missing)
    if report.flags:
        page.heading(words("page", "flags"))
    for check in report.flags:
        page.text(f"[{words(*check.mark)}] {check.text}", "List Bullet")
    section("handover", report.handover)
    section("advice", report.advice)
    section("terms", report.terms)
    page.heading(f"{words('page', 'confidence')}: {words('page', report.confidence)}")
    page.sentences(report.concerns, "List Bullet")
    lines("applicant", report.applicant)
    lines("materials", report.materials)
    lines("sources", report.sources)
    if report.checks:
        page.heading(words("page", "checks"))
    for check in report.checks:
        page.heading(f"{check.title} ({check.rule}): {words('status', check.status)}", 2)
        page.sentences(check.sentences)
        if check.calculation:
            page.text(f"{words('page', 'calculation')}: {check.calculation}")
        page.table((row.label, row.value, row.place) for row in check.figures)
    for key, hits in (("similar", report.similar), ("clauses", report.clauses)):
        if hits:
            page.heading(words("page", key))
        for hit in hits:
            page.heading(hit.citation, 3)
            page.text(hit.text)
    page.document.core_properties.title = f"{words('page', 'title')} {report.case}"
    page.document.save(stream := io.BytesIO())
    return stream.getvalue()


class _Page:
    def __init__(self) -> None:
        self.document: Document = docx.Document()
        self.document.core_properties.author = "Yiju"
        self.document.core_properties.comments = ""
        sheet = self.document.sections[0]
        sheet.page_width, sheet.page_height = Cm(21), Cm(29.7)
        sheet.left_margin = sheet.right_margin = Cm(2.2)
        for name in ("Normal", "Title", "Heading 1", "Heading 2", "Heading 3"):
            style = self.document.styles[name]
            style.font.name, style.font.color.rgb = "Calibri", RGBColor(0x1F, 0x29, 0x33)
            fonts = style.element.rPr.rFonts
            fonts.attrib.pop(qn("w:eastAsiaTheme"), None)
            fonts.set(qn("w:eastAsia"), "Microsoft YaHei")
        self.document.styles["Normal"].font.size = Pt(10)

    def heading(self, text: str, level: int = 1) -> None:
        self.text(text, f"Heading {level}" if level else "Title")

    def text(self, text: str, style: str | None = None) -> None:
        self.document.add_paragraph(_NOT_XML.sub(" ", text), style)

    def sentences(self, sentences: Iterable[Sentence], style: str | None = None) -> None:
        for sentence in sentences:
            self.text(sentence.text, style)

    def table(self, rows: Iterable[tuple[str, str, str]]) -> None:
        if rows := list(rows):
            table = self.document.add_table(0, 3, "Table Grid")
            for row in rows:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = _NOT_XML.sub(" ", text)
