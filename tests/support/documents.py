"""Small Word and Excel files, and shorthands for looking at an outline."""

import io
import zipfile
from xml.sax.saxutils import escape

from yiju.ingest.read import outline
from yiju.retrieval.settings import Settings

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def read(name, content):
    return outline(name, content.encode() if isinstance(content, str) else content, Settings())


def path_of(chunk):
    return " > ".join(heading.label or heading.title for heading in chunk.path)


def holding(document, text):
    (chunk,) = (chunk for chunk in document.chunks if text in chunk.text)
    return chunk


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def docx(*body, **parts):
    """From the XML of the body, and of other parts such as `numbering`."""
    parts["document"] = f"<w:body>{''.join(body)}</w:body>"
    return zipped(
        {f"word/{name}.xml": f"<w:{name} {WORD}>{xml}</w:{name}>" for name, xml in parts.items()}
    )


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if content.startswith('<w:') else run(content)}</w:p>"


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
