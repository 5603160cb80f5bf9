"""The one question put to a model: does this span say this claim? Both are first worded alike."""

from ...retrieval.quantities import respell
from .align import Match
from .claims import Statement
from .lexicon import lexicon
from .phrases import Phrase

LONGEST_PREMISE = 700


def pair(claim: Statement, match: Match) -> tuple[str, str]:
    """The premise and the hypothesis."""
    premise = respell(match.provision.text[:LONGEST_PREMISE])
    if in_english(claim.text) or in_english(premise):
        return premise, respell(claim.whole)
    # What the headings supply, the model must be told too.
    topic = [
        word.meaning
        for word in claim.words
        if match.passage.headings.covers(word.meaning)
        and not match.provision.bag.covers(word.meaning)
    ]
    hypothesis = "，".join(_reworded(phrase, match) for phrase in claim.phrases)
    prefix = "".join(dict.fromkeys(topic))
    return f"{prefix}{'，' * bool(prefix)}{premise}。", respell(hypothesis) + "。"


def in_english(text: str) -> bool:
    han = sum("一" <= character <= "鿿" for character in text)
    return han * 4 < sum(character.isascii() and character.isalpha() for character in text)


def _reworded(phrase: Phrase, match: Match) -> str:
    stated = {word.meaning: word.text for word in match.provision.words}
    pieces, done = [], 0
    for word in phrase.words:
        if word.at < done:
            continue
        parts = lexicon().meanings.get(word.text, (word.meaning,))
        broader = sorted(lexicon().broader.get(word.meaning, set()) & stated.keys())
        if len(parts) > 1:
            wording = word.text if word.text in match.provision.text else "".join(parts)
        else:
            wording = stated.get(word.meaning) or (stated[broader[0]] if broader else word.text)
            wording = word.text if len(lexicon().meanings.get(wording, "x")) > 1 else wording
        pieces += [phrase.text[done : word.at], wording]
        done = word.at + len(word.text)
    return "".join([*pieces, phrase.text[done:]])
