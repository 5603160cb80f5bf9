"""Every part of a claim needs grounds of its own: each phrase, each listed item, each name."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...retrieval.documents import Collection
from ...retrieval.text import fold
from .align import Match
from .claims import Statement
from .findings import Finding
from .grammar import Word
from .lexicon import lexicon
from .overlap import Bag
from .paraphrase import in_english
from .phrases import Phrase

GROUNDED = 0.4
PARALLEL = 0.5
_LISTED = re.compile(r"、|以及|和|或者?| and | or ")


def unknown_product(claim: Statement, match: Match) -> Finding | None:
    """云快贷 is not 云易贷, however much else agrees."""
    stated = fold(match.passage.text + (match.hit.document if match.hit else ""))
    sheet = bool(match.hit and match.hit.collection is Collection.PRODUCT)
    sheet = sheet or any(_products(phrase) for phrase in match.provision.phrases)
    for name in (name for phrase in claim.phrases for name in _products(phrase)):
        if sheet and name not in stated:
            return Finding("uncovered", claimed=name, contradicts=False)
    return None


def _products(phrase: Phrase) -> list[str]:
    return [
        phrase.text[max(item.at - 2, 0) : item.at + 1]
        for before, item in pairwise(phrase.items)
        if item.text == "贷" and before.at + len(before.text) == item.at
        if not before.tag and before.text not in lexicon().known
    ]


def ungrounded(claim: Statement, match: Match) -> Iterator[Finding]:
    if in_english(claim.text) != in_english(match.provision.text):
        return
    credits = dict(zip(claim.words, match.credits, strict=True))
    near = Bag(
        [*match.provision.words, *match.provision.carried, *match.passage.headings.words],
        match.provision.quantities,
    )
    told = bool(claim.tags & {"case", "fine", "breach"}) or match.figures.computed
    for phrase in claim.phrases:
        if phrase.role != "main" or (told and phrase is not claim.conclusion) or phrase.judges:
            continue
        for number, part in enumerate([list(phrase.words), *_listed(phrase)]):
            # A listed item must be in the provision itself, not merely somewhere in its clause.
            held = sum(w.weight * (near.credit(w) if number else credits[w]) for w in part)
            if (weight := sum(word.weight for word in part)) >= 1 and held < GROUNDED * weight:
                wording = phrase.text[part[0].at : part[-1].at + len(part[-1].text)]
                yield Finding("uncovered", claimed=wording, contradicts=False)


def _listed(phrase: Phrase) -> list[list[Word]]:
    """The items of an enumeration. Only those that end it or stand inside it have clear edges."""
    cuts = [mark.start() for mark in _LISTED.finditer(phrase.text)]
    spans = pairwise([*cuts, len(phrase.text)])
    parts = [[word for word in phrase.words if a <= word.at < b][:2] for a, b in spans]
    first = [word for word in phrase.words if cuts and word.at < cuts[0]][-1:]
    return [first, *parts]


def mixed_limbs(claim: Statement, match: Match) -> Iterator[Finding]:
    """Of two parallel limbs, the claim has a word that only the other one has."""
    provision = match.provision
    foreign = [
        word
        for word in claim.words
        if word.weight >= 1 and provision.bag.credit(word) < 0.6
        if not match.passage.headings.covers(word.meaning)
    ]
    for limb in match.passage.provisions if foreign and not provision.lead else ():
        apart = limb.end <= provision.start or provision.end <= limb.start
        parallel = min(limb.bag.share(provision.words), provision.bag.share(limb.words)) >= PARALLEL
        lifted = [word for word in foreign if word.meaning in limb.bag.meanings]
        if apart and parallel and lifted:
            yield Finding("other_limb", limb.text, lifted[0].text, contradicts=False)
            return
