"""Moves of several steps on packed states, against `Puzzle.successors`."""

import random

import pytest

from puzzles.model import steps
from puzzles.model.conditions import FALSE, all_of, equals
from puzzles.model.game import Game
from puzzles.model.puzzle import Move, Tabulated, Walker
from tests.samples import reachable
from tests.verify.search.test_kernels import assert_all_agree, kernels, search_for, searches  # noqa: F401
from verify.answers import Limits
from verify.engines.search import compiled
from verify.engines.search.packed import PackedSearch
from verify.engines.search.packing import Packing
from verify.engines.search.rulebooks import RuleBooks

WALKER, PLACES = 3, 4


class Tangle(Tabulated):
    """Random steps on a few cells, spread over many so that keys have several words."""

    kind = "tangle"

    def __init__(self, seed, carries, forces, walks):
        self.chance = chance = random.Random(seed)
        self.carries, self.walker = carries, Walker(WALKER, PLACES) if walks else None
        self.cells = [*range(PLACES), PLACES + chance.choice([0, 31])]
        self.start = (WALKER * walks, *chance.choices(range(3), k=self.cells[-1]))
        stages = [chance.randrange(1, 10**6) for _ in range(3)] * carries
        self.steps = [self.first(f"m{n}", chance.choice([0, *stages])) for n in range(12)]
        self.later = {
            stage: [
                Move("", self.needs(1), (), chance.choice(stages)),
                *(self.last(f">{stage}.{n}") for n in range(2)),
            ]
            for stage in stages
        }
        forced = [self.forcing(f"f{n}") for n in range(8 * forces)]
        self.forced = steps.Forced(step for step in forced if not step.is_possible(self.start))

    def needs(self, count):
        cells = self.chance.sample(self.cells, count)
        return tuple(equals(c, *self.chance.choices(self.values(c), k=3)) for c in cells)

    def sets(self):
        """Anything that they cover is gone, even the walker."""
        return {cell: self.chance.randrange(3) for cell in self.chance.choices(self.cells, k=2)}

    def first(self, name, stage):
        if not self.walker:
            return Move(name, self.needs(2), (*self.sets().items(),), stage)
        here, there = self.chance.sample(range(PLACES), 2)
        sets = self.sets() | {here: 0} | ({} if stage else {there: WALKER})
        return Move(name, (equals(here, WALKER), *self.needs(1)), (*sets.items(),), stage)

    def last(self, name):
        there = {self.chance.randrange(PLACES): WALKER} if self.walker else {}
        return Move(name, self.needs(1), (*(self.sets() | there).items(),))

    def forcing(self, name):
        if self.walker and self.chance.random() < 0.4:
            return self.first(name, 0)
        return Move(name, self.needs(3), (*self.sets().items(),))

    def values(self, cell):
        return range(4 if self.walker and cell < PLACES else 3)

    def onward(self, stage):
        return self.later[stage]

    def cell_name(self, cell):
        return str(cell)

    def value_name(self, cell, value):
        return str(value)


@pytest.mark.parametrize("walks", [False, True])
@pytest.mark.parametrize(("carries", "forces"), [(True, False), (False, True), (True, True)])
def test_packed_steps_make_the_moves_of_the_model(carries, forces, walks):
    warned = 0
    for seed in range(12):
        puzzle = Tangle(seed, carries, forces, walks)
        packing, pending = Packing(puzzle), [0]
        books = RuleBooks(packing)
        for state in pending:
            made, whole = dict(books.moves(state)), packing.unpack(state)
            assert {m: packing.unpack(s) for m, s in made.items()} == dict(puzzle.successors(whole))
            assert books.endless.get(state) == puzzle.endless.get(whole)
            pending += {*made.values()} - {*pending}
        last = [*reachable(Game.of(puzzle))][-1]
        for target in (FALSE, all_of(equals(cell, last[cell]) for cell in puzzle.cells)):
            assert_all_agree(puzzle, target)
        for answer in searches(puzzle, FALSE, Limits()):
            assert bool(answer.endless) == bool(puzzle.endless)
            if answer.endless:
                *play, move = answer.endless[1]
                assert puzzle.endless[puzzle.replay(play)] == move
                warned += 1
    assert bool(warned) == forces


def test_a_move_that_forces_too_much_stops_each_search(monkeypatch):
    puzzle = Tangle(0, False, False, False)
    puzzle.start = (0,) * len(puzzle.start)
    puzzle.steps = [Move("tip", (equals(0, 0),), ((0, 1),))]
    falls = [Move("fall", (equals(n, 1), equals(n + 1, 0)), ((n + 1, 1),)) for n in range(3)]
    puzzle.forced = steps.Forced(falls)
    monkeypatch.setattr(steps, "MOST_FORCED", 3)
    assert [answer.states for answer in searches(puzzle, FALSE, Limits())] == [2, 2]
    monkeypatch.setattr(steps, "MOST_FORCED", 2)
    for run in (PackedSearch.run, compiled.by_rules):
        with pytest.raises(steps.Stopped, match="forces more than"):
            list(run(search_for(puzzle, FALSE), Limits()))
