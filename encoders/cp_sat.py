"""Formulas as CP-SAT models."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from encoders.unrolling import Formula

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel


def cp_model(formula: Formula, minimise: Sequence[int]) -> "CpModel":
    """Variable v of the formula is variable v - 1 of the model."""
    from ortools.sat.python.cp_model import CpModel

    model = CpModel()
    variables = [model.new_bool_var("") for _ in range(formula.size)]
    for clause in formula.clauses:
        model.add_bool_or([variables[x - 1] if x > 0 else ~variables[-x - 1] for x in clause])
    model.minimize(sum(variables[x - 1] for x in minimise))
    return model
