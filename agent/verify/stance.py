"""Must, may, must not and plain negation: does the claim bind as the provision does?"""

import re
from collections.abc import Iterator
from itertools import pairwise

from .align import Match
from .claims import Statement
from .conditions import turned
from .findings import Finding
from .grammar import MODALS, NEGATIVE, Word
from .lexicon import lexicon
from .overlap import Bag, counterpart
from .phrases import Phrase

_ENUMERATED = re.compile("、|以及|或")


def stance(claim: Statement, match: Match) -> Iterator[Finding]:
    provision = match.provision
    turn = turned(claim, match)
    effect = next((p for p in reversed(provision.phrases) if p.role == "main" and p.mode), None)
    if claim.conclusion.judges and not match.figures.pairs:
        yield from _on_conduct(claim, match, turn)
        return
    for phrase in claim.phrases:
        last = phrase is claim.conclusion
        other = counterpart(phrase, provision.phrases) or (effect if last else None)
        if not other or not (last or phrase.role == "main"):
            continue
        if not (last or phrase.mode):  # a plain statement on the way to the conclusion
            denied = [word for word in other.words if word.head and word.mode == "not"]
            if other.role == "main" and denied and Bag(phrase.words).share(denied) == 1:
                yield Finding("negation", other.text, phrase.text)
            continue
        if (
            not last
            and phrase.mode == "not"
            and not Bag(other.words).mass(w for w in phrase.words if w.head)
        ):
            continue  # a fact of the case, on which the provision is silent
        limit = next((q for q in provision.quantities if q.bound), None)
        if last and limit and "unlimited" in claim.tags:
            yield Finding("negation", limit.text, phrase.text)
            continue
        if last and match.figures.applied and claim.judges:
            continue
        if other.role != "main":
            yield from _on_condition(claim, phrase, other, effect, turn if last else None)
            continue
        mine, theirs = modes(phrase, other)
        if "choice" in phrase.tags | claim.conclusion.tags and mine in ("may", ""):
            duties = [
                p for each in match.passage.provisions for p in each.phrases if p.mode == "must"
            ]
            duty = next((p for p in duties if Bag(p.words).share(phrase.words) > 0.85), None)
            if theirs == "must" or duty:
                mine, theirs, other = "waive", "must", duty or other
        opposed = (mine in NEGATIVE) != (theirs in NEGATIVE)
        # 只能用于… and 不得用于…以外 may say one thing.
        if "only" in phrase.tags and theirs == "forbid":
            opposed = opposed and _same_act(phrase, other)
        elif "only" in other.tags and mine == "forbid" and "except" in claim.tags:
            opposed = False
        if phrase.judges:
            opposed = claim.approves == (theirs == "forbid")
        elif _reversed_by_a_verb(phrase, other):
            opposed = bool(turn) or (mine, theirs) in (("must", "waive"), ("forbid", "may"))
        if turn and last:
            if not opposed:
                yield turn
            elif provision.among == "alternatives" and not claim.bag.meanings & {"标准", "条件"}:
                yield Finding("other_cases", provision.lead, contradicts=False)
        elif opposed:
            code = "modality" if {mine, theirs} == {"waive", "must"} else "negation"
            yield Finding(code, other.text, phrase.text)
        elif (mine, theirs) in (("must", "may"), ("forbid", "waive")):
            if "only" not in other.tags:  # 经评审方可上线 does make the review a must
                yield Finding("modality", other.text, phrase.text)
        elif (
            mine == theirs and mine in ("forbid", "may") and _reaches_further(claim, phrase, other)
        ):
            yield Finding("condition", other.text, contradicts=False)
        elif (mine, theirs) in (("may", "must"), ("waive", "forbid")) and _same_act(phrase, other):
            yield Finding("modality", other.text, phrase.text, contradicts=False)


def _on_conduct(claim: Statement, match: Match, turn: Finding | None) -> Iterator[Finding]:
    """Conduct that the claim calls a breach must be what the provision bans."""
    rules = [p for p in match.provision.phrases if p.role == "main" and p.mode]
    deeds = [(deed, rule) for deed in claim.phrases if (rule := counterpart(deed, rules))]
    if not deeds:
        yield Finding("unproven", contradicts=False)
        return
    deed, rule = max(deeds, key=lambda pair: Bag(pair[1].words).mass(pair[0].words))
    done, ruled = modes(deed, rule)
    lacking = any(w.negated and w.head and Bag(rule.words).credit(w) > 0.7 for w in deed.words)
    omitted = lacking or (done in NEGATIVE and deed is not claim.conclusion)
    breach = omitted if ruled == "must" else ruled in ("forbid", "not") and not omitted
    if turn:
        breach = not breach
    if breach == claim.approves:
        yield Finding("negation", rule.text, claim.conclusion.text, contradicts=breach)


