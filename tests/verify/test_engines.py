import pytest
from hypothesis import given, settings

import gadgetcheck
from encoders.unrolling import Formula
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.keys.graphs import Arc
from puzzles.families.rush_hour import Car, RushHour
from puzzles.families.subway import Edge, Subway
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.model.game import Restriction
from tests.samples import CLOSED, EVERY, answered, half_unsolvable, randoms, searched, to_win
from verify.answers import Answer, EngineError
from verify.engines import deciding as engines
from verify.engines.deciding import BOUNDED_ENGINES, SHORTEST_ENGINES, decide
from verify.engines.symbolic import bmc, cpsat, ic3, maxsat
from verify.engines.symbolic.solver import unmet
from verify.engines.translation import Translation

BOARD = "ooBCooooBCooAABCoooooooooooooooooooo"
STUCK = "BBBCDEFGGCDEF.AADEHHI...xJIKK..JLLMM"


@pytest.mark.parametrize("kind", EVERY)
@settings(max_examples=15)
@given(random=randoms)
def test_all_engines_agree_on_the_length(kind, random):
    query = to_win(EVERY[kind](random))
    truth = searched(query)
    for engine in ("bfs", "bdd", "ic3", *BOUNDED_ENGINES):
        bounded = truth.unreachable and engine in BOUNDED_ENGINES
        answer = answered(query, engine, 5 if bounded else None)
        if truth.unreachable:
            assert (answer.moves, answer.unreachable) == (None, not bounded)
            assert answer.rules_out(5)
        else:
            assert (answer.optimal, answer.lower_bound) == (True, len(truth.moves))


@pytest.mark.parametrize("lemmas_before_sampling", [0, 10**9])
@pytest.mark.parametrize("kind", CLOSED)
def test_ic3_agrees_with_search_by_frames_and_by_samples(kind, lemmas_before_sampling, monkeypatch):
    monkeypatch.setattr(ic3, "LEMMAS_BEFORE_SAMPLING", lemmas_before_sampling)
    for puzzle in half_unsolvable(CLOSED[kind], 7):
        truth, answer = searched(to_win(puzzle)), answered(to_win(puzzle), "ic3")
        assert answer.unreachable == truth.unreachable
        assert len(answer.moves or ()) == len(truth.moves or ())


@pytest.mark.parametrize("kind", CLOSED)
def test_every_engine_is_right_at_the_bound_and_one_short_of_it(kind):
    for puzzle in half_unsolvable(CLOSED[kind], 8):
        query = to_win(puzzle)
        truth = searched(query)
        for engine in SHORTEST_ENGINES[1:] if truth.moves else ():
            assert answered(query, engine, len(truth.moves)).optimal
            short = answered(query, engine, len(truth.moves) - 1)
            assert (short.lower_bound, short.unreachable) == (len(truth.moves), False)


def line(text, oriented):
    edges = [Edge("a", "b", "red", oriented)]
    return Subway(edges, {"a": text}, oriented=oriented, special="a", target="b")


A = Car("A", True, 0, 0, 2)
SMALLEST = {
    "won, and nothing can move": (RushHour(1, 2, [A], [], "A"), 0),
    "one slide": (RushHour(1, 4, [A], [], "A"), 1),
    "no slide": (RushHour(1, 3, [A], [(0, 2)], "A"), None),
    "1x1 won": (UnitRushHour(["="]), 0),
    "1x1 one step": (UnitRushHour([".="]), 1),
    "1x1 no bubble": (UnitRushHour(["-="]), None),
    "subway won": (Subway([], {"a": "red"}, oriented=False, special="a", target="a"), 0),
    "subway one move": (line("red", False), 1),
    "subway no move": (line("blue", False), None),
    "oriented won": (Subway([], {"a": "red"}, oriented=True, special="a", target="a"), 0),
    "oriented one move": (line("red", True), 1),
    "oriented no move": (line("blue", True), None),
    "ncl one move": (ConstraintLogic([Arc("e", "u", "v", "red")], ["u", "v"], flip="e"), 1),
    "ncl no move": (ConstraintLogic([Arc("e", "u", "v", "blue")], ["u"], flip="e"), None),
}


