"""What an application still lacks."""

from dateutil.relativedelta import relativedelta

from ...retrieval.documents import Value
from ..materials.facts import IdCard, Statement
from .dossier import Dossier
from .rulebook import Rulebook, covering

FORM_FIELDS = ("name", "id_number", "product", "amount", "term", "monthly_income")
# "The last six months" may end with the month before last, as statements are printed in arrears.
LAG_MONTHS = 2


class Missing(Value):
    item: str  # a kind of material, `form`, or `form_` and a field
    problem: str = "absent"  # or expired, too_short, unknown_product
    rule: str = ""  # the entry that requires it


def find_missing(dossier: Dossier, rulebook: Rulebook) -> list[Missing]:
    form = dossier.form
    product = rulebook.product(form.product)
    missing = [Missing(item=f"form_{f}") for f in FORM_FIELDS if getattr(form, f) is None]
    if not form.sources:
        missing = [Missing(item="form")]
    if form.product and not product:
        missing.append(Missing(item="form_product", problem="unknown_product"))
    given = {material.kind for material in dossier.materials}
    for entry in covering(rulebook.materials, product):
        for kind in entry.required:
            problem = "absent" if kind not in given else ""
            if kind == "id_card" and not problem and _expired(dossier):
                problem = "expired"
            if kind == "statement" and not problem and _short(dossier, entry.statement_months):
                problem = "too_short"
            if problem:
                missing.append(Missing(item=kind, problem=problem, rule=entry.id))
    return missing


def _expired(dossier: Dossier) -> bool:
    """The back of a card, which bears the date, may be a file of its own."""
    dates = [card.expires.value for card in dossier.of(IdCard) if card.expires.value]
    return bool(dates) and max(dates) < dossier.applied


def _short(dossier: Dossier, months: int) -> bool:
    """Whether the statements leave no run of that many recent months."""
    periods = [(s.start.replace(day=1), s.end) for s in dossier.of(Statement)]
    now = dossier.applied.replace(day=1)
    covered = [
        any(start <= now - relativedelta(months=back) <= end for start, end in periods)
        for back in range(months + LAG_MONTHS)
    ]
    return not any(all(covered[lag : lag + months]) for lag in range(LAG_MONTHS + 1))
