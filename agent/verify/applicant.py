"""Statements about one applicant. Facts ground these, and never a statement of a rule."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .claims import Statement, as_one
from .findings import Finding
from .grammar import MODALS
from .judge import Judge
from .passages import Passage
from .phrases import Phrase
from .results import Fact
from .rulings import Ruling

# These name one person or case outright. 借款人 may be anyone, so it counts only beside facts.
_NAMED = re.compile(
    r"(?<=[一-鿿])某(?!一)|先生|女士|申请人|[该本此这](?:客户|借款人|企业|公司|笔|次)|经.{0,4}核实"
    r"|\b(?:the applicant|this (?:customer|borrower)|mr|ms|mrs)\b",
    re.IGNORECASE,
)
_ANYONE = re.compile(r"借款人|客户|\b(?:applicant|borrower|customer)\b", re.IGNORECASE)
_NORMATIVE = re.compile(
    r"规定|政策|制度|办法|监管|[上下]限|限额|最[高长低短]|至[多少]"
    r"|一律|任何|所有|[有无]效$|属于|视为|构成"
    r"|成立|适用|无权|享有|承担"
    r"|\b(?:policy|rules?|limit|maximum|minimum|eligible|at (?:most|least))\b",
    re.IGNORECASE,
)


def is_of_applicant(claim: Statement, facts: Sequence[Fact]) -> bool:
    said = claim.whole + "".join(word.text for word in claim.carried)
    named = _NAMED.search(said) or any(fact.subject and fact.subject in said for fact in facts)
    return bool(named or (facts and _ANYONE.search(said)))


def states_a_fact(phrase: Phrase) -> bool:
    supposed = phrase.role == "condition" and not phrase.text.startswith("经")
    rules = phrase.mode in MODALS or phrase.judges or _NORMATIVE.search(phrase.text)
    limits = any(quantity.bound == "<=" and quantity.cue for quantity in phrase.quantities)
    return not (supposed or rules or limits)


def against_facts(judge: Judge, claim: Statement, facts: Sequence[Fact]) -> Ruling:
    for fact in facts:  # 张三的月收入 and 申请人的月收入 are one thing
        if fact.subject and fact.subject in claim.text and fact.subject not in fact.text:
            claim = replace(
                as_one(claim.text.replace(fact.subject, "申请人")), carried=claim.carried
            )
    told = [fact for fact in facts if all(map(states_a_fact, as_one(fact.text).phrases))]
    file = [Passage(fact.text, fact.source or fact.text) for fact in told]
    ruling = judge.decide(replace(claim, of_fact=True), file)
    return ruling if ruling.match else replace(ruling, finding=Finding("no_fact"))


def premises(claim: Statement) -> list[Statement]:
    """What 申请人年龄为35周岁，符合规定 takes as true before it applies a rule."""
    told = [phrase for phrase in claim.phrases if states_a_fact(phrase) and phrase.words]
    judged = [phrase for phrase in claim.phrases if phrase.judges and phrase.quantities]
    return [
        Statement(phrase.start, phrase.end, phrase.text, (phrase,), carried=tuple(claim.words[:2]))
        for phrase in told + judged
    ]
