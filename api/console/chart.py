"""The measures of the monthly income chart, as shares of its height."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from ...agent.materials.facts import Cashflow


@dataclass(frozen=True)
class Month:
    name: str
    counted: Decimal
    excluded: Decimal


@dataclass(frozen=True)
class Chart:
    months: list[Month]
    average: Decimal
    declared: Decimal | None
    top: Decimal

    def height(self, amount: Decimal) -> float:
        """A receipt left out can dwarf the income, and is cut off at the top."""
        return float(round(min(max(amount / self.top, Decimal(0)), Decimal(1)), 4))


def income_chart(flow: Cashflow, declared: Decimal | None) -> Chart:
    excluded: dict[str, Decimal] = defaultdict(Decimal)
    for receipt in flow.excluded:
        excluded[receipt.date.isoformat()[:7]] += receipt.amount
    months = [Month(name, amount, excluded[name]) for name, amount in flow.by_month.items()]
    highest = max([*flow.by_month.values(), declared or Decimal(0), Decimal(1)])
    stacked = max((month.counted + month.excluded for month in months), default=highest)
    top = min(max(stacked, highest * Decimal("1.1")), highest * 3)
    return Chart(months, flow.monthly_income, declared, top)
