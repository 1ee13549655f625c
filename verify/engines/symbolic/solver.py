"""What the symbolic engines share: the SAT solver, their reports, and checks by a fresh solver."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import pysolvers

from encoders.obligations import induction
from encoders.system import Clause, System
from encoders.unrolling import Formula
from verify.answers import EngineError


class Report(NamedTuple):
    """What an engine has found so far. No play shorter than `lower_bound` is bad.

    `play` is a start's literals and a bad play.
    `invariant` is inductive and excludes every bad state, and a fresh solver has confirmed that.
    """

    lower_bound: int = 0
    play: tuple[list[int], list[str]] | None = None
    invariant: Sequence[Clause] | None = None


class Solver:
    """Glucose 4.2, through python-sat's C module.

    Its Python wrappers would double our start-up and cost more than most calls of IC3. Engines
    run in a process that is killed to stop them, so the solver is told to leave signals alone.
    """

    def __init__(self, clauses: Iterable[Clause] = (), size: int = 0) -> None:
        """A model has at least `size` variables, even if no clause mentions them."""
        self._handle = pysolvers.glucose421_new()
        self.add = partial(pysolvers.glucose421_add_cl, self._handle)
        for clause in clauses:
            self.add(clause)
        if size:
            self.add([size, -size])

    def __del__(self) -> None:
        pysolvers.glucose421_del(self._handle)

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        """Glucose can crash on an assumption that is given twice, so none is."""
        return bool(pysolvers.glucose421_solve(self._handle, [*dict.fromkeys(assumptions)], 0))

    def model(self) -> list[int]:
        return pysolvers.glucose421_model(self._handle) or []

    def core(self) -> list[int]:
        """After a failure, assumptions that are enough to cause it."""
        return pysolvers.glucose421_core(self._handle) or []


def unmet(obligations: Mapping[str, Formula]) -> str | None:
    """The name of the first obligation whose formula has a model."""
    return next((name for name, formula in obligations.items() if _has_model(formula)), None)


def _has_model(formula: Formula) -> bool:
    """Each case is easy alone, but a solver that is given them all at once flits among them."""
    solver = Solver(formula.clauses)
    for case in formula.cases:
        if solver.solve([case]):
            return True
        solver.add([-case])
    return solver.solve()


def check_invariants(system: System, known: Sequence[Clause] = ()) -> None:
    checked = set(map(tuple, known))
    rest = [clause for clause in system.invariants if tuple(clause) not in checked]
    if name := unmet(induction(system, rest, known)):
        raise EngineError(f"the encoder's invariants fail {name}")


def check_lemmas(system: System) -> None:
    """A false lemma would hide plays from a bounded search, so none is used unchecked."""
    if system.lemmas:
        check_invariants(system)
