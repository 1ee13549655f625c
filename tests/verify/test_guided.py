"""Each short cut of the search towards the goal, against search without it."""

import json
from random import Random

import pytest

import gadgetcheck
from puzzles.model.conditions import holds
from puzzles.text.documents import write_document
from tests.far_goals import MAKERS, chessboard
from tests.samples import answered, loaded, reachable, to_win
from verify.answers import Answer, Limits
from verify.engines import deciding
from verify.engines.guided import engine
from verify.engines.guided.bounds import bound_of, confirmed
from verify.engines.guided.crowding import crowded_out
from verify.engines.guided.table import Table
from verify.engines.search import bfs, machine_code
from verify.engines.search.best_first import EXACT, BestFirst, Bound
from verify.engines.search.judges import endings
from verify.engines.search.protocol import LOST

ROOM = "#######\n#   . #\n# $#$ #\n# @ * #\n#.    #\n#######\n"
STUCK = "#######\n#@ $$ #\n# $   #\n#     #\n#...  #\n#######\n"


@pytest.fixture(params=["python", "compiled"])
def either_search(request, monkeypatch):
    machine_code.load()
    monkeypatch.setattr(bfs, "has_kernels", lambda *_, **__: request.param == "compiled")


@pytest.mark.parametrize("kind", MAKERS)
def test_every_pace_agrees_with_breadth_first_search(kind, either_search):
    random, limits = Random(kind), Limits(memory=1 << 24)
    for _ in range(6):
        query = to_win(puzzle := MAKERS[kind](random))
        if puzzle.won(puzzle.start):
            continue
        truth, bound = answered(query, "bfs"), bound_of(Table(puzzle, query.target))
        for pace in (*engine.PACES[:2], EXACT):
            best = Answer("")
            for news in BestFirst(query, bound, limits).run(pace, limits):
                assert news.moves is None or endings(query, news.start, news.moves)
                best = best.merged(news if pace == EXACT else Answer("", moves=news.moves))
            assert (best.moves is None) == truth.unreachable
        assert best.unreachable == truth.unreachable
        assert best.states in (None, truth.states)
        assert best.unreachable or (best.optimal and len(best.moves) == len(truth.moves))
        if truth.moves:
            within = answered(query, "guided", len(truth.moves) - 1)
            assert (within.moves, within.unreachable) == (None, False)
            assert within.lower_bound == len(truth.moves)


@pytest.mark.parametrize("metric", ["steps", "pushes"])
def test_the_bound_is_never_too_high_and_what_is_lost_stays_lost(metric):
    puzzle = gadgetcheck.load("######\n#@   #\n# $$ #\n#.  .#\n######\n", metric=metric)
    bound = bound_of(Table(puzzle, puzzle.goal))
    left = {state: bound.moves_left(state) for state in reachable(to_win(puzzle).game)}
    assert LOST in left.values() and left[puzzle.start] == 4
    for state, moves in left.items():
        assert moves == 0 or not holds(puzzle.goal, state)
        for _, after in puzzle.successors(state):
            assert left[after] >= moves - (moves < LOST)


def test_false_weights_are_refused_or_get_a_longer_stride():
    puzzle = gadgetcheck.load("######\n#@$ .#\n######\n")
    table, block = Table(puzzle, puzzle.goal), puzzle.start[puzzle.cell("r2c3")]

    def weighing(square, weight):
        return confirmed(table, {puzzle.cell(square): {block: weight}})

    assert weighing("r2c5", 1) is weighing("r2c4", LOST) is weighing("r2c4", -1) is None
    assert weighing("r2c3", 50).moves_left(puzzle.start) == 1


def test_pieces_are_crowded_out_only_where_search_finds_no_way():
    random, seen = Random(0), set()
    for _ in range(120):
        kind = random.choice(["jumping-tokens", "sliding-tokens"])
        puzzle = loaded(chessboard(4, random.choice([1, 1, 2]), random, kind))
        is_out = any(crowded_out(Table(puzzle, puzzle.goal)))
        seen.add((is_out, answered(to_win(puzzle), "bfs").unreachable))
    assert {(True, True), (False, False)} <= seen and (True, False) not in seen


def test_auto_is_guided_once_a_brief_search_has_failed(monkeypatch):
    monkeypatch.setattr(deciding, "_search_briefly", lambda tally: None)
    solution = gadgetcheck.solve(ROOM, metric="pushes")
    assert (solution.engine, solution.length, solution.optimal) == ("guided", 6, True)


def test_a_full_memory_leaves_a_true_bound(either_search, monkeypatch):
    monkeypatch.setattr("verify.engines.search.best_first.REPORT_EVERY", -1)
    query = to_win(gadgetcheck.load(ROOM))
    *_, last = engine.search(query, Limits(memory=6000))
    assert last.stopped and not last.optimal and 0 < last.lower_bound <= 19


@pytest.mark.parametrize(
    "text", [ROOM, STUCK, write_document(chessboard(30, 2))], ids=["room", "stuck", "crowded"]
)
def test_certificates(text, tmp_path, no_checker, monkeypatch):
    monkeypatch.setattr("verify.certificates.writing.model_file", lambda _: {})
    monkeypatch.setattr("verify.certificates.second_opinion.model_file", lambda _: {})
    solution = gadgetcheck.solve(text, engine="guided", certificate=tmp_path)
    assert (solution.length, solution.states) == (19 if text == ROOM else None, None)
    manifest = json.loads((tmp_path / "certificate.json").read_text())
    assert "guided" in manifest["evidence"][0]
    assert [each.verdict for each in gadgetcheck.recheck(tmp_path)] == ["confirmed"]


@pytest.mark.parametrize("bound", [None, 19])
def test_a_false_certificate_is_rejected(bound, tmp_path, no_checker):
    gadgetcheck.solve(ROOM, engine="guided", certificate=tmp_path)
    manifest = json.loads((path := tmp_path / "certificate.json").read_text())
    manifest["evidence"] = [{"guided": {"bound": bound}}]
    path.write_text(json.dumps(manifest))
    (result,) = gadgetcheck.recheck(tmp_path)
    assert result.verdict == "rejected" and "a play reaches" in result.reason


def test_sifting_the_drops_of_a_large_graph_loses_no_jump_and_keeps_their_order():
    puzzle = loaded(chessboard(6, 4, Random(1)))
    search, state = BestFirst(to_win(puzzle), Bound({}, 1), Limits()).packed, 0
    for _ in range(20):
        moves = list(search.books.moves(state))
        unpacked = [(name, search.packing.unpack(after)) for name, after in moves]
        assert unpacked == list(puzzle.successors(search.packing.unpack(state)))
        state = moves[len(moves) // 2][1]
