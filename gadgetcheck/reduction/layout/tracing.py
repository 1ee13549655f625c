"""Read a finished board back into a graph, knowing only which cells are vertices.

A verdict can survive a broken layout, so no board is handed out before this agrees with its graph.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from puzzles.families.subway import Subway
from puzzles.model.grid import SIDES, Cell, cell_name


class BrokenLayout(Exception):
    """The board is not the graph. This is a fault of the layout, never of the input."""


def lanes_on(rows: Sequence[str], vertices: Mapping[Cell, str]) -> Iterator[list[Cell]]:
    """Every lane's cells, its two vertices included, once from each end."""

    def beside(cell: Cell) -> Iterator[Cell]:
        for row, column in ((cell[0] + down, cell[1] + right) for down, right in SIDES.values()):
            if 0 <= row < len(rows) and 0 <= column < len(rows[0]) and rows[row][column] != "#":
                yield row, column

    for start in vertices:
        for first in beside(start):
            lane = [start, first]
            while lane[-1] not in vertices:
                onward = [cell for cell in beside(lane[-1]) if cell != lane[-2]]
                if len(onward) != 1:
                    raise BrokenLayout(f"a lane ends or forks at {cell_name(lane[-1])}")
                lane += onward
            yield lane


def _axis(one: Cell, other: Cell) -> str:
    return "-" if one[0] == other[0] else "|"


def leads_forward(rows: Sequence[str], lane: Sequence[Cell]) -> bool:
    return all(rows[one[0]][one[1]] == _axis(one, other) for one, other in pairwise(lane[1:]))


def confirm(graph: Subway, rows: Sequence[str], cells: Mapping[str, Cell]) -> None:
    """Raise BrokenLayout unless the board has exactly the graph's vertices, edges and goal."""
    special, target = cells[str(graph.special)], cells[str(graph.target)]
    if target[1] != 0 or special != (target[0], 2):
        raise BrokenLayout("the special car is not two cells from its target at the left edge")
    horizontal = graph.tokens[str(graph.special)]
    cars = {colour: "-" if colour == horizontal else "|" for colour in graph.colours}
    vertices = {cell: vertex for vertex, cell in cells.items()}
    for vertex in graph.vertices:
        row, column = cells[vertex]
        car = "=" if vertex == graph.special else cars.get(graph.tokens.get(vertex, ""), ".")
        if rows[row][column] != car or vertices[row, column] != vertex:
            raise BrokenLayout(f"{cell_name(cells[vertex])} does not hold the token of {vertex}")

    goal_row = {(target[0], column) for column in range(3)}
    wanted = Counter[tuple[Cell, Cell, str, str]]()
    for tail, head, colour, _ in graph.edges:
        wanted[cells[tail], cells[head], cars[colour], cars[colour]] += 1
        if {cells[tail], cells[head]} <= goal_row:
            wanted[cells[head], cells[tail], "-", "-"] += 1
    lanes = list(lanes_on(rows, vertices))
    found = Counter(
        (lane[0], lane[-1], _axis(*lane[:2]), _axis(*lane[-2:]))
        for lane in lanes
        if leads_forward(rows, lane)
    )
    for tail_cell, head_cell, *_ in (found - wanted) + (wanted - found):
        raise BrokenLayout(f"the lanes from {vertices[tail_cell]} to {vertices[head_cell]} differ")
    used = len(vertices) + sum(len(lane) - 2 for lane in lanes) // 2
    if len(lanes) != 2 * len(graph.edges) or used != sum(len(r) - r.count("#") for r in rows):
        raise BrokenLayout("some cars belong to no edge")
