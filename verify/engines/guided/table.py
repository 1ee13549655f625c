"""A goal and a table of steps, as what they do to single cells."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from puzzles.model.conditions import Condition, Is, Join, Not
from puzzles.model.puzzle import Move, Puzzle


class Change(NamedTuple):
    """A step sets the cell to `new`, from one of `olds`."""

    cell: int
    olds: list[int]
    new: int


class Step(NamedTuple):
    needs: tuple[Is, ...]
    changes: list[Change]

    def puts(self, value: int) -> list[int]:
        return [cell for cell, olds, new in self.changes if new == value and olds != [value]]

    def takes(self, value: int) -> list[int]:
        return [cell for cell, olds, new in self.changes if new != value and value in olds]


def demands(goal: Condition) -> Iterator[tuple[Is, bool]]:
    """Atoms that the goal needs to be true, or false. It may need more."""
    pending = [(goal, True)]
    for part, truth in pending:
        if isinstance(part, Is):
            yield part, truth
        elif isinstance(part, Not):
            pending.append((part.part, not truth))
        elif isinstance(part, Join) and part.every == truth:
            pending += ((each, truth) for each in part.parts)


class Table:
    """A move is one of `whole`, or one of `lifts` and then one of `drops`. Nothing is forced.

    `allowed` has the values that the goal leaves to each cell that it speaks of.
    """

    def __init__(self, puzzle: Puzzle, goal: Condition) -> None:
        assert not puzzle.forced
        self.puzzle, self.allowed = puzzle, dict[int, list[int]]()
        for (cell, values), truth in demands(goal):
            self.allowed[cell] = [v for v in self.left_to(cell) if (v in values) == truth]
        onward, stages = [*puzzle.steps], {0}
        for step in onward:
            if step.stage not in stages:
                stages.add(step.stage)
                onward += puzzle.steps_from(step.stage)
        self.whole = self._read(step for step in puzzle.steps if not step.stage)
        self.lifts = self._read(step for step in puzzle.steps if step.stage)
        self.drops = self._read(step for step in onward[len(puzzle.steps) :] if not step.stage)
        self.pieces = {value for value in self._asked_about() if self._is_conserved(value)}

    def left_to(self, cell: int) -> Iterable[int]:
        return self.allowed[cell] if cell in self.allowed else self.puzzle.values(cell)

    def _read(self, steps: Iterable[Move]) -> list[Step]:
        found = []
        for step in steps:
            after = dict(step.sets)
            olds = {cell: [*self.puzzle.values(cell)] for cell in after}
            for cell, values in step.needs:
                if cell in olds:
                    olds[cell] = [value for value in olds[cell] if value in values]
            if all(olds.values()):
                found.append(Step(step.needs, [Change(c, olds[c], after[c]) for c in after]))
        return found

    def _asked_about(self) -> set[int]:
        """The value that the goal wants in a cell or, if it leaves a choice, those that it bars."""
        values: set[int] = set()
        for cell, allowed in self.allowed.items():
            values.update(
                allowed if len(allowed) == 1 else {*self.puzzle.values(cell)} - {*allowed}
            )
        return values

    def _is_conserved(self, value: int) -> bool:
        """Whether every move leaves as many cells with this value as it found."""
        for step in (*self.whole, *self.lifts, *self.drops):
            if any(value in olds and len(olds) > 1 for _, olds, _ in step.changes):
                return False
        whole, lifts, drops = (
            {len(step.puts(value)) - len(step.takes(value)) for step in steps}
            for steps in (self.whole, self.lifts, self.drops)
        )
        return whole | {lift + drop for lift in lifts for drop in drops} <= {0}

    def homes(self, piece: int) -> set[int]:
        """The cells that can hold one of the `pieces` once the goal is met."""
        wanting = {cell for cell, allowed in self.allowed.items() if allowed == [piece]}
        if len(wanting) >= self.puzzle.start.count(piece):
            return wanting
        return {cell for cell in range(len(self.puzzle.start)) if piece in self.left_to(cell)}
