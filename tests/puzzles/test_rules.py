import pytest
from hypothesis import given, settings

from puzzles.errors import IllegalMove, InputError
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.keys.graphs import Arc
from puzzles.families.rush_hour import Car, RushHour
from puzzles.families.subway import Edge, Subway
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.importers.options import Options, apply_options
from puzzles.model.conditions import holds
from puzzles.model.game import Game
from puzzles.model.vocabulary import Vocabulary
from tests.samples import DERIVED, EVERY, RELEASED, randoms, reachable

CARS = [Car("A", True, 0, 0, 2), Car("B", False, 0, 3, 2)]


def legal(puzzle, *played):
    return sorted(move for move, _ in puzzle.successors(puzzle.replay(played)))


def test_a_car_slides_until_a_car_a_block_or_the_edge():
    board = RushHour(4, 5, CARS, [(3, 3)], "A")
    assert legal(board) == ["A+1", "B+1"]
    assert legal(board, "B+1") == ["A+1", "A+2", "A+3", "B-1"]
    assert legal(apply_options(board, Options(metric="steps")), "B+1") == ["A+1", "B-1"]
    assert board.won(board.replay(["B+1", "A+3"]))
    assert not board.won(board.replay(["B+1", "A+2"]))


@pytest.mark.parametrize("move", ["A+3", "A+0", "A-1", "A+01", "C+1", "A", "+1", "A+", "B+2"])
def test_replay_names_the_first_illegal_move(move):
    with pytest.raises(IllegalMove, match="move 1"):
        RushHour(4, 5, CARS, [(3, 3)], "A").replay([move])


def test_a_position_past_a_block_is_no_position():
    board = RushHour(1, 6, CARS[:1], [(0, 3)], "A")
    assert board.fault((1,)) is None
    assert "jumped" in board.fault((4,))


def test_a_unit_car_moves_along_its_axis_and_only_the_special_one_wins():
    board = UnitRushHour(["|-|", ".=-", "-##"])
    assert legal(board) == ["r1c1D", "r2c2L"]
    assert board.won(board.replay(["r2c2L"]))
    assert not board.won(board.replay(["r1c1D", "r1c2L"]))


def test_a_crossed_edge_flips_and_parallel_edges_are_counted():
    edges = [Edge("a", "b", "red"), Edge("a", "b", "red"), Edge("c", "a", "red")]
    graph = Subway(edges, {"a": "red", "c": "red"}, oriented=True)
    assert legal(graph) == ["a>b"]
    assert legal(graph, "a>b") == ["b>a", "c>a"]
    assert legal(Subway([Edge("b", "a", "red")], {"a": "red"}, oriented=True)) == []
    assert legal(Subway([Edge("b", "a", "red", False)], {"a": "red"}, oriented=False)) == ["a>b"]
    assert legal(Subway([Edge("b", "a", "red", False)], {"a": "blue"}, oriented=False)) == []


def test_the_special_token_can_come_back_from_outside():
    edges = [Edge("a", "b", "red", False), Edge("a", "door", "red", False)]
    tokens = {"a": "red", "b": "red"}
    graph = Subway(edges, tokens, oriented=False, special="a", target="b", doors=["door"])
    assert legal(graph, "a>door") == ["b>a", "door>a", "door>a*"]
    assert legal(graph, "a>door", "door>a*") == ["a>door"]
    assert graph.replay(["a>door", "door>a*"]) == graph.start != graph.replay(["a>door", "door>a"])


def test_an_and_vertex_needs_its_blue_edge_or_both_red_ones():
    edges = [Arc("b", "x", "v", "blue"), Arc("r", "v", "x", "red"), Arc("s", "v", "x", "red")]
    graph = ConstraintLogic(edges, ["x"])
    assert legal(graph, "r") == ["r", "s"]
    assert legal(graph, "r", "s") == ["b", "r", "s"]
    assert legal(graph, "r", "s", "b") == ["b"]
    with pytest.raises(InputError, match="inflow 0"):
        ConstraintLogic(edges[1:], ["x"])


@pytest.mark.parametrize("kind", RELEASED)
@given(random=randoms)
def test_every_move_can_be_undone(kind, random):
    puzzle = RELEASED[kind](random)
    for state in reachable(Game.of(puzzle))[:50]:
        for move, after in puzzle.successors(state):
            assert puzzle.replay([puzzle.undo(move)], after) == state


@pytest.mark.parametrize("kind", EVERY)
@given(random=randoms)
def test_candidates_and_values_miss_nothing(kind, random):
    puzzle = EVERY[kind](random)
    for state in reachable(Game.of(puzzle))[:50]:
        allowed = [m for m in puzzle.all_moves() if puzzle.effect(state, m) is not None]
        assert sorted(allowed) == sorted(move for move, _ in puzzle.successors(state))
        assert all(value in puzzle.values(i) for i, value in enumerate(state))
        assert puzzle.fault(state) is None


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("at(A, r1c1) and covers(A, r1c2) and not covers(A, r1c3)", True),
        ("empty(r1c3) and not empty(r2c4)", True),
        ("beyond(B, r2c4)", False),
        ("true or false and false", True),
        ("(true or false) and false", False),
        ("not true and false or won", False),
    ],
)
def test_predicates(text, truth):
    board = RushHour(4, 5, CARS, [], "A")
    assert holds(Vocabulary(board).condition(text), board.start) is truth


@pytest.mark.parametrize("kind", EVERY | DERIVED)
@settings(max_examples=10)
@given(random=randoms)
def test_no_reachable_position_is_pruned_by_its_first_cells(kind, random):
    puzzle = (EVERY | DERIVED)[kind](random)
    for state in reachable(Game.of(puzzle))[:20]:
        assert all(puzzle.may_begin(state[:n]) for n in range(1, len(state) + 1))
