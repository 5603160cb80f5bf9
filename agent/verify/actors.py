"""Who acts. The right rule laid on the wrong party is a false claim."""

from collections.abc import Iterator, Sequence

from .align import Match
from .claims import Statement
from .findings import Finding
from .grammar import Word
from .lexicon import lexicon
from .overlap import Bag, counterpart
from .phrases import Phrase

# Rules speak to a lender, and of its customers, without always saying so.
_LENDER = ("银行", "贷款人", "金融机构", "法院", "监管部门")
_OFFICES = ("承担", "负责", "批准", "审批")  # verbs that say who answers for a thing
_CUSTOMER = ("客户", "借款人", "申请人", "消费者", "第三方", "总行", "分行", "支行")


def actors(claim: Statement, match: Match) -> Iterator[Finding]:
    for phrase in claim.phrases:
        other = counterpart(phrase, match.provision.phrases)
        if phrase.role == "main" and other and other.role != "exception":
            for party, verb in _acts(phrase):
                yield from _compared(party, verb, other, match)
    for word in claim.words:
        if word.meaning in lexicon().parties and not _has_a_part(word, claim, match):
            yield Finding("uncovered", claimed=word.text, contradicts=False)


def _acts(phrase: Phrase) -> Iterator[tuple[Word, Word]]:
    """Each party that does something, with the word for what it does."""
    slot = "agent" if any(word.slot == "agent" for word in phrase.words) else "actor"
    deeds = [word for word in phrase.words if word.meaning not in lexicon().parties]
    for party in (word for word in phrase.words if word.slot == slot):
        later = [deed for deed in deeds if deed.at > party.at]
        later = [deed for deed in later if deed.meaning in _OFFICES] or later
        if verbs := later[:1] or (deeds[-1:] if slot == "agent" else []):
            yield party, verbs[0]


def _compared(party: Word, verb: Word, other: Phrase, match: Match) -> Iterator[Finding]:
    if (
        party.slot == "agent"
        and verb.at > party.at
        and match.provision.bag.credit(verb) < 0.55
        and not match.figures.pairs
    ):
        yield Finding("uncovered", claimed=party.text + verb.text, contradicts=False)
    if _among(party, [word for word in other.words if word.slot == party.slot]):
        return
    parts = match.provision.phrases
    for phrase in (other, *(part for part in parts if part.role == "main")):
        if act := next((word for word in phrase.words if Bag([word]).credit(verb) > 0.7), None):
            doers = _doers(parts, phrase, act)
            implied = [word for word in match.provision.carried if word.slot == "actor"][:1]
            if (
                doers
                and not _among(party, doers)
                and (verb.mode or party.slot == "agent" or _leads_to(doers, act, phrase))
            ):
                yield Finding("party", doers[0].text, party.text)
            elif not doers and implied and act.mode == "must" and not _among(party, implied):
                yield Finding("party", implied[0].text, party.text, contradicts=False)
            return


def _among(party: Word, others: Sequence[Word]) -> bool:
    return any(lexicon().alike(party.meaning, other.meaning) for other in others)


def _leads_to(doers: list[Word], act: Word, phrase: Phrase) -> bool:
    """Whether the act is their verb. Further off it may be a noun that someone else owns."""
    before = [w for w in phrase.words if w.at < act.at and w.slot != "target"]
    return (
        act.head
        or act.meaning in _OFFICES
        or any(word in doers for word in before[-1:])
        or doers[0].slot == "agent"
    )


def _doers(phrases: tuple[Phrase, ...], phrase: Phrase, act: Word) -> list[Word]:
    """The parties that may be doing an act: the subject, and any named just before the verb."""
    if agents := [word for word in phrase.words if word.slot == "agent"]:
        return agents
    before = [word for word in phrase.words if word.at < act.at]
    close = [w for w in before[-3:] if w.meaning in lexicon().parties and w.slot != "target"]
    if subjects := [word for word in before if word.slot == "actor"]:
        return subjects + [word for word in close if word.mode]
    for earlier in reversed(phrases[: phrases.index(phrase)]):
        if earlier.words and earlier.words[0].slot == "actor" and not earlier.words[0].at:
            return [earlier.words[0], *close]
    return []


def _has_a_part(party: Word, claim: Statement, match: Match) -> bool:
    """Whether the clause has room for this party at all."""
    if party.meaning in _LENDER:
        return True
    acts = party.slot in ("actor", "agent") and not claim.tags & {"case", "fine", "breach"}
    if match.passage.bag.names(party.meaning) or match.passage.headings.names(party.meaning):
        return True
    if "一方" in match.provision.bag.meanings:
        return True
    return party.meaning in _CUSTOMER and not (acts and _bound_by(claim, party))


def _bound_by(claim: Statement, party: Word) -> bool:
    """Whether the claim lays a duty or a limit on this party."""
    phrase = next(phrase for phrase in claim.phrases if party in phrase.words)
    limited = any(quantity.bound for quantity in phrase.quantities)
    return phrase.role == "main" and (limited or claim.conclusion.mode in ("must", "forbid"))
