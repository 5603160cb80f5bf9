"""Text and tables as PDF, and a PDF as a scan.

`pdf(["段落", [["评级", "限额"], ["AA", "3000"]], PAGE_BREAK, …])` typesets like a word processor.
`drawn(first_page, second_page)` calls each function with a ReportLab canvas. `scan(data)` prints
a PDF and scans it again.
"""

import io
from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape

import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

from yiju.ingest.ocr.models import locate
from yiju.ingest.pages.pdfium import LOCK
from yiju.retrieval.errors import Unavailable
from yiju.retrieval.settings import Settings

PAGE_BREAK = object()
FONT = "ZenHei"


@cache
def font_file():
    for folder in ("/usr/share/fonts", Path.home() / "Library/Fonts"):
        for file in Path(folder).rglob("wqy-zenhei.ttc"):
            pdfmetrics.registerFont(TTFont(FONT, file))
            return file
    pytest.skip("The WenQuanYi Zen Hei font is not installed (fonts-wqy-zenhei).")


def needs_ocr():
    settings = Settings.load()
    try:
        if settings.ocr_models:
            return locate(settings)
    except Unavailable:
        pass
    pytest.skip("No OCR models: run `make ocr-test-models`.")


def pdf(items, *, size=11, ruled=True, repeat_header=False, on_page=None, password=None):
    """An item is a paragraph ("# " opens a title), a table as a list of rows, or PAGE_BREAK."""
    font_file()
    body = ParagraphStyle("body", fontName=FONT, fontSize=size, leading=1.7 * size, wordWrap="CJK")
    english = ParagraphStyle("english", body, wordWrap=None, spaceAfter=size / 2)
    title = ParagraphStyle("title", body, fontSize=1.6 * size, leading=3 * size, alignment=1)
    story = []
    for item in items:
        if item is PAGE_BREAK:
            story.append(PageBreak())
        elif isinstance(item, str):
            style = title if item.startswith("# ") else english if item.isascii() else body
            story.append(Paragraph(escape(item.removeprefix("# ")), style))
        else:
            style = [("FONT", (0, 0), (-1, -1), FONT, size - 1)]
            style += [("GRID", (0, 0), (-1, -1), 0.6, "black")] * ruled
            style += [("RIGHTPADDING", (0, 0), (-1, -1), 2 * size)] * (not ruled)
            story += [Table(item, style=style, repeatRows=int(repeat_header)), Spacer(1, size)]
    buffer = io.BytesIO()
    decorate = (lambda canvas, _: on_page(canvas)) if on_page else (lambda *_: None)
    document = SimpleDocTemplate(buffer, pagesize=A4, invariant=True, encrypt=password)
    document.build(story, onFirstPage=decorate, onLaterPages=decorate)
    return buffer.getvalue()


def drawn(*pages, size=A4):
    font_file()
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=size, invariant=True)
    for draw in pages:
        canvas.setFont(FONT, 11)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def lines(*texts, x=72, y=740, step=19):
    """A page for `drawn` with one text on each line."""

    def draw(canvas):
        for index, text in enumerate(texts):
            canvas.drawString(x, y - index * step, text)

    return draw


def pictures(data, *, skew=0.0, dpi=150):
    """A PDF's pages as Pillow images, leaning by `skew` degrees."""
    with LOCK, pypdfium2.PdfDocument(data) as document:
        images = [page.render(scale=dpi / 72).to_pil().convert("RGB") for page in document]
    return [image.rotate(skew, Image.Resampling.BICUBIC, fillcolor="white") for image in images]


def sealed(image, centre, text="云岫银行股份有限公司"):
    """The image under a round red seal, whose centre is given as fractions of the page."""
    radius = image.width // 10
    x, y = centre[0] * image.width, centre[1] * image.height
    ink, red = Image.new("RGB", image.size, "white"), (225, 60, 60)
    draw = ImageDraw.Draw(ink)
    draw.ellipse((x - radius, y - radius, x + radius, y + radius), outline=red, width=radius // 18)
    font = ImageFont.truetype(font_file(), radius // 4)
    draw.text((x, y), "★", red, font.font_variant(size=radius * 2 // 3), "mm")
    for index, character in enumerate(text):
        turned = Image.new("L", (2 * radius, 2 * radius))
        ImageDraw.Draw(turned).text((radius, radius // 4), character, 255, font, "mm")
        turned = turned.rotate(110 - 220 * index / (len(text) - 1), Image.Resampling.BICUBIC)
        ink.paste(red, (int(x - radius), int(y - radius)), turned)
    return ImageChops.multiply(image, ink)


def saved(images, format="PDF", **options):
    buffer = io.BytesIO()
    options |= {"save_all": True, "append_images": images[1:]} if len(images) > 1 else {}
    options |= {"resolution": 150} if format == "PDF" else {}
    images[0].save(buffer, format, **options)
    return buffer.getvalue()


def scan(data, *, skew=1.5, format="PDF"):
    return saved(pictures(data, skew=skew), format)
