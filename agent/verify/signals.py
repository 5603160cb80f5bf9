"""How closely a claim keeps to a provision, as numbers between 0 and 1."""

import re
from difflib import SequenceMatcher

from .align import Match
from .claims import Statement
from .conditions import least_kept
from .grammar import NEGATIVE, Word
from .lexicon import lexicon
from .overlap import Bag, counterpart
from .paraphrase import in_english
from .phrases import Phrase
from .provisions import Provision

_ENUMERATED = re.compile(r"、|以及|或者?|\bor\b")


def signals(claim: Statement, match: Match) -> dict[str, float]:
    provision, words = match.provision, claim.words
    credits = dict(zip(map(id, words), match.credits, strict=True))
    conclusion = claim.conclusion
    other = counterpart(conclusion, provision.phrases)
    ruled = [word for word in conclusion.words if word.mode] or list(conclusion.words)
    lacking = [word for word in words if credits[id(word)] < 0.5]
    # Words that the claim takes from a neighbouring provision, whose rule is another.
    borrowed = [
        word
        for word in words
        if provision.bag.credit(word) < 0.7 and match.passage.bag.covers(word.meaning)
        if not match.passage.headings.covers(word.meaning)
    ]
    limits = [
        word
        for phrase in provision.phrases
        for word in phrase.words
        if phrase.role != "exception" and word.meaning in lexicon().limiting
        if claim.bag.credit(word) < 0.6 and "or" not in phrase.tags and "、" not in phrase.text
    ]
    claimed = [word for pair in match.figures.pairs for word in pair.claimed.near]
    stated = [word for pair in match.figures.pairs for word in pair.stated.near]
    kept = _kept(claim, other) if other else 0.5
    return {
        "coverage": match.coverage,
        "own": provision.bag.share(words),
        "conclusion": provision.bag.share(ruled),
        "act": max(map(provision.bag.credit, ruled[-1:]), default=1.0),
        "lacking": _heft(lacking),
        "lacking_terms": _heft([word for word in lacking if word.meaning in lexicon().known]),
        "borrowed": _heft(borrowed),
        "widens": _heft(limits),
        "replaced": _heft(_replaced(claim, provision)),
        "narrower": _heft(
            [
                w
                for w in _topic(provision, other)
                if claim.bag.credit(w) < 0.5 and not match.passage.headings.covers(w.meaning)
            ]
        ),
        "stronger": float(
            bool(
                (claim.tags - {t for p in provision.phrases for t in p.tags})
                & {"enough", "all", "only"}
            )
        ),
        "pairs": match.features["pairs"],
        "precision": match.features["precision"],
        "conditions": least_kept(claim, match)[0],
        "kept": kept,
        "bans_more": 1 - kept if other and other.mode in NEGATIVE else 0.0,
        "measures": claim.bag.share(stated) if stated else 0.0,
        "measured": provision.bag.share(claimed) if claimed else 0.0,
        "restated": float(match.figures.restated),
        "unnamed": match.features["unnamed"],
        "other_scope": match.features["scope"] * (not match.figures.restated),
        "translated": float(in_english(claim.text) != in_english(provision.text)),
    }


def _replaced(claim: Statement, provision: Provision) -> list[Word]:
    """Terms of art that stand where the provision has other terms."""

    def foreign(words: list[Word], bag: Bag) -> list[Word]:
        return [
            w
            for w in words
            if w.weight >= 1 and w.meaning in lexicon().known and bag.credit(w) < 0.7
        ]

    mine, theirs = claim.words, provision.words
    steps = SequenceMatcher(None, [w.meaning for w in mine], [w.meaning for w in theirs], False)
    return [
        word
        for kind, a, b, c, d in steps.get_opcodes()
        if kind == "replace" and foreign(theirs[c:d], claim.bag)
        for word in foreign(mine[a:b], provision.bag)
    ]


def _topic(provision: Provision, phrase: Phrase | None) -> list[Word]:
    """What the provision is about: the words before 的 in its subject, as in 新调入的职工."""
    parts = [provision.phrases[0], *([phrase] if phrase else [])]
    return [
        word
        for part in parts
        for word in part.words
        if part.role == "main" and not word.mode and "、" not in part.text[: word.at + 8]
        if 0 <= part.text.find("的", word.at) - word.at < 8
    ]


def _heft(words: list[Word]) -> float:
    return min(1.0, sum(word.weight for word in words) / 2)


def _kept(claim: Statement, phrase: Phrase) -> float:
    """How much the claim has of the one enumerated part of a phrase that it takes up."""
    cuts = [0, *(mark.start() for mark in _ENUMERATED.finditer(phrase.text)), len(phrase.text)]
    ruled = [word for word in phrase.words if word.mode] or phrase.words
    parts = [[w for w in ruled if a <= w.at < b] for a, b in zip(cuts, cuts[1:], strict=False)]
    said = Bag(claim.words)
    return claim.bag.share(max(parts, key=said.mass))
