"""The three vertices that become adjacent cells at the board's left edge.

A car moves one cell and does not follow its token, so the special token's way to its target cannot
be a lane. Without lanes those two edges lose their direction, and that must change nothing.
"""

from typing import NamedTuple

from puzzles.errors import InputError
from puzzles.families.subway import Subway
from puzzles.model.conditions import holds


class GoalRow(NamedTuple):
    """`lanes` are the numbers of the other edges at the three vertices, in the same order."""

    vertices: tuple[str, str, str]
    lanes: tuple[int, ...]
    links: tuple[int, int]
    colour: str


def goal_row(graph: Subway) -> GoalRow:
    """Target, middle and special vertex, which must be wired as in the win gadget."""
    target, special = str(graph.target), str(graph.special)
    colour = graph.tokens[special]
    along = {frozenset(e[:2]): i for i, e in enumerate(graph.edges) if e.colour == colour}
    for middle in graph.vertices:
        first, second = (along.get(frozenset((middle, end))) for end in (target, special))
        if first is not None and second is not None and first != second:
            row = target, middle, special
            others = [(i, e) for i, e in enumerate(graph.edges) if i not in (first, second)]
            lanes = [(v, e.colour == colour, i) for v in row for i, e in others if v in e[:2]]
            wired = [lane[:2] for lane in lanes] == [(v, v == special) for v in row]
            if wired and len(numbers := dict.fromkeys(lane[2] for lane in lanes)) == len(row):
                found = GoalRow(row, tuple(numbers), (first, second), colour)
                _refuse_if_direction_matters(graph, found)
                return found
    raise InputError(
        f"the goal is not wired as in the win gadget: two {colour} edges must lead from {special} "
        f"to {target}; {special} must have one more {colour} edge, and the two vertices after it "
        "one edge of the other colour each"
    )


def _refuse_if_direction_matters(graph: Subway, row: GoalRow) -> None:
    """Until the win, whatever the rest does, the token stays in the row and no arrow is needed."""
    lanes = []
    for vertex, number in zip(row.vertices, row.lanes, strict=True):
        edge, door = graph.edges[number], f"beyond {vertex}"
        lanes.append(edge._replace(head=door) if edge.tail == vertex else edge._replace(tail=door))
    directed, loose = (
        Subway(
            [*lanes, *(graph.edges[i]._replace(directed=kept) for i in row.links)],
            {vertex: graph.tokens[vertex] for vertex in row.vertices if vertex in graph.tokens},
            oriented=True,
            special=graph.special,
            target=graph.target,
            doors=[f"beyond {vertex}" for vertex in row.vertices],
        )
        for kept in (True, False)
    )
    escaped = directed.atoms()["special(place)"]("outside")
    pending = [(directed.start, loose.start)]
    for state, twin in pending:
        ours, theirs = dict(directed.successors(state)), dict(loose.successors(twin))
        if ours.keys() != theirs.keys() or holds(escaped, state):
            raise InputError(
                f"on a board the edges between {', '.join(row.vertices)} have no direction and the "
                "special car cannot leave them, which would change this puzzle; arrange their "
                "tokens and arrows as in the win gadget"
            )
        steps = ((ours[move], theirs[move]) for move in ours if not directed.won(ours[move]))
        pending += [step for step in steps if step not in pending]
