"""Which words a phrase obliges, permits, forbids or negates, and who acts in it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import rjieba

from .lexicon import lexicon

MODALS = ("must", "may", "forbid", "waive")
NEGATIVE = ("forbid", "waive", "not")
# A negation after a modal (可以不), and one before it (不是必须).
NEGATED = {"": "not", "not": "", "must": "forbid", "forbid": "must", "may": "waive", "waive": "may"}
_DENIED = {"must": "waive", "waive": "must", "may": "forbid", "forbid": "may"}
_NEGATIONS = ("not", "lack", "un")
_JOINS = ("and", "but")
_FRAMES = ("在", "按", "按照", "依照")
_ADVERBS = ("事先", "及时", "立即", "继续", "重新", "随时", "定期")


class Item(NamedTuple):
    at: int  # in the folded phrase
    text: str
    meaning: str
    tag: str  # its part in the grammar, if it has one


@dataclass(frozen=True, slots=True)
class Word:
    meaning: str
    text: str
    at: int
    weight: float
    mode: str = ""  # a modal, `not`, or `holds` for a plea that a court upholds
    negated: bool = False  # by a negation that stops short of the whole phrase: 未获批准的申请
    head: bool = False  # the first word that a modal or a negation governs
    slot: str = ""  # of a party: `actor`, `agent` (after 由) or `target`
    related: tuple[frozenset[str], ...] = ()  # meanings that a glossary offers in its place


def govern(items: list[Item], main: bool) -> tuple[list[Word], str]:
    """The words, and the last mode. Only a main phrase has one: a condition only describes."""
    words: list[Word] = []
    mode, negated, head, marker, last = "", "", False, "", ""
    seen = False  # whether the party that 对 or 向 points to has come
    for index, (at, text, meaning, tag) in enumerate(items):
        if tag in MODALS and _describes(items, index, main):
            tag = "lack" if tag in NEGATIVE else "aside"
        if tag in MODALS:
            if mode == "not" and text.isascii():  # no party shall, neither may
                mode = "forbid" if tag in ("must", "may") else _DENIED[tag]
            else:
                mode = _DENIED[tag] if last == "not" else tag
            negated, head, marker = "", True, ""
            if words and index + 1 == len(items):  # 质权人同意也不行
                words[-1] = replace(words[-1], mode=mode)
        elif tag == "unable" and words:  # 确定不了
            mode = "not" if main else mode
            words[-1] = replace(words[-1], mode=mode, negated=not main, head=True)
        elif tag in _NEGATIONS:
            if not (main and _denies_phrase(items, index, mode)):
                negated = tag
            elif not (last in ("or", *_JOINS) and mode in NEGATIVE):
                mode, negated = NEGATED[mode], ""
            head = True
        elif tag in ("by", "to"):
            marker, seen = tag, False
        elif tag in ("of", "only", "enough", *_JOINS):
            # The 的 of 未在约定的期间内 does not end the negation.
            within = (
                tag == "of" and not main and any(item.text in _FRAMES for item in items[:index])
            )
            negated = negated if within else ""
            if (
                tag in _JOINS
                and mode == "not"
                and text[0] in "但且并而"
                and not _for_a_reason(items, index)
            ):
                mode = ""
            elif tag in ("only", "enough") and text[-1] in "可以能" and main:
                mode, head = "may", True
        elif not tag and last != "instead" and (weight := _weight(meaning)):
            party = meaning in lexicon().parties
            slot = _slot(items, index, marker, mode) if party else ""
            passed = party or meaning in _ADVERBS
            words.append(
                Word(meaning, text, at, weight, mode, bool(negated), head and not passed, slot)
            )
            head, marker = head and passed, marker if party or (marker == "to" and not seen) else ""
            seen = bool(marker) and (seen or party)
            negated = "" if negated == "un" else negated
        elif text in ("就", "即", "便", "直接"):
            negated = ""
        last = tag
    return words, mode


def _for_a_reason(items: list[Item], index: int) -> bool:
    """The 而 of 不因接管而变化 joins no second clause."""
    return items[index].text == "而" and any(item.text.startswith("因") for item in items[:index])


def _slot(items: list[Item], index: int, marker: str, mode: str) -> str:
    item, following = items[index], items[index + 1 : index + 2]
    joined = following and following[0].at == item.at + len(item.text)
    # 银行的, and the 银行 of 银行董事会, own something; they do not act.
    if joined and (
        following[0].meaning in lexicon().parties or (not marker and _is_owned(following[0]))
    ):
        return ""
    if marker:
        return "agent" if marker == "by" else "target"
    if not following and any(earlier.text in ("在", "是", "为") for earlier in items[-3:-1]):
        return "agent"  # 最终责任在董事会
    return "" if mode else "actor"


def _is_owned(item: Item) -> bool:
    noun = not (item.tag or item.text.isascii()) and rjieba.tag(item.text)[0][1] == "n"
    return item.tag in ("of", "lack") or (noun and item.meaning not in ("抵押", "贷款", "担保"))


def _describes(items: list[Item], index: int, main: bool) -> bool:
    """A modal that sets no rule: 不能清偿的, 允许的期限, 根据需要, 确能还款的借款人可以…."""
    text, later = items[index].text, [item.tag for item in items[index + 1 :]]
    if text.isascii():
        return not main
    if not main or (later[:1] == ["of"] and len(later) > 1):
        return True
    if text == "要" and any(item.tag == "case" for item in items[:index]):
        return True  # 某企业要支付… tells of a plan
    if text in ("需要", "需", "要", "能", "能够", "可", "允许"):
        for item in reversed(items[:index]):
            if item.tag in (*_JOINS, "only"):
                break
            if item.tag in MODALS or (text == "需要" and item.text in ("根据", "因", "视", "为")):
                return True
    return "of" in later and any(tag in MODALS for tag in later[later.index("of") :])


def _denies_phrase(items: list[Item], index: int, mode: str) -> bool:
    """Whether a negation denies the phrase (不影响效力), or only describes (未获批准的申请)."""
    _, text, _, tag = items[index]
    later = [item.tag for item in items[index + 1 :]]
    if text.isascii():
        return mode not in NEGATIVE and (tag == "not" or (text == "no" and not mode))
    if text in ("不会", "并不") or (items[index + 1 :] and items[index + 1].text.startswith("因")):
        return tag == "not"
    if tag == "un" or (later[:1] and later[0] not in MODALS and {*MODALS, "not"} & set(later)):
        return False
    if tag == "lack":
        return (
            not mode
            and "of" not in later
            and not any(item.text == "经" for item in items[index : index + 2])
            and "经" not in text
        )
    return not mode or items[index - 1].tag in (*MODALS, "or") or "of" not in later


def _weight(meaning: str) -> float:
    weight = lexicon().weights.get(meaning)
    if weight is not None:
        return weight
    return 0.4 if len(meaning) == 1 and not meaning.isascii() else 1.0
