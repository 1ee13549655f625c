"""Shortest plays by MaxSAT on a relaxation, which learns from each plan that breaks the rules.

One solver and its cores serve all the rounds at a horizon, since a lesson only adds clauses. A
horizon of h holds every plan of up to h moves. Once the cost passes it, a longer one takes over,
with all the lessons so far.
"""

from collections.abc import Hashable, Iterable, Iterator
from time import monotonic

from encoders.relaxation import Relaxer
from encoders.system import YES
from encoders.unrolling import Formula
from verify.engines.symbolic.minimising import Minimiser
from verify.engines.symbolic.solver import Solver

FIRST_HORIZON = 6
# After this long a limit may be near, and it is worth finding some plan to show for the time.
SECONDS_WITHOUT_A_PLAN = 1
ANY_COST = 1 << 30
Bounds = tuple[int, list[str] | None]


class Relaxing:
    def __init__(self, relaxer: Relaxer) -> None:
        self.relaxer = relaxer
        self.lessons: dict[Hashable, None] = {}

    def run(self, max_moves: int | None) -> Iterator[Bounds]:
        """Each lower bound as it rises, and plans."""
        due: float | None = monotonic() + SECONDS_WITHOUT_A_PLAN
        for horizon in _horizons(ANY_COST if max_moves is None else max_moves):
            for cost, plan in self._cheapest(horizon, horizon + 1):
                yield cost, plan
                if plan is not None:
                    return
                if due is not None and monotonic() > due:
                    due = None
                    yield from self._any_plan(horizon)

    def _any_plan(self, longest: int) -> Iterator[Bounds]:
        """Many moves fit in a few steps, where they are much quicker to minimise."""
        for horizon in _horizons(longest // 2):
            for _, plan in Relaxing(self.relaxer)._cheapest(horizon, ANY_COST):
                if plan is not None:
                    yield 0, plan
                    return

    def _cheapest(self, horizon: int, too_many: int) -> Iterator[Bounds]:
        solver = Solver()
        formula = Formula(solver.add, size=YES)
        relaxed, minimiser = self.relaxer(formula, horizon), Minimiser(solver, formula)
        news: Iterable[Hashable] = list(self.lessons)
        while True:
            for lesson in news:
                relaxed.learn(lesson)
            while relaxed.costs:
                minimiser.charge_for(relaxed.costs.pop())
            yield from ((cost, None) for cost in minimiser.below(too_many))
            if minimiser.cost >= too_many:
                return
            true = set(solver.model()).__contains__
            if not (news := [each for each in relaxed.faults(true) if each not in self.lessons]):
                yield minimiser.cost, relaxed.plan(true)
                return
            self.lessons |= dict.fromkeys(news)


def _horizons(last: int) -> Iterator[int]:
    horizon = FIRST_HORIZON
    while horizon < last:
        yield horizon
        horizon += horizon // 2 + 1
    yield last
