"""Must, may and must not; negation; conditions and exceptions; who acts. All by code."""

from collections.abc import Iterator
from dataclasses import dataclass

from .align import Match
from .claims import Statement
from .lexicon import lexicon
from .overlap import Bag
from .phrases import MODALS, NEGATIVE, Phrase, Word
from .provisions import Provision


@dataclass(frozen=True, slots=True)
class Finding:
    """A difference between claim and provision. Any finding rules out `supported`."""

    code: str
    stated: str = ""
    claimed: str = ""
    contradicts: bool = True  # otherwise it only leaves the claim unproven


def findings(claim: Statement, match: Match) -> list[Finding]:
    found = [*_figures(claim, match), *_stance(claim, match), *_conditions(claim, match)]
    found += [*_actors(claim, match.provision), *_swaps(match)]
    return sorted(found, key=lambda finding: not finding.contradicts)


def _figures(claim: Statement, match: Match) -> Iterator[Finding]:
    figures = match.figures
    if pair := figures.first("differs") or figures.first("unsure"):
        same = pair.claimed.quantity.bound == pair.stated.quantity.bound
        stated, claimed = (
            figure.quantity.text if same and figure.quantity.text else figure.wording
            for figure in (pair.stated, pair.claimed)
        )
        yield Finding("quantity", stated, claimed, pair.relation == "differs")
    if applied := figures.applied:
        outside = next((pair for pair in applied if pair.relation == "outside"), None)
        if bool(outside) == claim.approves:
            pair = outside or applied[0]
            code = "beyond_limit" if outside else "within_limit"
            yield Finding(code, pair.stated.wording, pair.claimed.wording)
    for figure in figures.absent[:1]:
        yield Finding("no_figure", "", figure.wording, contradicts=False)


def counterpart(phrase: Phrase, provision: Provision) -> Phrase | None:
    """The phrase of the provision that says what this one says."""
    ruled = [word for word in phrase.words if word.mode]

    def fit(other: Phrase) -> float:
        bag = Bag(other.words)
        shared = bag.mass(phrase.words) + bag.mass(ruled)
        shared += Bag(word for word in other.words if word.mode).mass(ruled)
        shared += bool(phrase.quantities and other.quantities)
        return shared * (1.0 if other.role == "main" else 0.5) + 0.01 * bool(other.mode)

    best = max(provision.phrases, key=fit, default=None)
    return best if best and fit(best) > 0.3 else None


def _mode(other: Phrase, phrase: Phrase) -> str:
    """The mode of the words of `other` that `phrase` shares: one phrase may hold two."""
    bag = Bag(word for word in phrase.words if word.mode or not phrase.mode)
    votes: dict[str, float] = {}
    for word in other.words:
        if word.mode and bag.credit(word) > 0.7:
            votes[word.mode] = votes.get(word.mode, 0) + word.weight
    return max(votes, key=lambda mode: votes[mode], default=other.mode)


def excepted(claim: Statement, provision: Provision) -> Phrase | None:
    """The exception that the claim's case falls under."""
    ruled = Bag(w for p in provision.phrases if p.role != "exception" for w in p.words)
    case = [word for phrase in claim.phrases if phrase.role != "exception" for word in phrase.words]
    for phrase in provision.phrases:
        own = [word for word in phrase.words if word.weight >= 1 and ruled.credit(word) < 0.7]
        affirmed = Bag(w for w in case if not w.negated or any(word.negated for word in own))
        if phrase.role == "exception" and own and "except" not in claim.tags:
            held = affirmed.mass(own)
            if held >= min(2, 0.5 * len(own)):
                return phrase
    return None


def inverted(claim: Statement, provision: Provision) -> tuple[Word, Phrase] | None:
    """A circumstance that one side affirms and the other denies: 经同意 against 未经同意."""
    ruled = [phrase for phrase in provision.phrases if phrase.role != "exception"]
    for mine in claim.phrases:
        for word in mine.words if mine.role != "exception" else ():
            twins = [(w, p) for p in ruled for w in p.words if w.meaning == word.meaning]
            own = [w for w in claim.words if w.meaning == word.meaning]
            if word.negated and word.head and twins and not any(_denied(w) for w, _ in twins):
                return word, twins[0][1]
            if twins and all(w.negated and w.head for w, _ in twins) and not any(map(_denied, own)):
                return word, twins[0][1]
    return None


def _denied(word: Word) -> bool:
    return word.negated or word.mode in NEGATIVE


def turned(claim: Statement, match: Match) -> Finding | None:
    """Why the provision's effect does not reach the claim's case, if it does not."""
    if match.figures.outside and (pair := match.figures.first("outside")):
        return Finding("boundary", pair.stated.wording, pair.claimed.wording)
    if exception := excepted(claim, match.provision):
        return Finding("exception", exception.text)
    if opposite := inverted(claim, match.provision):
        return Finding("condition_denied", opposite[1].text)
    return None


