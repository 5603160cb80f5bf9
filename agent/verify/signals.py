"""How closely a claim keeps to a provision, as numbers between 0 and 1."""

from collections.abc import Iterable

from .align import Match
from .claims import Statement
from .grammar import Word
from .lexicon import lexicon
from .mismatch import mismatches
from .overlap import counterpart
from .paraphrase import in_english
from .phrases import Phrase


def signals(claim: Statement, match: Match, rivals: Iterable[Match]) -> dict[str, float]:
    provision, passage, words = match.provision, match.passage, claim.words
    conclusion = claim.conclusion
    ruled = [word for word in conclusion.words if word.mode] or list(conclusion.words)
    lacking = [word for word, credit in zip(words, match.credits, strict=True) if credit < 0.5]
    # Words that the claim takes from a neighbouring provision, whose rule is another.
    borrowed = [
        word
        for word in words
        if provision.bag.credit(word) < 0.7 and passage.bag.covers(word.meaning)
        if not passage.headings.covers(word.meaning)
    ]
    limits = [
        word
        for phrase in provision.phrases
        if phrase.role != "exception" and "or" not in phrase.tags and "、" not in phrase.text
        for word in phrase.words
        if word.meaning in lexicon().limiting and claim.bag.credit(word) < 0.6
    ]
    subject = [
        word
        for phrase in (provision.phrases[0], counterpart(conclusion, provision.phrases))
        for word in _qualifiers(phrase)
        if claim.bag.credit(word) < 0.5 and not passage.headings.covers(word.meaning)
    ]
    measured = [word for pair in match.figures.pairs for word in pair.claimed.near]
    added = claim.tags.difference(*(phrase.tags for phrase in provision.phrases))
    return {
        "coverage": match.coverage,
        "own": provision.bag.share(words),
        "conclusion": provision.bag.share(ruled),
        "act": provision.bag.share(ruled[-1:]),
        "precision": match.features["precision"],
        "measured": provision.bag.share(measured) if measured else 0.0,
        "lacking": _heft(lacking),
        "lacking_terms": _heft(word for word in lacking if word.meaning in lexicon().known),
        "borrowed": _heft(borrowed),
        "drops_limit": _heft(limits),
        "drops_subject": _heft(subject),
        "unnamed": match.features["unnamed"],
        "stronger": float(bool(added & {"enough", "all", "only"})),
        "outdone": _outdone(claim, match, rivals),
        "translated": float(in_english(claim.text) != in_english(provision.text)),
        "applied": float(match.figures.computed or conclusion.judges),
    }


def _qualifiers(phrase: Phrase | None) -> list[Word]:
    """The words before 的 in a rule's subject, as in 新调入的职工."""
    if not phrase or phrase.role != "main":
        return []
    return [
        word
        for word in phrase.words
        if not word.mode and "、" not in phrase.text[: word.at + 8]
        if 0 <= phrase.text.find("的", word.at) - word.at < 8
    ]


def _outdone(claim: Statement, match: Match, rivals: Iterable[Match]) -> float:
    """How near the best provision that gainsays the claim comes to this one, by words alone."""
    for other in sorted(rivals, key=lambda other: -other.fit)[:4]:
        close = other.features["match"] > match.features["match"] - 0.1
        found = mismatches(claim, other) if close and other is not match and not other.swaps else []
        if found and found[0].contradicts:
            return min(1.0, max(0.0, 4 * (other.fit - match.fit + 0.15)))
    return 0.0


def _heft(words: Iterable[Word]) -> float:
    return min(1.0, sum(word.weight for word in words) / 2)
