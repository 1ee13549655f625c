"""Fold a wide drawing into strips, as a plough turns, so that it fills a square.

Gadgets are long in one colour, so they all lie the same way and the drawing comes out several times
as wide as it is high. Every other strip is turned by half a circle, which keeps each colour's axis,
and the lanes that were cut are joined by nested U-turns.
"""

from bisect import bisect_right
from itertools import pairwise

from gadgetcheck.reduction.layout.compaction import Drawing, extent
from gadgetcheck.reduction.layout.sketch import Path
from puzzles.model.grid import Cell

GOAL_COLUMNS = 3


def folded(drawing: Drawing, strips: int, first_cut: int = GOAL_COLUMNS) -> Drawing:
    """No cut comes before the column `first_cut`, which keeps the goal in the first strip."""
    fold = _Fold(drawing, strips, first_cut)
    return {lane: fold.path(path) for lane, path in drawing.items()}


def goal_on_top(sketch: Drawing) -> Drawing:
    """Slide the wall above all else, so that a tall drawing has its goal in the first strip."""
    wall = sorted({row for path in sketch.values() for row, column in path if column == 0})

    def moved(row: int, column: int) -> Cell:
        return (row + len(wall), column + len(wall)) if column else (wall.index(row), 0)

    raised = {}
    for lane, path in sketch.items():
        raised[lane] = [moved(*path[0])]
        for one, other in pairwise(path):
            if (one[1] == 0) != (other[1] == 0):
                column = len(wall) - wall.index(one[0])
                raised[lane] += [(moved(*end)[0], column) for end in (one, other)]
            raised[lane].append(moved(*other))
    return raised


class _Fold:
    """Strip n begins at column `starts[n]`. `crossing[c]` are the rows where lanes enter c."""

    def __init__(self, drawing: Drawing, strips: int, first_cut: int) -> None:
        self.first_cut = first_cut
        self.height, self.width = extent(drawing)
        self.crossing: list[list[int]] = [[] for _ in range(self.width)]
        pieces = (sorted(piece) for path in drawing.values() for piece in pairwise(path))
        for (row, left), (_, right) in sorted(pieces):
            for column in range(left + 1, right + 1):
                self.crossing[column].append(row)
        self.starts = [0, *(self._cut(n * self.width // strips) for n in range(1, strips))]
        self.margin = 2 * max(len(self.crossing[start]) for start in self.starts) + 2

    def _cut(self, wanted: int) -> int:
        """Each lane that is cut costs two columns, and so does each step from the even split."""
        columns = range(self.first_cut, self.width)
        return min(
            columns, key=lambda column: 4 * len(self.crossing[column]) + abs(column - wanted)
        )

    def _strip(self, column: int) -> int:
        return bisect_right(self.starts, column) - 1

    def _row(self, row: int, strip: int) -> int:
        return strip * (self.height + 1) + (self.height - 1 - row if strip % 2 else row)

    def _cell(self, row: int, column: int) -> Cell:
        strip = self._strip(column)
        if column >= GOAL_COLUMNS:
            column = self.margin + (self.width - 1 - column if strip % 2 else column)
        return self._row(row, strip), column

    def _u_turn(self, row: int, strip: int) -> Path:
        """The two corners by which the lane on this row enters the strip from the one before."""
        rows = self.crossing[self.starts[strip]]
        if strip % 2:
            column = self.margin + self.width + 2 * (len(rows) - rows.index(row))
        else:
            column = self.margin - 2 - 2 * rows.index(row)
        return [(self._row(row, strip - 1), column), (self._row(row, strip), column)]

    def path(self, path: Path) -> Path:
        cells = [self._cell(*path[0])]
        for one, other in pairwise(path):
            first, last = sorted((self._strip(one[1]), self._strip(other[1])))
            turns = [c for strip in range(first, last) for c in self._u_turn(one[0], strip + 1)]
            cells += [*(turns if one < other else turns[::-1]), self._cell(*other)]
        return cells