@pytest.mark.parametrize("engine", SHORTEST_ENGINES)
@pytest.mark.parametrize("name", SMALLEST)
def test_the_smallest_puzzles(name, engine):
    puzzle, length = SMALLEST[name]
    solution = gadgetcheck.solve(puzzle, engine=engine, max_moves=3)
    assert (solution.length, solution.optimal) == (length, length is not None)
    if length is None:
        assert solution.verdict == (
            "none-within-bound" if engine in BOUNDED_ENGINES else "unsolvable"
        )


@pytest.mark.parametrize("engine", SHORTEST_ENGINES[1:])
def test_a_goal_after_which_nothing_can_move(engine):
    query = to_win(puzzle := gadgetcheck.load(BOARD))
    final = query._replace(game=query.game.restricted(Restriction(puzzle.goal, frozenset(), True)))
    assert len(answered(final, engine, 9).moves) == 3


@pytest.mark.parametrize("engine", SHORTEST_ENGINES)
def test_a_bounded_search_never_says_unsolvable(engine):
    solution = gadgetcheck.solve(STUCK, engine=engine, max_moves=4)
    assert (solution.verdict, solution.bound, solution.lower_bound) == ("none-within-bound", 4, 5)


def test_a_parallel_plan_longer_than_the_bound_is_not_shown():
    solution = gadgetcheck.solve(BOARD, engine="maxsat", max_moves=2)
    assert (solution.verdict, solution.moves) == ("none-within-bound", None)


def test_a_machine_that_cannot_fork_gives_unknown(monkeypatch):
    def refuse():
        raise OSError(11, "Resource temporarily unavailable")

    monkeypatch.setattr("verify.children.FORK", True)
    monkeypatch.setattr("os.fork", refuse)
    solution = gadgetcheck.solve(BOARD, engine="sat")
    assert (solution.verdict, "no process" in solution.reason) == ("unknown", True)


def test_engines_run_where_there_is_no_fork(monkeypatch):
    monkeypatch.setattr("verify.children.FORK", False)
    assert gadgetcheck.solve(BOARD, engine="sat").length == 3


@pytest.mark.parametrize("moves", [("A+4",), ("B+3", "C+3", "A+3")])
def test_a_play_that_does_not_win_on_the_rules_is_never_shown(moves, monkeypatch):
    query = to_win(puzzle := gadgetcheck.load(BOARD))
    lie = Answer("sat", len(moves), puzzle.start, moves)
    monkeypatch.setattr(engines, "answers", lambda *_: iter([lie]))
    monkeypatch.setattr("verify.children.FORK", True)
    with pytest.raises(EngineError, match="rules"):
        decide(query, "sat")


@pytest.mark.parametrize("denial", [Answer("ic3", unreachable=True), Answer("sat", 2)])
def test_disagreement_is_an_error(denial):
    with pytest.raises(EngineError, match="disagree"):
        Answer("bfs", 1, (0,), ("A+1",)).merged(denial)


@pytest.mark.parametrize("engine", [bmc, maxsat, cpsat, ic3])
def test_a_false_lemma_is_not_believed(engine):
    system = Translation(to_win(gadgetcheck.load(BOARD))).system
    system.lemmas.append([-next(iter(system.atoms))])
    with pytest.raises(EngineError, match="invariant"):
        list(engine.run(system, 5))


@pytest.mark.parametrize("cases", [[], [1], [2], [1, 2, 3], [-3, 1]])
def test_cases_never_change_whether_an_obligation_is_met(cases):
    formula = Formula(size=3)
    formula.extend([[1, 2, 3], [-1], [-2]])
    formula.cases = cases
    assert unmet({"only 3 is true": formula}) == "only 3 is true"
    formula.add([-3])
    assert unmet({"nothing is true": formula}) is None


def test_a_wrong_invariant_from_ic3_is_not_believed(monkeypatch):
    monkeypatch.setattr(ic3.Ic3, "propagate", lambda self: self.system.invariants)
    with pytest.raises(EngineError, match="safety"):
        answered(to_win(gadgetcheck.load(BOARD)), "ic3")


def test_a_wrong_infeasible_from_cp_sat_is_not_believed(monkeypatch):
    monkeypatch.setattr(cpsat, "shortest_within", lambda *_: None)
    with pytest.raises(EngineError, match="missed"):
        answered(to_win(gadgetcheck.load(BOARD)), "cpsat", 8)
