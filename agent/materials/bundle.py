"""Several files of one applicant, read and added up."""

from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from ...ingest.sources import walk
from ...retrieval.settings import Settings
from .facts import Cashflow, Frozen, Invoice, Material, Statement
from .invoices.netting import standing
from .read import read_material
from .statements.cashflow import cashflow
from .statements.income import IncomePolicy


class Bundle(Frozen):
    materials: list[Material]
    cashflow: Cashflow | None  # over all the statements
    net_invoiced: Decimal | None  # none without invoices, or if a total is unknown


def read_bundle(
    paths: Iterable[Path],
    settings: Settings,
    applicant: str | None = None,
    password: str | None = None,
) -> Bundle:
    materials = [
        read_material(source.name, source.read(), settings, applicant, password)
        for source in walk(paths)
    ]
    statements = [material for material in materials if isinstance(material, Statement)]
    flow = statements[0].cashflow if statements else None
    if len(statements) > 1:
        flow = cashflow(statements, applicant, settings.section(IncomePolicy).counts)
    invoices = [material for material in materials if isinstance(material, Invoice)]
    totals = [invoice.total.value for invoice in standing(invoices)]
    known = invoices and None not in totals
    net = sum(filter(None, totals), Decimal("0.00")) if known else None
    return Bundle(materials=materials, cashflow=flow, net_invoiced=net)
