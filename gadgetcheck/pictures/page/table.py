"""A game and a play of it, as the data that rules.js plays, small enough for a page.

On a board a step is a pattern, whose squares are counted from the one that leads it, so a few
patterns serve a million squares. Elsewhere cells are counted from 0. Names, needs and lists of
cells are written once each. A table that is still too large keeps the steps nearest to the play.
"""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

from puzzles.model.conditions import Condition, Is, Join, Not, OneOf, Outside, State
from puzzles.model.game import Game, Restriction
from puzzles.model.puzzle import Move, Puzzle
from puzzles.model.steps import Changes, chosen

# Limits on the time that writing takes, in needs read, and on the page, in numbers written.
MOST_READ, MOST_WRITTEN = 2_500_000, 400_000
# A step takes about as long as this many needs.
MOVE = 15
_SQUARE = re.compile(r"r(0|[1-9][0-9]{0,5})c(0|[1-9][0-9]{0,5})")
NARROWED = "the claim, or its contract, leaves out such plays"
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
        self.onward: dict[int, tuple[int, ...] | None] = {}
        self.forced: list[tuple[int, int]] | None = []
        self.read = self.written = 0
        self._bounds: dict[frozenset[int], tuple[int, ...]] = {}

    def place(self, step: Move, cell: int, known: int = 0) -> tuple[int, int]:
        """The number of the step's pattern, and the anchor from which its cells are counted.

        So many of its first needs are `known` to hold wherever it is tried.
        """
        anchor = cell if cell < self.squares else 0
        alike: dict[tuple[int, ...], list[int]] = {}
        for need in step.needs[known:]:
            alike.setdefault(self.bounds(need), []).append(need.variable - anchor)
        needs = tuple(
            self._number("needs", (bounds, self._number("offsets", tuple(offsets))))
            for bounds, offsets in alike.items()
        )
        name = self._number("names", self._template(step.name, cell))
        sets = tuple((each - anchor, value) for each, value in step.sets)
        pattern = name, needs, sets, *([step.stage] if step.stage else [])
        return self._number("patterns", pattern, len(needs) + 2 * len(sets)), anchor

    def made(self, name: str, changes: Changes) -> tuple[int, int]:
        """A step of a play, which needs nothing more."""
        return self.place(Move(name, (), changes), changes[0][0] if changes else 0)

    def spread(self, facts: Iterable[Fact]) -> None:
        """Add the forced steps; then the steps that these facts lead, that theirs do, and so on."""
        forced = self.puzzle.forced.steps
        # A forced step is never named on the page, so many share a pattern.
        self.forced = self._fitted((s._replace(name=""), s.needs[0].variable, 0) for s in forced)
        pending = list(dict.fromkeys(filter(self._may_lead, facts)))
        seen, watching = set(pending), dict(self.puzzle.forced.watching)

        def follow(steps: list[Move]) -> None:
            for fact in (fact for step in steps for fact in step.sets):
                steps += (forced[number] for number in watching.pop(fact[0], ()))
                if fact not in seen and self._may_lead(fact):
                    seen.add(fact)
                    pending.append(fact)

        for cell, value in pending:
            steps = [*self.puzzle.lead(cell, value)]
            placed = self._fitted((step, cell, 1) for step in steps)
            if steps:
                self.leads.setdefault((value, _patterns(placed)), []).append(cell)
            if placed:
                follow([*steps, *self._carried(steps)])

    def _carried(self, firsts: Iterable[Move]) -> Iterator[Move]:
        """Add the stages that these steps lead to, and give the steps of those that are new."""
        stages = [step.stage for step in firsts]
        for stage in stages:
            if stage and stage not in self.onward:
                steps = self.puzzle.onward(stage)
                self.onward[stage] = _patterns(self._fitted((s, self.squares, 0) for s in steps))
                if self.onward[stage]:
                    stages += (step.stage for step in steps)
                    yield from steps

    def _fitted(self, steps: Iterable[tuple[Move, int, int]]) -> list[tuple[int, int]] | None:
        """The `place` of each, or None if the table is full before the last."""
        placed = []
        for step, cell, known in steps:
            if self.read > MOST_READ or self.written > MOST_WRITTEN:
                return None
            self.read += MOVE + len(step.needs)
            placed.append(self.place(step, cell, known))
        return placed

    def data(self) -> dict[str, Any]:
        leads = [(*key, gaps(sorted(cells))) for key, cells in self.leads.items()]
        board = {"squares": self.squares, "columns": self.columns}
        lists = {name: list(numbers) for name, numbers in self.lists.items()}
        steps = {"leads": leads, "onward": self.onward, "forced": self.forced}
        return {**lists, **board, **steps, "repeats": self.steps is not None}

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


def _patterns(placed: Iterable[tuple[int, int]] | None) -> tuple[int, ...] | None:
    return None if placed is None else tuple(pattern for pattern, _ in placed)


def gaps(cells: Sequence[int]) -> list[int]:
    """Rising numbers are shorter to write as the steps between them."""
    return [later - earlier for earlier, later in pairwise([0, *cells])]


def game_data(
    game: Game,
    table: Table,
    start: State,
    moves: Sequence[str],
    others: Iterable[Fact],
    why: Callable[[Restriction | Condition], str | None],
) -> dict[str, Any]:
    """The play must be legal. `others` are facts of further states that the reader can go to.

    `why` says why the game has a restriction, or keeps a condition true.
    """
    puzzle, state, play = game.puzzle, list(start), []
    passed: dict[Fact, None] = {}
    for name in moves:
        first, *forced = steps = _steps_of(puzzle, state, name)
        play.append([table.made(name, first), *(table.made("", each) for each in forced)])
        for cell, value in chain(*steps):
            state[cell], passed[cell, value] = value, None
    table.spread(chain(enumerate(start), others, reversed(passed)))
    kept, always = [game.always], []
    for part in kept:
        if why(part) is None and isinstance(part, Join) and part.every:
            kept += part.parts
        else:
            always.append({"condition": condition_data(part, table), "why": why(part) or NARROWED})
    return {
        "table": table.data(),
        "play": play,
        # A digit a cell halves the size of a large board's page.
        "start": "".join(map(str, start)) if max(start, default=0) < 10 else start,
        "goal": condition_data(puzzle.winning, table),
        "always": always,
        "restrictions": [
            {
                "when": condition_data(rule.when, table),
                "moves": sorted(rule.moves),
                "only": rule.only,
                "why": why(rule) or NARROWED,
            }
            for rule in game.restrictions
        ],
    }


def _steps_of(puzzle: Puzzle, state: Sequence[int], name: str) -> list[Changes]:
    """What the player changes in a legal move, and then what each forced step does."""
    for step in puzzle.worth_trying(state, name) if name else ():
        if (step.name == name or step.stage) and step.is_possible(state):
            for _, after in chosen(step, state, puzzle.steps_from, name):
                own = (*after.items(),)
                return [own, *(each.sets for each in puzzle.forced.settle(after) or ())]
    return [()]


def condition_data(condition: Condition, table: Table) -> dict[str, Any]:
    if isinstance(condition, Is):
        return {"cell": condition.variable, "values": table.bounds(condition)}
    if isinstance(condition, OneOf):
        return {"states": sorted(condition.states)}
    if isinstance(condition, Not):
        return {"not": condition_data(condition.part, table)}
    parts = [condition_data(part, table) for part in condition.parts]
    return {"every" if condition.every else "some": parts}
