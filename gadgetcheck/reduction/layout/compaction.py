"""Squeeze a drawing along one axis, on real cells. Lanes may touch only at their corners."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import pairwise

from gadgetcheck.reduction.layout.sketch import Path
from gadgetcheck.reduction.layout.spacing import space_out
from puzzles.model.grid import Cell

Drawing = dict[int, Path]


def extent(drawing: Drawing) -> tuple[int, int]:
    rows, columns = zip(*(cell for path in drawing.values() for cell in path), strict=True)
    return max(rows) + 1, max(columns) + 1


def transposed(drawing: Drawing) -> Drawing:
    return {lane: [(c, r) for r, c in path] for lane, path in drawing.items()}


def narrowed(
    drawing: Mapping[int, Path],
    pressure: int,
    leftmost: Cell | None = None,
    rigid: Collection[int] = (),
) -> Drawing:
    """Move the vertical lines so as to minimise lane length plus `pressure` times the width.

    Every row keeps its order, and so does every pair of adjacent rows. The lanes in `rigid` are
    one step long and stay so.
    """
    line_of, spans = _vertical_lines(drawing)
    joined = Counter[tuple[int, int]]()
    gaps: dict[tuple[int, int], int] = {}
    for lane, path in drawing.items():
        for one, other in pairwise(path):
            if one[0] == other[0]:
                pair = line_of[min(one, other)], line_of[max(one, other)]
                joined[pair] += 1
                if lane in rigid:
                    gaps[pair[1], pair[0]] = -1
    left, right = len(spans), len(spans) + 1
    # What a line sees to its left: along each row, and along the border above each row.
    height = max(bottom for _, bottom in spans) + 2
    rows, borders = [left] * height, [left] * height
    for line, (top, bottom) in enumerate(spans):
        for seen in dict.fromkeys(borders[top : bottom + 2]):
            gaps[seen, line] = int(seen != left)
        for seen, count in Counter(rows[top : bottom + 1]).items():
            if seen != left:
                gaps[seen, line] = 2 if count > joined[seen, line] else 1
        rows[top : bottom + 1] = [line] * (bottom + 1 - top)
        borders[top : bottom + 2] = [line] * (bottom + 2 - top)
    gaps |= {(seen, right): 0 for seen in borders}
    if leftmost is not None:
        gaps[line_of[leftmost], left] = 0
    pulls = [(*pair, count) for pair, count in joined.items()]
    columns = space_out(right + 1, gaps, [*pulls, (left, right, pressure)])
    return {
        lane: [(cell[0], columns[line_of[cell]]) for cell in path] for lane, path in drawing.items()
    }


def _vertical_lines(drawing: Mapping[int, Path]) -> tuple[dict[Cell, int], list[tuple[int, int]]]:
    """Each corner's line, and each line's top and bottom row. Lines count from the left."""
    continued = {max(a, b) for path in drawing.values() for a, b in pairwise(path) if a[1] == b[1]}
    corners = {cell for path in drawing.values() for cell in path}
    line_of, spans = {}, list[tuple[int, int]]()
    for cell in sorted(corners, key=lambda cell: cell[::-1]):
        spans.append((spans.pop()[0] if cell in continued else cell[0], cell[0]))
        line_of[cell] = len(spans) - 1
    return line_of, spans
