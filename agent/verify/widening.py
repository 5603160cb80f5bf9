"""A claim may name several items of one list, or join two sentences of one clause."""

from collections.abc import Sequence
from dataclasses import replace

from .claims import Statement
from .phrases import Phrase
from .provisions import Provision


def widened(claim: Statement, clause: Sequence[Provision], provision: Provision) -> Provision:
    """The provision with those of its neighbours that the rest of the claim takes up."""
    for other in clause if provision.among != "rows" else ():
        if other.quantities:
            continue
        if provision.lead and other.lead == provision.lead:
            missing = [word for word in claim.words if provision.bag.credit(word) < 0.7]
            joins = other.bag.mass(missing) >= 1 and not claim.quantities
            text = other.text[len(other.lead.rstrip("：:")) + 1 :]
        else:
            held = [_only_in(phrase, other, provision) for phrase in claim.phrases]
            joins = any(held) and not all(held) and not _both_conditional(other, provision)
            text = other.text
        if joins:
            first = other.start < provision.start and not other.lead
            added = tuple(phrase for phrase in other.phrases if phrase not in provision.phrases)
            provision = replace(
                provision,
                start=min(provision.start, other.start),
                end=max(provision.end, other.end),
                text=f"{text}；{provision.text}" if first else f"{provision.text}；{text}",
                phrases=(*added, *provision.phrases) if first else (*provision.phrases, *added),
            )
    return provision


def _only_in(phrase: Phrase, other: Provision, provision: Provision) -> bool:
    """A circumstance may not come from another rule: that would move its effect."""
    asserts = phrase.role == "main" and phrase.mode and len(phrase.words) > 1
    if not asserts or phrase.quantities:
        return False
    return other.bag.share(phrase.words) > 0.7 and provision.bag.share(phrase.words) < 0.55


def _both_conditional(first: Provision, second: Provision) -> bool:
    return all(any(p.role == "condition" for p in each.phrases) for each in (first, second))
