"""The lines of a report that only restate the case: applicant, materials, sources and figures."""

from collections.abc import Iterator
from typing import Any

from ..gateway.records import Lookup
from ..materials.facts import Source
from ..review.state import Case
from ..rules.dossier import Figure
from .display import Words, hide_number, hider
from .model import Line

_FORM = {
    "name": "",
    "id_number": "",
    "customer": "",
    "company": "",
    "product": "",
    "amount": "CNY",
    "term": "month",
    "purpose": "",
    "monthly_income": "CNY",
}


class Tables:
    def __init__(self, case: Case) -> None:
        self._case, self._words = case, Words(case.language)
        self.hide = hider(case.form, case.review.dossier)

    def applicant(self) -> Iterator[Line]:
        form = self._case.form
        for field, unit in _FORM.items():
            if (value := getattr(form, field)) is not None:
                shown = self._words.number(value, unit) if unit else self.hide(value)
                yield self._line(f"form_{field}", shown, form.sources[field])
        if dossier := self._case.review.dossier:
            yield self._line("applied", str(dossier.applied), form.sources.get("date"))

    def materials(self) -> Iterator[Line]:
        for file in self._case.files:
            name = self.hide(file.name)
            yield Line(
                label=self._words("thing", file.kind or "unread"),
                value=name,
                place=self.hide(file.problem),
                source=Source(file=name, sha256=file.sha256),
            )

    def sources(self) -> Iterator[Line]:
        dossier, words = self._case.review.dossier, self._words
        for lookup in dossier.lookups.asked() if dossier else ():
            place = lookup.source
            if lookup.substitute_for:
                place = words("lookup", "substitute").format(place, lookup.substitute_for)
            yield Line(label=words("thing", lookup.kind), value=self._answer(lookup), place=place)

    def figure(self, figure: Figure) -> Line:
        if figure.number is not None:
            shown = self._words.number(figure.number, figure.unit)
        elif figure.name.endswith("id_number"):
            shown = hide_number(figure.text)
        elif figure.name == "born":  # with the day, the masked ID number is nearly whole
            shown = figure.text[:-2] + "**"
        else:
            shown = self.hide(self._words("value", figure.text))
        return self._line(figure.name, shown, figure.source)

    def _line(self, name: str, value: str, source: Source | None) -> Line:
        source = source and source.model_copy(update={"file": self.hide(source.file)})
        place = self._words.place(source) if source else ""
        return Line(label=self._words("thing", name), value=value, place=place, source=source)

    def _answer(self, lookup: Lookup[Any]) -> str:
        if lookup.code in (None, "not_configured", "no_consent", "no_identifier"):
            return self._words("lookup", lookup.code or lookup.status)
        return self._words("lookup", "unavailable").format(lookup.code)
