"""Compare the words and figures of a rule with those of a clause, by code."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ...retrieval.comparators import BEFORE, OPPOSITE
from ...retrieval.errors import InvalidInput
from ...retrieval.numerals import NUMBER, parse_number, show
from ...retrieval.quantities import Quantity, find_quantities, respell
from ...retrieval.terms import terms
from ...retrieval.text import fold
from .conditions import Condition, Term

ALIKE = 0.6  # the share of a quote's terms that another sentence needs, to be on its subject
_BREAK = re.compile(r"[。,;:!?|()“”\"「」、\n]+|\.(?!\d)")
_OPENING = re.compile(r"^\s*(?:第[^\s条]{1,8}条(?:之.)?|\d+(?:\.\d+)+\s)")
_SENTENCE = re.compile(r"[。；;\n]|\.\s")
_EXCEPTION = re.compile(r"但|除外|不受|不适用|\b(?:except|unless|provided that|save)\b")
# What follows a figure that describes who is turned away, rather than what is required.
_REFUSAL = re.compile(
    r"不予|拒绝|禁止|不准|不得(?!再?[超高低少多大小早晚长短])|转[^,。;]{0,8}(?:人工|审查|复核)"
    r"|\b(?:ineligible|not eligible|declined|refused|rejected|referred)\b"
)
_DEDUCTION = re.compile(r"[减扣]|\b(?:deduct|subtract|minus|lose)")
_SAME_UNIT = {"time": "count", "": "count", "score": "count"}


def squeeze(text: str) -> str:
    return "".join(fold(text).split())


def label(text: str) -> str:
    """第6条 is 第六条."""

    def arabic(number: re.Match[str]) -> str:
        try:
            return show(parse_number(number[0]))
        except InvalidInput:
            return number[0]

    return re.sub(rf"(?<=第){NUMBER}", arabic, squeeze(text)).strip("、.")


def figures(text: str) -> list[Quantity]:
    """Without words such as 每月, which state no amount."""
    return [quantity for quantity in find_quantities(text) if quantity.unit != "every"]


def stands_in(quote: str, text: str) -> bool:
    """As whole phrases: 得超过70% does not stand in 不得超过70%."""
    return _phrases(quote) in _phrases(text)


def unstated(required: Condition, quote: str, adds: bool | None = None) -> str:
    """Why the quote does not state these figures, or nothing if it does."""
    stated, folded = find_quantities(quote), fold(quote)
    for term in required:
        same = [q for q in stated if q.value == term.value and _same_unit(q, term)]
        if not same:
            given = ", ".join(q.text for q in stated) or "no figure"
            return f"The entry has {show(term.value)} ({term.unit}), but its quote gives {given}."
        if term.comparator and not any(_same_bound(q, term, quote) for q in same):
            return f"The quote does not make {same[0].text} a limit of the kind {term.comparator}."
    if adds is not None and adds == bool(_DEDUCTION.search(folded)):
        return "The points have the other sign in the quote."
    return ""


def unquoted(required: Condition, text: str, quotes: Sequence[str]) -> str:
    """An exception, or another figure of the same kind, that the quotes of a clause leave out."""
    rest = _phrases(text)
    for quote in quotes:
        rest = rest.replace(_phrases(quote), "|")
    for phrase in rest.split("|"):
        rival = any(q.unit == term.unit for q in find_quantities(phrase) for term in required)
        if rival or _EXCEPTION.search(phrase):
            return phrase
    return ""


def same_substance(first: str, second: str) -> bool:
    """Whether two texts have the same figures, and both or neither make an exception."""
    ours, theirs = (
        ({(q.value, q.unit) for q in figures(text)}, bool(_EXCEPTION.search(fold(text))))
        for text in (first, second)
    )
    return ours == theirs


def rivals(required: Condition, quote: str, text: str, names: Sequence[str]) -> Iterator[str]:
    """Sentences on the quote's subject that give another figure in the same unit.

    The `names` of products are left out of the subject, which they would outweigh.
    """
    subject, wanted = _subject(quote, names), {term.unit for term in required}
    known = {quantity.value for quantity in find_quantities(quote)}
    for sentence in _SENTENCE.split(text):
        stated = find_quantities(sentence)
        if "score" in wanted and all(q.unit != "score" for q in stated):
            continue  # a limit is no line of the scorecard
        if any(q.unit in wanted and q.value not in known for q in stated):
            shared = subject & _subject(sentence, names)
            if shared and len(shared) >= ALIKE * len(subject):
                yield sentence.strip()


@lru_cache(maxsize=4096)
def _phrases(text: str) -> str:
    """Cut at punctuation, with quantities spelled alike."""
    plain = respell(fold(_OPENING.sub("", text)))
    phrases = (" ".join(phrase.split()) for phrase in _BREAK.split(plain))
    joined = "|".join(filter(None, phrases))
    return "|" + re.sub(r"(?<![a-z]) | (?![a-z])", "", joined) + "|"


def _subject(text: str, names: Sequence[str]) -> set[str]:
    for word in (*names, *(quantity.text for quantity in find_quantities(text))):
        text = text.replace(word, " ")
    return set(terms(re.sub("[的其为]", " ", BEFORE.sub(" ", text))))


def _same_unit(quantity: Quantity, term: Term) -> bool:
    return _SAME_UNIT.get(quantity.unit, quantity.unit) == _SAME_UNIT.get(term.unit, term.unit)


def _same_bound(quantity: Quantity, term: Term, quote: str) -> bool:
    if not quantity.bound:
        return term.comparator in ("<=", ">=", "=")  # a plain "the limit is X" includes X
    refuses = _REFUSAL.search(fold(_SENTENCE.split(quote[quantity.end :])[0]))
    return term.comparator == (OPPOSITE[quantity.bound] if refuses else quantity.bound)
