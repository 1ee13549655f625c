"""All the moves of a game as one diagram. The watcher's mode is one more cell, after the others."""

from collections import defaultdict
from collections.abc import Sequence

from oxidd.bdd import BDDFunction

from puzzles.model.conditions import all_of, equals
from puzzles.model.game import Game
from puzzles.model.puzzle import Move, Puzzle
from puzzles.model.watcher import Watcher
from verify.engines.diagrams.coding import AFTER, BEFORE, LIFTED, Coding


def relation(coding: Coding, game: Game, watcher: Watcher, steps: Sequence[Move]) -> BDDFunction:
    """Steps may lift something only if nothing asks for the names of moves."""
    named = {rule.moves for rule in game.restrictions}
    named |= {r.moves for mode in watcher for r in mode.reactions if r.moves is not None}
    alike, lifts = defaultdict[object, list[Move]](list), defaultdict[int, list[Move]](list)
    for step in steps:
        kind = tuple(step.name in each for each in named)
        (lifts[step.stage] if step.stage else alike[kind]).append(step)
    mode = [len(game.puzzle.start)]
    whole = (
        coding.union(coding.relation(step, BEFORE, AFTER, mode) for step in some)
        & _guard(coding, game, watcher, some[0].name)
        for some in alike.values()
    )
    moves = coding.union(whole) | _carries(coding, game.puzzle, lifts)
    return moves & coding.where(game.always, AFTER)


def _guard(coding: Coding, game: Game, watcher: Watcher, name: str) -> BDDFunction:
    """Where a move of this name is allowed, and what it makes of the mode."""
    cell, guard = len(game.puzzle.start), coding.false
    for number, mode in enumerate(watcher):
        following = coding.where(equals(cell, number), AFTER)
        for moves, when, target in reversed(mode.reactions):
            if moves is None or name in moves:
                reacting = coding.where(equals(cell, target), AFTER)
                following = coding.where(when).ite(reacting, following)
        guard |= coding.where(equals(cell, number)) & following
    barred = (coding.where(rule.when) for rule in game.restrictions if rule.forbids(name))
    return guard & ~coding.union(barred)


def _carries(coding: Coding, puzzle: Puzzle, lifts: dict[int, list[Move]]) -> BDDFunction:
    held = {
        stage: coding.union(coding.relation(step, BEFORE, LIFTED) for step in steps)
        for stage, steps in lifts.items()
    }
    for stage in (pending := [*held]):
        for step in (step for step in puzzle.steps_from(stage) if step.stage):
            before = held.get(step.stage, coding.false)
            after = before | held[stage] & coding.where(all_of(step.needs), LIFTED)
            if after != before:
                held[step.stage] = after
                pending.append(step.stage)

    def drops(stage: int) -> BDDFunction:
        last = (step for step in puzzle.steps_from(stage) if not step.stage)
        return coding.union(coding.relation(step, LIFTED, AFTER) for step in last)

    return coding.union(coding.joined(held[stage], drops(stage), LIFTED) for stage in held)
