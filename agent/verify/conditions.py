"""Whether a claim keeps a provision's conditions and exceptions, or falls outside them."""

from collections.abc import Iterator
from itertools import pairwise

from .align import Match
from .claims import Statement
from .findings import Finding
from .grammar import NEGATIVE, Word
from .lexicon import lexicon
from .overlap import Bag, counterpart
from .phrases import Phrase
from .provisions import Provision


def turned(claim: Statement, match: Match) -> Finding | None:
    """Why the provision's effect does not reach the claim's case, if it does not."""
    if match.figures.outside and (pair := match.figures.first("outside")):
        return Finding("boundary", pair.stated.wording, pair.claimed.wording)
    if exception := _excepted(claim, match):
        return Finding("exception", exception.text)
    if condition := _inverted(claim, match.provision):
        return Finding("condition_denied", condition.text)
    return None


def _excepted(claim: Statement, match: Match) -> Phrase | None:
    """The exception that the claim's case falls under."""
    if "except" in claim.tags:
        return None
    parts = match.provision.phrases
    ruled = Bag(word for phrase in parts if phrase.role != "exception" for word in phrase.words)
    for phrase in parts:
        own = [
            w
            for w in phrase.words
            if w.weight >= 1
            and (
                w.meaning not in ruled.meanings
                if w.meaning in lexicon().rivals
                else ruled.credit(w) < 0.7
            )
        ]
        own = [w for w in own if not match.passage.title.covers(w.meaning)]
        if phrase.role == "exception" and own:
            lacking = any(word.negated for word in own)
            case = Bag(word for word in claim.words if lacking or not word.negated)
            if sum(case.names(word.meaning) for word in own) >= min(2, 0.5 * len(own)):
                return phrase
    return None


def _inverted(claim: Statement, provision: Provision) -> Phrase | None:
    """A circumstance that one side affirms and the other denies: 经同意 against 未经同意."""
    stated = [(w, p) for p in provision.phrases if p.role != "exception" for w in p.words]
    own = [w for p in claim.phrases if p.role != "exception" for w in p.words]
    for meaning in dict.fromkeys(word.meaning for word in own):
        mine = [word for word in own if word.meaning == meaning]
        theirs = [word for word, _ in stated if word.meaning == meaning]
        if theirs and (_only_denies(mine, theirs) or _only_denies(theirs, mine)):
            return next(phrase for word, phrase in stated if word.meaning == meaning)
    return None


def _only_denies(first: list[Word], second: list[Word]) -> bool:
    affirmed = not any(word.negated or word.mode in NEGATIVE for word in second)
    return affirmed and all(word.negated and word.head for word in first)


def least_kept(claim: Statement, match: Match) -> tuple[float, str]:
    """The least share that the claim keeps of any one condition, and that condition."""
    compared = [pair.stated.phrase for pair in match.figures.pairs]
    shares = [(1.0, "")]
    for phrase in match.provision.phrases:
        if phrase.role == "condition":
            own = [w for w in phrase.words if not match.passage.headings.covers(w.meaning)]
            share = min(claim.bag.share(w for w in part if w in own) for part in _conjuncts(phrase))
            if any(quantity.bound for quantity in phrase.quantities):
                share = max(share, 0.5) if phrase in compared else min(share, 0.3)
            shares.append((share, phrase.text))
    return min(shares)


def _conjuncts(phrase: Phrase) -> list[list[Word]]:
    cuts = [
        0,
        *(item.at for item in phrase.items if item.text in ("且", "并且", "and")),
        len(phrase.text),
    ]
    return [[word for word in phrase.words if a <= word.at < b] for a, b in pairwise(cuts)]


def _half_kept(claim: Statement, provision: Provision) -> Phrase | None:
    """A condition of two parts, of which the claim has one and not a trace of the other."""
    for phrase in provision.phrases:
        parts = [part for part in _conjuncts(phrase) if sum(word.weight for word in part) >= 1]
        shares = [claim.bag.share(part) for part in parts]
        if (
            phrase.role == "condition"
            and shares
            and not phrase.quantities
            and min(shares) < 0.3
            and max(shares) > 0.6
        ):
            return phrase
    return None


def dropped(claim: Statement, match: Match) -> Iterator[Finding]:
    provision, tags = match.provision, claim.tags
    exception = next((p for p in provision.phrases if p.role == "exception"), None)
    hedged = next(
        (p for p in provision.phrases if "hedge" in p.tags and (p.mode or p.quantities)), None
    )
    share, condition = least_kept(claim, match)
    duty = any(phrase.mode == "must" for phrase in provision.phrases)
    sweeping = "all" in tags and "except" not in tags
    if invented := _invented_exception(claim, match):
        yield invented
    elif sweeping and (limited := exception or hedged or _relaxed(claim, match)):
        yield Finding("exception", limited.text)
    elif "enough" in tags and provision.among == "requirements":
        yield Finding("condition", provision.lead)
    elif share < 0.4 and (sweeping or ("enough" in tags and "case" not in tags and not duty)):
        yield Finding("condition", condition)
    elif threshold := _threshold_left_out(match) or _half_kept(claim, provision):
        yield Finding("condition", threshold.text, contradicts=False)


def _invented_exception(claim: Statement, match: Match) -> Finding | None:
    """An exception in the claim must be one that the clause makes."""
    clause = [phrase for provision in match.passage.provisions for phrase in provision.phrases]
    allowed = Bag(w for p in clause if p.role != "main" or p.mode == "waive" for w in p.words)
    ruled = Bag(w for p in match.provision.phrases if p.role == "main" for w in p.words)
    for phrase in claim.phrases:
        if phrase.role == "exception" and allowed.share(phrase.words) < 0.5:
            included = ruled.share(phrase.words) > 0.8
            return Finding("no_exception", claimed=phrase.text, contradicts=included)
    return None


def _threshold_left_out(match: Match) -> Phrase | None:
    """A rule for amounts up to 20万元 is no rule for every amount."""
    compared = [pair.stated.phrase for pair in match.figures.pairs]
    for phrase in match.provision.phrases:
        bounded = any(quantity.bound and quantity.unit != "date" for quantity in phrase.quantities)
        if (
            phrase.role == "condition"
            and bounded
            and phrase not in compared
            and "or" not in phrase.tags
        ):
            return phrase
    return None


def _relaxed(claim: Statement, match: Match) -> Provision | None:
    """Another provision of the clause that says otherwise for some cases."""
    conclusion = claim.conclusion
    heads = Bag(word for word in conclusion.words if word.head)
    for provision in match.passage.provisions:
        other = counterpart(conclusion, provision.phrases)
        conditional = any(phrase.role == "condition" for phrase in provision.phrases)
        if provision.start != match.provision.start and conditional and other and other.mode:
            opposed = (other.mode in NEGATIVE) != (conclusion.mode in NEGATIVE)
            if (opposed and heads.mass(other.words)) or _other_limit(provision, match):
                return provision
    return None


def _other_limit(provision: Provision, match: Match) -> bool:
    limits = {(q.unit, q.bound): q.value for q in provision.quantities}
    stated = [pair.stated.quantity for pair in match.figures.pairs if pair.stated.role == "main"]
    return any(limits.get((q.unit, q.bound), q.value) != q.value for q in stated if q.bound)
