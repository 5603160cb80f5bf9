"""Labels, numbers and masked names, as a report prints them in either language."""

import re
import tomllib
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from pathlib import Path

from ...retrieval.masking import mask_numbers
from ...retrieval.numerals import show
from ..materials.facts import Source
from ..materials.names import is_company
from ..rules.conditions import Condition, forbids
from ..rules.dossier import Application, Dossier, Language

_NAME_FIELDS = ("name", "holder", "representative", "buyer", "seller", "party_a", "party_b")


@cache
def labels() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("labels.toml").read_text("utf-8"))


class Words:
    def __init__(self, language: Language) -> None:
        self.language = language

    def __call__(self, group: str, key: str) -> str:
        """A key with no label stands for itself."""
        return labels()[group].get(key, [key, key])[self.language == "en"]

    def join(self, items: Iterable[str]) -> str:
        return self("page", "comma").join(dict.fromkeys(items))

    def number(self, value: Decimal | int, unit: str, near: Condition = ()) -> str:
        """A ratio gets as many places as it takes to tell it from the limits `near` it."""
        value = Decimal(value)
        if not value.is_finite():
            return self("page", "endless")
        if unit == "ratio":
            places = 4
            while any(_rounded(value, places) == term.value != value for term in near):
                places += 2
            return f"{show(_rounded(value, places) * 100)}%"
        digits = f"{value:,.2f}".removesuffix(".00") if unit == "CNY" else show(value)
        return self("unit", unit).format(digits)

    def requirement(self, condition: Condition) -> str:
        if forbids(condition):
            return self("page", "none")
        parts = (
            self("comparator", term.comparator).format(self.number(term.value, term.unit))
            for term in condition
        )
        return self("page", "and").join(parts)

    def place(self, source: Source) -> str:
        where = ("page", source.page) if source.page else ("line", source.line)
        return source.file + (self("unit", where[0]).format(where[1]) if where[1] else "")


def hide_name(name: str) -> str:
    return name[:1] + "*" * min(len(name) - 1, 6)


def hider(form: Application, dossier: Dossier | None) -> Callable[[str], str]:
    """Masks personal numbers, and the name of each person who appears in the case."""
    names = [form.name]
    if dossier:
        facts = (getattr(m, field, None) for m in dossier.materials for field in _NAME_FIELDS)
        names += [fact.value for fact in facts if fact]
        names += [lookup.record.name for lookup in dossier.lookups.asked() if lookup.record]
    persons = {n for n in names if n and len(n) > 1 and (n == form.name or not is_company(n))}
    people = sorted(persons, key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, people)) or "(?!)", re.IGNORECASE)

    def hide(text: str) -> str:
        if form.id_number:  # a passport's number has no shape to know it by
            text = text.replace(form.id_number, hide_number(form.id_number))
        return pattern.sub(lambda found: hide_name(found[0]), mask_numbers(text))

    return hide


def hide_number(number: str) -> str:
    return number[-4:].rjust(len(number), "*")


def _rounded(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
