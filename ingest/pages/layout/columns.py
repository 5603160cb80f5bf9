"""Reading order on a page set in columns."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from ..page import Run

_NARROWEST = 9  # ems; anything narrower is a table's column
_FEWEST = 5  # lines in the left column


def split_columns(runs: list[Run]) -> Iterator[list[Run]]:
    """Stretches of one column each, in reading order."""
    for gutter in _gutters(runs):
        bands = _bands(runs, gutter)
        split = [_is_columns(band, gutter) for band in bands]
        if not any(split):
            continue
        for columned, group in groupby(zip(split, bands, strict=True), key=lambda pair: pair[0]):
            together = [run for _, band in group for run in band]
            if columned:
                yield from split_columns([run for run in together if run.left < gutter])
                yield from split_columns([run for run in together if run.left >= gutter])
            else:
                yield from split_columns(together)
        return
    if runs:
        yield runs


def _is_wide(run: Run) -> bool:
    return run.right - run.left > _NARROWEST * run.size


def _gutters(runs: list[Run]) -> list[float]:
    """Just left of where long lines begin, well away from the margin."""
    wide = [run for run in runs if _is_wide(run)]
    if len(wide) <= _FEWEST:
        return []
    margin, size = min(run.left for run in wide), wide[len(wide) // 2].size
    starts = Counter(run.left // size for run in wide if run.left > margin + _NARROWEST * size)
    gutters = []
    for place in sorted(place for place, _ in starts.most_common(6)):
        edge = min(run.left for run in wide if run.left // size == place)
        # Numbers may hang to the left of that edge, so step back to where the last column ends.
        ends = sorted(run.right for run in wide if run.right < edge)
        if len(ends) >= _FEWEST:
            gutters.append(min(ends[len(ends) * 9 // 10] + size / 2, edge - 0.1))
    return gutters


def _bands(runs: list[Run], gutter: float) -> list[list[Run]]:
    """The page cut across at each line that runs over the gutter."""
    bands: list[list[Run]] = [[]]
    floor = None
    for run in sorted(runs, key=lambda run: run.middle):
        if run.left < gutter < run.right - run.size:
            level = [other for other in bands[-1] if other.middle > run.top]
            bands[-1] = [other for other in bands[-1] if other.middle <= run.top]
            bands.append([*level, run])
            floor = run.bottom
        elif floor is not None and run.middle > floor:
            bands.append([run])
            floor = None
        else:
            bands[-1].append(run)
    return bands


def _is_columns(band: list[Run], gutter: float) -> bool:
    """Running text fills its column line after line; the cells of a table do not."""
    left = [run for run in band if run.left < gutter and _is_wide(run)]
    right = [run for run in band if run.left >= gutter]
    if len(left) < _FEWEST or not any(map(_is_wide, right)):
        return False
    start, end = min(run.left for run in left), max(run.right for run in left)
    full = [run for run in left if run.right - run.left > 0.7 * (end - start)]
    written = sum(len(run.text) for run in band if run.left < gutter)
    # A last column may be short, but it starts at the top.
    late = min(run.top for run in right) > min(run.bottom for run in left) + 2 * left[0].size
    if sum(map(_is_wide, right)) < 3 and (late or len(full) < 2 * _FEWEST):
        return False
    widest = max(run.right - run.left for run in right)
    return (
        len(full) >= _FEWEST - 1
        and sum(len(run.text) for run in full) > 0.5 * written
        and sum(len(run.text) for run in right if _is_wide(run))
        > 0.6 * sum(len(run.text) for run in right)
        and 0.6 < widest / (end - start) < 1.7
    )
