"""Bounded model checking: one incremental solver, and a horizon that rises by one move."""

from collections.abc import Iterator
from itertools import count

from encoders.system import System
from encoders.unrolling import Formula, Unrolling
from verify.engines.symbolic.solver import Report, Solver, check_lemmas


def run(system: System, max_moves: int | None) -> Iterator[Report]:
    assert not system.parallel
    check_lemmas(system)
    solver = Solver()
    play = Unrolling(system, Formula(solver.add))
    for length in count():
        bad = play.bad()
        if solver.solve([bad]):
            yield Report(length, play.read(solver.model()))
            return
        yield Report(length + 1)
        if length == max_moves:
            return
        solver.add([-bad])
        solver.add(play.extend())
