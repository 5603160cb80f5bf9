"""Putting a question in the documents' words. The original is always searched too."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..numerals import show
from ..quantities import find_quantities, spell
from ..terms import PAIR, terms
from ..text import HAN, fold, unify
from .glossary import Glossary, Match
from .results import Expansion, Rewrite

PAIR_WEIGHT = {True: 0.4, False: 0.6}  # by whether the pair is of English words
ADDED_WEIGHT = 0.6
TRANSLATED_WEIGHT = 0.6
VARIANT_WEIGHT = 0.5
FILLER_WEIGHT = 0.0

# Words that make a question and say nothing of its subject. Rules never use them, so BM25 would
# take them for rare and telling.
_FILLER = re.compile(
    "请问|请教|想问|问一下|一下|怎么办|怎么样|怎么|怎样|咋办|咋|如何|为什么|什么|啥|哪些|哪个|哪里|哪|谁"
    "|是不是|能不能|可不可以|行不行|要不要|有没有|会不会|算不算|需不需要|是否|能否|可否|多少|多久"
    "|我们|我行|咱们|你们|他们|我|你|这个|那个|这种|这样|那么|到底|还能|还要|还是|已经|现在|如果|的话"
    "|吗|呢|吧|啊|呀|嘛|了"
)
_SLANG_AMOUNT = re.compile(r"(?<![a-z\d.])(\d{1,9}(?:\.\d{1,4})?) ?([wk])(?![a-z\d])", re.I)
_HAS_HAN = re.compile(f"[{HAN}]")


def rewrite_query(query: str, own: Sequence[Glossary], learnt: Sequence[Glossary] = ()) -> Rewrite:
    text = _SLANG_AMOUNT.sub(_plain_amount, unify(query))
    if len(fold(text)) != len(text):  # ß: offsets into the folded copy would not hold
        text = fold(text)
    short = [m for glossary in own for m in glossary.matches(fold(text)) if m.entry.replaces]
    expansions = []
    for match in reversed(_leftmost_longest(short)):
        expansions.insert(0, Expansion(said=text[match.start : match.end], means=match.entry.means))
        text = text[: match.start] + match.entry.means[0] + text[match.end :]
    folded = fold(text)
    for origin, sources in (("glossary", own), ("documents", learnt)):
        found = [
            m for glossary in sources for m in glossary.matches(folded) if not m.entry.replaces
        ]
        for match in _outermost(found):
            if new := tuple(word for word in match.entry.means if fold(word) not in folded):
                expansions.append(Expansion(said=match.entry.said, means=new, origin=origin))
    return Rewrite(text=text, expansions=tuple(dict.fromkeys([*expansions, *_amounts(text)])))


def keyword_weights(query: str, rewrite: Rewrite) -> dict[str, float]:
    """The BM25 query: what was typed at full weight, what was added at less."""
    weights = _weighted(query) | _weighted(rewrite.text)
    added: dict[str, float] = {}
    for expansion in rewrite.expansions:
        share = ADDED_WEIGHT / len(expansion.means) ** 0.5
        for phrase in expansion.means:
            for term, weight in _weighted(phrase).items():
                added[term] = max(added.get(term, 0), share * weight)
    for variant in rewrite.variants:
        for term, weight in _weighted(variant).items():
            added[term] = max(added.get(term, 0), VARIANT_WEIGHT * weight)
    return added | weights


def _weighted(text: str) -> dict[str, float]:
    counts = Counter(terms(_FILLER.sub("。", unify(text))) or terms(text))
    return {term: PAIR_WEIGHT[term.isascii()] if term.startswith(PAIR) else 1.0 for term in counts}


def _leftmost_longest(matches: list[Match]) -> list[Match]:
    chosen: list[Match] = []
    for match in sorted(matches, key=lambda match: (match.start, -match.end)):
        if not chosen or chosen[-1].end <= match.start:
            chosen.append(match)
    return chosen


def _outermost(matches: list[Match]) -> Iterator[Match]:
    """Without those inside a longer one: "working capital loan" is not also any "loan"."""
    widest = (0, 0)
    for match in sorted(matches, key=lambda match: (match.start, -match.end)):
        if match.end > widest[1]:
            widest = match.start, match.end
        if (match.start, match.end) == widest or "+" in match.entry.said:
            yield match


def _plain_amount(found: re.Match[str]) -> str:
    if found[2] in "kK":
        return show(Decimal(found[1]) * 1000)
    return f"{found[1]}万"


def _amounts(text: str) -> Iterator[Expansion]:
    for quantity in find_quantities(text):
        if quantity.unit and spell(quantity) != quantity.text:
            yield Expansion(said=quantity.text, means=(spell(quantity),), origin="amount")
