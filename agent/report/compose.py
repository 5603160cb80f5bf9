"""Write the report of a case from templates. Each sentence names what it rests on."""

from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime

from ..review.state import CLOSING, Case
from ..rules.conditions import forbids
from ..rules.findings import Finding
from ..rules.grounds import Grounds
from ..rules.rulebook import Materials, Rule, Rulebook
from .display import Words
from .model import Check, Report, Sentence
from .tables import Tables
from .wording import Wording, fill


def compose(
    case: Case, rulebook: Rulebook, wording: Wording, withheld: Collection[str] = ()
) -> Report:
    """`withheld` are sentences that failed their check, and are left out."""
    return _Composer(case, rulebook, wording, withheld).report()


def conclusion_of(case: Case) -> str:
    return "insufficient" if case.review.missing else case.review.recommendation


def cite(grounds: Grounds) -> str:
    """As the rules file cites it, unless the words now stand in an amending notice."""
    clause = grounds.clause
    amended = clause and not grounds.stale and clause.document not in grounds.citation
    return clause.citation if clause and amended else grounds.citation


class _Composer:
    def __init__(
        self, case: Case, rulebook: Rulebook, wording: Wording, withheld: Collection[str]
    ) -> None:
        self.case, self.review, self.rulebook = case, case.review, rulebook
        self.wording, self.withheld = wording, withheld
        self.words, self.tables = Words(case.language), Tables(case)
        self.rules = {rule.id: rule for rule in rulebook.rules}

    def report(self) -> Report:
        case, review, kept = self.case, self.review, self._kept
        checks = tuple(map(self._check, review.findings))
        parts = {
            "summary": kept(self._summary()),
            "missing": kept(self._missing()),
            "handover": kept(self._handover()),
            "advice": kept(self._advice()),
            "terms": kept(self._terms()),
            "concerns": kept(self._concerns()),
            "notices": kept(self._notices()),
        }
        sentences = [s for part in (*(c.sentences for c in checks), *parts.values()) for s in part]
        cited = [g[7:] for s in sentences for g in s.grounds if g.startswith("clause:")]
        clauses = (review.grounds[key].clause for key in cited)
        return Report(
            case=case.id,
            language=case.language,
            generated=datetime.now(UTC),
            as_of=review.as_of,
            rules_version=review.rules_version,
            recommendation=review.recommendation,
            conclusion=self.words("conclusion", conclusion_of(case)),
            applicant=tuple(self.tables.applicant()),
            materials=tuple(self.tables.materials()),
            sources=tuple(self.tables.sources()),
            checks=checks,
            clauses=tuple({hit.ref: hit for hit in clauses if hit}.values()),
            similar=review.similar,
            confidence="low" if review.concerns or review.stuck else "high",
            **parts,
        )

    def _say(
        self, key: str, *grounds: str, under: Iterable[Grounds] = (), **values: str
    ) -> Sentence:
        cited = list(under)
        values["clause"] = self.words.join(map(cite, cited))
        rests_on = (*grounds, *(f"clause:{each.id}" for each in cited)) or ("review",)
        return Sentence(key=key, text=fill(self.wording[key], values), grounds=rests_on)

    def _kept(self, sentences: Iterable[Sentence]) -> tuple[Sentence, ...]:
        return tuple(s for s in dict.fromkeys(sentences) if s.text not in self.withheld)

    def _failed(self, severity: str) -> list[Finding]:
        return [f for f in self.review.findings if (f.severity, f.status) == (severity, "failed")]

    def _summary(self) -> Iterator[Sentence]:
        kind, words, review = conclusion_of(self.case), self.words, self.review
        high = self._failed("high")
        yield self._say(
            f"conclusion.{kind}",
            "review",
            *(f"finding:{finding.rule}" for finding in high),
            conclusion=words("conclusion", kind),
            count=words.number(len(review.findings), "count"),
            flags=words.join(words("measure", finding.measure) for finding in high),
        )
        for key in review.stale:
            if key not in self.rules:
                yield self._say("stale", under=[review.grounds[key]], rule=key)

    def _missing(self) -> Iterator[Sentence]:
        for missing in self.review.missing:
            item = self.words("thing", missing.item)
            entry = self.rulebook.entries.get(missing.rule)
            grounds = self.review.grounds.get(missing.rule)
            if isinstance(entry, Materials) and grounds and not grounds.stale:
                months = self.words.number(entry.statement_months, "month")
                key = f"missing.{missing.problem}"
                yield self._say(key, under=[grounds], item=item, months=months)
            else:
                unknown = missing.problem == "unknown_product"
                yield self._say(
                    "missing.unknown_product" if unknown else "missing.blank", item=item
                )

    def _check(self, finding: Finding) -> Check:
        words, measured, rule = self.words, finding.measurement, self.rules[finding.rule]
        grounds, own = self.review.grounds[rule.id], f"finding:{rule.id}"
        known = measured.value is not None
        gaps = (words("gap", gap.code).format(words("thing", gap.subject)) for gap in measured.gaps)
        values = {
            "rule": rule.id,
            "measure": words("measure", rule.measure),
            "value": words.number(measured.value or 0, measured.unit, rule.required)
            if known
            else "",
            "requirement": words.requirement(rule.required),
            "result": words("status", finding.status),
            "reason": words.join(gaps),
        }
        sentences = [self._say(f"check.{_phrasing(rule, finding)}", own, under=[grounds], **values)]
        for kind in measured.substitutes:
            sentences.append(self._say("check.substitute", own, source=words("thing", kind)))
        return Check(
            rule=rule.id,
            title=values["measure"],
            severity=finding.severity,
            status=finding.status,
            value=measured.value,
            shown=values["value"],
            requirement=values["requirement"],
            calculation=measured.calculation and f"{measured.calculation} = {values['value']}",
            figures=tuple(map(self.tables.figure, measured.figures)),
            sentences=self._kept(sentences),
            citation=cite(grounds),
            quote=_quote(rule, grounds),
            clause=grounds.clause,
        )

    def _advice(self) -> Iterator[Sentence]:
        for finding in (*self._failed("high"), *self._failed("medium")):
            advice = self.rules[finding.rule].advice
            if text := advice.get(self.case.language) or next(iter(advice.values()), ""):
                grounds = (f"finding:{finding.rule}", f"clause:{finding.rule}")
                yield Sentence(key="advice", text=text, grounds=grounds)

    def _terms(self) -> Iterator[Sentence]:
        review, number = self.review, self.words.number
        if limit := review.limit:
            high, amount = number(limit.high, "CNY"), self.case.form.amount
            yield self._say(
                "limit.range",
                "limit",
                under=limit.grounds,
                low=number(limit.low, "CNY"),
                high=high,
                income=number(limit.monthly_income, "CNY"),
                multiple=number(limit.multiple, "multiple"),
                debt=number(limit.debt, "CNY"),
            )
            if amount and amount > limit.high:
                asked = number(amount, "CNY")
                yield self._say("limit.exceeded", "limit", "form", amount=asked, high=high)
        if card := review.score:
            score = number(card.score, "score")
            yield self._say("score", "score", under=card.grounds, score=score, grade=card.grade)
        if rate := review.rate:
            shown = {"rate": number(rate.low, "ratio"), "base": number(rate.base, "ratio")}
            yield self._say("rate", "rate", under=rate.grounds, **shown)

    def _handover(self) -> Iterator[Sentence]:
        review, words = self.review, self.words
        rules = [review.grounds[finding.rule] for finding in self._failed("handover")]
        for cause in review.handover:
            yield self._say(f"handover.{cause}", under=rules if cause == "rule" else ())
        done = [words("step", name) for name in review.done if name not in CLOSING]
        if review.missing:  # the steps after completeness had nothing to do
            done = done[:2]
        open_ = [words("step", review.stuck)] if review.stuck else []
        open_ += [words("thing", missing.item) for missing in review.missing]
        open_ += [words("measure", f.measure) for f in review.findings if f.status != "passed"]
        if review.handover and done:
            yield self._say("handover.done", steps=words.join(done))
        if review.handover and open_:
            yield self._say("handover.stuck", matters=words.join(open_))

    def _concerns(self) -> Iterator[Sentence]:
        for concern in self.review.concerns:
            yield self._say(f"concern.{concern.code}", file=self.tables.hide(concern.file))

    def _notices(self) -> Iterator[Sentence]:
        yield self._say("notice.advice")
        dossier = self.review.dossier
        if dossier and any(lookup.invented for lookup in dossier.lookups.asked()):
            yield self._say("notice.invented")


def _phrasing(rule: Rule, finding: Finding) -> str:
    if finding.status not in ("passed", "failed"):
        return finding.status
    if forbids(rule.required):
        return "none" if finding.status == "passed" else "found"
    return "handover" if rule.severity == "handover" else "done"


def _quote(rule: Rule, grounds: Grounds) -> str:
    """Only words that stand in the clause are shown as its words."""
    if not grounds.clause:
        return ""
    return rule.quote if rule.quote in grounds.clause.text else grounds.clause.text
