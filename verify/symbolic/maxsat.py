"""Shortest plays by MaxSAT on parallel steps.

Find the least horizon that holds a plan, and minimise its moves there, getting c. Steps may be
idle, so a horizon of c - 1 holds every shorter plan: minimising once more there settles it.

The minimiser is OLL, the algorithm of RC2. It is written out here so that it can share one
solver between horizons, report bounds as they rise, and stop at a bound that is already met.
"""

from collections.abc import Generator, Iterator

from encoders.counting import Count
from encoders.system import System
from encoders.unrolling import Formula, Unrolling
from verify.symbolic.findings import Finding
from verify.symbolic.solver import Solver, check_lemmas


def run(system: System, max_moves: int | None) -> Iterator[Finding]:
    check_lemmas(system)
    solver = Solver()
    play = Unrolling(system, Formula(solver.add))
    while not solver.solve([bad := play.bad()]):
        yield Finding(play.horizon + 1)
        if play.horizon == max_moves:
            return
        play.extend()
    floor, best = play.horizon, play.read(solver.model())
    yield Finding(floor, best)
    while True:
        too_many = len(best[1]) if max_moves is None else min(len(best[1]), max_moves + 1)
        complete = play.horizon >= too_many - 1
        if floor >= too_many:
            return
        if (yield from _minimise(solver, play, bad, too_many, complete)):
            best = play.read(solver.model())
            yield Finding(len(best[1]) if complete else floor, best)
            too_many = len(best[1])
        if complete:
            return
        while play.horizon < too_many - 1:
            play.extend()
        bad = play.bad()


def _minimise(
    solver: Solver, play: Unrolling, bad: int, too_many: int, complete: bool
) -> Generator[Finding, None, bool]:
    """Whether the horizon holds a plan of fewer than `too_many` moves; the model is the best one.

    Each soft literal says that some count has reached some number, and costs one. A core pays
    for one of its literals, and what more of them would cost becomes a new count.
    """
    soft: dict[int, tuple[Count, int]] = {}

    def charge(count: Count, number: int) -> None:
        if number <= len(count.inputs):
            soft[count.at_least(number)] = count, number

    for literals in play.costs():
        charge(Count(play.formula, literals), 1)
    cost, cores = 0, list[list[int]]()
    while cost < too_many:
        if not solver.solve([bad, *(-literal for literal in soft)]):
            core = _shrink(solver, bad)
            cores.append(core)
            for literal in core:
                count, number = soft.pop(literal)
                charge(count, number + 1)
            cost += 1
            if complete:
                yield Finding(cost)
        elif cores:
            # Relaxing cores only when no disjoint one is left keeps them small.
            for core in cores:
                charge(Count(play.formula, core), 2)
            cores.clear()
        else:
            return True
    return False


def _shrink(solver: Solver, bad: int) -> list[int]:
    core = [-literal for literal in solver.core() if literal != bad]
    for literal in list(core):
        rest = [other for other in core if other != literal]
        if rest and literal in core and not solver.solve([bad, *(-other for other in rest)]):
            core = [-other for other in solver.core() if other != bad]
    return core
