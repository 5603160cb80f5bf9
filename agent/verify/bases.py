"""What a figure is measured from. 10% of another base, or five years from another day, is false."""

import re
from collections.abc import Iterator, Sequence

from .align import Match
from .claims import Statement
from .derived import Figure
from .findings import Finding
from .overlap import Bag
from .passages import words_of
from .phrases import Phrase

_SHARE_OF = re.compile(r"([^\d、]{2,12}?)的?$")
_RATIO_TO = re.compile(r"与([^与]{2,14})的比例")
_FROM = re.compile(
    r"(?:自|从)(?![行主动然有低高其事业])([^自从]{2,24}?)(?:之日|之时|[日时])?(?:起|开始)"
)
_SINCE = re.compile(r"(?:[自从在于为]|^)([^自从在于为]{2,24}?)(?:之?日起|之日|日开始|起|之?后)")


def bases(claim: Statement, match: Match) -> Iterator[Finding]:
    for pair in match.figures.pairs:
        if pair.relation == "same" and pair.claimed.quantity.unit == "ratio":
            claimed, stated = _base(pair.claimed), _base(pair.stated)
            mine, theirs = words_of(claimed), words_of(stated)
            if max(theirs.share(mine.words[-2:]), mine.share(theirs.words[-2:])) < 0.6:
                yield Finding("base", stated, claimed)
    starts = _found(_FROM, match.provision.phrases) or _found(_SINCE, match.provision.phrases)
    for claimed in _found(_FROM, claim.phrases) if starts else ():
        if not any(_same_day(claimed, stated, claim.bag) for stated in starts):
            yield Finding("start", starts[0], claimed)


def _base(figure: Figure) -> str:
    """The 净资产 of 不得超过净资产的10%, or of 与净资产的比例不得超过10%."""
    quantity, text = figure.quantity, figure.phrase.text
    before = text[quantity.cue[1] if quantity.cue else 0 : quantity.start]
    if before.endswith("的") and not figure.derived and (share := _SHARE_OF.search(before)):
        return share[1]
    ratio = _RATIO_TO.search(text, 0, quantity.start)
    return ratio[1] if ratio else ""


def _found(pattern: re.Pattern[str], phrases: Sequence[Phrase]) -> list[str]:
    dated = [p for p in phrases if not any(q.unit == "date" for q in p.quantities)]
    return [found[1] for phrase in dated for found in pattern.finditer(phrase.text)]


def _same_day(claimed: str, stated: str, said: Bag) -> bool:
    """An event is named by its last word: 终止 in 不良行为终止."""
    mine, theirs = words_of(claimed), words_of(stated)
    return said.share(theirs.words[-1:]) >= 0.3 and theirs.share(mine.words) >= 0.3
