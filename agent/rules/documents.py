"""Measures of whether an applicant's documents agree with each other and with the registry."""

from collections.abc import Callable
from decimal import Decimal

from dateutil.relativedelta import relativedelta

from ..materials.facts import (
    Contract,
    CreditReport,
    Enforcement,
    Fact,
    IdCard,
    Invoice,
    Licence,
    Registry,
    Statement,
)
from ..materials.invoices.netting import standing
from ..materials.names import same_name, same_number
from ..materials.records import is_active
from .credit import latest, ratio
from .dossier import Unknown, Worksheet, whole_file

ROWS_SHOWN = 10


def identity_conflicts(sheet: Worksheet) -> int:
    """Names and numbers that differ from the form's."""
    dossier = sheet.dossier
    name, number = sheet.declared("name"), sheet.declared("id_number")
    company, code = dossier.company()

    def differs(label: str, fact: Fact[str], same: Callable[[str, str], bool], *own: str) -> bool:
        found = sheet.try_read(label, fact)
        return found is not None and not any(same(found, each) for each in own)

    conflicts = 0
    people: list[IdCard | CreditReport] = [*dossier.of(IdCard), *dossier.of(CreditReport)]
    for paper in people:
        conflicts += differs("name", paper.name, same_name, name)
        conflicts += differs("id_number", paper.number, same_number, number)
    for statement in dossier.of(Statement):
        # Many exports print no holder. The statement's own check reports that.
        if statement.holder.value:
            conflicts += differs("holder", statement.holder, same_name, name, company)
    for record in dossier.of(Enforcement):
        if record.name.value:
            conflicts += differs("name", record.name, same_name, name, company)
    for licence in dossier.of(Licence):
        conflicts += differs("representative", licence.representative, same_name, name)
        conflicts += differs("company", licence.name, same_name, company)
        conflicts += differs("credit_code", licence.code, same_number, code)
    for lookup in dossier.lookups.asked():
        if lookup.record and lookup.record.name and lookup.kind != "courts":
            label = "name" if lookup.kind in ("account", "bureau") else "company"
            found = sheet.note(label, lookup.record.name, "", sheet.ask(lookup.kind)[1])
            conflicts += not same_name(found, name if label == "name" else company)
    return conflicts


def statement_faults(sheet: Worksheet) -> int:
    """Breaks in the balance chain, and other failed checks of the statements."""
    if not (statements := sheet.dossier.of(Statement)):
        raise Unknown("no_record", "statement")
    faults = 0
    for statement in statements:
        origin = whole_file(statement)
        sheet.note("statement_rows", statement.rows, "count", origin)
        for row in statement.balance_breaks[:ROWS_SHOWN]:
            sheet.note("expected_balance", row.expected_balance, "CNY", row.source)
            sheet.note("printed_balance", row.printed_balance, "CNY", row.source)
        # Whose statement it is, is a matter of identity.
        checks = {c.name: c.status for c in statement.checks if c.name != "holder"}
        failed = [name for name, status in checks.items() if status == "failed"]
        for name in failed:
            sheet.note("failed_check", name, "", origin)
        faults += len(failed) + max(len(statement.balance_breaks) - 1, 0)
        if "unverified" in checks.values() or not checks or not statement.holder.value:
            sheet.lacks("unverified", "statement")
    return faults


def company_inactive(sheet: Worksheet) -> int:
    name, code = sheet.dossier.company()
    papers = [
        paper
        for paper in sheet.dossier.of(Registry)
        if (
            same_number(paper.code.value, code)
            if paper.code.value
            else same_name(paper.name.value or "", name)
        )
    ]
    paper = latest(sheet, papers, "registry")
    record, origin = sheet.ask("registry", papers=bool(paper))
    statuses = [sheet.note("company_status", record.status, "", origin)] if record else []
    if origin and not record:
        sheet.lacks("no_record", "registry")
    if paper:
        statuses.append(sheet.read("company_status", paper.status))
    active = [is_active(status) for status in statuses]
    if None in active:
        sheet.lacks("unreadable", "company_status")
    return int(False in active)


def company_age(sheet: Worksheet) -> int:
    """In whole months."""
    if not (licences := sheet.dossier.of(Licence)):
        raise Unknown("no_record", "licence")
    passed = relativedelta(
        sheet.note("applied", sheet.dossier.applied),
        sheet.read("established", licences[0].established),
    )
    return int(passed.years * 12 + passed.months)


def tax_arrears(sheet: Worksheet) -> Decimal:
    record, origin = sheet.ask("tax")
    if not record:
        raise Unknown("no_record", "tax")
    return sheet.note("tax_arrears", Decimal(record.arrears), "CNY", origin)


def invoice_gap(sheet: Worksheet) -> Decimal:
    agreed = sum(sheet.read("contract_amount", c.amount, "CNY") for c in _contracts(sheet))
    billed = sum(sheet.read("invoice_total", i.total, "CNY") for i in _invoices(sheet))
    agreed = sheet.note("contracted", Decimal(agreed), "CNY")
    billed = sheet.note("invoiced", Decimal(billed), "CNY")
    sheet.calculation = f"|{billed:,.2f} − {agreed:,.2f}| ÷ {agreed:,.2f}"
    return ratio(abs(billed - agreed), agreed)


def invoices_before_contract(sheet: Worksheet) -> int:
    contracts, early = _contracts(sheet), 0
    for invoice in _invoices(sheet):
        own = [contract for contract in contracts if _between(invoice, contract)] or contracts
        signed = min(sheet.read("signed", contract.signed) for contract in own)
        early += sheet.read("invoice_date", invoice.date) < signed
    return early


def invoice_title_conflicts(sheet: Worksheet) -> int:
    """Invoices not between the parties of a contract, and contracts that are someone else's."""
    contracts, conflicts = _contracts(sheet), 0
    applicant = (sheet.dossier.company()[0], sheet.dossier.form.name or "")
    for contract in contracts:
        parties = [sheet.read("contract_party", party) for party in _parties(contract)]
        conflicts += not any(same_name(party, own) for party in parties for own in applicant)
    for invoice in _invoices(sheet):
        sheet.read("invoice_buyer", invoice.buyer)
        sheet.read("invoice_seller", invoice.seller)
        conflicts += not any(_between(invoice, contract) for contract in contracts)
    return conflicts


def _contracts(sheet: Worksheet) -> list[Contract]:
    """A contract handed in twice, say as Word and as a scan, counts once."""
    found = sheet.dossier.of(Contract)
    if not found:
        raise Unknown("no_record", "contract")
    return list({(c.number.value, c.amount.value, c.signed.value): c for c in found}.values())


def _invoices(sheet: Worksheet) -> list[Invoice]:
    if not (found := sheet.dossier.of(Invoice)):
        raise Unknown("no_record", "invoice")
    kept = standing(found)
    for invoice in found:
        if not any(invoice is each for each in kept):
            sheet.note("invoice_netted", invoice.total.value or 0, "CNY", whole_file(invoice))
    return kept


def _parties(contract: Contract) -> tuple[Fact[str], Fact[str]]:
    if contract.buyer.value and contract.seller.value:
        return contract.buyer, contract.seller
    return contract.party_a, contract.party_b


def _between(invoice: Invoice, contract: Contract) -> bool:
    first, second = (party.value or "" for party in _parties(contract))
    orders = [(first, second)]
    if not (contract.buyer.value and contract.seller.value):
        orders.append((second, first))
    return any(
        same_name(invoice.buyer.value or "", buyer)
        and same_name(invoice.seller.value or "", seller)
        for buyer, seller in orders
    )
