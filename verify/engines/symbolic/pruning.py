"""Cuts an inductive invariant down to the clauses that its proof uses."""

from collections.abc import Sequence

from encoders.system import Clause, System, then
from verify.engines.symbolic.solver import Solver


def needed_part(system: System, invariant: Sequence[Clause]) -> list[Clause]:
    """The clauses that exclude the bad states, those that keep these true, and so on."""
    switches = dict(enumerate(invariant, system.size + 1))
    switched = [[-switch, *clause] for switch, clause in switches.items()]
    # The step rules out some illegal states by itself, and safety may not lean on that.
    observer, stepper = (
        Solver([*part.clauses, *switched]) for part in (system.observe, system.step)
    )
    needed: dict[int, Clause] = {}
    failures = [(observer, [system.bad])]
    for solver, failure in failures:
        if solver.solve([*needed, *failure]):
            if solver.solve([*needed, *switches, *failure]):
                return list(invariant)  # It is no invariant, as the final check will say.
            for switch in solver.core():
                if switch in switches and switch not in needed:
                    needed[switch] = switches[switch]
                    failures.append((stepper, [-then(x) for x in switches[switch]]))
    return list(needed.values())
