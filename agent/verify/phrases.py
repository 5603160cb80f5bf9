"""A phrase read for its grammar: which words it obliges, permits, forbids or negates, and who acts."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from ...retrieval.quantities import Quantity, find_quantities
from ...retrieval.text import fold
from .lexicon import lexicon
from .tokens import tokens

Role = Literal["main", "condition", "exception"]

MODALS = ("must", "may", "forbid", "waive")
NEGATIVE = ("forbid", "waive", "not")
_NEGATIONS = ("not", "lack", "un")
_NEGATED = {
    "": "not",
    "must": "forbid",
    "may": "waive",
    "forbid": "must",
    "waive": "may",
    "not": "",
}
_DENIED = {"must": "waive", "may": "forbid", "forbid": "may", "waive": "must"}
_CONDITION = re.compile(
    r"(?<![目标])的(?:话|情形|情况下)?$|(?<![及按同随小临准])时$|(?:前提|条件)下$|只要(?!求)"
    r"|^(?:但是?|且|并)?(?:若|如果|如(?!实|下|期)|假如|假设|倘若|一旦|对于|只要|只有|凡|哪怕|即使|即便"
    r"|对(?=.*的.{2,6}$)|无论|不论|虽|尽管|未?经(?![营办销济理验]))[^应须]*$"
    r"|^(?:and |but |only |even )?(?:if|where|when|provided|subject to|in (?:the )?(?:case|event))\b"
)
# Folded, the grade A would be the English article.
_GRADE = re.compile(r"(?<![A-Za-z])(?:(?<=.)A|A(?! ))(?![A-Za-z\d])")
_LIMITS = ("上限", "下限", "额度", "最低", "最高", "范围", "要求", "法律", "监管", "倍数", "红线")
_JUDGEMENT = re.compile(
    r"(?<!不得)(?<!不能)(?<![应须当])(?P<verb>(?P<meets>符合|满足|达到|(?<=达不)到|complies with|meets)"
    r"|超过|超出|突破|违反|高于|低于|exceeds|breaches)"
    r"(?:了|[^\d|]{0,14}(?:[上下]限|限额|范围|规定|要求|条件|红线|允许|法定|limit|cap$|policy))"
)
_EXCEPTION = re.compile(
    r"除外$|不在此限$|^(?:但是?)?(?:不含|不包括|除非)|^除.*外$|^(?:except|unless|excluding|save )"
)


@dataclass(frozen=True, slots=True)
class Word:
    meaning: str
    text: str
    at: int  # in the folded phrase
    weight: float
    mode: str = ""  # a modal, or `not`, that governs it
    negated: bool = False  # by a negation that stops short of the whole phrase: 未获批准的申请
    head: bool = False  # the first word that a modal or a negation governs
    slot: str = ""  # of a party: `actor`, `agent` (after 由) or `target`


@dataclass(frozen=True, slots=True)
class Phrase:
    start: int
    end: int
    text: str  # folded
    role: Role
    words: tuple[Word, ...]
    quantities: tuple[Quantity, ...]
    tags: frozenset[str]
    mode: str  # the last one in it

    @property
    def judges(self) -> bool:
        """Whether it passes judgement on a case: 不符合规定, 未超过上限."""
        return bool(self.tags & {"fine", "breach"})

    def pleaded(self, at: int, upheld: bool) -> "Phrase":
        """As a plea that a court upholds or refuses: what is asked for from `at` on holds, or not."""

        def ruled(word: Word) -> Word:
            if word.at < at:
                return replace(word, mode="")
            denied = word.mode in NEGATIVE or (word.negated and self.words[-1].negated)
            negated = word.negated and not denied
            return replace(word, mode="not" if denied == upheld else "holds", negated=negated)

        words = tuple(map(ruled, self.words))
        return replace(self, words=words, mode=words[-1].mode if words else "")

    def governed(self, mode: str) -> "Phrase":
        """As an item under a lead-in, or a phrase after a comma, that has no modal of its own."""
        if self.mode in MODALS or self.role != "main" or not mode:
            return self
        own = {"": mode, "not": _NEGATED.get(mode, mode)}
        words = tuple(replace(word, mode=own.get(word.mode, word.mode)) for word in self.words)
        return replace(self, words=words, mode=own.get(self.mode, self.mode))


def read_phrase(text: str, start: int, end: int, role: Role | None = None) -> Phrase:
    return replace(_read(text[start:end], role), start=start, end=end)


@lru_cache(maxsize=50_000)
def _read(source: str, role: Role | None) -> Phrase:
    text = (
        fold(_GRADE.sub("A0", source))
        .strip(" ,;.。:!?*")
        .replace("can't", "cannot")
        .replace("n't", " not")
    )
    quantities = tuple(find_quantities(text))
    items = _items(text, quantities)
    if role is None and not any(tag in MODALS[:2] for *_, tag in items[:-2]):
        items = _with_judgement(text, items, quantities)
    tags = {tag for _, _, _, tag in items if tag}
    if role is None:
        role = "main"
        if _EXCEPTION.search(text):
            role = "exception"
        elif _CONDITION.search(text) and not _concludes(text, tags):
            role = "condition"
    words, mode = _govern(items, role)
    if "choice" in tags and not mode and role == "main":
        mode = "may"
    return Phrase(0, 0, text, role, tuple(words), quantities, frozenset(tags), mode)


def _concludes(text: str, tags: set[str]) -> bool:
    """经同意可以展期 and 这是不允许的 hold their own conclusion."""
    if text.isascii():
        return False
    if text.endswith(("的", "时")):
        return bool(re.search(r"(?<![但或于])是[^否]{1,8}的$", text))
    if re.search("即可|就[可能]", text):
        return True
    return bool(tags & {*MODALS, "only"}) and not text.startswith(("只有", "若", "如"))


Item = tuple[int, str, str, str]  # offset, text, meaning and grammatical tag


def _items(text: str, quantities: tuple[Quantity, ...]) -> list[Item]:
    letters = list(text)
    for quantity in quantities:
        for start, end in filter(None, [(quantity.start, quantity.reach), quantity.cue]):
            letters[start:end] = "|" * (end - start)
    words, items = lexicon(), []
    for start, end, key in tokens("".join(letters)):
        for meaning in (key,) if key in words.tags else words.meanings.get(key, (key,)):
            items.append((start, text[start:end], meaning, words.tags.get(meaning, "")))
    return items


def _with_judgement(text: str, items: list[Item], quantities: tuple[Quantity, ...]) -> list[Item]:
    """超过了法定上限 gives a verdict on a case. Its words are not sought in the clause."""
    judged = _JUDGEMENT.search(text)
    if not judged or text.endswith("的") or any(q.start > judged.start() for q in quantities):
        return items
    tag = "fine" if judged["meets"] else "breach"
    kept = [item for item in items if item[0] >= judged.end("verb") and item[2] not in _LIMITS]
    first = (judged.start(), judged["verb"], "", tag)
    return [*(item for item in items if item[0] < judged.start()), first, *kept]


def _govern(items: list[Item], role: Role) -> tuple[list[Word], str]:
    words: list[Word] = []
    mode, negated, head, marker, last = "", "", False, "", ""
    for index, (at, text, meaning, tag) in enumerate(items):
        if tag in MODALS and _describes(items, index, role):
            tag = "lack" if tag in NEGATIVE else "aside"
        if tag in MODALS:
            mode = _DENIED[tag] if last == "not" or (mode == "not" and text.isascii()) else tag
            negated, head, marker = "", True, ""
            if words and index + 1 == len(items):  # 质权人同意也不行
                words[-1] = replace(words[-1], mode=mode)
        elif tag == "unable" and words:  # 确定不了
            mode = "not" if role == "main" else mode
            words[-1] = replace(words[-1], mode=mode, negated=role != "main", head=True)
        elif tag in _NEGATIONS:
            if role == "main" and _of_phrase(items, index, mode):
                mode = mode if last == "or" and mode in NEGATIVE else _NEGATED[mode]
            else:
                negated = tag
            head = True
        elif tag in ("by", "to"):
            marker = tag
        elif tag in ("of", "and", "but", "only", "enough"):
            negated = ""
            if tag in ("but", "and") and mode == "not" and not text.isascii():
                mode = ""
            elif tag in ("only", "enough") and text[-1] in "可以能" and not mode:
                mode, head = "may", True
        elif not tag and (weight := _weight(meaning)):
            slot = ""
            if meaning in lexicon().parties:
                owner = index + 1 < len(items) and items[index + 1][3] == "of"
                slot = {"by": "agent", "to": "target"}.get(marker, "" if mode else "actor")
                slot = "" if owner and slot == "actor" else slot
            else:
                marker = ""
            party = meaning in lexicon().parties
            words.append(
                Word(meaning, text, at, weight, mode, bool(negated), head and not party, slot)
            )
            head = head and party
            negated = "" if negated == "un" else negated
        last = tag
    return words, mode


def _describes(items: list[Item], index: int, role: Role) -> bool:
    """A modal that sets no rule: 不能清偿的, 允许的期限, 确能还款的借款人可以…."""
    later = [item[3] for item in items[index + 1 :]]
    if items[index][1].isascii():
        return False
    if role != "main" or (later[:1] == ["of"] and len(later) > 1):
        return True
    return "of" in later and any(tag in MODALS for tag in later[later.index("of") :])


def _of_phrase(items: list[Item], index: int, mode: str) -> bool:
    """Whether a negation denies the phrase (不影响效力), or only describes (未获批准的申请)."""
    _, text, _, tag = items[index]
    later = [item[3] for item in items[index + 1 :]]
    if text.isascii():
        return mode not in NEGATIVE and (tag == "not" or (text == "no" and not mode))
    if tag == "un" or (later[:1] and later[0] not in MODALS and {*MODALS, "not"} & set(later)):
        return False
    if tag == "lack":
        return not mode and "of" not in later
    return not mode or items[index - 1][3] in (*MODALS, "or") or "of" not in later


def _weight(meaning: str) -> float:
    weight = lexicon().weights.get(meaning)
    if weight is not None:
        return weight
    return 0.4 if len(meaning) == 1 and not meaning.isascii() else 1.0
