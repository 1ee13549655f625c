"""A straight lane would have no direction, so each gets two turns, by a step sideways."""

from random import Random

import networkx as nx

from gadgetcheck.reduction.layout.compaction import Drawing, transposed
from gadgetcheck.reduction.layout.goal import GoalRow
from puzzles.families.subway import Subway

# Leaves room for a step half way along a lane, and for the goal row before it.
SCALE = 8


def with_jogs(drawing: Drawing, random: Random) -> Drawing:
    drawing = {lane: [(SCALE * r, SCALE * c) for r, c in path] for lane, path in drawing.items()}
    for _ in range(2):
        drawing = transposed(_staggered(drawing, random))
    return drawing


def _staggered(drawing: Drawing, random: Random) -> Drawing:
    """Lower every other vertex of each horizontal run, so that the steps never add up."""
    straight = (p for p in drawing.values() if len(p) == 2 and p[0][0] == p[1][0])
    lowered = set()
    for run in nx.connected_components(nx.Graph([(start, end) for start, end in straight])):
        lowered |= set(sorted(run)[random.randrange(2) :: 2])
    staggered = {}
    for lane, path in drawing.items():
        path = list(path)
        if len(path) == 2 and path[0][0] == path[1][0]:
            path[1:1] = [(path[0][0], (path[0][1] + path[1][1]) // 2)] * 2
        for end, corner in ((0, 1), (-1, -2)):
            if path[end] in lowered:
                for index in (end, corner) if path[end][0] == path[corner][0] else (end,):
                    path[index] = path[index][0] + 1, path[index][1]
        staggered[lane] = path
    return staggered


def with_goal_row(drawing: Drawing, graph: Subway, row: GoalRow) -> Drawing:
    """Spread the goal's one node over three cells."""
    drawing, cells = dict(drawing), {}
    for offset, (vertex, lane) in enumerate(zip(row.vertices, row.lanes, strict=True)):
        way = 1 if graph.edges[lane].tail == vertex else -1
        start, corner, *rest = drawing[lane][::way]
        cells[vertex] = start[0], start[1] + offset
        corner = (corner[0], cells[vertex][1]) if corner[1] == start[1] else corner
        drawing[lane] = [cells[vertex], corner, *rest][::way]
    return drawing | {link: [cells[end] for end in graph.edges[link][:2]] for link in row.links}
