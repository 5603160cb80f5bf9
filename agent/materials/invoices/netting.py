"""Which of an applicant's invoices still stand."""

from collections.abc import Iterable

from ..facts import Invoice


def standing(invoices: Iterable[Invoice]) -> list[Invoice]:
    """Each number once, without those reversed in full. The sum of their totals is the net.

    A red-letter invoice stays, with its negative total, if it reverses only a part or if its
    original is not among these.
    """
    unique: dict[str, Invoice] = {}
    for invoice in sorted(invoices, key=lambda invoice: invoice.integrity != "passed"):
        unique.setdefault(invoice.number.value or invoice.sha256, invoice)
    reversals: dict[str | None, list[str]] = {}
    for number, invoice in unique.items():
        reversals.setdefault(invoice.reverses.value if invoice.red_letter else None, []).append(
            number
        )
    for original, reds in reversals.items():
        if original in unique and original not in reds:
            totals = [unique[number].total.value for number in (original, *reds)]
            if None not in totals and not sum(filter(None, totals)):
                for number in (original, *reds):
                    del unique[number]
    return list(unique.values())
