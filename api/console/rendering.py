"""Turning a template into a response, in the reader's language."""

import hashlib
import tomllib
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...agent.report.display import Words
from ...agent.rules.dossier import Language
from ...retrieval.documents import Collection
from ..cli.showing import DOUBTFUL
from .sessions import COOKIE, form_token

FOLDER = Path(__file__).parent
LANGUAGE_COOKIE = "yiju_language"


class Wording:
    """`t("检索", "Search")` for a phrase; `t.of("verdict", "supported")` for a named value."""

    def __init__(self, language: Language) -> None:
        self.language, self.report = language, Words(language)

    def __call__(self, chinese: str, english: str) -> str:
        return english if self.language == "en" else chinese

    def of(self, group: str, key: object) -> str:
        return self(*_names()[group].get(str(key), [str(key)] * 2))


def language(request: Request) -> Language:
    chosen = request.query_params.get("lang") or request.cookies.get(LANGUAGE_COOKIE)
    first = chosen or request.headers.get("accept-language", "zh")
    return "zh" if first.lower().startswith(("zh", "*")) else "en"


def words(request: Request) -> Wording:
    return Wording(language(request))


def by_script(request: Request) -> bool:
    """The page's own script is asking, and wants no frame around the answer."""
    return "x-console" in request.headers


def page(request: Request, name: str, status: int = 200, /, **values: Any) -> Response:
    def here(**changes: object) -> str:
        kept = [
            (k, v) for k, v in request.query_params.multi_items() if k not in {*changes, "lang"}
        ]
        return "?" + urlencode([*kept, *changes.items()])

    shared = {
        "t": words(request),
        "who": getattr(request.state, "caller", None),
        "csrf": form_token(request.cookies.get(COOKIE, "")),
        "bare": by_script(request),
        "section": request.url.path.split("/")[1],
        "here": here,
        "today": date.today(),
    }
    return HTMLResponse(_templates().get_template(f"{name}.html").render(shared | values), status)


def see(request: Request, location: str) -> Response:
    """Where to go after a form. The script goes there itself, so the page is made only once."""
    return Response(status_code=204 if by_script(request) else 303, headers={"Location": location})


@cache
def _names() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((FOLDER / "names.toml").read_text("utf-8"))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    files = b"".join(file.read_bytes() for file in sorted((FOLDER / "static").iterdir()))
    environment.globals |= {
        "DOUBTFUL": DOUBTFUL,
        "COLLECTIONS": list(Collection),
        "EDITION": hashlib.sha256(files).hexdigest()[:8],  # so that browsers may keep the files
    }
    environment.filters["moment"] = lambda at: at.astimezone().strftime("%Y-%m-%d %H:%M")
    environment.filters["money"] = lambda amount: f"{amount:,.2f}".removesuffix(".00")
    return environment
