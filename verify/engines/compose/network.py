"""A game as rules that each concern a few cells. It is made from the table of moves alone.

Restrictions become further needs of the moves. A watcher's mode becomes one more cell. Cells in
which the starts differ begin unset, and a rule for each start sets them. Moves that come before
that rule concern other cells, so they could as well come after it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from puzzles.errors import InputError
from puzzles.model.conditions import Condition, Is, Join, State, equals, leaves
from puzzles.model.gadget import Event
from puzzles.model.game import Game
from puzzles.model.puzzle import Move
from puzzles.model.watcher import Watcher
from verify.answers import Stopped
from verify.engines.compose.cubes import Cube, Cubes
from verify.engines.compose.walker import marks_of
from verify.queries import DeadEnd, Query, as_watch

UNSET = -1
MOST_RULES = 200_000
TOO_MANY = "there are too many moves to be composed"


class Role(Enum):
    MOVE = "move"
    EVENT = "event"
    START = "start"
    GOAL = "goal"


class Action(NamedTuple):
    """It needs something of each cell that it sets. Only a MOVE is ever hidden."""

    role: Role
    name: str
    needs: Cube
    sets: Mapping[int, int]


class CellNetwork:
    """The cell `observer` comes after the puzzle's, and holds the watcher's mode."""

    def __init__(self, game: Game, first_modes: Mapping[State, int], modes: int) -> None:
        if not game.starts:
            raise Stopped("there is no start to compose from")
        self.game, puzzle = game, game.puzzle
        try:
            self.moves = puzzle.moves_from(game.starts.values())
        except InputError:
            raise Stopped(TOO_MANY) from None
        self.observer = len(puzzle.start)
        self.domains = [frozenset(puzzle.values(cell)) for cell in range(self.observer)]
        self.domains.append(frozenset(range(modes)))
        self.cubes = Cubes(self.domains, marks_of(game, self.moves))
        self.rules: list[Action] = []
        starts = {name: (*state, first_modes[state]) for name, state in game.starts.items()}
        for start in starts.values():
            self._within_the_domains(enumerate(start))
        columns = zip(*starts.values(), strict=True)
        self.start = [column[0] if len(set(column)) == 1 else UNSET for column in columns]
        if unset := {cell: frozenset([UNSET]) for cell, v in enumerate(self.start) if v == UNSET}:
            for name, start in starts.items():
                self.rules.append(Action(Role.START, name, unset, {c: start[c] for c in unset}))

    def _within_the_domains(self, values: Iterable[tuple[int, int]]) -> None:
        """The table says nothing of a value that the puzzle does not list."""
        if any(value not in self.domains[cell] for cell, value in values):
            raise Stopped("a cell can have a value that the table of moves leaves out")

    def add(self, role: Role, name: str, cases: Iterable[Cube], sets: Mapping[int, int]) -> None:
        for case in cases:
            self._within_the_domains(sets.items())
            needs = {cell: self.domains[cell] for cell in sets} | dict(case)
            everywhere = {self.observer: self.domains[self.observer]}
            self.rules.append(Action(role, name, needs or everywhere, sets))
        if len(self.rules) > MOST_RULES:
            raise Stopped(TOO_MANY)

    def allowed(self) -> Iterator[tuple[str, list[Cube], dict[int, int]]]:
        """Each move of the table, where the game allows it, and what it sets."""
        kept = [(part, _cells(part)) for part in _conjuncts(self.game.always)]
        for move in self.moves:
            cases = self.cubes.where([{}], Join(True, move.needs))
            for restriction in self.game.restrictions:
                if restriction.forbids(move.name):
                    cases = self.cubes.where(cases, restriction.when, False)
            sets = dict(move.sets)
            # It held before the move, so only a part whose cells change can fail.
            for part, cells in kept:
                if cells is None or not cells.isdisjoint(sets):
                    cases = [c for case in cases for c in self._leading_to(case, move, part)]
            yield move.name, cases, sets

    def _leading_to(self, case: Cube, move: Move, condition: Condition) -> Iterator[Cube]:
        changed = {cell: frozenset([value]) for cell, value in move.sets}
        before = {cell: case.get(cell, self.domains[cell]) for cell in changed}
        for after in self.cubes.where([{**case, **changed}], condition):
            yield {**after, **before}

    def first_that_holds(
        self, cases: list[Cube], conditions: Sequence[Condition]
    ) -> Iterator[list[Cube]]:
        """The cases in which each condition is the first to hold, and then those with none."""
        for condition in conditions:
            yield self.cubes.where(cases, condition)
            cases = self.cubes.where(cases, condition, False)
        yield cases


def _conjuncts(condition: Condition) -> list[Condition]:
    if isinstance(condition, Join) and condition.every:
        return [each for part in condition.parts for each in _conjuncts(part)]
    return [condition]


def _cells(condition: Condition) -> set[int] | None:
    """None if it speaks of the whole state."""
    cells = [leaf.variable if isinstance(leaf, Is) else None for leaf in leaves(condition)]
    return None if None in cells else {cell for cell in cells if cell is not None}


def of_query(query: Query) -> CellNetwork:
    """Some GOAL rule can be reached exactly if the query has a play."""
    if isinstance(query, DeadEnd):
        raise Stopped("a dead end remembers a whole position, so it cannot be composed")
    return _watched(*as_watch(query))


def _watched(game: Game, watcher: Watcher, first: Mapping[State, int]) -> CellNetwork:
    network = CellNetwork(game, first, len(watcher))
    observer, where = network.observer, network.cubes.where
    for name, cases, sets in network.allowed():
        unmoved = []
        for number, mode in enumerate(watcher):
            reactions = [r for r in mode.reactions if r.moves is None or name in r.moves]
            if all(reaction.target == number for reaction in reactions):
                unmoved.append(number)
                continue
            in_mode = where(cases, equals(observer, number))
            branches = network.first_that_holds(in_mode, [r.when for r in reactions])
            targets = [*(reaction.target for reaction in reactions), number]
            for target, branch in zip(targets, branches, strict=True):
                network.add(Role.MOVE, name, branch, sets | {observer: target})
        network.add(Role.MOVE, name, where(cases, equals(observer, *unmoved)), sets)
    for number, mode in enumerate(watcher):
        network.add(Role.GOAL, "", where([{observer: frozenset([number])}], mode.forbidden), {})
    return network


def of_ports(game: Game, events: Sequence[Event]) -> CellNetwork:
    """Moves that show at the ports are EVENT rules, and winning is a GOAL."""
    network = CellNetwork(game, dict.fromkeys(game.starts.values(), 0), 1)
    for name, cases, sets in network.allowed():
        shown = [event for event in events if name in event.moves]
        *seen, unseen = network.first_that_holds(cases, [event.when for event in shown])
        for event, branch in zip(shown, seen, strict=True):
            network.add(Role.EVENT, event.name, branch, sets)
        network.add(Role.MOVE, name, unseen, sets)
    network.add(Role.GOAL, "", network.cubes.where([{}], game.puzzle.winning), {})
    return network
