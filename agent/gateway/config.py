"""Which sources a home uses, and how patiently."""

from pathlib import Path
from typing import Self

from pydantic import ConfigDict, Field, HttpUrl, model_validator

from ...corpora import ROOT
from ...retrieval.documents import Value
from ...retrieval.settings import Section, Settings
from .records import RECORDS, Kind

TIMEOUTS: dict[Kind, float] = {"account": 10, "registry": 30, "courts": 30, "tax": 30, "bureau": 60}
INVENTED = ROOT / "sources"
MARKER = "invented-sources"


class Source(Value):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(min_length=1)
    file: Path | None = None  # relative to the home
    url: HttpUrl | None = None
    token_env: str = ""  # the variable that holds its bearer token
    ca_file: Path | None = None
    timeout: float | None = Field(default=None, gt=0)
    per_second: float = Field(default=10, gt=0)

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if (self.file is None) == (self.url is None):
            raise ValueError("give either file or url")
        return self

    @property
    def invented(self) -> bool:
        return self.file is not None and self.file.resolve().parent == INVENTED.resolve()


class Sources(Section):
    """Each kind lists its sources, the preferred one first."""

    table = "sources"
    account: tuple[Source, ...] = ()
    bureau: tuple[Source, ...] = ()
    registry: tuple[Source, ...] = ()
    courts: tuple[Source, ...] = ()
    tax: tuple[Source, ...] = ()
    invented: bool | None = None  # unset: only in a home that `yiju demo` made
    waits: tuple[float, ...] = (1, 2, 4)  # seconds before each retry
    cache_seconds: float = Field(default=300, ge=0)
    breaker_failures: int = Field(default=3, ge=1)
    breaker_seconds: float = Field(default=30, ge=0)
    consent_days: int = Field(default=90, ge=1)

    def of(self, kind: Kind, home: Path) -> tuple[Source, ...]:
        # One real source makes it a real home, where invented records have no place.
        if any(getattr(self, other) for other in RECORDS):
            sources: tuple[Source, ...] = getattr(self, kind)
            return sources
        if (home / MARKER).exists() if self.invented is None else self.invented:
            return (Source(name=f"invented-{kind}", file=INVENTED / f"{kind}.json"),)
        return ()


def use_invented(settings: Settings) -> None:
    """Let the demo bank's invented sources answer for its invented customers in this home."""
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (settings.home / MARKER).write_text("Delete this file to turn the invented sources off.\n")
