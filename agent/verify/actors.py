"""Who acts. The right rule laid on the wrong party is a false claim."""

from collections.abc import Iterator

from .claims import Statement
from .findings import Finding
from .grammar import Word
from .lexicon import lexicon
from .overlap import Bag, counterpart
from .phrases import Phrase
from .provisions import Provision


def actors(claim: Statement, provision: Provision) -> Iterator[Finding]:
    for phrase in claim.phrases:
        other = counterpart(phrase, provision.phrases)
        if phrase.role != "main" or not other or other.role == "exception":
            continue
        for party, verb in _acts(phrase):
            act = next((word for word in other.words if Bag([word]).credit(verb) > 0.7), None)
            doers = _doers(provision.phrases, other, act) if act else []
            if doers and not any(lexicon().alike(party.meaning, d.meaning) for d in doers):
                yield Finding("party", doers[0].text, party.text)


def _acts(phrase: Phrase) -> Iterator[tuple[Word, Word]]:
    """A party after 由, or right before the modal, with the verb that follows it."""
    agents = any(word.slot == "agent" for word in phrase.words)
    for index, word in enumerate(phrase.words):
        later = phrase.words[index + 1 :]
        verb = next((w for w in later if w.meaning not in lexicon().parties), None)
        if not verb or word.slot != ("agent" if agents else "actor"):
            continue
        if agents or (verb.mode and verb.mode != "not") or verb.meaning in ("负责", "承担"):
            yield word, verb


def _doers(phrases: tuple[Phrase, ...], phrase: Phrase, act: Word) -> list[Word]:
    """The parties that may be doing an act: the subject, and any named just before the verb."""
    before = [word for word in phrase.words if word.at < act.at]
    if agents := [word for word in before if word.slot == "agent"]:
        return agents
    close = [word for word in before[-3:] if word.meaning in lexicon().parties]
    close = [word for word in close if word.slot != "target"]
    for earlier in phrases[phrases.index(phrase) :: -1]:
        own = before if earlier is phrase else earlier.words
        if subjects := [word for word in own if word.slot == "actor"]:
            return subjects + close
    return close
