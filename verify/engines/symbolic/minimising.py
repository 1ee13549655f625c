"""The fewest true literals among some groups, by OLL, the algorithm of RC2.

It is written out here so that it can share one solver between horizons, take new clauses and costs
between rounds, report bounds as they rise, and stop at a bound that is already met.
"""

from collections.abc import Iterator, Sequence

from encoders.counting import Count
from encoders.unrolling import Formula
from verify.engines.symbolic.solver import Solver


class Minimiser:
    """No model in which the literals `hard` hold costs less than `cost`.

    Each soft literal says that some count has reached some number, and costs one. A core pays
    for one of its literals, and what more of them would cost becomes a new count.
    """

    def __init__(self, solver: Solver, formula: Formula, hard: Sequence[int] = ()) -> None:
        self.solver, self.formula, self.hard, self.cost = solver, formula, hard, 0
        self._soft: dict[int, tuple[Count, int]] = {}

    def charge_for(self, literals: Sequence[int], number: int = 1) -> None:
        self._charge(Count(self.formula, literals), number)

    def _charge(self, count: Count, number: int) -> None:
        if number <= len(count.inputs):
            self._soft[count.at_least(number)] = count, number

    def below(self, too_many: int) -> Iterator[int]:
        """Raise `cost` until it is `too_many`, or until the solver has a model of that cost."""
        cores: list[list[int]] = []
        while self.cost < too_many:
            if not self._can_avoid(list(self._soft)):
                cores.append(core := self._small_core())
                for literal in core:
                    count, number = self._soft.pop(literal)
                    self._charge(count, number + 1)
                self.cost = self.cost + 1 if core else too_many  # Without one, there is no model.
                yield self.cost
            elif cores:
                # Relaxing cores only when no disjoint one is left keeps them small.
                for core in cores:
                    self.charge_for(core, 2)
                cores.clear()
            else:
                return

    def _can_avoid(self, literals: Sequence[int]) -> bool:
        return self.solver.solve([*self.hard, *(-literal for literal in literals)])

    def _core(self) -> list[int]:
        return [-literal for literal in self.solver.core() if literal not in self.hard]

    def _small_core(self) -> list[int]:
        core = self._core()
        for literal in list(core):
            rest = [other for other in core if other != literal]
            if rest and literal in core and not self._can_avoid(rest):
                core = self._core()
        return core
