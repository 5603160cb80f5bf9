"""What was read, as lines of text for a person."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal

from pydantic import BaseModel

from .bundle import Bundle
from .facts import Cashflow, CreditReport, Enforcement, Fact, Material, Source, Statement


def summarise(bundle: Bundle) -> Iterator[str]:
    for material in bundle.materials:
        yield f"{material.file}: {material.kind.replace('_', ' ')}, integrity {material.integrity}"
        yield from (f"  {line}" for line in _material(material))
    if len(bundle.materials) > 1 and (bundle.cashflow or bundle.net_invoiced is not None):
        yield "Together"
        if flow := bundle.cashflow:
            yield from (f"  {line}" for line in _cashflow(flow, itemised=False))
        if bundle.net_invoiced is not None:
            yield f"  net invoiced: {bundle.net_invoiced:,}"


def _material(material: Material) -> Iterator[str]:
    yield from _facts(material)
    if isinstance(material, Statement):
        yield f"{material.rows} rows, {material.start} to {material.end}, in {material.currency}"
        yield f"in {material.total_in:,}, out {material.total_out:,}"
        yield from _cashflow(material.cashflow, itemised=True)
        for found in material.balance_breaks:
            figures = f"printed {found.printed_balance:,}, expected {found.expected_balance:,}"
            yield f"balance break ({_place(found.source)}): {figures}"
    elif isinstance(material, CreditReport):
        for account in material.accounts:
            state = "closed" if account.closed else "in arrears" if account.in_arrears else "open"
            yield (
                f"{account.type} at {account.lender} ({_place(account.source)}): {state}, balance "
                f"{_shown(account.balance)}, {account.overdue_months} months late in five years"
            )
        for reason, count in material.enquiries_by_reason.items():
            yield f"enquiries for {reason}: {count}"
    elif isinstance(material, Enforcement):
        yield f"cases: {len(material.cases)}"
        for case in material.cases:
            yield "open case" if case.open else "closed case"
            yield from (f"  {line}" for line in _facts(case))
    for check in material.checks:
        yield f"check {check.name}: {check.status}. {check.detail}"
    for doubt in material.doubts:
        used = "" if doubt.corrected is None else f" Taken as {doubt.corrected:,}."
        place = _place(doubt.source)
        yield f"doubtful {doubt.field} {doubt.read!r} ({place}): {doubt.reason}{used}"


def _facts(model: BaseModel) -> Iterator[str]:
    for name, fact in model:
        if isinstance(fact, Fact):
            if fact.value is None or fact.source is None:
                said = f"unknown ({fact.unknown})"
            else:
                by = ", found by the language model" if fact.by_model else ""
                said = f"{_shown(fact.value)} ({_place(fact.source)}{by})"
            yield f"{name.replace('_', ' ')}: {said}"


def _cashflow(flow: Cashflow, itemised: bool) -> Iterator[str]:
    yield (
        f"monthly income: {flow.monthly_income:,} "
        f"({flow.qualifying_total:,} over {flow.months_covered} months)"
    )
    yield from (f"  {month}  {total:>14,}" for month, total in flow.by_month.items())
    if flow.unexplained:
        yield f"counted, but with no word of what it is for: {flow.unexplained:,}"
    for reason, total in flow.excluded_by_reason.items():
        yield f"left out as {reason.replace('_', ' ')}: {total:,}"
        for row in flow.excluded if itemised else ():
            if row.reason == reason:
                said = " ".join(filter(None, (row.counterparty, row.memo)))
                yield f"  {_place(row.source)}, {row.date}, {row.amount:,} {said}: {row.why}"
    for loan in flow.repayments:
        yield f"repays {loan.lender}: {loan.monthly:,} a month{'' if loan.ongoing else ', ended'}"
    if flow.duplicates:
        yield f"rows seen in two files and counted once: {len(flow.duplicates)}"
    if flow.left_out:
        yield f"in another currency, and not added: {', '.join(flow.left_out)}"


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal):
        return f"{value:,}"
    return "unknown" if value is None else "no end" if value == dt.date.max else str(value)


def _place(source: Source) -> str:
    if source.line is None:
        return source.element or source.file
    place = f"page {source.page}, line {source.line}" if source.page else f"line {source.line}"
    return place + (f", OCR {source.confidence:.2f}" if source.confidence < 1 else "")
