"""Shortest plays by MaxSAT on parallel steps.

Find the least horizon that holds a plan, and minimise its moves there, getting c. Steps may be
idle, so a horizon of c - 1 holds every shorter plan: minimising once more there settles it.
"""

from collections.abc import Iterator

from encoders.system import System
from encoders.unrolling import Formula, Unrolling
from verify.engines.symbolic.minimising import Minimiser
from verify.engines.symbolic.solver import Report, Solver, check_lemmas


def run(system: System, max_moves: int | None) -> Iterator[Report]:
    check_lemmas(system)
    solver = Solver()
    play = Unrolling(system, Formula(solver.add))
    while not solver.solve([bad := play.bad()]):
        yield Report(play.horizon + 1)
        if play.horizon == max_moves:
            return
        play.extend()
    floor, best = play.horizon, play.read(solver.model())
    yield Report(floor, best)
    while True:
        too_many = len(best[1]) if max_moves is None else min(len(best[1]), max_moves + 1)
        complete = play.horizon >= too_many - 1
        if floor >= too_many:
            return
        minimiser = Minimiser(solver, play.formula, [bad])
        for literals in play.costs():
            minimiser.charge_for(literals)
        yield from (Report(cost) for cost in minimiser.below(too_many) if complete)
        if minimiser.cost < too_many:
            best = play.read(solver.model())
            yield Report(len(best[1]) if complete else floor, best)
            too_many = len(best[1])
        if complete:
            return
        while play.horizon < too_many - 1:
            play.extend()
        bad = play.bad()
