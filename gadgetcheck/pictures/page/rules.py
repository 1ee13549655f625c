"""A game and a play of it, as the data that rules.js plays."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from gadgetcheck.pictures.page.table import Fact, Table
from puzzles.model.conditions import Condition, Is, Not, OneOf, State
from puzzles.model.game import Game
from puzzles.model.puzzle import Move


def game_data(
    game: Game, table: Table, start: State, moves: Sequence[str], others: Iterable[Fact]
) -> dict[str, Any]:
    """The play must be legal. `others` are facts of further states that the reader can go to."""
    puzzle, state, play = game.puzzle, list(start), []
    passed: dict[Fact, None] = {}
    for name in moves:
        changes = puzzle.effect(state, name) or ()
        play.append(table.place(Move(name, (), changes), changes[0][0] if changes else 0))
        passed.update(dict.fromkeys(changes))
        for cell, value in changes:
            state[cell] = value
    table.spread(chain(enumerate(start), others, reversed(passed)))
    return {
        "table": table.data(),
        "play": play,
        # A digit a cell halves the size of a large board's page.
        "start": "".join(map(str, start)) if max(start, default=0) < 10 else start,
        "goal": condition_data(puzzle.winning, table),
        "always": condition_data(game.always, table),
        "restrictions": [
            {"when": condition_data(when, table), "moves": sorted(names), "only": only}
            for when, names, only in game.restrictions
        ],
    }


def condition_data(condition: Condition, table: Table) -> dict[str, Any]:
    if isinstance(condition, Is):
        return {"cell": condition.variable, "values": table.bounds(condition)}
    if isinstance(condition, OneOf):
        return {"states": sorted(condition.states)}
    if isinstance(condition, Not):
        return {"not": condition_data(condition.part, table)}
    parts = [condition_data(part, table) for part in condition.parts]
    return {"every" if condition.every else "some": parts}
