"""A phrase: its part in the sentence, its words and its quantities."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from ...retrieval.numerals import show
from ...retrieval.quantities import Quantity, find_quantities
from ...retrieval.text import fold
from .grammar import MODALS, NEGATED, NEGATIVE, Item, Word, govern
from .lexicon import lexicon
from .tokens import tokens

Role = Literal["main", "condition", "exception"]

_CONDITION = re.compile(
    r"(?<![目标])的(?:话|情形|情况下|部分)?$|(?<![及按同随小临准])时$|(?:前提|条件)下$|只要(?!求)"
    r"|^(?:但是?|且|并)?(?:若|如果|如(?!实|下|期)|假如|假设|倘若|一旦|对于|只要|只有|凡"
    r"|哪怕|即使|即便"
    r"|对(?=.*的.{2,6}$)|无论|不论|虽|尽管|未?经(?![营办销济理验]))[^应须]*$"
    r"|^(?:and |but |only |even )?(?:if|where|when|provided|subject to"
    r"|in (?:the )?(?:case|event))\b"
)
# Folded, the grade A would be the English article.
_GRADE = re.compile(r"(?<![A-Za-z])(?:(?<=.)A|A(?! ))(?![A-Za-z\d])")
_LIMITS = (
    "上限",
    "下限",
    "额度",
    "最低",
    "最高",
    "范围",
    "要求",
    "法律",
    "监管",
    "倍数",
    "红线",
    "限制",
    "幅度",
    "比例",
    "放大",
    "产品",
    "准入条件",
)
_UNLIMITED = re.compile(
    r"不受.{0,16}(?:限制|约束)|(?:没有|不设|无).{0,6}(?:上限|限制)|不封顶|\bno (?:limit|cap)"
)
_JUDGEMENT = re.compile(
    r"(?<!不得)(?<!不能)(?<![应须当])(?P<verb>(?P<meets>"
    r"在(?=[^在]{0,6}(?:范围|幅度|限额|上限)之?内$)"
    r"|符合|满足|达到|(?<=达不)到|complies with|meets)"
    r"|超过|超出|突破|违反|高于|低于|exceeds|breaches)"
    r"(?:了|[^\d|]{0,14}(?:[上下]限|限额|限制|额度|幅度"
    r"|范围|规定|要求|条件|红线|允许|法定|limit|cap$|policy))"
)
_EXCEPTION = re.compile(
    r"除外$|不在此限$|^(?:但是?)?(?:不含|不包括|除非)|^除.*外$|^(?:except|unless|excluding|save )"
)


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
    items: tuple[Item, ...]  # every word and quantity in order, grammar included

    @property
    def judges(self) -> bool:
        """Whether it passes judgement on a case: 不符合规定, 未超过上限."""
        return bool(self.tags & {"fine", "breach"}) and self.mode not in MODALS

    def pleaded(self, at: int, upheld: bool) -> "Phrase":
        """As a plea that a court upholds or refuses: what is asked from `at` on holds, or not."""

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
        own = {"": mode, "not": NEGATED.get(mode, mode)}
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
        .replace("而非", "而不是")
    )
    quantities = tuple(find_quantities(text))
    items = _items(text, quantities)
    figures = [
        Item(q.start, text[q.start : q.reach], f"{q.bound or '='}{show(q.value)}{q.unit}", "#")
        for q in quantities
    ]
    everything = sorted([*items, *figures], key=lambda item: item.at)
    if role is None:
        items = _with_judgement(text, items, quantities)
    items = [_as_word(item) if item.meaning and item is not items[-1] else item for item in items]
    # 不必然 and 不会自动 deny that something always holds.
    tags = {
        item.tag
        for before, item in pairwise([Item(0, "", "", ""), *items])
        if item.tag and not (item.tag == "all" and before.tag == "not")
    }
    tags.update(["unlimited"] if _UNLIMITED.search(text) else [])
    if role is None:
        role = "main"
        if _EXCEPTION.search(text):
            role = "exception"
        elif _CONDITION.search(text) and not _concludes(text, tags):
            role = "condition"
    words, mode = govern(items, role == "main")
    if "choice" in tags and not mode and role == "main":
        mode = "may"
    return Phrase(
        0, 0, text, role, tuple(words), quantities, frozenset(tags), mode, tuple(everything)
    )


def _concludes(text: str, tags: set[str]) -> bool:
    """经同意可以展期 and 这是不允许的 hold their own conclusion."""
    if text.isascii():
        return False
    if text.endswith(("的", "时")):
        return bool(re.search(r"(?<![但或于])是[^否]{1,8}的$", text))
    if re.search("即可|就[可能]", text):
        return True
    return bool(tags & {*MODALS, "only"}) and not text.startswith(("只有", "若", "如"))


def _as_word(item: Item) -> Item:
    """合规 and 违规 pass judgement only at the end of a phrase: not in 合规管理 or 违规查询."""
    if item.tag not in ("fine", "breach"):
        return item
    return item._replace(
        tag="", meaning={"违规": "违法", "范围内": "范围"}.get(item.text, item.meaning)
    )


def _items(text: str, quantities: tuple[Quantity, ...]) -> list[Item]:
    letters = list(text)
    for quantity in quantities:
        for start, end in filter(None, [(quantity.start, quantity.reach), quantity.cue]):
            letters[start:end] = "|" * (end - start)
    words, items = lexicon(), []
    for start, end, key in tokens("".join(letters)):
        for meaning in (key,) if key in words.tags else words.meanings.get(key, (key,)):
            tag = words.tags.get(meaning, "")
            if tag == "except" and key[0] == "不" and start > 2:  # 交易账簿不包括在内
                tag = "not"
            items.append(Item(start, text[start:end], meaning, tag))
    return items


def _with_judgement(text: str, items: list[Item], quantities: tuple[Quantity, ...]) -> list[Item]:
    """超过了法定上限 gives a verdict on a case. Its words are not sought in the clause."""
    judged = _JUDGEMENT.search(text)
    if not judged or text.endswith("的") or any(q.start > judged.start() for q in quantities):
        return items
    if items and items[-1].tag in ("fine", "breach") and items[-1].at <= judged.start():
        return items
    before = [item for item in items if item.at < judged.start()]
    if any(item.tag in MODALS for item in before) or any(item.tag == "must" for item in items):
        return items
    verdict = Item(judged.start(), judged["verb"], "", "fine" if judged["meets"] else "breach")
    after = [item for item in items if item.at >= judged.end("verb") and not item.tag]
    return [*before, verdict, *(item for item in after if item.meaning not in _LIMITS)]
