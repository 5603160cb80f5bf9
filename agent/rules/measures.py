"""The measures that a rule can name."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Literal

from . import credit, documents
from .conditions import Condition, Term
from .dossier import Dossier, Measurement, Unknown, Worksheet

Stage = Literal["screening", "cross_verification"]


@dataclass(frozen=True, slots=True)
class Measure:
    work: Callable[[Worksheet], Decimal | int]
    unit: str
    stage: Stage = "cross_verification"
    adverse: bool = True  # more is worse, so a rule can only cap it
    terms: Condition = ()  # figures built into it, which a rule's clause must state too


MEASURES = {
    "age": Measure(credit.age, "age", "screening", adverse=False),
    "amount": Measure(lambda s: s.declared("amount", "CNY"), "CNY", "screening", adverse=False),
    "term": Measure(lambda s: s.declared("term", "month"), "month", "screening", adverse=False),
    "monthly_income": Measure(credit.monthly_income, "CNY", "screening", adverse=False),
    "total_debt": Measure(credit.total_debt, "CNY", "screening"),
    "debt_to_income": Measure(credit.debt_to_income, "ratio", "screening"),
    "open_enforcement": Measure(credit.open_enforcement, "count", "screening"),
    "current_arrears": Measure(credit.current_arrears, "count", "screening"),
    "income_gap": Measure(credit.income_gap, "ratio"),
    "repayment_to_income": Measure(credit.repayment_to_income, "ratio"),
    **{
        f"enquiries_{months}m": Measure(
            partial(credit.enquiries, months=months),
            "time",
            terms=(Term(Decimal(months), "month"),),
        )
        for months in (1, 2, 3, 6, 12)
    },
    "identity_conflicts": Measure(documents.identity_conflicts, "count"),
    "statement_faults": Measure(documents.statement_faults, "count"),
    "company_inactive": Measure(documents.company_inactive, "count"),
    "company_age": Measure(documents.company_age, "month", adverse=False),
    "tax_arrears": Measure(documents.tax_arrears, "CNY"),
    "invoice_gap": Measure(documents.invoice_gap, "ratio"),
    "invoices_before_contract": Measure(documents.invoices_before_contract, "count"),
    "invoice_title_conflicts": Measure(documents.invoice_title_conflicts, "count"),
}


def measure_all(
    dossier: Dossier, stage: Stage, base_rate: Decimal | None
) -> dict[str, Measurement]:
    """Also those that no rule names yet, so that a new rule can be replayed on this case."""
    return {
        name: _take(measure, Worksheet(dossier, base_rate))
        for name, measure in MEASURES.items()
        if measure.stage == stage
    }


def _take(measure: Measure, sheet: Worksheet) -> Measurement:
    try:
        value = Decimal(measure.work(sheet))
    except Unknown as unknown:
        value = None
        sheet.gaps.append(unknown.gap)
    return Measurement(
        # A count of nothing, from no record at all, is not a value.
        value=value if any(figure.source for figure in sheet.figures) else None,
        unit=measure.unit,
        figures=tuple(sheet.figures),
        calculation=sheet.calculation,
        gaps=tuple(dict.fromkeys(sheet.gaps)),
        substitutes=tuple(dict.fromkeys(sheet.substitutes)),
    )
