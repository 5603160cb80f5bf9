"""A source's record as the facts that the same document would give, so rules read both alike."""

from collections import Counter
from typing import Any

from ..materials.facts import (
    CreditReport,
    Enforcement,
    EnforcementCase,
    Enquiry,
    Fact,
    Registry,
    Source,
)
from ..materials.records import is_active, is_open
from .records import BureauReport, Company, CourtRecords, Lookup

# Enquiries that seek no new credit. A reason that is not known counts against the applicant.
ROUTINE = ("贷后", "本人", "异议", "post-loan", "self")


def as_material(lookup: Lookup[Any]) -> CreditReport | Registry | Enforcement | None:
    """None if there is no record, except that no record at the courts is a record of no cases."""
    record = lookup.record
    if lookup.kind == "courts" and lookup.status == "empty":
        record = CourtRecords(cases=())
    if record is None:
        return None
    day = record.date or lookup.fetched.astimezone().date()
    source = Source(file=lookup.source, sha256=lookup.sha256, date=day)

    def fact(value: Any) -> Any:
        if value is None or value == "":
            return Fact(unknown=f"{lookup.source} does not give it")
        return Fact(value=value, source=source)

    common: dict[str, Any] = {
        "file": lookup.source,
        "sha256": lookup.sha256,
        "name": fact(record.name),
        "date": fact(day),
    }
    match record:
        case BureauReport():
            enquiries = [
                Enquiry(
                    date=enquiry.date,
                    by="",
                    reason=enquiry.reason,
                    counts=not any(word in enquiry.reason.lower() for word in ROUTINE),
                    source=source,
                )
                for enquiry in record.enquiries
            ]
            return CreditReport(
                **common,
                number=fact(record.id_number),
                total_debt=fact(record.total_debt),
                guaranteed=fact(record.guaranteed),
                in_arrears=fact(record.in_arrears),
                accounts=[],
                enquiries=enquiries,
                enquiries_by_reason=Counter(enquiry.reason for enquiry in enquiries),
            )
        case Company():
            return Registry(
                **common,
                code=fact(record.credit_code),
                representative=fact(record.representative),
                established=fact(record.established),
                status=fact(record.status),
                active=fact(is_active(record.status)),
                abnormal=fact(record.abnormal),
            )
        case CourtRecords():
            cases = [
                EnforcementCase(
                    number=fact(case.number),
                    name=fact(record.name),
                    id_number=fact(record.id_number),
                    court=fact(case.court),
                    filed=fact(case.filed),
                    amount=fact(case.amount),
                    status=fact(case.status),
                    open=is_open(case.status),
                    dishonest=case.dishonest,
                    spending_limited=case.spending_limited,
                )
                for case in record.cases
            ]
            return Enforcement(**common, id_number=fact(record.id_number), cases=cases)
    return None
