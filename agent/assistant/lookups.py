"""Read-only look-ups. Figures come from a source or a calculator, and go into fixed sentences."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property

from ...retrieval.documents import Hit
from ...retrieval.errors import NotFound
from ...retrieval.library import Library
from ...retrieval.masking import mask, mask_numbers
from ...retrieval.scope import Actor
from ..gateway.gateway import Gateway
from ..gateway.records import Account, Loan, Lookup, Party
from ..report.model import Report
from ..review.cases import Cases
from ..review.state import Case
from ..rules.calculators import Calculator, Limit, Rate
from ..rules.grounds import Grounds
from .memory import Confirmations
from .results import Step
from .tables import may_see
from .understanding import Task
from .wording import Wording

SHOWN_CONFIRMATIONS = 5


class Lookups:
    """For one request. Each look-up is named as its intent, and gives the lines of the reply."""

    def __init__(self, library: Library, actor: Actor, words: Wording, task: Task) -> None:
        self._library, self._actor, self._say, self._task = library, actor, words, task
        self.steps: list[Step] = []
        self.citations: list[Hit] = []

    def account(self) -> list[str]:
        say, found = self._say, self.profile
        if found.status == "empty":
            raise NotFound(self.customer)
        if record := found.record:
            lines = [say("account", who=self.customer, status=record.status) + self._origin(found)]
            if record.balance is not None:
                lines.append(say("deposits", amount=record.balance))
            lines += [self._loan(loan) for loan in record.loans] or [say("no_loans")]
        else:
            lines = [say("source_down", who=self.customer, code=found.code)]
        kept = Confirmations(self._library.settings, self._library.scope, self._actor)
        return lines + [
            say("confirmation", day=each.at.astimezone().date(), text=mask_numbers(each.text))
            for each in kept.of(self.customer)[-SHOWN_CONFIRMATIONS:]
        ]

    def case_status(self) -> list[str]:
        say = self._say
        if not (case := self.case):
            return [say("no_case", who=self._task.customer)]
        status = f"decided_{case.decision.outcome}" if case.decision else case.status
        product = case.form.product or "?"
        lines = [
            say("case", who=case.customer or "?", id=case.id, product=product, status=say(status))
        ]
        if case.status in ("awaiting_decision", "handed_over"):
            lines.append(say("advice", advice=say(case.review.recommendation)))
        return lines

    def missing(self) -> list[str]:
        lines, report = self.case_status()[:1], self._report
        if not (self.case and report):
            return lines
        review = self.case.review
        self._cite(review.grounds.get(item.rule) for item in review.missing)
        if review.missing:
            return lines + [sentence.text for sentence in report.missing]
        return lines + ([self._say("complete")] if "completeness" in review.done else [])

    def why_refused(self) -> list[str]:
        lines, report = self.case_status(), self._report
        if not (self.case and report):
            return lines
        review, decision = self.case.review, self.case.decision
        if (decision.outcome if decision else review.recommendation) != "reject":
            lines.append(self._say("not_refused"))
        if decision and decision.reason:
            reason = mask(decision.reason, [self.case.form.name or ""])
            lines.append(self._say("reason", reason=reason))
        failed = [finding.rule for finding in review.findings if finding.status == "failed"]
        self._cite(review.grounds.get(rule) for rule in failed)
        flagged = [s for check in report.flags for s in check.sentences]
        return lines + [sentence.text for sentence in (*report.missing, *flagged)]

    def limit(self) -> list[str]:
        say, task = self._say, self._task
        case = self.case if task.customer or task.case else None
        known = case.review.limit if case else None
        product = task.product or (case.form.product if case else "")
        if case and not (known or task.income):
            return [*self.case_status(), say("no_limit")]
        if known and not task.income and product in (known.product, case and case.form.product):
            return [*self.case_status()[:1], *self._limit(known)]
        income = task.income or (known.monthly_income if known else None)
        if not (product and income):
            return [say("no_case", who=task.customer), say("limit_needs")]
        limit = self._calculator(product).limit(income, known.debt if known else Decimal(0))
        return self._limit(limit) + ([] if known else [say("unchecked_income")])

    def rate(self) -> list[str]:
        say, task = self._say, self._task
        case = self.case if task.customer or task.case else None
        scored = case.review.score.grade if case and case.review.score else None
        lines = []
        asked = task.customer and may_see(self._library.scope, task.customer)
        if asked and self.profile.record:
            lines = [
                say("loan_rate", who=task.customer, product=loan.product, rate=f"{loan.rate}%")
                + self._origin(self.profile)
                for loan in self.profile.record.loans
                if loan.rate is not None and task.product in ("", loan.product)
            ]
        if product := task.product or (
            case.review.rate.product if case and case.review.rate else ""
        ):
            lines.append(self._rate(self._calculator(product).rate(task.grade or scored)))
        if not lines and asked and self.profile.status == "unavailable":
            return [say("source_down", who=task.customer, code=self.profile.code)]
        return lines or [say("no_rate", who=task.case or task.customer)]

    @cached_property
    def customer(self) -> str:
        """Raises NotFound outside the scope, before any source is asked."""
        customer = self.case.customer if self._task.case and self.case else self._task.customer
        if not (customer and may_see(self._library.scope, customer)):
            raise NotFound(customer)
        return customer

    @cached_property
    def profile(self) -> Lookup[Account]:
        party = Party(customer=self.customer)
        found = Gateway(self._library.settings).account(party, actor=self._actor.name)
        detail = f"{found.source or found.detail}: {found.status} {found.sha256[:12]}"
        self.steps.append(Step(action="account", detail=detail.strip()))
        return found

    @cached_property
    def case(self) -> Case | None:
        """The one named, or else the customer's latest."""
        task = self._task
        latest = [] if task.case else self._cases.find(customer=task.customer, limit=1)
        if not (key := task.case or (latest[0].id if latest else "")):
            return None
        case = self._cases.get(key)
        if task.customer not in ("", case.customer):
            raise NotFound(key)
        self.steps.append(Step(action="case", detail=f"{case.id}, revision {case.revision}"))
        return case

    @cached_property
    def _cases(self) -> Cases:
        return Cases(self._library, self._actor)

    @property
    def _report(self) -> Report | None:
        if not self.case or self.case.status == "in_progress" or not self.case.review.report:
            return None
        return self._cases.report(self.case.id, "en" if self._say.english else "zh")

    def _calculator(self, product: str) -> Calculator:
        self.steps.append(Step(action="calculate", detail=product))
        return Calculator.open(self._library, product)

    def _limit(self, limit: Limit) -> list[str]:
        self._cite(limit.grounds)
        figures = limit.model_dump(include={"product", "low", "high", "debt"})
        return [
            self._say("limit", **figures, income=limit.monthly_income),
            self._say("limit_caveat"),
        ]

    def _rate(self, rate: Rate) -> str:
        say = self._say
        self._cite(rate.grounds)
        span = " ~ ".join(
            f"{(each * 100).normalize():f}%" for each in sorted({rate.low, rate.high})
        )
        grade = say("grade", grade=rate.grade) if rate.grade else say("by_grade")
        return say("rate", product=rate.product, rate=span, grade=grade) + say("rate_caveat")

    def _loan(self, loan: Loan) -> str:
        say = self._say
        text = say("loan", product=loan.product, amount=loan.balance)
        if loan.monthly_payment:
            text += say("payment", amount=loan.monthly_payment)
        if loan.overdue_days:
            text += say("overdue", days=loan.overdue_days)
        if loan.overdue_amount:
            text += say("overdue_amount", amount=loan.overdue_amount)
        return (
            text
            + ("" if loan.overdue_days or loan.overdue_amount else say("current"))
            + say("stop")
        )

    def _origin(self, found: Lookup[Account]) -> str:
        gap = " " if self._say.english else ""
        if found.substitute_for:
            return gap + self._say(
                "substitute", preferred=found.substitute_for, source=found.source
            )
        return gap + self._say("invented") if found.invented else ""

    def _cite(self, grounds: Iterable[Grounds | None]) -> None:
        for each in grounds:
            if each and each.clause and each.clause not in self.citations:
                self.citations.append(each.clause)
