"""A report as a JSON, HTML or Word file."""

from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Literal, get_args

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from ...retrieval.files import write_whole
from .display import Words
from .model import Report

Format = Literal["json", "html", "docx"]
FORMATS: tuple[Format, ...] = get_args(Format)


def render(report: Report, form: Format) -> bytes:
    if form == "json":
        return report.model_dump_json(indent=2).encode()
    if form == "html":
        similar = [
            (title, list(hits)) for title, hits in groupby(report.similar, lambda h: h.document)
        ]
        return _page().render(report=report, words=Words(report.language), similar=similar).encode()
    from .word import to_word

    return to_word(report)


def save(report: Report, folder: Path) -> dict[Format, Path]:
    files = {form: folder.absolute() / f"{report.case}.{form}" for form in FORMATS}
    for form, file in files.items():
        write_whole(file, render(report, form))
    return files


@cache
def _page() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html")
