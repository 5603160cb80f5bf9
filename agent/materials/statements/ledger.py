"""One file's transactions, as the steps that add them up need them."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from ..facts import Entry, Source, Statement, Transaction
from ..text import File


@dataclass(frozen=True, slots=True, eq=False)
class Ledger:
    file: File
    holder: str | None
    account: str | None
    wallet: bool
    start: dt.date
    end: dt.date
    entries: list[Transaction]

    @classmethod
    def of(cls, read: Statement) -> "Ledger":
        file, names = File(read.file, read.sha256), (read.holder.value, read.account.value)
        return cls(file, *names, read.wallet, read.start, read.end, read.transactions)

    def entry(self, row: Transaction) -> Entry:
        return Entry(**describe(self.file, row))


def source(file: File, row: Transaction) -> Source:
    return Source(
        file=file.name,
        sha256=file.sha256,
        date=row.date,
        line=row.line,
        element=row.sheet,
        page=row.page,
        box=row.box,
        confidence=row.confidence,
    )


def describe(file: File, row: Transaction) -> dict[str, Any]:
    """The fields of an `Entry`."""
    names = ("row", "line", "date", "amount", "counterparty", "memo")
    return {name: getattr(row, name) for name in names} | {"source": source(file, row)}
