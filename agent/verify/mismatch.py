"""Everything that code finds wrong with a claim, the most telling first."""

from collections.abc import Iterator

from .actors import actors
from .align import Match
from .bases import bases
from .claims import Statement
from .conditions import dropped, turned
from .copies import alterations, is_quoted
from .findings import Finding
from .grounds import mixed_limbs, ungrounded, unknown_product
from .stance import stance


def mismatches(claim: Statement, match: Match) -> list[Finding]:
    if is_quoted(claim, match.provision):
        return []
    if product := unknown_product(claim, match):
        return [product]
    for figure in match.figures.absent[:1]:
        # The provision does not speak of this figure, so it cannot gainsay the claim either.
        return [Finding("no_figure", claimed=figure.wording, contradicts=False)]
    found = [*_figures(claim, match), *stance(claim, match), *dropped(claim, match)]
    found += [
        *actors(claim, match),
        *bases(claim, match),
        *ungrounded(claim, match),
        *mixed_limbs(claim, match),
    ]
    found += [Finding(swap.kind, swap.stated.text, swap.claimed.text) for swap in match.swaps]
    if not match.figures.first("inside", "outside"):
        # Outside an exception the opposite does hold, so a reversal there is no fault.
        turn = turned(claim, match)
        altered = alterations(claim, match.provision, match.passage.bag)
        found += [
            f for f in altered if not (turn and turn.code == "exception" and f.code == "reversed")
        ]
    return sorted(found, key=lambda finding: not finding.contradicts)


def _figures(claim: Statement, match: Match) -> Iterator[Finding]:
    figures = match.figures
    if pair := figures.first("differs") or figures.first("unsure"):
        same = pair.claimed.quantity.bound == pair.stated.quantity.bound
        stated, claimed = (
            figure.quantity.text if same and figure.quantity.text else figure.wording
            for figure in (pair.stated, pair.claimed)
        )
        yield Finding("quantity", stated, claimed, pair.relation == "differs")
    beyond = next((pair for pair in figures.applied if pair.relation == "outside"), None)
    if beyond and not claim.judges:
        bounded = bool(beyond.claimed.quantity.bound.strip("="))
        yield Finding("quantity", beyond.stated.wording, beyond.claimed.wording, bounded)
    if (applied := figures.applied) and claim.judges:
        outside = next((pair for pair in applied if pair.relation == "outside"), None)
        approves = claim.approves
        # 低于上限 is no breach, nor is 高于下限.
        if claim.way and applied[0].stated.quantity.bound.startswith(claim.way):
            approves = not approves
        if bool(outside) == approves:
            pair = outside or applied[0]
            code = "beyond_limit" if outside else "within_limit"
            yield Finding(code, pair.stated.wording, pair.claimed.wording)
