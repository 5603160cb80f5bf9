"""Invented applicants with planted faults, and what the invented bank's policy says of each.

The truth is worked out here in fractions, from the figures of the policy texts. It shares no code
with the rules engine and does not read the rules file.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from fractions import Fraction
from random import Random
from typing import NamedTuple

from stdnum.cn import ric, uscc

APPLIED = date(2026, 7, 6)
SIGNED = date(2026, 5, 12)
WINDOW = date(2026, 4, 6)  # three months before
YUAN = 100  # money is in fen


class Product(NamedTuple):
    least: int
    most: int
    months: int
    rate: str
    business: bool = False


PRODUCTS = {
    "云易贷": Product(10_000, 200_000, 36, "4.35"),
    "云易贷尊享版": Product(50_000, 500_000, 60, "3.85"),
    "云薪贷": Product(5_000, 100_000, 12, "4.95"),
    "云商贷": Product(50_000, 1_000_000, 36, "4.15", business=True),
    "云商抵押贷": Product(200_000, 5_000_000, 120, "3.45", business=True),
}
ACTIVE = ("存续", "在业", "开业", "在营", "存续（在营、开业、在册）", "在营(开业)企业", "在册")
INACTIVE = ("注销", "吊销", "吊销，未注销", "停业", "清算", "已注销", "撤销", "歇业", "迁出")
HIGH = {"age", "debt", "enforcement", "arrears", "amount", "term"}


@dataclass
class Applicant:
    customer: str
    name: str
    born: date
    product: str
    amount: int
    term: int
    declared: int
    income: int  # monthly, on the statement
    debt: int = 0
    repayments: int = 0
    serial: int = 901
    purpose: str = "装修"
    arrears: str = ""  # where they show: report, bureau or account
    was_overdue: bool = False
    court: str = ""  # the status of an enforcement case
    enquiries: list[date] = field(default_factory=list)
    name_on_card: str = ""
    tampered: bool = False
    company: str = ""
    status: str = "存续"
    contract: int = 0
    invoiced: int = 0  # net
    invoice_day: date = SIGNED + timedelta(days=9)
    reversed_too: bool = False
    duplicated: bool = False
    other_buyer: bool = False
    absent: str = ""  # a required material

    @property
    def id_number(self) -> str:
        body = f"110101{self.born:%Y%m%d}{self.serial:03}"
        return body + str(ric.calc_check_digit(body + "0"))

    @property
    def credit_code(self) -> str:
        body = f"91110101MA{int(self.customer[1:]):07}"
        return body + str(uscc.calc_check_digit(body))

    @property
    def counted(self) -> int:
        return min(self.declared, self.income)

    def instalment(self) -> int:
        rate = Fraction(PRODUCTS[self.product].rate) / 1200
        grown = (1 + rate) ** self.term
        return math.floor(self.amount * rate * grown / (grown - 1) + Fraction(1, 2))

    def values(self) -> dict[str, Fraction | int]:
        """By the name that the report gives each measure."""
        had_birthday = self.born.replace(year=APPLIED.year) <= APPLIED
        found: dict[str, Fraction | int] = {
            "age": APPLIED.year - self.born.year - (not had_birthday),
            "amount": Fraction(self.amount, YUAN),
            "term": self.term,
            "debt_to_income": Fraction(self.debt, 12 * self.counted),
            "income_gap": Fraction(abs(self.income - self.declared), self.declared),
            "repayment_to_income": Fraction(self.repayments + self.instalment(), self.counted),
            "enquiries_3m": sum(day >= WINDOW for day in self.enquiries),
        }
        if self.company:
            found["invoice_gap"] = Fraction(abs(self.invoiced - self.contract), self.contract)
        return found

    def risks(self) -> set[str]:
        value, product = self.values(), PRODUCTS[self.product]
        present = {
            "age": not 18 <= value["age"] <= 65,
            "debt": value["debt_to_income"] > Fraction(7, 10),
            "enforcement": self.court in ("执行中", "终结本次执行"),
            "arrears": self.arrears,
            "amount": value["amount"] > product.most,
            "term": self.term > product.months,
            "minimum": value["amount"] < product.least,
            "large": value["amount"] > 500_000,
            "income": value["income_gap"] > Fraction(1, 5),
            "repayments": value["repayment_to_income"] > Fraction(1, 2),
            "enquiries": value["enquiries_3m"] > 6,
            "identity": self.name_on_card,
            "statement": self.tampered,
            "company": self.status in INACTIVE,
            "invoice_amount": value.get("invoice_gap", 0) > Fraction(1, 20),
            "invoice_date": self.invoice_day < SIGNED,
            "invoice_title": self.other_buyer,
        }
        return {risk for risk, there in present.items() if there}

    def recommendation(self) -> str:
        risks = self.risks()
        if not self.absent and risks & HIGH:
            return "reject"
        return "manual_review" if self.absent or risks else "approve"

    def terms(self) -> dict[str, Fraction | int]:
        """The limit in yuan, the score, and the rate in per cent."""
        value, product, third = self.values(), PRODUCTS[self.product], Fraction(3, 10)
        room = (self.counted * (18 if product.business else 12) - self.debt) // YUAN
        high = max(min(room, product.most), 0)
        score = 60 + 10 * (value["enquiries_3m"] <= 2)
        score += 15 * (value["debt_to_income"] <= third) + 15 * (
            value["repayment_to_income"] <= third
        )
        rate = Fraction(product.rate) + Fraction(0 if score >= 85 else 5 if score >= 70 else 12, 10)
        return {"low": high * 4 // 5, "high": high, "score": score, "rate": rate}


def generate(count: int, seed: int) -> list[Applicant]:
    """Nearly half have no planted fault; of those, most sit exactly on some limit."""
    chance = Random(seed)
    applicants = []
    for number in range(1, count + 1):
        applicant = _ordinary(number, chance)
        changes = [c for c in _CHANGES if applicant.company or not c.__name__.startswith("_trade")]
        for change in chance.sample(changes, chance.choice([0, 1, 2])):
            change(applicant, chance, 0)
        for change in chance.sample(changes, chance.choice([0, 0, 0, 0, 1, 1, 1, 1, 2])):
            change(applicant, chance, chance.choice([1, 1, chance.randint(2, 9) * 100_000]))
        applicants.append(applicant)
    return applicants


def _ordinary(number: int, chance: Random) -> Applicant:
    name = chance.choice(list(PRODUCTS))
    product = PRODUCTS[name]
    amount = chance.randrange(product.least, min(product.most, 500_000) + 1, 1000) * YUAN
    term = chance.choice([months for months in (12, 24, 36, 60) if months <= product.months])
    income = (amount // term * chance.randint(4, 9) // 6000 + 60) * 6000
    applicant = Applicant(
        customer=f"G{number:05}",
        name=chance.choice("赵钱孙李周吴郑王冯陈")
        + "".join(chance.sample("明华文静远梅强海俊思", 2)),
        born=date(chance.randint(1965, 2003), chance.randint(1, 12), chance.randint(1, 28)),
        serial=number % 1000,
        product=name,
        amount=amount,
        term=term,
        declared=income + chance.randint(-10, 10) * income // 100,
        income=income,
        debt=income * chance.randint(0, 7),
        repayments=income // 100 * chance.choice([0, 5, 10]),
        was_overdue=chance.random() < 0.3,
        enquiries=[
            APPLIED - timedelta(chance.randint(9, 300)) for _ in range(chance.randint(0, 5))
        ],
    )
    if product.business:
        applicant.company = f"云岫市{chance.choice(['青禾', '澜序', '栖梧'])}商贸有限公司"
        applicant.purpose, applicant.status = "进货", chance.choice(ACTIVE)
        applicant.contract = applicant.invoiced = amount + chance.randint(0, 50) * 100_000
        applicant.reversed_too, applicant.duplicated = (chance.random() < 0.4 for _ in range(2))
    return applicant


# Each puts an applicant on a limit, or `over` it by that many fen or by one step.


def _age(a: Applicant, chance: Random, over: int) -> None:
    step = timedelta(days=bool(over))
    a.born = chance.choice([date(2008, 7, 6) + step, date(1960, 7, 7) - step])


def _debt(a: Applicant, chance: Random, over: int) -> None:
    a.debt = a.counted * 12 * 7 // 10 + over


def _enforcement(a: Applicant, chance: Random, over: int) -> None:
    a.court = chance.choice(["执行中", "终结本次执行"] if over else ["执行完毕", "已履行完毕"])


def _arrears(a: Applicant, chance: Random, over: int) -> None:
    a.was_overdue = True
    a.arrears = chance.choice(["report", "bureau", "account"]) if over else ""


def _amount(a: Applicant, chance: Random, over: int) -> None:
    a.amount = chance.choice([PRODUCTS[a.product].most, min(PRODUCTS[a.product].most, 500_000)])
    a.amount = a.amount * YUAN + over


def _term(a: Applicant, chance: Random, over: int) -> None:
    a.term = PRODUCTS[a.product].months + bool(over)


def _income(a: Applicant, chance: Random, over: int) -> None:
    a.declared = chance.choice([a.income * 5 // 4 + over, a.income * 5 // 6 - min(over, 100_000)])


def _repayments(a: Applicant, chance: Random, over: int) -> None:
    a.repayments = max(a.counted // 2 - a.instalment() + over, 0)


def _enquiries(a: Applicant, chance: Random, over: int) -> None:
    inside = [WINDOW + timedelta(days=11 * n) for n in range(6 + bool(over))]
    a.enquiries = [WINDOW - timedelta(days=1), *inside]


def _identity(a: Applicant, chance: Random, over: int) -> None:
    a.name_on_card = a.name[:2] + "磊" if over else ""


def _statement(a: Applicant, chance: Random, over: int) -> None:
    a.tampered = bool(over)


def _material(a: Applicant, chance: Random, over: int) -> None:
    required = ["id_card", "statement", "credit_report"]
    required += ["licence", "contract", "invoice"] if a.company else []
    a.absent = chance.choice(required) if over else ""


def _trade_status(a: Applicant, chance: Random, over: int) -> None:
    a.status = chance.choice(INACTIVE if over else ACTIVE)


def _trade_amount(a: Applicant, chance: Random, over: int) -> None:
    a.invoiced = a.contract + chance.choice([1, -1]) * (a.contract // 20 + over)


def _trade_date(a: Applicant, chance: Random, over: int) -> None:
    a.invoice_day = SIGNED - timedelta(days=bool(over))


def _trade_title(a: Applicant, chance: Random, over: int) -> None:
    a.other_buyer = bool(over)


_CHANGES: list[Callable[[Applicant, Random, int], None]] = [
    *(_age, _debt, _enforcement, _arrears, _amount, _term, _income, _repayments, _enquiries),
    *(_identity, _statement, _material, _trade_status, _trade_amount, _trade_date, _trade_title),
]
