"""Widens one predecessor that IC3 has found to a cube of states that could all take its step."""

from collections.abc import Iterable, Sequence

from encoders.system import YES, Clause, Section, System, then
from encoders.unrolling import Formula
from verify.engines.symbolic.solver import Solver

QUERIES_PER_SOLVER = 500


class Lifter:
    """Fixing a step's choices makes it a function of the state. A core then says which latches
    it takes for the step to be legal, and to end in the target.

    A latch that the step has no definition for is chosen as "changes" or "stays", so that the
    same choice applies to other states.
    """

    def __init__(self, system: System) -> None:
        step = system.step
        self.formula = formula = Formula(size=system.size)
        formula.extend([[YES], *system.invariants])
        _define(formula, step)
        _define(formula, system.observe)
        self.choices = [variable for variable in step.own if variable not in step.definitions]
        self.changes = {}
        for latch in system.atoms:
            if then(latch) not in step.definitions:
                self.changes[latch] = change = formula.variable()
                for a, b in ((latch, then(latch)), (-latch, -then(latch))):
                    formula.extend([[-a, -b, -change], [-a, b, change]])
        self.illegal = formula.variable()
        formula.violate_one([*step.checks, [self.illegal]])
        self.bad = system.bad
        self.queries = QUERIES_PER_SOLVER

    def bad_cube(self, state: Sequence[int]) -> list[int]:
        return self._core([-self.illegal], state, [-self.bad])

    def predecessor(
        self, model: Sequence[int], state: Sequence[int], target: Iterable[int]
    ) -> list[int]:
        fixed = [model[choice - 1] for choice in self.choices]
        for latch, change in self.changes.items():
            fixed.append(change if (model[latch - 1] > 0) != (model[latch] > 0) else -change)
        return self._core(fixed, state, [self.illegal, *(-then(x) for x in target)])

    def _core(self, fixed: list[int], state: Sequence[int], failure: Clause) -> list[int]:
        if self.queries == QUERIES_PER_SOLVER:
            self.solver, self.queries = Solver(self.formula.clauses), 0
        self.queries += 1
        fails = self.formula.size + self.queries
        self.solver.add([-fails, *failure])
        if self.solver.solve([fails, *fixed, *state]):
            return list(state)
        needed = set(self.solver.core())
        self.solver.add([-fails])
        return [literal for literal in state if literal in needed]


def _define(formula: Formula, part: Section) -> None:
    for variable, terms in part.definitions.items():
        products = []
        for term in terms:
            product = term[0] if len(term) == 1 else formula.variable()
            if len(term) != 1:
                formula.extend([[product, *(-x for x in term)], *([-product, x] for x in term)])
            products.append(product)
        formula.extend([[-variable, *products], *([variable, -product] for product in products)])
