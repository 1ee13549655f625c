"""Conditions as lists of cubes. A cube allows some values of each cell that it names."""

from collections.abc import Iterable, Mapping, Sequence

from puzzles.model.conditions import Condition, Is, Not, OneOf, State, equals
from verify.answers import Stopped
from verify.engines.compose.walker import Marks

Cube = Mapping[int, frozenset[int]]
MOST_CUBES = 20_000


class Cubes:
    """`domains` has every value of each cell."""

    def __init__(self, domains: Sequence[frozenset[int]], marks: Marks) -> None:
        self.domains, self.marks = domains, marks

    def walker_in(self, cube: Cube) -> set[int]:
        """The places in which the cube needs the lone bubble or agent."""
        return {cell for cell, values in cube.items() if values == {self.marks.get(cell)}}

    def _allowed(self, cube: Cube, cell: int) -> frozenset[int]:
        """The walker is in one place, so a move need not ask whether it is in another."""
        values = cube.get(cell, self.domains[cell])
        if cell in self.marks and self.walker_in(cube) - {cell}:
            return values - {self.marks[cell]}
        return values

    def where(self, cubes: Iterable[Cube], condition: Condition, true: bool = True) -> list[Cube]:
        """The parts of these cubes in which the condition is true, or else false."""
        found: list[Cube] = []
        for cube in cubes:
            found += self._within(cube, condition, true)
            if len(found) > MOST_CUBES:
                raise Stopped("a condition has too many cases to be composed")
        return found

    def _within(self, cube: Cube, condition: Condition, true: bool) -> list[Cube]:
        if isinstance(condition, Not):
            return self._within(cube, condition.part, not true)
        if isinstance(condition, Is):
            cell, values = condition
            allowed = self._allowed(cube, cell)
            kept = frozenset(value for value in allowed if (value in values) == true)
            return [] if not kept else [cube] if kept == allowed else [{**cube, cell: kept}]
        if isinstance(condition, OneOf):
            return self._states(cube, sorted(condition.states), true)
        if condition.every == true:
            cubes = [cube]
            for part in condition.parts:
                cubes = self.where(cubes, part, true)
            return cubes
        cubes = [case for part in condition.parts for case in self._within(cube, part, true)]
        return [cube] if cube in cubes else cubes

    def _states(self, cube: Cube, states: Sequence[State], true: bool) -> list[Cube]:
        """Split on one cell after another, for as long as some of the states still fit."""
        outside: list[Cube] = []
        fitting = [(cube, states)] if states else []
        for cell in range(len(states[0]) if states else 0):
            before, fitting = fitting, []
            for case, left in before:
                taken = sorted({state[cell] for state in left})
                if not true:
                    outside += self._within(case, equals(cell, *taken), False)
                for value in taken:
                    alike = [state for state in left if state[cell] == value]
                    fitting += [(c, alike) for c in self._within(case, Is(cell, (value,)), True)]
            if len(outside) + len(fitting) > MOST_CUBES:
                raise Stopped("a condition has too many cases to be composed")
        if true:
            return [case for case, _ in fitting]
        return outside if states else [cube]
