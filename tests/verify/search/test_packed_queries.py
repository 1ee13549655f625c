"""Compiled claims, in Python and in the kernel, against search with no short cut."""

import random
import warnings
from collections import Counter
from itertools import product

import pytest
import tomli_w

import gadgetcheck
from gadgetcheck.assembly.loading import load_gadget
from puzzles.model.conditions import FALSE, TRUE, Not, all_of, any_of, equals, exactly, holds
from puzzles.model.game import Game, Restriction
from puzzles.model.ports import Event
from puzzles.model.watcher import Mode, Reaction
from tests.naive.cases import MAIN, case
from tests.plain_search import Search
from tests.samples import reachable
from tests.verify.search.test_kernels import kernels  # noqa: F401
from tests.verify.search.test_steps import Tangle
from verify.answers import OUT_OF_MEMORY, Limits, Stopped
from verify.claims.plans import plan
from verify.engines.search import bfs, compiled, folding, listing, packed, space
from verify.engines.search.dead_ends import DeadEndSearch
from verify.engines.search.decisions import NO, YES
from verify.engines.search.judges import endings
from verify.engines.search.packed import PackedSearch
from verify.engines.search.packed_queries import packed as packed_query
from verify.queries import DeadEnd, Reach, Watch

WIDE = "\n".join(["AA.....x", *[c * 2 + "." * 6 for c in "BCDEFG"]])


def agree(query):
    """Returns how the query came out, if the kernel had it too."""
    truth, its = (search := Search(query)).run(), packed_query(query)

    def in_part(_, limits):
        return DeadEndSearch(query, limits).run(limits)

    runs = [PackedSearch.run]
    if its.suits_kernel and its.firsts and truth.moves != ():
        runs.append(in_part if isinstance(query, DeadEnd) else compiled.by_rules)
    for run in runs:
        *_, answer = run(PackedSearch(its), Limits())
        assert answer[:5] == truth[:5] or run is in_part  # It may find another play as short.
        assert (answer.unreachable, answer.optimal) == (truth.unreachable, truth.optimal)
        assert len(answer.moves or ()) == len(truth.moves or ())
        assert answer.states == truth.states or not truth.unreachable
        if truth.unreachable and query.game.puzzle.forced:
            met = map(query.game.puzzle.endless.get, dict(search.came_from.keys()))
            assert bool(answer.endless) == any(met)
        if truth.moves:
            assert endings(query, answer.start, answer.moves)
            *_, short = run(PackedSearch(its), Limits(len(truth.moves) - 1))
            assert (short.lower_bound, short.moves) == (len(truth.moves), None)
    return (type(query), truth.unreachable) if runs[1:] else None


def queries_of(seed, folder):
    for name, table in case(seed).items():
        (folder / name).write_text(tomli_w.dumps(table))
    try:
        with warnings.catch_warnings(action="ignore"):
            gadget = load_gadget(folder / MAIN)
    except gadgetcheck.InputError:
        return []
    return [task.query for claim in gadget.claims for task in plan(gadget, claim, Limits()).tasks]


def test_random_claims_of_every_family(tmp_path):
    seen = Counter(agree(query) for seed in range(25) for query in queries_of(seed, tmp_path))
    assert all(seen[pair] > 3 for pair in product((Reach, Watch), (False, True)))


def condition(chance, puzzle, states, depth=2):
    if not depth:
        cell = chance.choice(puzzle.cells)
        return equals(cell, *chance.choices(puzzle.values(cell), k=2))
    parts = [condition(chance, puzzle, states, depth - 1) for _ in range(chance.randrange(1, 4))]
    whole = exactly(*chance.choices(states, k=5), (3,) * len(puzzle.start))
    return chance.choice([all_of(parts), any_of(parts), Not(all_of(parts)), Not(whole)])


