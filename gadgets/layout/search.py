"""Try several drawings of a graph, and keep the one that fits the smallest square."""

from math import isqrt
from random import Random

from gadgets.layout.compaction import Drawing, extent, narrowed, transposed
from gadgets.layout.folding import folded
from gadgets.layout.goal import GoalRow
from gadgets.layout.jogs import with_goal_row, with_jogs
from gadgets.layout.shape import Shape
from gadgets.layout.skeleton import Skeleton
from gadgets.layout.sketch import Sketch
from puzzles.subway import Subway

# Effort counts tries and not seconds, so that every machine gives the same board.
MOST_TRIES = 24
VERTICES_TRIED = 6000
ROUNDS = 2
# One column or row less is worth this many cells of lane.
PRESSURE = 20


def best_drawing(graph: Subway, row: GoalRow, tries: int | None = None) -> Drawing:
    tries = tries or max(1, min(MOST_TRIES, VERTICES_TRIED // len(graph.vertices)))
    return min((_drawing(graph, row, Random(seed)) for seed in range(tries)), key=_side)


def _side(drawing: Drawing) -> int:
    return max(extent(drawing))


def _drawing(graph: Subway, row: GoalRow, random: Random) -> Drawing:
    sketch = Sketch(Shape(Skeleton(graph, row, random), random)).paths()
    flat = _squeezed(with_goal_row(with_jogs(sketch, random), graph, row), row)
    height, width = extent(flat)
    about_square = isqrt(width // height)
    folds = (folded(flat, strips) for strips in (about_square, about_square + 1) if strips > 1)
    return min([flat, *(_squeezed(fold, row) for fold in folds)], key=_side)


def _squeezed(drawing: Drawing, row: GoalRow) -> Drawing:
    for _ in range(ROUNDS):
        target = min(drawing[row.links[0]])
        drawing = narrowed(drawing, PRESSURE, leftmost=target, rigid=row.links)
        drawing = transposed(narrowed(transposed(drawing), PRESSURE))
    return drawing
