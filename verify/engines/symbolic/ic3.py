"""IC3, or property-directed reachability (Bradley 2011; Een, Mishchenko and Brayton 2011).

Frame k over-approximates the states within k moves of a start. Each is kept as the cubes that it
is the last frame to exclude. The system's invariants strengthen every frame; those that are
needed stay in the final invariant, so the final check covers them too.

Gadgets have few states but long plays, which is the worst case for frames. So reachable states
are sampled on the side, and if they run out, the invariant is finished without frames.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from encoders.obligations import unreachability
from encoders.system import Clause, System, then
from verify.answers import EngineError
from verify.engines.symbolic.lifting import Lifter
from verify.engines.symbolic.pruning import needed_part
from verify.engines.symbolic.sampling import Samples
from verify.engines.symbolic.solver import Report, Solver, check_invariants, unmet

Cube = frozenset[int]
# Each query leaves a dead variable behind, which slows the solver until it is rebuilt.
QUERIES_PER_SOLVER = 300
# Sampling gets about as much time as the lemmas took, once they show that the proof is no easy one.
SAMPLING_PER_LEMMA = 60
LEMMAS_BEFORE_SAMPLING = 12
FEW_LEMMAS, FEW_FRAMES = 30, 4


class Obligation(NamedTuple):
    """From each state of `cube`, `moves` lead into `successor`, and in the end to a bad state."""

    cube: Cube
    moves: list[str]
    successor: "Obligation | None"


def run(system: System, max_moves: int | None) -> Iterator[Report]:
    assert not system.parallel
    return _checked(system, Ic3(system).run(max_moves))


def _checked(system: System, findings: Iterator[Report]) -> Iterator[Report]:
    """Bounds rest on the system's invariants. A quick proof has no use for bounds, or for most of
    those invariants, so the first few bounds wait and the check waits with them.
    """
    trusted, waiting = False, None
    for report in findings:
        if (invariant := report.invariant) is not None:
            if len(invariant) - len(system.invariants) <= FEW_LEMMAS:
                invariant = needed_part(system, invariant)
            if name := unmet(unreachability(system, invariant)):
                raise EngineError(f"IC3's invariant fails {name}")
            yield Report(invariant=invariant)
            return
        waiting = report
        if not trusted and report.lower_bound > FEW_FRAMES:
            check_invariants(system)
            trusted = True
        if trusted:
            yield report
    if not trusted and waiting is not None:
        check_invariants(system)
        yield waiting


class Ic3:
    def __init__(self, system: System) -> None:
        self.system, self.size = system, system.size
        self.starts = Solver([*system.start.clauses, *system.invariants], self.size)
        self.lifter, self.samples = Lifter(system), Samples(system)
        self.learnt = -LEMMAS_BEFORE_SAMPLING
        self.frames: list[set[Cube]] = [set()]
        self.solvers: dict[int, Solver] = {}
        self.spent: Counter[int] = Counter()
        self.later = {s * x: s * then(x) for x in system.atoms for s in (1, -1)}
        self.activity = dict.fromkeys(self.later, 0)

    def run(self, max_moves: int | None) -> Iterator[Report]:
        while True:
            depth = len(self.frames) - 1
            while self.solver(depth).solve([self.system.bad]):
                bad = self.lifter.bad_cube(self.state(self.solvers[depth].model()))
                if origin := self.block(Obligation(frozenset(bad), [], None), depth):
                    yield Report(depth, (self.start_in(origin.cube) or [], _moves(origin)))
                    return
            yield Report(depth + 1)
            self.frames.append(set())
            if (invariant := self.converged()) is not None:
                yield Report(depth + 1, invariant=invariant)
                return
            if depth == max_moves:
                return

    def solver(self, level: int) -> Solver:
        if level not in self.solvers or self.spent[level] >= QUERIES_PER_SOLVER:
            system = self.system
            frame = self.clauses(level) if level else system.start.clauses
            always = *system.step.clauses, *system.observe.clauses, *system.invariants
            self.solvers[level], self.spent[level] = Solver([*always, *frame], self.size), 0
        return self.solvers[level]

    def clauses(self, level: int) -> list[Clause]:
        cubes = (cube for frame in self.frames[level:] for cube in frame)
        return [sorted((-x for x in cube), key=abs) for cube in cubes]

    def state(self, model: list[int]) -> list[int]:
        """The model's state, less false literals that the others imply, most active first."""
        literals = (model[latch - 1] for latch in self.system.atoms)
        kept = [x for x in literals if -x not in self.system.derived]
        return sorted(kept, key=self.activity.__getitem__, reverse=True)

    def start_in(self, cube: Collection[int]) -> list[int] | None:
        if not self.samples.has_all_starts:
            return self.starts.model() if self.starts.solve(list(cube)) else None
        found = self.samples.within(cube) & self.samples.starts
        return self.samples.states[found.bit_length() - 1] if found else None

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
        while (lost := self.start_in(part)) is not None:
            true = set(lost)
            part.append(next(x for x in literals if x not in true))
        return frozenset(part)

    def block(self, bad: Obligation, depth: int) -> Obligation | None:
        """Exclude the cube from frame `depth`, or return one with a start that leads to it."""
        obligation: Obligation | None = bad
        level = depth
        while obligation is not None and level > 0:
            if (part := self.blocked(obligation.cube, level)) is None:
                model = self.solvers[level - 1].model()
                moves = self.system.labels(set(model).__contains__)
                cube = self.lifter.predecessor(model, self.state(model), obligation.cube)
                obligation, level = Obligation(frozenset(cube), moves, obligation), level - 1
            else:
                self.learn(self.generalise(part, level), level)
                self.learnt += 1
                obligation, level = obligation.successor, level + 1
        return obligation

    def generalise(self, cube: Cube, level: int) -> Cube:
        for literal in sorted(cube, key=self.activity.__getitem__):
            if literal in cube and self.start_in(smaller := cube - {literal}) is None:
                cube = self.blocked(smaller, level) or cube
        return cube

    def learn(self, cube: Cube, level: int) -> None:
        while level + 1 < len(self.frames) and (part := self.blocked(cube, level + 1)) is not None:
            cube, level = part, level + 1
        for literal in cube:
            self.activity[literal] += 1
        self.exclude(cube, level, 1)

    def exclude(self, cube: Cube, level: int, lowest: int) -> None:
        clause = [-x for x in cube]
        for below in range(lowest, level + 1):
            self.frames[below] -= {other for other in self.frames[below] if cube <= other}
            if below in self.solvers:
                self.solvers[below].add(clause)
        self.frames[level].add(cube)

    def converged(self) -> list[Clause] | None:
        if self.learnt > 0:
            if self.samples.grow(SAMPLING_PER_LEMMA * self.learnt) and (invariant := self.close()):
                return invariant
            self.learnt = 0
        return self.propagate()

    def close(self) -> list[Clause] | None:
        """With every reachable state sampled, a cube that misses them all needs no frame.

        Work back from the bad states, excluding each predecessor by such a cube, made minimal.
        """
        system, samples = self.system, self.samples
        solver = Solver(
            [*system.step.clauses, *system.observe.clauses, *system.invariants], self.size
        )
        cubes: list[list[int]] = []
        for target in chain([None], cubes):
            entry = [system.bad] if target is None else [self.later[x] for x in target]
            while solver.solve(entry):
                state = self.state(solver.model())
                if samples.within(state):
                    return None
                cubes.append(cube := samples.least_missing(state))
                solver.add([-x for x in cube])
                for literal in cube:
                    self.activity[literal] += 1
        return [*system.invariants, *(sorted((-x for x in cube), key=abs) for cube in cubes)]

    def propagate(self) -> list[Clause] | None:
        """Move cubes to later frames. If one is left with none of its own, it is inductive."""
        for level in range(1, len(self.frames) - 1):
            for cube in list(self.frames[level]):
                entry = [self.later[x] for x in cube]
                if cube in self.frames[level] and not self.solver(level).solve(entry):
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