def modes(phrase: Phrase, other: Phrase) -> tuple[str, str]:
    """The modes on the act that two phrases share: a phrase may hold several."""
    if all({"法院", "支持"} <= {word.meaning for word in p.words} for p in (phrase, other)):
        return "not" * ("not" in phrase.tags), "not" * ("not" in other.tags)
    shared = [
        (word, twin)
        for word in _ruled(phrase)
        for twin in _ruled(other)
        if lexicon().alike(word.meaning, twin.meaning) or Bag([twin]).credit(word) > 0.7
        if not (word.slot or word.negated or twin.negated)
    ]
    if not shared:
        return phrase.mode, other.mode

    def telling(pair: tuple[Word, Word]) -> float:
        word, twin = pair
        agree = (word.mode in NEGATIVE) == (twin.mode in NEGATIVE)
        exact = word.meaning == twin.meaning
        return word.head + twin.head + 0.6 * exact + 0.2 * word.weight + 0.1 * agree

    word, twin = max(reversed(shared), key=telling)
    return word.mode, twin.mode


def _ruled(phrase: Phrase) -> list[Word]:
    """Words before the modal are its topic, and take no side."""
    return [word for word in phrase.words if word.mode] or list(phrase.words)


def _reversed_by_a_verb(phrase: Phrase, other: Phrase) -> bool:
    """停止计息 and 不再计息 differ in negation and agree in meaning. The model settles those."""
    verbs = [{w.meaning for w in p.words} & lexicon().negative for p in (phrase, other)]
    negative = [p.mode in NEGATIVE for p in (phrase, other)]
    return bool(verbs[0]) != bool(verbs[1]) and negative[0] != negative[1]


def _reaches_further(claim: Statement, phrase: Phrase, other: Phrase) -> bool:
    """不得发放无指定用途的贷款 bans some loans only, and 贷款的条件不得优于… bans none."""
    topic = Bag(word for word in other.words if not word.mode)
    head = [word for word in other.words if word.head]
    if topic.share(w for w in phrase.words if w.mode) > 0.9 and claim.bag.share(head) < 0.5:
        return True
    cuts = [0, *(mark.start() for mark in _ENUMERATED.finditer(other.text)), len(other.text)]
    parts = [[w for w in other.words if w.mode and a <= w.at < b] for a, b in pairwise(cuts)]
    part = max(parts, key=claim.bag.share if len(parts) > 1 and all(parts) else claim.bag.mass)
    of = other.text.find("的", part[0].at, part[-1].at) if part else -1
    sides = [[w for w in part if (w.at < of) == before and not w.head] for before in (True, False)]
    return of > 0 and any(
        sum(w.weight for w in s) >= 1 and claim.bag.share(s) < 0.25 for s in sides
    )


def _same_act(phrase: Phrase, other: Phrase) -> bool:
    heads = {word.meaning for word in other.words if word.head}
    limited = "only" in phrase.tags or bool(phrase.quantities)
    return not limited and any(word.head and word.meaning in heads for word in phrase.words)


def _on_request(claim: Statement, phrase: Phrase) -> bool:
    """申请的，贷款人必须同意 makes a duty of what is that party's choice."""
    acts = any(word.slot == "actor" for word in phrase.words) and not claim.tags & {"by", "only"}
    return acts and any(other.role == "condition" for other in claim.phrases)


def _on_condition(
    claim: Statement, phrase: Phrase, condition: Phrase, effect: Phrase | None, turn: Finding | None
) -> Iterator[Finding]:
    """The claim concludes with what is only a condition in the provision: 须经批准."""
    shared = Bag(phrase.words)
    lacking = any(w.negated and w.head for w in condition.words if shared.credit(w) > 0.7)
    denies = phrase.mode in NEGATIVE
    if turn and turn.code == "boundary":
        if not denies:
            yield turn
    elif condition.role == "exception":
        return
    elif phrase.mode in MODALS and effect:
        # 未经同意不得… and 经同意可以… both make consent necessary.
        needed = lacking == (effect.mode in NEGATIVE)
        if needed == denies and effect.mode in ("may", "forbid"):
            yield Finding("negation", condition.text, phrase.text, contradicts=denies)
        elif (phrase.mode, effect.mode) == ("must", "may") and _on_request(claim, phrase):
            yield Finding("modality", condition.text, phrase.text)
        elif effect.mode == "must":  # a case that is dealt with is neither allowed nor banned
            yield Finding("unproven", contradicts=False)
    elif phrase.mode == "must" and not claim.tags & {"only", "by"}:
        yield Finding("unproven", contradicts=False)
    elif effect and not claim.bag.mass(effect.words):
        yield Finding(
            "unproven", contradicts=False
        )  # that a condition is met is a fact, not a rule
    elif denies != lacking:
        yield Finding("negation", condition.text, phrase.text)
