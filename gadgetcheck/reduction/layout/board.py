"""A graph laid out as a square board, and plays carried from either to the other.

As in Section 4, a vertex is one car, and an edge is a lane of cars between fixed blocks.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import networkx as nx

from gadgetcheck.reduction.layout.compaction import Drawing, extent
from gadgetcheck.reduction.layout.goal import goal_row
from gadgetcheck.reduction.layout.search import best_drawing
from gadgetcheck.reduction.layout.sketch import Path
from gadgetcheck.reduction.layout.tracing import confirm
from gadgetcheck.reduction.replaying import Player
from puzzles.errors import InputError, quoted
from puzzles.families.subway import Subway
from puzzles.families.tokens import EMPTY
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.model.grid import WAYS, Cell, cell_name

_WAY = {step: way for way, step in WAYS.items()}


def refuse_unless_drawable(graph: Subway) -> None:
    """A board has one empty cell, two axes, and two sides of a cell on each axis."""
    if not graph.oriented or graph.goal is None:
        raise InputError("only an oriented-subway-shuffle with a goal can become a board")
    if len(graph.colours) > 2:
        raise InputError(f"the graph has the colours {', '.join(graph.colours)}; a board has two")
    if graph.bubbles != 1:
        raise InputError(f"the graph has {graph.bubbles} empty vertices; leave exactly one")
    degree = Counter(end for edge in graph.edges for end in edge[:2])
    alike = Counter((end, edge.colour) for edge in graph.edges for end in edge[:2])
    for (vertex, colour), count in alike.items():
        if count > 2 or degree[vertex] > 3:
            raise InputError(
                f"vertex {quoted(vertex)} is not valid: it has {degree[vertex]} edges, {count} of "
                f"them {colour}; a vertex may have three, and two of one colour"
            )
    joined = nx.node_connected_component(nx.Graph([e[:2] for e in graph.edges]), str(graph.target))
    for vertex in graph.vertices:
        if vertex not in joined:
            raise InputError(f"no edges lead from {quoted(vertex)} to the goal; remove that part")


class Layout:
    """`cells` places the vertices. `lanes[i]` are the cells of edge i, from tail to head."""

    def __init__(self, graph: Subway, tries: int | None = None) -> None:
        refuse_unless_drawable(graph)
        self.graph, row = graph, goal_row(graph)
        drawing = best_drawing(graph, row, tries)
        self.lanes = [_cells_along(drawing[number]) for number in range(len(graph.edges))]
        self.cells: dict[str, Cell] = {}
        for edge, lane in zip(graph.edges, self.lanes, strict=True):
            self.cells |= {edge.tail: lane[0], edge.head: lane[-1]}
        rows = paint(graph, drawing, row.colour)
        side = max(len(rows), len(rows[0]))
        rows = [line.ljust(side, "#") for line in rows + [""] * (side - len(rows))]
        confirm(graph, rows, self.cells)
        self.board = UnitRushHour(rows)

    def lift(self, moves: Iterable[str]) -> list[str]:
        """The board's moves for a play of the graph. A token moves when its whole lane does."""
        ready: dict[tuple[str, str, str], list[list[Cell]]] = {}
        for edge, lane in zip(self.graph.edges, self.lanes, strict=True):
            ready.setdefault(edge[:3], []).append(lane)
        tokens, cars = dict(self.graph.tokens), Player(self.board)
        for move, _ in Player(self.graph).until_won(moves):
            tail, _, head = move.partition(">")
            colour = tokens[head] = tokens.pop(tail)
            lane = ready[tail, head, colour].pop()[::-1]
            ready.setdefault((head, tail, colour), []).append(lane)
            for hole, car in pairwise(lane):
                cars.make(cell_name(car) + _WAY[hole[0] - car[0], hole[1] - car[1]])
        return cars.moves

    def project(self, moves: Iterable[str]) -> list[str]:
        """The graph's moves for a play of the board: one whenever the hole gets to a new vertex."""
        vertex_at = {r * self.board.width + c: vertex for vertex, (r, c) in self.cells.items()}
        tokens, here = Player(self.graph), vertex_at[self.board.start.index(EMPTY)]
        for _, changes in Player(self.board).until_won(moves):
            hole = next(cell for cell, value in changes if value == EMPTY)
            if (there := vertex_at.get(hole, here)) != here:
                tokens.make(f"{there}>{here}")
                here = there
        return tokens.moves


def _cells_along(path: Path) -> list[Cell]:
    cells = [path[0]]
    for (row, column), end in pairwise(path):
        down, right = (end[0] > row) - (end[0] < row), (end[1] > column) - (end[1] < column)
        while cells[-1] != end:
            cells.append((cells[-1][0] + down, cells[-1][1] + right))
    return cells


def _vertex_car(graph: Subway, vertex: str, horizontal: str) -> str:
    if vertex not in graph.tokens:
        return "."
    return "=" if vertex == graph.special else "-" if graph.tokens[vertex] == horizontal else "|"


def paint(graph: Subway, drawing: Drawing, horizontal: str) -> list[str]:
    """Each car of a lane lies along the step from its cell towards the edge's head."""
    height, width = extent(drawing)
    rows = [["#"] * width for _ in range(height)]
    for number, path in drawing.items():
        for (row, column), onward in pairwise(_cells_along(path)):
            rows[row][column] = "-" if onward[0] == row else "|"
        for vertex, (row, column) in zip(graph.edges[number][:2], (path[0], path[-1]), strict=True):
            rows[row][column] = _vertex_car(graph, vertex, horizontal)
    return ["".join(row) for row in rows]
