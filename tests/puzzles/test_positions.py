"""Legal positions in every family, and that engines can start from any of them."""

from itertools import islice, product
from math import prod
from random import Random

import pytest

from puzzles.model.conditions import Not, any_of, equals, holds
from puzzles.model.game import Game
from puzzles.model.positions import legal_positions
from tests.samples import EVERY, answered, reachable
from verify.queries import Reach

SEEDS = 6


def small(kind):
    """Puzzles with each of their states, legal or not."""
    for seed in range(400):
        puzzle = EVERY[kind](random := Random(seed))
        choices = [puzzle.values(cell) for cell in range(len(puzzle.start))]
        if prod(map(len, choices)) <= 3000:
            yield puzzle, random, list(product(*choices))


def some_fact(puzzle, random):
    cell = random.randrange(len(puzzle.start))
    return equals(cell, random.choice(puzzle.values(cell)))


@pytest.mark.parametrize("kind", EVERY)
def test_pruning_loses_no_position_and_play_keeps_to_them(kind):
    puzzles = list(islice(small(kind), SEEDS))
    assert puzzles
    for puzzle, random, states in puzzles:
        value, places = puzzle.walker or (None, 0)
        legal = [s for s in states if not puzzle.fault(s) and s[:places].count(value) < 2]
        assert list(legal_positions(puzzle)) == legal
        assert set(reachable(Game(puzzle, dict(enumerate([puzzle.start, *legal]))))) == set(legal)
        wanted = any_of([some_fact(puzzle, random), Not(some_fact(puzzle, random))])
        assert list(legal_positions(puzzle, wanted)) == [s for s in legal if holds(wanted, s)]


@pytest.mark.parametrize("kind", EVERY)
def test_engines_agree_from_positions_that_the_drawing_need_not_reach(kind):
    for puzzle, random, _ in islice(small(kind), SEEDS):
        starts = random.choices(list(legal_positions(puzzle)), k=2)
        game = Game(puzzle, {str(n): start for n, start in enumerate(dict.fromkeys(starts))})
        reached, facts = reachable(game), [some_fact(puzzle, random) for _ in range(20)]
        fact = next((f for f in facts if not any(holds(f, s) for s in starts)), facts[0])
        for engine in ("bfs", "ic3", "compose"):
            found = answered(Reach(game, fact), engine)
            assert found.unreachable == (not any(holds(fact, state) for state in reached)), engine
