"""`confirm` asks a second engine, and one that disagrees stops the run."""

import pytest

import gadgetcheck
from tests.samples import to_win
from verify.answers import Answer, EngineError, Limits
from verify.engines.confirmation import second_opinion
from verify.engines.deciding import decide
from verify.engines.symbolic.solver import Solver

SOLVABLE, UNSOLVABLE = "ooBoooooBoooAABooooooooooooooooooCCx", "AAB.\n..B.\n..x.\n....\n"


@pytest.mark.parametrize(
    ("board", "engine", "both"),
    [
        (SOLVABLE, "auto", "bfs+sat"),
        (UNSOLVABLE, "auto", "bfs+sat"),
        (UNSOLVABLE, "ic3", "ic3+bfs"),
    ],
)
def test_only_a_confirmed_answer_names_two_engines(board, engine, both):
    assert gadgetcheck.solve(board, engine=engine).engine == both[:3]
    assert gadgetcheck.solve(board, engine=engine, confirm=True).engine == both


@pytest.mark.parametrize(
    "false",
    [Answer("bfs", unreachable=True), Answer("ic3", unreachable=True), Answer("maxsat", 3)],
)
def test_a_false_answer_is_not_confirmed(false):
    with pytest.raises(EngineError, match="disagree"):
        second_opinion(to_win(gadgetcheck.load(SOLVABLE)), false, Limits(), decide)


def test_the_solver_is_given_no_assumption_twice(monkeypatch):
    given = []
    monkeypatch.setattr(
        "pysolvers.glucose421_solve", lambda _, literals, __: given.extend(literals)
    )
    Solver([[1, 2]]).solve([1, -2, 1, 1])
    assert given == [1, -2]
