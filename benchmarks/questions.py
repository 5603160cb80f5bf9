"""Question sets: a BEIR folder, or questions whose gold is a document and an article."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from ..retrieval.decoding import decode
from ..retrieval.documents import Hit
from ..retrieval.errors import InvalidInput
from ..retrieval.numerals import parse_number
from ..retrieval.text import fold
from ..retrieval.titles import ARTICLE


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    gold: dict[str, int]  # passage id to grade; empty if the documents hold no answer


def is_beir(folder: Path) -> bool:
    return (folder / "qrels").is_dir()


def split_file(folder: Path, split: str, name: str) -> Path | None:
    return next((file for file in (folder / split / name, folder / name) if file.is_file()), None)


def load_questions(folder: Path, split: str) -> list[Question]:
    file = split_file(folder, split, "queries.jsonl")
    if file is None:
        raise InvalidInput(f"There is no queries.jsonl in {folder} or {folder / split}.")
    if is_beir(folder):
        qrels = _qrels(folder / "qrels" / f"{split}.tsv")
        rows = read_lines(file, "_id", "text")
        return [
            Question(key, r["text"], qrels[key]) for r in rows if (key := str(r["_id"])) in qrels
        ]
    try:
        return [
            Question(str(row["id"]), row["text"], dict.fromkeys(map(_gold_id, row["gold"]), 1))
            for row in read_lines(file, "id", "text", "gold")
        ]
    except (KeyError, TypeError):
        raise InvalidInput(
            f'{file}: "gold" must be a list of {{"doc": …, "article": …}}.'
        ) from None


def read_lines(file: Path, *keys: str) -> list[dict[str, Any]]:
    rows = []
    for number, line in enumerate(decode(file.read_bytes()).split("\n"), 1):
        if line.strip():
            try:
                rows.append(json.loads(line))
            except ValueError as error:
                raise InvalidInput(f"{file}, line {number}: not JSON ({error}).") from error
            if not isinstance(rows[-1], dict) or not rows[-1].keys() >= set(keys):
                raise InvalidInput(f"{file}, line {number}: expected {', '.join(keys)}.")
    return rows


def article_id(document: str, article: str) -> str:
    """One word, as TREC files need, and the same however the article's number is spelled."""
    label = ARTICLE.sub(
        lambda found: f"第{parse_number(found[1])}条{found[2] or ''}", fold(article)
    )
    return "_".join(f"{document}#{''.join(label.split()).rstrip('.、')}".split())


def hit_article(hit: Hit) -> str:
    label = (hit.path[-1].label or hit.path[-1].title) if hit.path else ""
    return article_id(PurePath(hit.source).stem, label)


def _gold_id(gold: dict[str, str]) -> str:
    return article_id(gold["doc"], gold["article"])


def _qrels(file: Path) -> dict[str, dict[str, int]]:
    if not file.is_file():
        splits = ", ".join(other.stem for other in file.parent.glob("*.tsv"))
        raise InvalidInput(f"There is no split {file.stem} in {file.parent}. It has: {splits}.")
    qrels: dict[str, dict[str, int]] = defaultdict(dict)
    for number, row in enumerate(
        csv.reader(decode(file.read_bytes()).splitlines(), delimiter="\t")
    ):
        if len(row) == 3 and row[2].strip().lstrip("-").isdecimal():
            if int(row[2]) > 0:
                qrels[row[0]][row[1]] = int(row[2])
        elif number and any(row):
            raise InvalidInput(f"{file}, line {number + 1}: expected query, passage and grade.")
    return qrels
