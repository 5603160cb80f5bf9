"""Score outlines against probes: short spans of a file, each with its heading path and page."""

import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ..ingest.read import outline
from ..retrieval.errors import InvalidInput, YijuError
from ..retrieval.outline import Outline
from ..retrieval.settings import Settings


class Probe(BaseModel):
    file: str
    text: str
    path: list[str]  # each heading's label, or its title where it has none
    page: int | None = None


class Miss(BaseModel):
    probe: Probe
    reason: str


class Score(BaseModel):
    probes: int
    right: int
    accuracy: float | None


class ProbeScores(BaseModel):
    overall: Score
    scans: Score  # files whose names begin with "scan"
    files: dict[str, Score]
    misses: list[Miss]


def evaluate(folder: Path, settings: Settings | None = None) -> ProbeScores:
    """A probe is right when a chunk holds its text under exactly its path, on its page."""
    settings = settings or Settings.load()
    by_file: dict[str, list[Probe]] = defaultdict(list)
    for probe in _load(folder / "probes.jsonl"):
        by_file[probe.file].append(probe)
    misses: list[Miss] = []
    for name, probes in by_file.items():
        try:
            document = outline(name, (folder / name).read_bytes(), settings, cache=True)
        except (YijuError, OSError) as error:
            misses += [Miss(probe=probe, reason=str(error)) for probe in probes]
        else:
            misses += check(document, probes)

    def score(names: list[str]) -> Score:
        total = sum(len(by_file[name]) for name in names)
        right = total - sum(miss.probe.file in names for miss in misses)
        return Score(probes=total, right=right, accuracy=round(right / total, 4) if total else None)

    return ProbeScores(
        overall=score(list(by_file)),
        scans=score([name for name in by_file if name.startswith("scan")]),
        files={name: score([name]) for name in by_file},
        misses=misses,
    )


def check(document: Outline, probes: list[Probe]) -> Iterator[Miss]:
    texts = [_plain(chunk.text) for chunk in document.chunks]
    for probe in probes:
        span = _plain(probe.text)
        chunk = next(
            (c for c, text in zip(document.chunks, texts, strict=True) if span in text), None
        )
        if chunk is None:
            yield Miss(probe=probe, reason="No chunk holds the text.")
            continue
        path = [heading.label or heading.title for heading in chunk.path]
        # The page of the span itself: a chunk's other pages do not count.
        ends = list(accumulate(len(_plain(character)) for character in chunk.text))
        start = bisect_right(ends, _plain(chunk.text).index(span))
        pages = {r.page for r in chunk.regions if r.start < start + len(span) and start < r.end}
        if list(map(_plain, path)) != list(map(_plain, probe.path)):
            yield Miss(probe=probe, reason=f"Found under {' > '.join(path) or 'no heading'}.")
        elif probe.page is not None and probe.page not in pages:
            yield Miss(probe=probe, reason=f"Found on pages {sorted(pages)}.")


def _load(file: Path) -> Iterator[Probe]:
    try:
        lines = file.read_text("utf-8-sig").split("\n")
    except (OSError, ValueError) as error:
        raise InvalidInput(f"{file} cannot be read as UTF-8 JSON lines: {error}") from error
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield Probe.model_validate_json(line)
        except ValidationError as error:
            raise InvalidInput(
                f"{file}, line {number}: a probe needs file, text and path."
            ) from error


def _plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())
