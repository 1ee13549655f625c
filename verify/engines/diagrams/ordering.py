"""The order of a diagram's cells. A poor one costs time, and never changes an answer."""

from collections.abc import Sequence
from itertools import accumulate

from puzzles.model.puzzle import Move, Puzzle
from verify.automata import explore

ROUNDS = 30
# For each cell, itself and those that a step needs or sets together with it.
Ties = list[list[int]]


def ties_of(puzzle: Puzzle, steps: Sequence[Move]) -> Ties:
    near = [{cell} for cell in range(len(puzzle.start))]
    onward = (s for stage in {step.stage for step in steps} - {0} for s in puzzle.steps_from(stage))
    for step in (*steps, *onward):
        for cell, _ in step.sets:
            for other, _ in (*step.needs, *step.sets):
                near[cell].add(other)
                near[other].add(cell)
    return [sorted(each, key=lambda cell: len(near[cell])) for each in near]


def ordered(ties: Ties) -> dict[int, int]:
    """Each cell and its place: breadth first from a far end, then to the middle of its ties."""

    def outward(first: int) -> Sequence[int]:
        return explore(lambda cell: enumerate(ties[cell]), [first]).nodes

    places: dict[int, int] = {}
    for cell in (cell for cell in range(len(ties)) if cell not in places):
        places |= {c: n for n, c in enumerate(outward(outward(cell)[-1]), len(places))}
    for _ in range(ROUNDS):
        middles = {c: sum(map(places.__getitem__, ties[c])) / len(ties[c]) for c in places}
        places = {cell: n for n, cell in enumerate(sorted(places, key=middles.__getitem__))}
    return places


def width(ties: Ties) -> int:
    """The most cells before any place that are tied to one after it."""
    places, changes = ordered(ties), [1] * len(ties)
    for each in ties:
        changes[max(map(places.__getitem__, each))] -= 1
    return max(accumulate(changes), default=0)
