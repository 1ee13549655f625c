"""Section 4: a vertex is one car, and an edge is a lane of cars between fixed blocks."""

from itertools import pairwise

from gadgetcheck.reduction.layout.compaction import Drawing, extent
from gadgetcheck.reduction.layout.sketch import Path
from puzzles.families.subway import Subway
from puzzles.model.grid import Cell


def cells_along(path: Path) -> list[Cell]:
    cells = [path[0]]
    for (row, column), end in pairwise(path):
        down, right = (end[0] > row) - (end[0] < row), (end[1] > column) - (end[1] < column)
        while cells[-1] != end:
            cells.append((cells[-1][0] + down, cells[-1][1] + right))
    return cells


def vertex_car(graph: Subway, vertex: str, horizontal: str) -> str:
    if vertex not in graph.tokens:
        return "."
    return "=" if vertex == graph.special else "-" if graph.tokens[vertex] == horizontal else "|"


def paint(graph: Subway, drawing: Drawing, horizontal: str) -> list[str]:
    """Each car of a lane lies along the step from its cell towards the edge's head."""
    height, width = extent(drawing)
    rows = [["#"] * width for _ in range(height)]
    for number, path in drawing.items():
        for (row, column), onward in pairwise(cells_along(path)):
            rows[row][column] = "-" if onward[0] == row else "|"
        for vertex, (row, column) in zip(graph.edges[number][:2], (path[0], path[-1]), strict=True):
            rows[row][column] = vertex_car(graph, vertex, horizontal)
    return ["".join(row) for row in rows]
