"""A second opinion from OR-Tools' CP-SAT, on a horizon that doubles.

Its presolve has been reported to call a feasible model infeasible (OR-Tools issue 5274), so a
SAT solver confirms each lower bound before it is passed on.
"""

from collections.abc import Iterator

from encoders.cp_sat import cp_model
from encoders.system import System
from encoders.unrolling import Formula, Unrolling
from verify.answers import EngineError
from verify.engines.symbolic import bmc
from verify.engines.symbolic.solver import Report


def run(system: System, max_moves: int | None) -> Iterator[Report]:
    confirmations, confirmed, horizon = bmc.run(system, None), 0, 4
    while True:
        horizon = horizon if max_moves is None else min(horizon, max_moves)
        play = shortest_within(system, horizon)
        claimed = horizon + 1 if play is None else len(play[1])
        yield Report(confirmed, play)
        while confirmed < claimed:
            report = next(confirmations)
            if report.play is not None:
                raise EngineError(f"CP-SAT missed a play of {report.lower_bound} moves")
            yield Report(confirmed := report.lower_bound)
        if play is not None or horizon == max_moves:
            return
        horizon *= 2


def shortest_within(system: System, horizon: int) -> tuple[list[int], list[str]] | None:
    from ortools.sat.python.cp_model import INFEASIBLE, OPTIMAL, CpSolver

    formula = Formula()
    play = Unrolling(system, formula)
    busy = [formula.variable() for _ in range(horizon)]
    for time, flag in enumerate(busy):
        actions = play.extend()
        formula.extend([[-flag, *actions], *([-action, flag] for action in actions)])
        if time:
            formula.add([-flag, busy[time - 1]])
    formula.add([play.bad()])

    solver = CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.catch_sigint_signal = False
    solver.parameters.linearization_level = 0
    solver.parameters.cp_model_presolve = False
    status = solver.solve(cp_model(formula, busy))
    if status == INFEASIBLE:
        return None
    if status != OPTIMAL:
        raise EngineError(f"CP-SAT stopped with {solver.status_name(status)}")
    values = solver.response_proto.solution
    return play.read([v if value else -v for v, value in enumerate(values, 1)])