def tangled_watch(seed):
    chance = random.Random(seed)
    puzzle = Tangle(seed, seed % 3 == 0, seed % 4 == 0, seed % 2 == 0)
    states = list(reachable(Game.of(puzzle)))
    names = sorted({move for state in states for move, _ in puzzle.successors(state)})

    def some():
        return condition(chance, puzzle, states)

    def moves():
        return frozenset(chance.sample(names, len(names) // 2))

    rules = [Restriction(some(), moves(), only) for only in (False, True) if seed % 6]
    game = Game(puzzle, {}, tuple(rules), any_of([some(), some()]))
    game = game.starting(dict(enumerate(chance.choices(states, k=3))))
    watcher = tuple(
        Mode("", (Reaction(moves() if seed % 6 else None, some(), (n + 1) % 3),), forbidden)
        for n, forbidden in enumerate([FALSE, FALSE, all_of([some(), some()])])
    )
    return Watch(game, watcher, {start: chance.randrange(2) for start in game.starts.values()})


@pytest.mark.parametrize("folds", [True, False])
def test_assumptions_and_watchers_over_long_moves(folds, monkeypatch):
    monkeypatch.setattr(folding, "MOST_STEPS", 10_000 if folds else 3)
    monkeypatch.setattr(space, "MOST_BYTES", 5000)
    seen = Counter(agree(tangled_watch(seed)) for seed in range(24))
    assert min(seen[Watch, False], seen[Watch, True]) > 1


def tangled_dead_end(seed):
    chance, (game, watcher, _) = random.Random(seed), tangled_watch(seed)
    legal = {move for state in reachable(game) for move, _ in game.successors(state)}
    names = sorted(legal) or [""]
    when, over = (mode.reactions[0].when for mode in watcher[:2])
    exits = frozenset(chance.sample(names, seed % 2))
    return DeadEnd(game, chance.choice(names), when, chance.choice([over, FALSE]), exits)


def test_dead_ends_that_the_kernel_leads_up_to():
    seen = Counter(agree(tangled_dead_end(seed)) for seed in range(40))
    assert min(seen[DeadEnd, False], seen[DeadEnd, True]) > 3


def test_a_dead_end_whose_game_fills_the_memory_gets_no_verdict():
    query = DeadEnd(Game.of(gadgetcheck.load(WIDE)), "A+9", FALSE, TRUE, frozenset())
    limits = Limits(memory=1 << 16)
    with pytest.raises(Stopped, match=OUT_OF_MEMORY):
        for answer in DeadEndSearch(query, limits).run(limits):
            assert not answer.unreachable


@pytest.mark.parametrize("in_kernel", [False, True])
def test_a_listing_has_the_moves_and_events_of_the_game(in_kernel, monkeypatch):
    monkeypatch.setattr(listing, "NODES_BETWEEN_LOOKS", 1 if in_kernel else 10**9)
    for seed in range(12):
        game, watcher, _ = tangled_watch(seed)
        reactions = (reaction for mode in watcher for reaction in mode.reactions)
        events = [Event(f"e{n}", moves, when) for moves, when, n in reactions if moves]
        positions, edges = listing.listed(game, events, Limits())
        assert sorted(positions) == sorted(reachable(game))
        for state, number in positions.items():
            shown = [event for event in events if holds(event.when, state)]
            assert {*edges[number]} == {
                (next((e.name for e in shown if move in e.moves), None), positions[after])
                for move, after in game.successors(state)
            }
    with pytest.raises(Stopped, match=OUT_OF_MEMORY):
        listing.listed(Game.of(gadgetcheck.load(WIDE)), [], Limits(memory=1 << 20))


def test_decisions_say_what_conditions_do():
    for seed in range(10):
        puzzle, chance = Tangle(seed, False, False, seed % 2), random.Random(seed)
        states, its = list(reachable(Game.of(puzzle))), space.space_of(Game.of(puzzle))
        for each in (condition(chance, puzzle, states, 3) for _ in range(10)):
            decision = its.decisions.of(each)
            for state in states[:30]:
                assert its.decisions.outcome(decision, its.pack(state)) == holds(each, state)


def test_what_can_never_change_is_folded_away_unless_another_start_frees_it():
    text = 'puzzle = "rules"\ncells = { a = 0, b = 0, c = 0 }\n'
    puzzle = gadgetcheck.load(text + 'moves = ["x: a=0 -> a=1", "y: b=0 c=1 -> b=1 c=1"]')
    its = space.space_of(Game.of(puzzle))
    assert (its.packing.leaders, its.packing.bits) == ([0], 1)
    assert [its.decisions.of(equals(1, value)) for value in (0, 1)] == [YES, NO]
    assert agree(Reach(Game(puzzle, {"other": (0, 0, 1)}), equals(1, 1))) == (Reach, False)


def test_games_share_their_moves_only_if_their_rules_are_the_same():
    board = gadgetcheck.load("ooBoooooBoooAABooooooooooooooooooCCx")
    whole = Game.of(board)
    for game in (whole, whole.keeping(board.atoms()["at(car, cell)"]("B", "r1c3")), whole):
        its = space.space_of(game)
        made = [(move, its.packing.unpack(after)) for move, after in its.moves(0)]
        assert made == list(game.successors(board.start))


def test_a_vertex_of_many_edges_does_not_have_its_moves_listed():
    edges = [f"e{n}: v{n} -> hub red" for n in range(40)]
    free = {f"v{n}": 0 for n in range(40)}
    table = {"puzzle": "ncl", "edges": edges, "inflow": free | {"hub": 20}}
    puzzle = gadgetcheck.load(tomli_w.dumps(table))
    game = Game.of(puzzle).keeping(all_of(equals(n, 0) for n in range(3, 40)))
    *_, answer = bfs.search(Reach(game, FALSE), Limits())
    assert (answer.unreachable, answer.states) == (True, 8)


def test_a_long_claim_goes_on_in_the_kernel_and_keeps_to_its_budget(monkeypatch):
    board = gadgetcheck.load(WIDE)
    watcher = Mode("", (Reaction(frozenset(["B+1"]), TRUE, 1),), FALSE), Mode("", (), FALSE)
    query = Watch(Game.of(board), watcher, {board.start: 0})
    monkeypatch.setattr(packed, "REPORT_EVERY", -1)
    monkeypatch.setattr(bfs, "SECONDS_FOR_A_SMALL_CLAIM", -1)
    monkeypatch.setattr(PackedSearch, "_by_moves", lambda *_: iter([None]))
    *_, answer = bfs.search(query, Limits(memory=100_000))
    assert (answer.stopped, answer.unreachable) == (OUT_OF_MEMORY, False)
