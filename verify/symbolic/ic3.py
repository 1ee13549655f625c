"""IC3, or property-directed reachability (Bradley 2011; Een, Mishchenko and Brayton 2011).

Frame k over-approximates the states within k moves of a start. Each is kept as the cubes that it
is the last frame to exclude. The system's invariants strengthen every frame; they are part of
the final invariant, so the final check covers them too.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from encoders.obligations import unreachability
from encoders.system import Clause, System, then
from verify.answers import EngineError
from verify.symbolic.findings import Finding
from verify.symbolic.solver import Solver, check_invariants, unmet

Cube = frozenset[int]
# Each query leaves a dead variable behind, which slows the solver until it is rebuilt.
QUERIES_PER_SOLVER = 300


class Obligation(NamedTuple):
    """A state from which `moves` lead on to `successor`, and in the end to a bad state."""

    state: list[int]
    moves: list[str]
    successor: "Obligation | None"


def run(system: System, max_moves: int | None) -> Iterator[Finding]:
    assert not system.parallel
    check_invariants(system)
    return Ic3(system).run(max_moves)


class Ic3:
    def __init__(self, system: System) -> None:
        self.system = system
        self.size = system.size
        self.basis = set(system.basis)
        self.starts = Solver([*system.start.clauses, *system.invariants, [self.size, -self.size]])
        self.frames: list[set[Cube]] = [set()]
        self.solvers: dict[int, Solver] = {}
        self.spent: Counter[int] = Counter()
        self.activity: Counter[int] = Counter()
        self.later = {s * x: s * then(x) for x in system.atoms for s in (1, -1)}

    def run(self, max_moves: int | None) -> Iterator[Finding]:
        while True:
            depth = len(self.frames) - 1
            while self.solver(depth).solve([self.system.bad]):
                if origin := self.block(Obligation(self.state(depth), [], None), depth):
                    yield Finding(depth, (origin.state, _moves(origin)))
                    return
            yield Finding(depth + 1)
            self.frames.append(set())
            if (invariant := self.propagate()) is not None:
                if name := unmet(unreachability(self.system, invariant)):
                    raise EngineError(f"IC3's invariant fails {name}")
                yield Finding(depth + 1, invariant=invariant)
                return
            if depth == max_moves:
                return

    def solver(self, level: int) -> Solver:
        if level not in self.solvers or self.spent[level] >= QUERIES_PER_SOLVER:
            system = self.system
            frame = self.clauses(level) if level else system.start.clauses
            self.solvers[level] = Solver(
                [*system.step.clauses, *system.observe.clauses, *system.invariants, *frame]
            )
            self.solvers[level].add([self.size, -self.size])
            self.spent[level] = 0
        return self.solvers[level]

    def clauses(self, level: int) -> list[Clause]:
        return [
            sorted((-x for x in cube), key=abs) for frame in self.frames[level:] for cube in frame
        ]

    def state(self, level: int) -> list[int]:
        model = self.solvers[level].model()
        return [model[latch - 1] for latch in self.system.atoms]

    def blocked(self, cube: Cube, level: int) -> Cube | None:
        """A part of the cube that no step from outside it, in the frame below, can enter."""
        solver = self.solver(level - 1)
        self.spent[level - 1] += 1
        outside = self.size + self.spent[level - 1]
        solver.add([-outside, *[-x for x in cube]])
        literals = sorted(cube, key=self.activity.__getitem__, reverse=True)
        entered = solver.solve([outside, *map(self.later.__getitem__, literals)])
        needed = () if entered else set(solver.core())
        solver.add([-outside])
        if entered:
            return None
        part = [x for x in literals if self.later[x] in needed]
        while self.starts.solve(part):
            start = set(self.starts.model())
            part.append(next(x for x in literals if x not in start))
        return frozenset(part)

    def block(self, bad: Obligation, depth: int) -> Obligation | None:
        """Exclude the state from frame `depth`, or return a start that leads to it."""
        obligation: Obligation | None = bad
        level = depth
        while obligation is not None:
            if level == 0:
                return obligation
            cube = frozenset(x for x in obligation.state if abs(x) in self.basis or x > 0)
            if (part := self.blocked(cube, level)) is None:
                true = set(self.solvers[level - 1].model())
                moves = self.system.labels(true.__contains__)
                obligation, level = Obligation(self.state(level - 1), moves, obligation), level - 1
            else:
                self.learn(self.generalise(part, level), level)
                obligation, level = obligation.successor, level + 1
        return None

    def generalise(self, cube: Cube, level: int) -> Cube:
        for literal in sorted(cube, key=self.activity.__getitem__):
            smaller = cube - {literal}
            if literal in cube and not self.starts.solve(list(smaller)):
                cube = self.blocked(smaller, level) or cube
        return cube

    def learn(self, cube: Cube, level: int) -> None:
        while level + 1 < len(self.frames) and (part := self.blocked(cube, level + 1)):
            cube, level = part, level + 1
        self.activity.update(cube)
        self.exclude(cube, level, 1)

    def exclude(self, cube: Cube, level: int, lowest: int) -> None:
        clause = [-x for x in cube]
        for below in range(lowest, level + 1):
            self.frames[below] -= {other for other in self.frames[below] if cube <= other}
            if below in self.solvers:
                self.solvers[below].add(clause)
        self.frames[level].add(cube)

    def propagate(self) -> list[Clause] | None:
        """Move cubes to later frames. If one is left with none of its own, it is inductive."""
        for level in range(1, len(self.frames) - 1):
            for cube in list(self.frames[level]):
                if cube in self.frames[level] and not self.solver(level).solve(
                    [self.later[x] for x in cube]
                ):
                    self.frames[level].remove(cube)
                    self.exclude(cube, level + 1, level + 1)
            if not self.frames[level]:
                return [*self.system.invariants, *self.clauses(level + 1)]
        return None


def _moves(obligation: Obligation | None) -> list[str]:
    moves = []
    while obligation is not None:
        moves += obligation.moves
        obligation = obligation.successor
    return moves
