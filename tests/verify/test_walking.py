"""Search that leaves out the free walks, against search that makes them all."""

from collections import Counter
from functools import partial
from random import Random

import pytest

import gadgetcheck
from puzzles.model.conditions import FALSE, TRUE, Not, all_of, equals, exactly
from puzzles.model.game import Game, Restriction
from puzzles.model.watcher import Mode, Reaction
from tests.far_goals import MAKERS
from tests.samples import EVERY, answered, reachable, searched
from verify.answers import OUT_OF_MEMORY, Answer, Limits
from verify.engines import deciding
from verify.engines.guided.walking import after, without_walks
from verify.engines.search import bfs, machine_code
from verify.queries import Reach, Watch

CORRIDOR = 'puzzle = "push-1"\nboard = "@....$."\n'
ROOM = 'puzzle = "push-1"\nboard = """\n@......\n.$.$...\n.......\n.$.$...\n.......\n"""\n'


def watch(puzzle, random):
    """Its atoms and moves come from real plays, so it often matters where the walker is."""
    states = reachable(Game.of(puzzle))
    names = sorted({move for state in states[:40] for move, _ in puzzle.successors(state)}) or [""]

    def atom():
        state = random.choice(states)
        changed = [cell for cell, value in enumerate(state) if value != puzzle.start[cell]]
        return equals(cell := random.choice(changed or [0]), state[cell])

    def moves():
        return frozenset(random.choices(names, k=2))

    rules = (Restriction(atom(), moves()),) * random.randint(0, 1)
    game = Game.of(puzzle).keeping(random.choice([TRUE, Not(atom())])).restricted(*rules)
    reactions = [(Reaction(moves(), random.choice([TRUE, Not(atom())]), n),) for n in (1, 2, 0)]
    modes = map(Mode, "abc", reactions, [FALSE, FALSE, all_of([atom(), atom()])])
    if random.random() < 0.3:
        return Reach(game, all_of([atom(), atom()]))
    return Watch(game, (*modes,), dict.fromkeys(game.starts.values(), 0))


@pytest.mark.parametrize("is_compiled", [False, True])
def test_the_twin_has_a_play_exactly_if_the_query_has(is_compiled, monkeypatch):
    machine_code.load()
    monkeypatch.setattr(bfs, "has_kernels", lambda *_, **__: is_compiled)
    monkeypatch.setattr(bfs, "SECONDS_FOR_A_SMALL_CLAIM", -1)
    monkeypatch.setattr("verify.engines.search.packed.REPORT_EVERY", -1)
    random, seen = Random(is_compiled), Counter()
    makers = [
        MAKERS["steps"],
        MAKERS["steps"],
        EVERY["grid"],
        EVERY["open 1x1"],
        EVERY["open oriented"],
    ]
    for make in makers * 10:
        if twin := without_walks(query := watch(make(random), random)):
            truth, answer = searched(query), answered(twin, "bfs")
            assert answer.unreachable == truth.unreachable
            assert answer.unreachable or answer.lower_bound <= truth.lower_bound
            seen[truth.unreachable] += 1
    assert min(seen[True], seen[False]) > 3


def test_a_walk_that_is_forbidden_is_not_free():
    puzzle = gadgetcheck.load(CORRIDOR)
    for barred in ("r1c3R", "r1c3L"):
        game = Game.of(puzzle).restricted(Restriction(TRUE, frozenset([barred])))
        twin = without_walks(Reach(game, puzzle.cell_holds("r1c7", "block")))
        assert answered(twin, "bfs").unreachable == (barred == "r1c3R")


def test_a_query_that_sees_every_walk_has_no_twin():
    game = Game.of(puzzle := gadgetcheck.load(ROOM))
    counting = (Mode("", (Reaction(None, TRUE, 1),), FALSE), Mode("", (), TRUE))
    assert without_walks(Watch(game, counting, {puzzle.start: 0})) is None
    assert without_walks(Reach(game, exactly(puzzle.start))) is None
    assert without_walks(Reach(game, FALSE))


def test_the_twin_fits_where_the_query_does_not():
    machine_code.load()
    query, limits = Reach(Game.of(gadgetcheck.load(ROOM)), FALSE), Limits(memory=16 << 20)
    reports = [*after(partial(bfs.search, query, limits), query, limits)]
    assert any(news.stopped == OUT_OF_MEMORY for news in reports) and reports[-1].unreachable


@pytest.mark.parametrize("engine", ["auto", "guided"])
@pytest.mark.parametrize(("square", "verdict"), [("r1c1", "proved"), ("r1c7", "unknown")])
def test_a_claim_that_fills_the_memory_is_searched_again(engine, square, verdict, monkeypatch):
    full = Answer("bfs", stopped=OUT_OF_MEMORY)
    monkeypatch.setattr(deciding, "_search_briefly", lambda tally: None)
    monkeypatch.setattr(deciding, "answers", lambda *_: iter([full]))
    monkeypatch.setattr("verify.children.FORK", True)
    text = f'{CORRIDOR}[[claims]]\nnever = "holds({square}, block)"\n'
    assert gadgetcheck.check(text, engine=engine)[0].verdict == verdict


def test_a_twin_that_meets_the_bound_does_not_say_never():
    puzzle = gadgetcheck.load('puzzle = "push-1"\nboard = "@..$..."')
    query = Reach(Game.of(puzzle), puzzle.cell_holds("r1c7", "block"))
    full = Answer("bfs", stopped=OUT_OF_MEMORY)
    *_, last = after(lambda: iter([full]), query, Limits(max_moves=2))
    assert (last.lower_bound, last.unreachable, last.moves) == (3, False, None)
