"""A question as each stage needs it: weighted terms, concepts to cover, and text for the models."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import rjieba

from ..terms import PAIR, terms
from ..text import is_chinese, unify
from .naming import Named
from .results import Expansion, Rewrite

# BM25 weights, against 1 for a word that was typed.
PAIR_WEIGHT = 0.6
ADDED_WEIGHT = 0.7
VARIANT_WEIGHT = 0.5
ADDED_WORTH = 0.8  # of a concept that a clause has in other words
MOST_ADDED = 8  # phrases of added wording that the models read

# Words that make a question and say nothing of its subject. Rules never use them, so BM25 would
# take them for rare and telling.
_FILLER = re.compile(
    "请问|请教|想问|问一下|一下|怎么办|怎么样|怎么|怎样|咋办|咋|如何|为什么|什么|啥|哪些|哪个|哪里|哪|谁"
    "|是不是|能不能|可不可以|行不行|要不要|有没有|会不会|算不算|需不需要|是否|能否|可否|多少|多久"
    "|我们|我行|咱们|你们|他们|我|你|这个|那个|这种|这样|那么|到底|还能|还要|还是|已经|现在|如果|的话"
    "|吗|呢|吧|啊|呀|嘛|了"
)
_ASKS_FIGURE = re.compile(
    "多少|多久|多长|多大|几[年天个倍成次岁日]|百分之几|上限|下限|最[高长多低少短晚迟]"
    r"|how (?:long|much|many|often|old|soon)|maximum|minimum|deadline",
    re.IGNORECASE,
)
# The asker's own income or debt is in no rule, and the reranker would mark every rule down for it.
_OWN_FIGURE = re.compile(
    r"(?<=收入|工资|月薪|年薪|月入|负债|流水) ?[是有为]?\d[\d,.]*[千万]?[元块]?(?![\d个年倍%])"
)


class Wording(NamedTuple):
    pieces: frozenset[str]  # terms that a clause which uses this wording has
    worth: float


@dataclass(frozen=True)
class Question:
    query: str
    rewrite: Rewrite
    named: Named = Named()  # noqa: RUF009  (it is frozen)
    chinese: float = 1.0  # the share of the searched passages that are in Chinese

    @cached_property
    def keywords(self) -> dict[str, float]:
        """The BM25 query: what was typed at full weight, what was added at less."""
        phrases = [(variant, VARIANT_WEIGHT) for variant in self.rewrite.variants]
        for expansion in self.rewrite.expansions:
            phrases += [(phrase, self.share(expansion, phrase)) for phrase in expansion.means]
        weights: dict[str, float] = {}
        for phrase, share in [*phrases, (self.query, 1), (self.rewrite.text, 1)]:
            for term in content_terms(phrase):
                weight = share * (PAIR_WEIGHT if term.startswith(PAIR) else 1)
                weights[term] = max(weights.get(term, 0), weight)
        return weights

    @cached_property
    def for_models(self) -> str:
        """The question, and after it the likeliest wording of a rule for each of its parts."""
        added = [
            expansion.means[0]
            for expansion in self.rewrite.expansions
            if expansion.origin == "glossary" and expansion.means[0] not in self.rewrite.text
        ]
        text = _OWN_FIGURE.sub("", self.rewrite.text)
        return " ".join([text, *list(dict.fromkeys(added))[:MOST_ADDED]])

    @cached_property
    def concepts(self) -> dict[str, list[Wording]]:
        """Each thing that the question mentions, with the ways in which a clause may say it."""
        words = [t for t in dict.fromkeys(content_terms(self.rewrite.text)) if t[0] != PAIR]
        concepts = {w: [Wording(frozenset([w]) if w.isascii() else _pieces(w), 1)] for w in words}
        for expansion in self.rewrite.expansions:
            if expansion.origin != "documents":
                others = [Wording(_pieces(phrase), ADDED_WORTH) for phrase in expansion.means]
                said = " ".join(terms(expansion.said))
                own = [word for word in words if word in said or expansion.said in word]
                for word in own or [expansion.said]:
                    concepts.setdefault(word, []).extend(others)
        return concepts

    @cached_property
    def written_out(self) -> list[Wording]:
        """What its short forms stand for. People shorten the products and institutions at issue."""
        full = [each.means[0] for each in self.rewrite.expansions if each.origin == "glossary"]
        return [Wording(_pieces(name), 1) for name in full if name in self.rewrite.text]

    @cached_property
    def nouns(self) -> list[str]:
        kinds = dict(rjieba.tag(_FILLER.sub("。", self.rewrite.text), False))
        return [
            word
            for word in dict.fromkeys(content_terms(self.rewrite.text))
            if len(word) > 1 and word.isalpha()
            if word.isascii()
            or kinds.get(word, "").startswith(("n", "j", "vn"))
            or any(_pieces(word) <= name.pieces for name in self.written_out)
        ]

    @cached_property
    def asks_figure(self) -> bool:
        return bool(_ASKS_FIGURE.search(self.rewrite.text))

    def share(self, expansion: Expansion, phrase: str) -> float:
        share = ADDED_WEIGHT / len(expansion.means) ** 0.5
        if expansion.origin == "translation":
            # Words of the rarer language are rare, which BM25 rewards by itself.
            share *= 0.5 + (self.chinese if is_chinese(phrase) else 1 - self.chinese)
        return float(share / 2 if expansion.origin == "documents" else share)


def content_terms(text: str) -> list[str]:
    return terms(_FILLER.sub("。", unify(text))) or terms(text)


def _pieces(phrase: str) -> frozenset[str]:
    """Chinese by its character pairs, which hold however the words around them are cut."""
    found = content_terms(phrase)
    pairs = [term for term in found if term[0] == PAIR and not term.isascii()]
    return frozenset(pairs or [term for term in found if term[0] != PAIR] or [phrase])