def _stance(claim: Statement, match: Match) -> Iterator[Finding]:
    provision = match.provision
    if match.figures.applied:
        return
    turn = turned(claim, match)
    mains = [phrase for phrase in claim.phrases if phrase.role == "main"]
    effects = [phrase for phrase in provision.phrases if phrase.role == "main"]
    effect = next((phrase for phrase in reversed(effects) if phrase.mode), None)
    for phrase in mains:
        last = phrase is mains[-1]
        other = counterpart(phrase, provision) or (effect if last else None)
        if not other or not (last or phrase.mode):
            continue
        mine = _mode(phrase, other)
        if other.role != "main":
            yield from _on_condition(phrase, other, effect, turn if last else None)
            continue
        theirs = _mode(other, phrase)
        if "choice" in claim.tags and mine == "may" and theirs == "must":
            mine = "waive"
        opposed = (mine in NEGATIVE or "breach" in phrase.tags) != (theirs in NEGATIVE)
        if turn and last:
            if not opposed:
                yield turn
            elif provision.among == "alternatives" and not claim.bag.meanings & {"标准", "条件"}:
                yield Finding("other_cases", provision.lead, contradicts=False)
        elif opposed:
            code = "modality" if {mine, theirs} == {"waive", "must"} else "negation"
            yield Finding(code, other.text, phrase.text)
        elif (mine, theirs) in (("must", "may"), ("forbid", "waive")):
            yield Finding("modality", other.text, phrase.text)
        elif (mine, theirs) in (("may", "must"), ("waive", "forbid")) and _same_act(phrase, other):
            yield Finding("modality", other.text, phrase.text, contradicts=False)


def _same_act(phrase: Phrase, other: Phrase) -> bool:
    heads = {word.meaning for word in other.words if word.head}
    limited = "only" in phrase.tags or bool(phrase.quantities)
    return not limited and any(word.head and word.meaning in heads for word in phrase.words)


def _on_condition(
    phrase: Phrase, condition: Phrase, effect: Phrase | None, turn: Finding | None
) -> Iterator[Finding]:
    """The claim concludes with what is only a condition in the provision: 须经批准."""
    shared = Bag(phrase.words)
    lacking = any(word.negated for word in condition.words if shared.credit(word) > 0.7)
    denies = phrase.mode in NEGATIVE
    if turn and turn.code == "boundary":
        if not denies:
            yield turn
    elif condition.role == "exception":
        return
    elif phrase.mode in MODALS and effect and effect.mode:
        # 未经同意不得… and 经同意可以… both make consent necessary.
        needed = lacking == (effect.mode in NEGATIVE)
        if needed == denies and effect.mode in ("may", "forbid"):
            yield Finding("negation", condition.text, phrase.text, contradicts=denies)
    elif denies != lacking:
        yield Finding("negation", condition.text, phrase.text)


def unmet(claim: Statement, match: Match) -> tuple[float, str]:
    """The least share that the claim keeps of any one condition, and that condition."""
    compared = [pair.stated.phrase for pair in match.figures.pairs]
    shares = [(1.0, "")]
    for phrase in match.provision.phrases:
        if phrase.role == "condition":
            own = [w for w in phrase.words if not match.passage.headings.covers(w.meaning)]
            share = claim.bag.share(own)
            if any(quantity.bound for quantity in phrase.quantities):
                share = max(share, 0.5) if phrase in compared else min(share, 0.3)
            shares.append((share, phrase.text))
    return min(shares)


def _conditions(claim: Statement, match: Match) -> Iterator[Finding]:
    provision, tags = match.provision, claim.tags
    exception = next((p for p in provision.phrases if p.role == "exception"), None)
    share, condition = unmet(claim, match)
    sweeping = "all" in tags and "except" not in tags
    if sweeping and exception and not turned(claim, match):
        yield Finding("exception", exception.text)
    elif sweeping and (other := _relaxed(claim, match)):
        yield Finding("exception", other.text)
    elif "enough" in tags and provision.among == "requirements":
        yield Finding("condition", provision.lead)
    elif share < 0.4 and (sweeping or "enough" in tags):
        yield Finding("condition", condition)


def _relaxed(claim: Statement, match: Match) -> Provision | None:
    """Another provision of the clause that says otherwise for some cases."""
    conclusion = claim.phrases[-1]
    for provision in match.passage.provisions:
        other = counterpart(conclusion, provision)
        conditional = any(phrase.role == "condition" for phrase in provision.phrases)
        if provision is not match.provision and conditional and other and other.role == "main":
            if (other.mode in NEGATIVE) != (conclusion.mode in NEGATIVE) and _same_act(
                conclusion, other
            ):
                return provision
    return None


def _doers(phrases: tuple[Phrase, ...], phrase: Phrase) -> list[Word]:
    """Who acts in a phrase: after 由 if anyone is, else its subject or the last one named."""
    for earlier in phrases[phrases.index(phrase) :: -1]:
        agents = [word for word in earlier.words if word.slot == "agent" and earlier is phrase]
        if found := agents or [word for word in earlier.words if word.slot == "actor"]:
            return found
    return []


def _actors(claim: Statement, provision: Provision) -> Iterator[Finding]:
    for phrase in claim.phrases:
        other = counterpart(phrase, provision)
        if phrase.role != "main" or not other or other.role == "exception":
            continue
        mine = [word for word in _doers(claim.phrases, phrase) if word in phrase.words]
        theirs = _doers(provision.phrases, other)
        if not (mine and theirs) or phrase.mode == "not" != other.mode:
            continue
        if any(lexicon().alike(a.meaning, b.meaning) for a in mine for b in theirs):
            continue
        verb = next((w for w in phrase.words if w.at > mine[-1].at and not w.slot), None)
        acts = [w for w in other.words if w.at > theirs[-1].at or theirs[-1] not in other.words]
        if verb and Bag(acts).credit(verb) > 0.7:
            yield Finding("party", theirs[0].text, mine[0].text)


def _swaps(match: Match) -> Iterator[Finding]:
    for swap in match.swaps:
        yield Finding(swap.kind, swap.stated.text, swap.claimed.text)
