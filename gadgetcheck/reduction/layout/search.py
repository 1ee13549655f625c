"""Try several drawings of a graph, and keep the one that fits the smallest square."""

from math import isqrt
from random import Random

from gadgetcheck.reduction.layout.compaction import Drawing, extent, narrowed, transposed
from gadgetcheck.reduction.layout.folding import folded, goal_on_top
from gadgetcheck.reduction.layout.goal import GoalRow
from gadgetcheck.reduction.layout.jogs import with_goal_row, with_jogs
from gadgetcheck.reduction.layout.shape import Shape
from gadgetcheck.reduction.layout.skeleton import Skeleton
from gadgetcheck.reduction.layout.sketch import Sketch
from puzzles.families.subway import Subway

# Effort counts tries and not seconds, so that every machine gives the same board.
MOST_TRIES = 24
VERTICES_TRIED = 15_000
ROUNDS = 2
# One column or row less is worth this many cells of lane.
PRESSURE = 20


def best_drawing(graph: Subway, row: GoalRow, tries: int | None = None) -> Drawing:
    tries = tries or max(1, min(MOST_TRIES, VERTICES_TRIED // len(graph.vertices)))
    return min((_drawing(graph, row, seed) for seed in range(tries)), key=_side)


def _side(drawing: Drawing) -> int:
    return max(extent(drawing))


def _drawing(graph: Subway, row: GoalRow, seed: int) -> Drawing:
    random, order = Random(seed), list(range(len(graph.edges)))
    # Shuffling finds other embeddings, but it can nest the rungs of a ladder inside each other.
    if seed % 2:
        random.shuffle(order)
    sketch = Sketch(Shape(Skeleton(graph, row, order), random)).paths()
    flat = _squeezed(with_goal_row(with_jogs(sketch, random), graph, row), row)
    height, width = extent(flat)
    if width >= height:
        folds = [folded(flat, strips) for strips in _strips(width // height)]
    else:
        tall = transposed(with_goal_row(with_jogs(goal_on_top(sketch), random), graph, row))
        past_goal = tall[row.links[0]][0][1] + 1
        folds = [transposed(folded(tall, n, past_goal)) for n in _strips(height // width)]
    return min([flat, *(_squeezed(fold, row) for fold in folds)], key=_side)


def _strips(ratio: int) -> range:
    """The numbers of strips that come nearest to a square."""
    return range(max(2, isqrt(ratio)), isqrt(ratio) + 2)


def _squeezed(drawing: Drawing, row: GoalRow) -> Drawing:
    for _ in range(ROUNDS):
        target = min(drawing[row.links[0]])
        drawing = narrowed(drawing, PRESSURE, leftmost=target, rigid=row.links)
        drawing = transposed(narrowed(transposed(drawing), PRESSURE))
    return drawing
