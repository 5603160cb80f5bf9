"""How much of one run of words another holds."""

from collections.abc import Iterable

from ...retrieval.quantities import Quantity
from .grammar import Word
from .lexicon import lexicon
from .phrases import Phrase

NEAR = 0.75
MEMBER = 0.9  # the claim speaks of one member of the clause's class
BROADER = 0.6  # the claim speaks of the class, the clause of one member
# 不超过65周岁 speaks of age without the word.
_MEASURES = {
    "age": ("年龄",),
    "month": ("期限", "年限", "时间"),
    "day": ("期限", "天数", "时间"),
    "working_day": ("期限", "天数", "时间"),
    "CNY": ("金额", "额度", "单户"),
    "ratio": ("比例", "倍数"),
    "date": ("开始", "施行", "有效", "期限"),
    "time": ("次数", "频率"),
    "every": ("频率", "周期"),
}


class Bag:
    def __init__(self, words: Iterable[Word], quantities: Iterable[Quantity] = ()) -> None:
        self.words = list(words)
        self.meanings = {word.meaning for word in self.words}
        self._measures = {name for q in quantities for name in _MEASURES.get(q.unit, ())}
        self.text = "".join(word.text for word in self.words)
        self._characters = set(self.text).union(*self.meanings)
        broader = lexicon().broader
        self._classes = set().union(*(broader.get(meaning, ()) for meaning in self.meanings))

    def names(self, meaning: str) -> bool:
        """Whether it holds this meaning, a class of it or a member of it."""
        return meaning in self._classes or self.covers(meaning)

    def covers(self, meaning: str) -> bool:
        broader = lexicon().broader.get(meaning, ())
        return meaning in self.meanings or not self.meanings.isdisjoint(broader)

    def credit(self, word: Word) -> float:
        """From 0 to 1."""
        words, meaning = lexicon(), word.meaning
        if self.covers(meaning):
            return 1.0 if meaning in self.meanings or meaning in words.parties else MEMBER
        if meaning in self._measures:
            return NEAR
        if any(offer <= self.meanings for offer in word.related) and meaning not in words.rivals:
            return NEAR
        if meaning in self._classes:
            return BROADER
        if word.text.isascii() or meaning in words.rivals:
            return NEAR * (not self.meanings.isdisjoint(words.near.get(meaning, ())))
        if len(word.text) > 1 and word.text in self.text:
            return 0.9
        if not self.meanings.isdisjoint(words.near.get(meaning, ())):
            return NEAR
        # Chinese words that share a character mostly share a meaning: 停用 and 停止使用.
        shared = sum(character in self._characters for character in word.text) / len(word.text)
        return shared * (0.8 if shared == 1 else 0.6)

    def share(self, words: Iterable[Word]) -> float:
        """The weighted share of these words that it holds; 1 if they say nothing."""
        pairs = [(word.weight, self.credit(word)) for word in words]
        total = sum(weight for weight, _ in pairs)
        return sum(weight * credit for weight, credit in pairs) / total if total else 1.0

    def mass(self, words: Iterable[Word]) -> float:
        """The weight of these words that it holds outright or nearly."""
        return sum(word.weight * c for word in words if (c := self.credit(word)) >= BROADER)


def counterpart(phrase: Phrase, among: Iterable[Phrase]) -> Phrase | None:
    """The phrase that says what this one says."""
    ruled = [word for word in phrase.words if word.mode]

    def fit(other: Phrase) -> float:
        # What is ruled on tells more than what the rule is about.
        bag, acts = Bag(other.words), Bag(word for word in other.words if word.mode)
        shared = bag.mass(phrase.words) + bag.mass(ruled) + acts.mass(ruled)
        shared += bool(phrase.quantities and other.quantities)
        if ruled:
            exact = sum(word.meaning in acts.meanings for word in ruled) / len(ruled)
            shared += bag.share(ruled) + 2 * exact
        ties = 0.01 * bool(other.mode) + 0.01 * (other.mode == phrase.mode)
        return shared * (1.0 if other.role == "main" else 0.5) + ties

    best = max(among, key=fit, default=None)
    return best if best and fit(best) > 0.3 else None
