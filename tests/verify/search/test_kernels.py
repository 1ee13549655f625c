"""Packed and compiled search against search on the rules."""

import pytest
from hypothesis import given

import gadgetcheck
from puzzles.families.subway import Edge, Subway
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.model.conditions import FALSE, Not, all_of, any_of, equals
from puzzles.model.game import Game
from puzzles.model.puzzle import Puzzle
from tests.samples import EVERY, randoms, reachable, searched
from verify.answers import OUT_OF_MEMORY, Limits
from verify.engines.search import bfs, compiled, machine_code, small_board
from verify.engines.search.judges import endings
from verify.engines.search.packed import PackedSearch
from verify.engines.search.packed_queries import packed
from verify.engines.search.packing import Packing
from verify.queries import Reach

kinds = pytest.mark.parametrize("kind", EVERY)


@pytest.fixture(scope="module", autouse=True)
def kernels():
    machine_code.load()


def search_for(puzzle, target):
    return PackedSearch(packed(Reach(Game.of(puzzle), target)))


def searches(puzzle, target, limits):
    for run in (PackedSearch.run, compiled.by_rules):
        yield list(run(search_for(puzzle, target), limits))[-1]
    if tuned := small_board.search(puzzle, target, limits):
        yield list(tuned)[-1]


def assert_all_agree(puzzle, target):
    query = Reach(Game.of(puzzle), target)
    truth = searched(query)
    for answer in searches(puzzle, target, Limits()) if truth.moves != () else ():
        assert (answer.unreachable, answer.lower_bound) == (truth.unreachable, truth.lower_bound)
        if truth.unreachable:
            assert answer.states == truth.states
        else:
            assert answer.optimal
            assert endings(query, answer.start, answer.moves)
    for answer in searches(puzzle, target, Limits(truth.lower_bound - 1)) if truth.moves else ():
        assert (answer.moves, answer.unreachable) == (None, False)
        assert answer.lower_bound == truth.lower_bound


@kinds
@given(random=randoms)
def test_goals_and_other_targets(kind, random):
    puzzle = EVERY[kind](random)
    variables = random.choices(range(len(puzzle.start)), k=3)
    a, b, c = (equals(v, random.choice(puzzle.values(v))) for v in variables)
    for target in (puzzle.goal, a, any_of([all_of([a, Not(b)]), Not(any_of([a, c]))]), FALSE):
        assert_all_agree(puzzle, target)


@kinds
@given(random=randoms)
def test_unpacking(kind, random):
    puzzle = EVERY[kind](random)
    list((search := search_for(puzzle, FALSE)).run(Limits()))
    states = [*map(search.packing.unpack, search.parents)]
    assert sorted(states) == sorted(reachable(Game.of(puzzle)))
    assert [*map(search.packing.pack, states)] == [*search.parents]


def test_keys_widen_as_the_bubble_travels():
    edges = [Edge(f"v{i + 1}", f"v{i}", ["red", "blue"][i % 2]) for i in range(300)]
    tokens = {edge.tail: edge.colour for edge in edges}
    assert_all_agree(Subway(edges, tokens, oriented=True, special="v300", target="v299"), FALSE)


def test_cars_that_cannot_move_take_no_bits():
    def bits(padding):
        rows = [row + "#" + "-" * padding for row in ("|-|", "-|=", ".-|")]
        puzzle = UnitRushHour([*rows, "#" * (4 + padding), *["|" * (4 + padding)] * padding])
        search = search_for(puzzle, FALSE)
        list(search.run(Limits()))
        return search.packing.bits - search.packing.drivers[0].width, len(search.parents)

    assert bits(1) == bits(300)


def test_lettered_cars_that_cannot_move_drive_nothing():
    board = gadgetcheck.load("AA.C\nEEEC\nFFFG\nHHHG")
    assert [board.cars[i].name for i in Packing(board).leaders] == ["A"]


def test_every_search_stops_at_its_memory_budget():
    puzzle = gadgetcheck.load("\n".join(["AA.....x", *[c * 2 + "." * 6 for c in "BCDEFG"]]))
    for answer in searches(puzzle, puzzle.goal, Limits(memory=100_000)):
        assert (answer.stopped, answer.unreachable) == (OUT_OF_MEMORY, False)


def test_a_budget_that_the_system_will_not_promise_is_cut_down():
    board = gadgetcheck.load("ooBoooooBoooAABooooooooooooooooooCCx")
    assert len(list(small_board.search(board, board.goal, Limits(memory=1 << 60)))[-1].moves) == 2


def test_engines_can_still_start_after_a_search_with_a_vast_budget():
    board = "ooBoooooBoooAABooooooooooooooooooCCx"
    for engine in ("bfs", "sat"):
        assert gadgetcheck.solve(board, engine=engine, memory=1 << 20).length == 2


def test_a_damaged_cache_is_not_run(monkeypatch, tmp_path):
    (tmp_path / "kernels").write_bytes(b"\0\0\0\0 not machine code")
    monkeypatch.setattr(machine_code, "_path", lambda: str(tmp_path / "kernels"))
    assert machine_code._read_cache() is None


@pytest.mark.parametrize("cached", [False, True])
def test_search_goes_on_in_python_if_llvm_is_broken(cached, monkeypatch):
    def broken():
        raise OSError("no LLVM here")

    monkeypatch.setattr(machine_code, "_target", broken)
    monkeypatch.setattr(machine_code, "_read_cache", lambda: b"code" if cached else None)
    monkeypatch.setattr(machine_code, "loaded", {})
    monkeypatch.setattr(machine_code, "faults", [])
    monkeypatch.setattr(bfs._Spent, "seconds", 100)
    board = "ooBoooooBoooAABooooooooooooooooooCCx"
    with pytest.warns(RuntimeWarning, match="no LLVM here") as warned:
        lengths = [gadgetcheck.solve(board, engine="bfs").length for _ in range(2)]
    assert (lengths, len(warned)) == ([2, 2], 1)


@pytest.mark.parametrize("kind", ["slides", "steps"])
@given(random=randoms)
def test_a_replay_of_rush_hour_allows_just_what_its_steps_do(kind, random):
    board = EVERY[kind](random)
    for state in list(reachable(Game.of(board)))[:5]:
        for move in board.all_moves():
            assert board.effect(state, move) == Puzzle.effect(board, state, move)
