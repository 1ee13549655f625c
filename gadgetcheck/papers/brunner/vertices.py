"""Figure 1: the valid vertices."""

from collections.abc import Callable, Iterable
from itertools import product

from gadgetcheck.papers.brunner.conclusions import Conclusion, concluded
from verify.answers import EngineError
from verify.claims.shape import is_valid_vertex
from verify.engines.symbolic.solver import Solver

CLAIM = "Figure 1: the valid vertices are those of degree 1 or 2, and two of degree 3"
# Counts of orange and purple edges.
STATED = {(1, 0), (0, 1), (2, 0), (1, 1), (0, 2), (2, 1), (1, 2)}
MOST_TRIED = 4


def valid_vertices(is_valid: Callable[[Iterable[str]], bool] = is_valid_vertex) -> Conclusion:
    """The definition's vertices, listed. SAT lists what a grid cell can hold, which must match."""
    counts = product(range(MOST_TRIED + 1), repeat=2)
    valid = {(o, p) for o, p in counts if o + p and is_valid(["orange"] * o + ["purple"] * p)}
    if _on_a_cell() != STATED:
        raise EngineError("a grid cell does not hold just the vertices of Figure 1")
    listed = ", ".join(f"{o}+{p}" for o, p in sorted(valid ^ STATED or valid))
    reason = f"orange + purple edges{' that differ' if valid != STATED else ''}: {listed}"
    return concluded(
        CLAIM, valid == STATED, "two colours, directions aside", "enumeration+sat", reason
    )


def _on_a_cell() -> set[tuple[int, int]]:
    """Orange uses the top and bottom, purple the left and right, and some side is a block."""
    sides = top, bottom, left, right = 1, 2, 3, 4
    solver, found = Solver([sides, [-side for side in sides]]), set()
    while solver.solve():
        used = solver.model()
        found.add(((top in used) + (bottom in used), (left in used) + (right in used)))
        solver.add([-literal for literal in used])
    return found
