"""Tables drawn with ruled lines."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ..page import Page, Rule, Run
from .lines import lines_of
from .tables import Cell, Table, filled

_TOUCH = 3.5  # points by which two lines may miss each other
_MAX_RULES = 600  # each way; more is a drawing


def find_grids(page: Page) -> tuple[list[Table], list[Run]]:
    """The page's ruled tables, and the runs outside them."""
    tables, runs = [], page.runs
    if len(page.across) < 2 or not page.down or max(len(page.across), len(page.down)) > _MAX_RULES:
        return [], runs
    # The shortest first, so that a table inside a frame keeps its text.
    for across, down in sorted(
        _connected(page.across, page.down), key=lambda g: g[0][-1].at - g[0][0].at
    ):
        # The outer lines may be left out, or fall on the next page.
        xs, ys = _edges(down, across), _edges(across, down)
        if len(xs) < 3 or len(ys) < 2:
            continue
        places = _cells(xs, ys, across, down)
        for index, (top, bottom) in enumerate(pairwise(ys)):
            if bottom - top > 0.4 * page.height and len(set(places[index])) == 1:
                # A frame round the page's text, under a boxed header.
                places, ys = places[:index], ys[: index + 1]
                break
        inside: dict[Cell, list[Run]] = defaultdict(list)
        outside: list[Run] = []
        for run in runs:
            row = bisect_left(ys, run.middle) - 1
            column = bisect_left(xs, (run.left + run.right) / 2) - 1
            within = 0 <= row < len(places) and 0 <= column < len(xs) - 1
            (inside[places[row][column]] if within else outside).append(run)
        if not inside:
            continue
        runs = outside
        _part_unruled_cells(places, inside, xs)
        margins: dict[Cell, tuple[float, float]] = {}
        for cells in places:
            for cell, (left, right) in zip(cells, pairwise(xs), strict=True):
                margins[cell] = (margins.get(cell, (left, right))[0], right)
        for cell, held in inside.items():
            cell.lines = lines_of(held, page)
            for line in cell.lines:
                line.margins = (margins[cell][0] + 4, margins[cell][1] - 4)
        rows = [row for row in places if filled(row)]
        if len(rows) <= 4:
            rows = [part for row in rows for part in _unruled_rows(row)]
        tables.append(Table(page, rows, list(pairwise(xs)), ys[0], ys[-1], ruled=True))
    return tables, runs


def _connected(across: list[Rule], down: list[Rule]) -> Iterator[tuple[list[Rule], list[Rule]]]:
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for upright in down:
        first = bisect_left(across, (upright.start - _TOUCH,))
        last = bisect_left(across, (upright.end + _TOUCH,))
        met = {r for r in across[first:last] if r.start - _TOUCH <= upright.at <= r.end + _TOUCH}
        uprights = [upright]
        for group in [group for group in groups if not met.isdisjoint(group[0])]:
            groups.remove(group)
            met |= group[0]
            uprights += group[1]
        if met:
            groups.append((met, uprights))
    for level, uprights in groups:
        yield sorted(level), sorted(uprights)


def _edges(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    ends = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    edges: list[float] = []
    for at in sorted([*(rule.at for rule in rules), *ends]):
        if not edges or at - edges[-1] > 1.6 * _TOUCH:
            edges.append(at)
    return edges


def _cells(
    xs: list[float], ys: list[float], across: list[Rule], down: list[Rule]
) -> list[list[Cell]]:
    """A place with no line above it, or none to its left, belongs to its neighbour's cell."""
    walls, floors = _by_edge(down, xs), _by_edge(across, ys)
    rows: list[list[Cell]] = []
    for row, (top, bottom) in enumerate(pairwise(ys)):
        cells: list[Cell] = []
        for column, (left, right) in enumerate(pairwise(xs)):
            x, y = (left + right) / 2, (top + bottom) / 2
            if column and not any(rule.start < y < rule.end for rule in walls[column]):
                cells.append(cells[-1])
            elif row and not any(rule.start < x < rule.end for rule in floors[row]):
                cells.append(rows[-1][column])
            else:
                cells.append(Cell())
        rows.append(cells)
    return rows


def _part_unruled_cells(
    places: list[list[Cell]], inside: dict[Cell, list[Run]], xs: list[float]
) -> None:
    """A row may lack its upright lines and still keep to the columns, as headers often do."""
    for index, row in enumerate(places):
        beside = {
            cell
            for other in places[max(index - 1, 0) : index + 2]
            if other is not row
            for cell in other
        }
        for cell in {a for a, b in pairwise(row) if a is b} - beside:
            held = inside.get(cell, [])
            spans = {
                (bisect_left(xs, run.left + 1), bisect_left(xs, run.right - 1)) for run in held
            }
            if (
                len(spans) < 2
                or any(a != b for a, b in spans)
                or all(len(r.text) < 2 for r in held)
            ):
                continue
            del inside[cell]
            row[:] = [Cell() if place is cell else place for place in row]
            for run in held:
                column = min(max(bisect_left(xs, run.left + 1), 1), len(row)) - 1
                inside[row[column]].append(run)


def _by_edge(rules: list[Rule], edges: list[float]) -> dict[int, list[Rule]]:
    found = defaultdict(list)
    for rule in rules:
        found[bisect_right(edges, rule.at) - 1].append(rule)
    return found


def _unruled_rows(row: list[Cell]) -> list[list[Cell]]:
    """Where only the columns are ruled, short lines side by side are rows of their own."""
    tall = [cell for cell in filled(row) if len(cell.lines) >= 3]
    if len(tall) < 2:
        return [row]
    starts = [line for line in tall[0].lines if any(_level(line, cell) for cell in tall[1:])]
    short = sum(a.margins[1] - a.margins[0] - (a.right - a.left) > 1.5 * a.size for a in starts)
    figures = any(all(line.text[-1].isdigit() for line in cell.lines) for cell in tall)
    if len(starts) < max(3, 0.7 * len(tall[0].lines)) or (
        short < 0.8 * len(starts) and not figures
    ):
        return [row]
    tops = [line.top for line in starts[1:]]
    parts = {}
    for cell in set(row):
        parts[cell] = [Cell() for _ in starts]
        for line in cell.lines:
            parts[cell][bisect_left(tops, line.middle)].lines.append(line)
        if cell is row[0] and len(cell.lines) == 1:  # it names the whole group
            parts[cell] = [cell] * len(starts)
    return [[parts[cell][index] for cell in row] for index in range(len(starts))]


def _level(line: Run, cell: Cell) -> bool:
    return any(abs(line.middle - other.middle) < line.size / 2 for other in cell.lines)
