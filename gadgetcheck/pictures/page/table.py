"""A game and a play of it, as the data that rules.js plays, small enough for a page.

On a board a move is a pattern, whose squares are counted from the one that leads it, so a few
patterns serve a million squares. Elsewhere cells are counted from 0. Names, needs and lists of
cells are written once each. A table that is still too large keeps the moves nearest to the play.
"""

import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import chain, pairwise
from typing import Any

from puzzles.model.conditions import Condition, Is, Not, OneOf, Outside, State
from puzzles.model.game import Game
from puzzles.model.puzzle import Move, Puzzle

# Limits on the time that writing takes, in needs read, and on the page, in numbers written.
MOST_READ, MOST_WRITTEN = 2_500_000, 400_000
# A move takes about as long as this many needs.
MOVE = 15
_SQUARE = re.compile(r"r(0|[1-9][0-9]{0,5})c(0|[1-9][0-9]{0,5})")
# A cell and a value of it.
Fact = tuple[int, int]


class Table:
    """The first `squares` cells are those of a board with so many `columns`."""

    def __init__(self, puzzle: Puzzle, squares: int, columns: int) -> None:
        self.steps = puzzle.in_steps()
        self.puzzle, self.squares, self.columns = self.steps or puzzle, squares, columns
        self.lists: dict[str, dict[Hashable, int]] = {
            name: {} for name in ("patterns", "names", "needs", "offsets")
        }
        self.leads: dict[tuple[int, tuple[int, ...] | None], list[int]] = {}
        self.read = self.written = 0
        self._bounds: dict[frozenset[int], tuple[int, ...]] = {}

    def place(self, move: Move, cell: int) -> tuple[int, int]:
        """The number of the move's pattern, and the anchor from which its cells are counted."""
        anchor = cell if cell < self.squares else 0
        alike: dict[tuple[int, ...], list[int]] = {}
        for need in move.needs[1:]:
            alike.setdefault(self.bounds(need), []).append(need.variable - anchor)
        needs = tuple(
            self._number("needs", (bounds, self._number("offsets", tuple(offsets))))
            for bounds, offsets in alike.items()
        )
        name = self._number("names", self._template(move.name, cell))
        sets = tuple((each - anchor, value) for each, value in move.sets)
        return self._number("patterns", (name, needs, sets), len(needs) + 2 * len(sets)), anchor

    def spread(self, facts: Iterable[Fact]) -> None:
        """Add the moves that these facts lead, then those that their effects lead, and so on."""
        pending = list(dict.fromkeys(filter(self._may_lead, facts)))
        seen = set(pending)
        for cell, value in pending:
            patterns: list[int] = []
            for move in self.puzzle.moves_led_by(cell, value):
                if is_full := self.read > MOST_READ or self.written > MOST_WRITTEN:
                    break
                self.read += MOVE + len(move.needs)
                patterns.append(self.place(move, cell)[0])
                pending += (fresh := [f for f in move.sets if f not in seen and self._may_lead(f)])
                seen.update(fresh)
            else:
                is_full = False
            if patterns or is_full:
                self.leads.setdefault((value, None if is_full else (*patterns,)), []).append(cell)

    def data(self) -> dict[str, Any]:
        leads = [(*key, gaps(sorted(cells))) for key, cells in self.leads.items()]
        board = {"squares": self.squares, "columns": self.columns}
        lists = {name: list(numbers) for name, numbers in self.lists.items()}
        return {**lists, **board, "leads": leads, "repeats": self.steps is not None}

    def bounds(self, need: Is) -> tuple[int, ...]:
        """A set of values as the rising list of those at which membership changes."""
        cell, values = need
        if isinstance(values, Outside):
            return min(values.low, 0) - 1, values.low, max(values.low, values.high + 1)
        if not isinstance(values, frozenset):
            listed = values if isinstance(values, Collection) else self.puzzle.values(cell)
            values = frozenset(value for value in listed if value in values)
        if values not in self._bounds:
            self._bounds[values] = tuple(sorted(values ^ {value + 1 for value in values}))
        return self._bounds[values]

    def _may_lead(self, fact: Fact) -> bool:
        walker = self.puzzle.walker
        return walker is None or fact[1] == walker.value or fact[0] >= walker.places

    def _template(self, name: str, cell: int) -> tuple[str | tuple[int, int], ...]:
        """The name, with each square in it replaced by the rows and columns to it."""
        if cell >= self.squares:
            return (name,)
        row, column = divmod(cell, self.columns)
        words = _SQUARE.split(name)
        parts: list[str | tuple[int, int]] = [words[0]]
        for at in range(1, len(words), 3):
            parts += (int(words[at]) - row, int(words[at + 1]) - column), words[at + 2]
        return tuple(parts)

    def _number(self, kind: str, item: tuple[Hashable, ...], more: int = 0) -> int:
        numbers = self.lists[kind]
        if item not in numbers:
            numbers[item] = len(numbers)
            self.written += len(item) + more + 1
        return numbers[item]


def gaps(cells: Sequence[int]) -> list[int]:
    """Rising numbers are shorter to write as the steps between them."""
    return [later - earlier for earlier, later in pairwise([0, *cells])]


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
