from itertools import product

import pytest

from encoders.counting import at_most
from encoders.unrolling import Formula
from verify.engines.symbolic.solver import Solver


@pytest.mark.parametrize("groups", [[[1, 2, 3], [4], [5, 6]], [[1, 2, 3, 4, 5, 6]], [[1], [], [2]]])
@pytest.mark.parametrize("limit", range(7))
def test_at_most_allows_exactly_the_small_counts(groups, limit):
    formula, inputs = Formula(size=6), [x for group in groups for x in group]
    at_most(formula, groups, limit)
    solver = Solver(formula.clauses)
    for signs in product((1, -1), repeat=len(inputs)):
        chosen = [sign * x for sign, x in zip(signs, inputs, strict=True)]
        assert solver.solve(chosen) == (signs.count(1) <= limit)
