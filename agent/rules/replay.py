"""Which past cases other rules would have turned."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from ...retrieval.documents import Value
from .findings import Recommendation, Status, judge, recommend
from .rulebook import Rule, Rulebook, covering


class Measured(Value):
    """What is kept of a complete case so that rules can be run on it again."""

    values: dict[str, str]  # by measure, without the unknown ones
    partial: tuple[str, ...]  # measures with gaps
    statuses: dict[str, Status]  # by rule, without those that passed
    held: bool  # a person had to look, whatever the rules said


class Past(NamedTuple):
    case: str
    product: str
    recommendation: Recommendation
    decision: str | None
    measured: Measured


class Change(Value):
    rule: str
    before: Status | None  # None: it passed, or was no rule yet
    after: Status | None
    value: str | None


class Turned(Value):
    case: str
    before: Recommendation
    after: Recommendation
    decision: str | None  # what a person decided
    changes: tuple[Change, ...]


class Replay(Value):
    rules_version: str
    cases: int
    turned: tuple[Turned, ...]


def replay(rulebook: Rulebook, cases: Iterable[Past]) -> Replay:
    """The rules are taken as written, so that they can be tried before their policy is in force."""
    by_product: dict[str, list[Rule]] = {}
    count, turned = 0, []
    for past in cases:
        count += 1
        if past.product not in by_product:
            by_product[past.product] = covering(rulebook.rules, rulebook.product(past.product))
        rules, measured = by_product[past.product], past.measured
        statuses = [_judge(rule, measured) for rule in rules]
        outcomes = zip((rule.severity for rule in rules), statuses, strict=True)
        after = recommend(outcomes, held=measured.held)
        if after != past.recommendation:
            turned.append(
                Turned(
                    case=past.case,
                    before=past.recommendation,
                    after=after,
                    decision=past.decision,
                    changes=_changes(rules, statuses, measured),
                )
            )
    return Replay(rules_version=rulebook.version, cases=count, turned=tuple(turned))


def _judge(rule: Rule, measured: Measured) -> Status:
    value = measured.values.get(rule.measure)
    return judge(rule, Decimal(value) if value else None, rule.measure not in measured.partial)


def _changes(rules: list[Rule], statuses: list[Status], measured: Measured) -> tuple[Change, ...]:
    now = {r.id: status for r, status in zip(rules, statuses, strict=True) if status != "passed"}
    values = {rule.id: measured.values.get(rule.measure) for rule in rules}
    flagged = sorted({*now, *measured.statuses})
    # Where no status changed, a severity did.
    changed = [key for key in flagged if now.get(key) != measured.statuses.get(key)] or flagged
    return tuple(
        Change(
            rule=key, before=measured.statuses.get(key), after=now.get(key), value=values.get(key)
        )
        for key in changed
    )
