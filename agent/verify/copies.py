"""A claim that copies a provision: word for word, or with the one word changed that matters."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from .claims import Statement
from .findings import Finding
from .grammar import Item
from .lexicon import lexicon
from .overlap import Bag
from .phrases import Phrase
from .provisions import Provision

_NEGATIONS = ("not", "lack", "un", "forbid", "waive", "unable")
_ALIKE = {"lack": "not", "un": "not", "unable": "not"}
COPIED = 0.75  # the share of a claim's words that must stand in the provision's order


def _marks(phrases: Sequence[Phrase]) -> list[str]:
    return [
        _ALIKE.get(item.tag, item.tag) if item.tag != "#" and item.tag else item.meaning
        for p in phrases
        for item in p.items
    ]


def is_quoted(claim: Statement, provision: Provision) -> bool:
    """Whether the claim is a run of the provision's phrases, with its lead-in and conditions."""
    if not provision.lead and _marks(claim.phrases) == _marks(provision.phrases):
        return True
    said = {tuple(_marks([phrase])): phrase for phrase in claim.phrases}
    stated = {tuple(_marks([phrase])): phrase for phrase in provision.phrases}
    needed = [key for key, p in stated.items() if p.role == "condition" or not p.end]
    needed = [
        key
        for key in needed
        if stated[key].end > provision.start
        or not claim.carried
        or Bag(claim.carried).share(stated[key].words) < 1
    ]
    if not said.keys() <= stated.keys() or not said.keys() >= set(needed):
        return False
    same = all(p.role == stated[key].role and p.mode == stated[key].mode for key, p in said.items())
    return same and any(phrase.role == "main" and phrase.mode for phrase in claim.phrases)


def alterations(claim: Statement, provision: Provision, clause: Bag) -> Iterator[Finding]:
    """What a near copy changes, wherever in the sentence that is and however it was parsed."""
    mine = [item for phrase in claim.phrases for item in phrase.items]
    theirs = [item for phrase in provision.phrases for item in phrase.items]
    matcher = SequenceMatcher(None, _marks(claim.phrases), _marks(provision.phrases), False)
    steps = matcher.get_opcodes()
    kept = sum(block.size for block in matcher.get_matching_blocks())
    if kept < 2 or kept < COPIED * len(mine) - 1:
        return
    edits = []
    for index, (kind, a, b, c, d) in enumerate(steps):
        said, stated = mine[a:b], theirs[c:d]
        if index == 0:  # of what the claim leaves out at either end, only the edge is an edit
            stated = stated[-max(len(said), 1) :]
        elif index == len(steps) - 1:
            stated = stated[: len(said)]
        if kind == "equal":
            continue
        edits.append((said, stated))
        anchor = sum(
            end - start for _, start, end, _, _ in steps[max(index - 1, 0) : index + 2]
        ) - (b - a)
        code = _changed(said[0], stated[0]) if len(said) == len(stated) == 1 and anchor > 1 else ""
        inside = 0 < index < len(steps) - 1 and max(len(said), len(stated)) <= 2
        if code or (inside and _lifted(said, stated, claim, clause)):
            lost, put = ("".join(item.text for item in items) for items in (stated, said))
            yield Finding(code or "term", lost, put, contradicts=kept >= 4)
    turns = [edit for edit in edits if _negations(edit[0]) != _negations(edit[1])]
    if len(turns) == 1 and max(map(len, turns[0])) <= 2 and not _has_negative_verb(edits):
        yield Finding("reversed", provision.text, contradicts=kept >= 4)


def _lifted(said: list[Item], stated: list[Item], claim: Statement, clause: Bag) -> bool:
    """A clause uses one word for one thing, so another of its own words is no synonym."""
    put, lost = (
        [
            word
            for word in bag.words
            if word.weight >= 1 and word.meaning in {i.meaning for i in items}
        ]
        for bag, items in ((claim.bag, said), (clause, stated))
    )
    if not (put and lost) or any(claim.bag.credit(word) >= 0.6 for word in lost):
        return False
    return all(word.meaning in clause.meanings and Bag(lost).credit(word) < 0.6 for word in put)


def _negations(items: list[Item]) -> int:
    return sum(item.tag in _NEGATIONS for item in items) % 2


def _has_negative_verb(edits: list[tuple[list[Item], list[Item]]]) -> bool:
    return any(item.meaning in lexicon().negative for a, b in edits for item in (*a, *b))


def _changed(said: Item, stated: Item) -> str:
    if (said.tag, stated.tag) in (("must", "may"), ("forbid", "waive"), ("waive", "forbid")):
        return "modality"
    if said.tag == stated.tag == "#":  # a bare figure may be a case under the limit
        return "quantity" if {said.meaning[0], stated.meaning[0]} == {"<", ">"} else ""
    return lexicon().rivals.get(said.meaning, {}).get(stated.meaning, "")
