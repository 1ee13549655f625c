"""Monitors against the judges, and the judge of dead ends against the definition."""

import pytest
from hypothesis import given, settings

import gadgetcheck
from gadgetcheck.assembly.loading import load_gadget
from gadgets import LIBRARY
from puzzles.model.conditions import TRUE, Not, equals, holds
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.game import Game
from tests.plain_search import Search
from tests.samples import EVERY, answered, randoms, reachable, searched, subway
from verify.answers import EngineError, Limits
from verify.claims.plans import plan
from verify.engines.confirmation import confirm_closed_set, confirm_play
from verify.engines.search import bfs
from verify.engines.symbolic.closed_set import ClosedSet, mask
from verify.engines.translation import Translation
from verify.queries import DeadEnd


def dead_end(random):
    puzzle = subway(random, random.random() < 0.7, random.random() < 0.5, bubbles=1)
    game = Game.of(puzzle)
    played = [move for state in reachable(game) for move, _ in game.successors(state)]
    move = random.choice(played or list(puzzle.all_moves()))
    when = random.choice([TRUE, Not(equals(0, random.choice(puzzle.values(0))))])
    exits = frozenset(m for m in puzzle.all_moves() if m.startswith("d1>"))
    return DeadEnd(game, move, when, puzzle.is_empty(puzzle.tracks_named(move)[0].head), exits)


def is_dead_end(query):
    for before in reachable(query.game):
        pending = [step for step in query.game.successors(before) if step[0] == query.move]
        for move, state in pending if holds(query.when, before) else ():
            if move in query.exits or (holds(query.over, state) and state != before):
                return False
            if not holds(query.over, state):
                pending += [step for step in query.game.successors(state) if step not in pending]
    return True


def assert_engines_agree(query):
    truth = searched(query)
    assert answered(query, "ic3").unreachable == truth.unreachable
    if truth.unreachable:
        confirm_closed_set(query, Limits())
        assert answered(query, "sat", 8).moves is None
    else:
        confirm_play(query, truth.start, truth.moves)
        for engine in ("sat", "maxsat", "cpsat", "ic3"):
            assert len(answered(query, engine, len(truth.moves)).moves) == len(truth.moves)


@settings(max_examples=40)
@given(random=randoms)
def test_dead_ends(random):
    query = dead_end(random)
    assert searched(query).unreachable == is_dead_end(query)
    assert_engines_agree(query)


@given(random=randoms)
def test_judges_see_the_same_in_packed_states(random):
    query = dead_end(random)
    while query.game.puzzle.outside is not None:
        query = dead_end(random)
    claim = Claim("", "never_useful", query.game, condition=query.when, move=query.move)
    watches = [task.query for task in plan(Gadget(query.game.puzzle), claim, Limits()).tasks]
    for each in (query, query._replace(game=query.game.keeping(Not(equals(1, 2)))), *watches):
        if each.game.starts:
            assert list(bfs.search(each, Limits()))[-1][:5] == searched(each)[:5]


@pytest.mark.parametrize("kind", EVERY)
@settings(max_examples=6)
@given(random=randoms)
def test_a_move_is_useful_exactly_if_forbidding_it_loses_the_win(kind, random):
    puzzle = EVERY[kind](random)
    game = Game.of(puzzle)
    for move in list(dict(game.successors(puzzle.start)))[:2]:
        tasks = plan(Gadget(puzzle), Claim("", "never_useful", game, move=move), Limits()).tasks
        states = [puzzle.start]
        for state in states:
            states += {s for m, s in game.successors(state) if m != move} - set(states)
        useful = any(map(puzzle.won, reachable(game))) and not any(map(puzzle.won, states))
        assert searched(tasks[0].query).unreachable != useful
        for task in tasks:
            assert_engines_agree(task.query)


def objection(system, cubes):
    closed = ClosedSet(system, map(mask, cubes))
    return closed.gap() or closed.bad_member()


def test_sat_notices_a_set_that_lacks_any_one_state_or_has_a_bad_one():
    gadget = load_gadget(LIBRARY / "win.toml")
    query = plan(gadget, gadget.claims[0], Limits()).tasks[0].query
    search, translation = Search(query), Translation(query)
    search.run()
    cubes = [translation.cube(node) for node in search.came_from]
    assert objection(translation.system, cubes) is None
    assert objection(translation.system, cubes[1:]) == "initiation"
    for i in range(1, len(cubes)):
        assert objection(translation.system, cubes[:i] + cubes[i + 1 :]) == "consecution"
    everywhere = Translation(query._replace(target=TRUE))
    assert objection(everywhere.system, cubes) == "safety"
    with pytest.raises(EngineError):
        confirm_play(query, gadget.puzzle.start, ["n>in1"])


def test_a_watcher_takes_one_reaction_even_in_a_state_that_no_play_reaches():
    text = """
puzzle = "rules"
moves = ["a: a=0 -> a=1", "b: b=0 -> b=1", "both: z=1 a=0 b=0 -> a=1 b=1 z=1"]
cells = { a = "0", b = "0", z = "0" }
ports = [{ name = "A", inward = "holds(a, 1)" }, { name = "B", inward = "holds(b, 1)" }]
claims = [{ behaves_as = { from = "start" } }]
"""
    assert gadgetcheck.check(text, engine="ic3")[0].verdict == "proved"
