"""Small OFD files."""

import io
import zipfile


def ofd(*pages, template="", outline="", files=None, namespace="http://www.ofdspec.org/2016"):
    def xml(tag, body, attributes=""):
        return f'<?xml version="1.0" encoding="UTF-8"?><{tag} xmlns="{namespace}" {attributes}>{body}</{tag}>'

    listed = "".join(
        f'<Page ID="p{n}" BaseLoc="Pages/{n}/Content.xml"/>' for n in range(len(pages))
    )
    parts = {
        "OFD.xml": xml("OFD", "<DocBody><DocRoot>/Doc_0/Document.xml</DocRoot></DocBody>"),
        "Doc_0/Document.xml": xml(
            "Document",
            "<CommonData><PageArea><PhysicalBox>0 0 210 297</PhysicalBox></PageArea><DocumentRes>Res.xml</DocumentRes>"
            f'<TemplatePage ID="t" BaseLoc="Template.xml"/></CommonData><Pages>{listed}</Pages><Outlines>{outline}</Outlines>',
        ),
        "Doc_0/Res.xml": xml(
            "Res",
            '<MultiMedias><MultiMedia ID="m"><MediaFile>scan.png</MediaFile></MultiMedia></MultiMedias>',
            'BaseLoc="Res"',
        ),
        "Doc_0/Template.xml": xml("Page", f"<Content><Layer>{template}</Layer></Content>"),
    }
    for number, body in enumerate(pages):
        content = f'<Template TemplateID="t"/><Content><Layer>{body}</Layer></Content>'
        parts[f"Doc_0/Pages/{number}/Content.xml"] = xml("Page", content)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in (parts | (files or {})).items():
            archive.writestr(name, content)
    return buffer.getvalue()


def text(words, x, y, deltas="", attributes='Size="4"'):
    code = f'<TextCode X="0" Y="3.2" DeltaX="{deltas}">{words}</TextCode>'
    return f'<TextObject Boundary="{x} {y} 100 5" Font="f" {attributes}>{code}</TextObject>'
