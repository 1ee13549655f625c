"""Reachable states, found one at a time by SAT. They only guide IC3: no verdict rests on them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from encoders.system import System, then
from verify.engines.symbolic.solver import Solver

MOST_STARTS = 64
MOST_SAMPLES = 5000


class Samples:
    """`having[literal]` has bit n set if sample n has the literal. The starts come first."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.having: dict[int, int] = defaultdict(int)
        self.states: list[list[int]] = []
        self.expanded = 0
        self._differs = {s * x: -s * then(x) for x in system.basis for s in (1, -1)}
        self._places = [(x, then(x) - 1) for x in system.atoms]
        starts = Solver([*system.start.clauses, *system.invariants], system.size)
        while (more := starts.solve()) and len(self.states) < MOST_STARTS:
            model = starts.model()
            state = self._keep([model[latch - 1] for latch in system.atoms])
            starts.add([-literal for literal in state])
        self.starts = (1 << len(self.states)) - 1
        self.has_all_starts = not more

    def _keep(self, state: list[int]) -> list[int]:
        having, bit = self.having, 1 << len(self.states)
        for literal in state:
            having[literal] |= bit
        self.states.append(state)
        return state

    @cached_property
    def stepper(self) -> Solver:
        """Its steps lead only to states that are not yet samples."""
        system = self.system
        new = map(self._not_again, self.states)
        return Solver([*system.step.clauses, *system.invariants, *new], system.size)

    def _not_again(self, state: list[int]) -> list[int]:
        return list(filter(None, map(self._differs.get, state)))

    def grow(self, queries: int) -> bool:
        """Whether these queries found the last of the reachable states."""
        for _ in range(queries if self.has_all_starts else 0):
            if self.expanded == len(self.states) or len(self.states) >= MOST_SAMPLES:
                break
            if self.stepper.solve(self.states[self.expanded]):
                model = self.stepper.model()
                state = [x if model[place] > 0 else -x for x, place in self._places]
                self.stepper.add(self._not_again(self._keep(state)))
            else:
                self.expanded += 1
                if self.expanded == len(self.states):
                    return True
        return False

    def least_missing(self, state: list[int]) -> list[int]:
        """Few of the state's literals that no sample has together. No sample may be the state."""
        left, cube = self.within(()), []
        while left:
            cube.append(best := min(state, key=lambda x: (left & self.having[x]).bit_count()))
            left &= self.having[best]
        for literal in list(cube):
            if not self.within(other for other in cube if other != literal):
                cube.remove(literal)
        return cube

    def within(self, cube: Iterable[int]) -> int:
        """The samples in the cube, as bits."""
        bits, having = (1 << len(self.states)) - 1, self.having
        for literal in cube:
            bits &= having[literal]
        return bits
