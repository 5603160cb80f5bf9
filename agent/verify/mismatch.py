"""Everything that code finds wrong with a claim, the most telling first."""

from collections.abc import Iterator

from .actors import actors
from .align import Match
from .claims import Statement
from .conditions import dropped
from .findings import Finding
from .stance import stance


def mismatches(claim: Statement, match: Match) -> list[Finding]:
    for figure in match.figures.absent[:1]:
        # The provision does not speak of this figure, so it cannot gainsay the claim either.
        return [Finding("no_figure", claimed=figure.wording, contradicts=False)]
    found = [*_figures(claim, match), *stance(claim, match), *dropped(claim, match)]
    found += actors(claim, match.provision)
    found += [Finding(swap.kind, swap.stated.text, swap.claimed.text) for swap in match.swaps]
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
    if (applied := figures.applied) and claim.judges:
        outside = next((pair for pair in applied if pair.relation == "outside"), None)
        if bool(outside) == claim.approves:
            pair = outside or applied[0]
            code = "beyond_limit" if outside else "within_limit"
            yield Finding(code, pair.stated.wording, pair.claimed.wording)
