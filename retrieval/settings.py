"""Settings, from `yiju.toml` in the home and from `YIJU_*` variables, which win."""

import os
import tomllib
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from pydantic import Field, PrivateAttr, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from .errors import InvalidInput

FILE = "yiju.toml"


class Section(BaseSettings):
    """One table of the file. `[llm] url` is also `YIJU_LLM_URL`."""

    model_config = SettingsConfigDict(frozen=True, env_prefix="YIJU_")
    table: ClassVar[str] = ""

    def __init_subclass__(cls) -> None:
        if cls.table:
            cls.model_config["env_prefix"] = f"YIJU_{cls.table.upper()}_"


S = TypeVar("S", bound=Section)


def _cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "yiju" / "models"


class Settings(Section):
    home: Path = Path("~/.yiju")
    database_url: str | None = Field(default=None, repr=False)
    qdrant_url: str | None = None
    qdrant_key: str | None = Field(default=None, repr=False)
    models: Path = Field(default_factory=_cache)
    embedder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    reranker: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    nli: str = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
    ocr_models: Path | None = None

    _tables: dict[str, dict[str, Any]] = PrivateAttr(default_factory=dict)

    @classmethod
    def load(cls, home: Path | str | None = None, **overrides: Any) -> "Settings":
        """Read the settings of a home. An override that is a dict stands for a table."""
        home = Path(home or os.environ.get("YIJU_HOME") or "~/.yiju").expanduser().absolute()
        file = home / FILE
        try:
            stored = tomllib.loads(file.read_text("utf-8-sig")) if file.is_file() else {}
        except ValueError as error:
            raise InvalidInput(f"{file} is not valid UTF-8 TOML: {error}") from error
        given = stored | overrides
        tables = {key: value for key, value in given.items() if isinstance(value, dict)}
        settings = _build(
            cls,
            {key: value for key, value in stored.items() if key not in tables},
            {key: value for key, value in overrides.items() if key not in tables} | {"home": home},
        )
        settings._tables = tables
        return settings

    def section(self, kind: type[S]) -> S:
        """The settings of one part of the product, which declares them itself."""
        return _build(kind, self._tables.get(kind.table, {}), {})


def _build(kind: type[S], stored: dict[str, Any], overrides: dict[str, Any]) -> S:
    try:
        return kind(**(stored | EnvSettingsSource(kind)() | overrides))
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(filter(None, [kind.table, *map(str, first["loc"])]))
        raise InvalidInput(f"Setting {name}: {first['msg']}") from None
