"""Composition and flat search, on random games of every family."""

import os
from random import Random

import pytest

from puzzles.model.conditions import FALSE, TRUE, Join, Not, equals, exactly
from puzzles.model.gadget import Event
from puzzles.model.game import Game, Restriction
from puzzles.model.puzzle import Move, Tabulated
from puzzles.model.watcher import Mode, Reaction
from tests.naive.checking import after_events, after_silence, renew_steps
from tests.samples import EVERY, reachable, searched
from verify.answers import Limits, Stopped
from verify.behaviour.port_graphs import by_composition, by_search
from verify.certificates import compositions
from verify.engines.compose.engine import answer
from verify.engines.search.judges import endings
from verify.queries import Reach, Watch

CASES = int(os.environ.get("GADGETCHECK_COMPOSE_CASES", "6"))
SMALL = Limits(memory=1 << 20)


class Irreversible(Tabulated):
    """Moves need and set whatever they like."""

    kind = "irreversible"

    def __init__(self, random):
        cells = range(random.randint(1, 6))
        self.start = tuple(random.randrange(3) for _ in cells)

        def some(most):
            return random.sample(cells, random.randint(1, min(most, len(cells))))

        self.steps = [
            Move(
                f"m{i}",
                tuple(equals(c, *random.sample(range(3), random.randint(1, 2))) for c in some(3)),
                tuple((c, random.randrange(3)) for c in some(2)),
            )
            for i in range(random.randint(1, 14))
        ]
        self.goal = equals(random.choice(cells), random.randrange(3))

    def values(self, cell):
        return range(3)

    def cell_name(self, cell):
        return f"c{cell}"

    def value_name(self, cell, value):
        return str(value)


MAKERS = EVERY | {f"irreversible {i}": Irreversible for i in range(4)}


class Chance:
    """A random game on a random puzzle, and random things to say about it."""

    def __init__(self, kind, seed):
        self.random = random = Random(f"{kind} {seed}")
        self.puzzle = puzzle = MAKERS[kind](random)
        self.states, self.names = reachable(Game.of(puzzle)), sorted(puzzle.all_moves())
        starts = random.sample(self.states, min(len(self.states), random.choice([1, 1, 2, 3])))
        game = Game(puzzle, {f"s{i}": start for i, start in enumerate(starts)})
        for _ in range(random.choice([0, 0, 1, 2])):
            game = game.restricted(
                Restriction(self.condition(), self.moves(), random.random() < 0.2)
            )
        kept = game.keeping(self.condition())
        self.game = kept if kept.starts and random.random() < 0.4 else game

    def moves(self):
        return frozenset(self.random.sample(self.names, min(len(self.names), 2)))

    def condition(self, depth=2):
        random = self.random
        kind = random.choices(["is", "states", "not", "join"], [4, 1, depth, 2 * depth])[0]
        if kind == "is":
            cell = random.randrange(len(self.puzzle.start))
            return equals(cell, random.choice(self.puzzle.values(cell)))
        if kind == "states":
            return exactly(*random.choices(self.states, k=random.randint(0, 2)))
        if kind == "not":
            return Not(self.condition(depth - 1))
        parts = tuple(self.condition(depth - 1) for _ in range(random.choice([0, 2, 2, 2, 3])))
        return Join(random.random() < 0.7, parts)

    def when(self):
        return self.random.choice([TRUE, self.condition(1)])

    def query(self):
        random = self.random
        if random.random() < 0.5:
            return Reach(self.game, Join(True, (self.condition(), self.condition(0))))

        def reaction():
            return Reaction(
                self.moves() if random.random() < 0.9 else None, self.when(), random.randrange(3)
            )

        watcher = tuple(
            Mode(f"q{i}", (reaction(), reaction(), reaction()), forbidden)
            for i, forbidden in enumerate([FALSE, FALSE, self.when()])
        )
        return Watch(
            self.game, watcher, {s: random.randrange(2) for s in self.game.starts.values()}
        )


@pytest.mark.parametrize("kind", MAKERS)
def test_it_finds_a_play_just_when_search_does(kind):
    decided = 0
    for seed in range(CASES):
        found = answer(query := Chance(kind, seed).query(), SMALL)
        if found.unreachable:
            assert searched(query).unreachable, seed
            compositions.confirm(query, compositions.listing(query, SMALL), SMALL)
        elif found.moves is not None:
            assert endings(query, found.start, found.moves), seed
            assert not (found.optimal and found.moves)
        decided += found.unreachable or found.moves is not None
    assert decided > CASES / 2


def test_a_start_that_the_table_knows_nothing_of():
    puzzle = Irreversible(Random(1))
    found = answer(Reach(Game(puzzle, {"odd": (7, *puzzle.start[1:])}), FALSE), SMALL)
    assert (found.unreachable, "leaves out" in found.stopped) == (False, True)


def shows_the_same(graphs, start):
    def seen(graph):
        return lambda node: [*graph.edges[node], *[("win", node)] * (node in graph.won)]

    renew_steps()
    pending = [tuple(after_silence(seen(graph), [graph.numbers[start]]) for graph in graphs)]
    for pair in pending:
        one, other = (after_events(seen(g), known) for g, known in zip(graphs, pair, strict=True))
        if one.keys() != other.keys():
            return False
        pending += {(one[event], other[event]) for event in one.keys() - {"win"}} - set(pending)
    return True


@pytest.mark.parametrize("kind", MAKERS)
def test_the_ports_show_what_search_sees(kind):
    compared = 0
    for seed in range(CASES // 2):
        chance = Chance(kind, seed)
        events = [Event(name, chance.moves(), chance.when()) for name in "aab"]
        try:
            graphs = [each(chance.game, events, SMALL) for each in (by_composition, by_search)]
        except Stopped:
            continue
        compared += 1
        assert all(shows_the_same(graphs, start) for start in chance.game.starts.values()), seed
    assert compared
