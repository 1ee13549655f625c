"""A grid with a straight, empty corridor beyond each port, and an agent who starts outside.

The rules play in a corridor as on the board. Beyond the cells that are kept of it the agent can
only walk, so there it is simply outside.

The board's cells keep their numbers. The corridors' come next, and the last cell says whether the
agent is outside or inside, or by which port something else got out. Such a leak ends the play at
once, since the corridor's last cell would from then on pass for a wall.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from puzzles.errors import InputError, quoted, unknown
from puzzles.families.corridors import Corridors, Covered
from puzzles.families.grid import Grid, forced_name
from puzzles.families.keys.boards import read_opening
from puzzles.families.keys.patterns import ANY
from puzzles.families.keys.traversals import read_checks
from puzzles.families.open_rules import OpenRules
from puzzles.model.conditions import Condition, Is, Not, State, all_of, any_of, equals
from puzzles.model.gadget import Crossing, Event, Port
from puzzles.model.game import Game, Restriction
from puzzles.model.grid import SIDES, WAYS, Cell, cell_name
from puzzles.model.layout import Layout
from puzzles.model.mutants import Mutant
from puzzles.model.open_puzzle import OUTSIDE, OpenPuzzle, entering, leaving
from puzzles.model.positions import given
from puzzles.model.puzzle import Atoms, Link, Move, Puzzle, Walker, look_up
from puzzles.model.steps import Forced
from puzzles.text.documents import NAME, Table
from puzzles.text.limits import check_moves

AWAY, INSIDE, FIRST_LEAK = range(3)


class OpenGrid(OpenPuzzle):
    """`stubs` gives each port's ways out, as a cell and a side of it."""

    def __init__(self, grid: Grid, stubs: Mapping[str, Sequence[tuple[Cell, str]]]) -> None:
        self.grid, self.kind, self.rules = grid, grid.kind, OpenRules(grid)
        self.ground = Corridors(self.rules)
        self.corridors, self._names = self.ground.dug, self.ground.names
        self.own_ports = tuple(self._port(name, ways) for name, ways in stubs.items())
        self.agent = len(self._names)
        self.start = (*grid.start, *[self.rules.empty] * (self.agent - len(grid.start)), AWAY)
        self.away, self.metric = equals(self.agent, AWAY), grid.metric
        if grid.fixed_win:  # A piece that has leaked is on no goal.
            self.fixed_win = all_of([grid.fixed_win, equals(self.agent, AWAY, INSIDE)])
        self.leaks = {
            corridor.name: equals(self.agent, number)
            for number, corridor in enumerate(self.corridors, FIRST_LEAK)
        }
        if len(self.rules.guises) == 1:
            self.walker = Walker(self.rules.agent, self.agent)
        check_moves(len(grid.all_rewrites) * sum(not self.is_wall(c) for c in range(self.agent)))
        self._leak_at = {
            cell: number
            for number, corridor in enumerate(self.corridors, FIRST_LEAK)
            for cell in corridor.cells
        }
        self.steps = [*self._comings_and_goings(), *self._rewritings()]
        self._refuse_namesakes()
        self.forced, self.has_forced_rules = Forced(self._forced_steps()), bool(grid.forcing)

    def _port(self, name: str, ways: Sequence[tuple[Cell, str]]) -> Port:
        crossings = [
            self._dig(name if len(ways) == 1 else f"{name}.{number}", *way)
            for number, way in enumerate(ways, 1)
        ]
        return Port(name, tuple(dict.fromkeys(c.vertex for c in crossings)), tuple(crossings))

    def _dig(self, name: str, square: Cell, side: str) -> Crossing:
        out, cell = SIDES[side], square[0] * self.grid.width + square[1]
        back, beyond = (-out[0], -out[1]), self.ground.next(cell, out)
        if (cell, out) in self.ground.detours or any(name == c.name for c in self.corridors):
            raise InputError(f"port {quoted(name)}: its name or its stub is listed twice")
        is_used = any(
            old == self.grid.start[cell] and (old != new or rewrite.is_one_row)
            for rewrite in self.grid.all_rewrites
            for _, old, new in rewrite.marks()
        )
        if not is_used or not (beyond is None or self.is_wall(beyond)):
            raise InputError(
                f"port {quoted(name)}: the {side} side of {cell_name(square)} cannot be a port; "
                "a port lies between an open cell and a wall or the board's edge"
            )
        if rule := self.rules.forced_along(out):
            raise InputError(
                f"port {quoted(name)}: the forced rule {rule} would go on along its corridor; "
                "let a pit end in a corridor that goes sideways"
            )
        enters, leaves = self.rules.walks(back), self.rules.walks(out)
        if not (enters or leaves):
            raise InputError(f"port {quoted(name)}: no rule lets the agent walk along its corridor")
        self.ground.dig(name, square, side)
        moves = [entering(name)] * enters, [leaving(name)] * leaves
        return Crossing(name, cell_name(square), frozenset(moves[0]), frozenset(moves[1]))

    def is_wall(self, cell: int) -> bool:
        """Whether no rule can change the cell."""
        return cell < len(self.grid.start) and len(self.grid.values(cell)) == 1

    def _comings_and_goings(self) -> Iterator[Move]:
        agent, empty = self.rules.agent, self.rules.empty
        # These follow from being away, but let induction show that there is never a second agent.
        cells = (cell for cell in range(self.agent) if agent in self.values(cell))
        absent = [equals(cell, *{*self.values(cell)} - {agent}) for cell in cells]
        crossings = (crossing for port in self.own_ports for crossing in port.crossings)
        for crossing, (*_, (*_, last)) in zip(crossings, self.corridors, strict=True):
            for name in crossing.enter:
                needs = self.away, equals(last, empty), *(n for n in absent if n.variable != last)
                yield Move(name, needs, ((last, agent), (self.agent, INSIDE)))
            for name in crossing.leave:
                needs = equals(last, agent), equals(self.agent, INSIDE)
                yield Move(name, needs, ((last, empty), (self.agent, AWAY)))

    def _rewritings(self) -> Iterator[Move]:
        for cell in range(self.agent):
            for rewrite, named_at, _, ending in self.grid.oriented_rules:
                for placing in self.ground.placings(rewrite, cell):
                    name = self._name(placing[named_at]) + ending
                    yield self._step(name, placing, equals(self.agent, INSIDE))

    def _refuse_namesakes(self) -> None:
        """Names tell rules apart by what they need. But where a pattern sees wall beside a
        corridor, another rule may see floor, so that both apply."""
        earlier: dict[str, list[Move]] = {}
        for step in self.steps:
            for other in earlier.setdefault(step.name, []):
                needs = dict(other.needs)
                go_together = all(needs.get(cell, values) == values for cell, values in step.needs)
                if go_together and {*step.sets} != {*other.sets}:
                    cell = min(c for c, _ in step.needs + other.needs if c in self._leak_at)
                    port = self.corridors[self._leak_at[cell] - FIRST_LEAK].name
                    raise InputError(
                        f"port {quoted(port)}: the move {step.name} could mean two things, since a "
                        "pattern sees wall beside this corridor, and a rule sees floor there; "
                        "draw the first square of the corridor, with its walls, on the board"
                    )
            earlier[step.name].append(step)

    def _forced_steps(self) -> Iterator[Move]:
        before_a_leak = equals(self.agent, AWAY, INSIDE)
        for text, rewrites in self.grid.forcing.items():
            cells = range(self.agent)
            found = (each for r in rewrites for c in cells for each in self.ground.placings(r, c))
            for placing in sorted(found, key=lambda placing: placing[0].square):
                yield self._step(forced_name(text, self._name(placing[0])), placing, before_a_leak)

    def _name(self, mark: Covered) -> str:
        return cell_name(mark.square) if mark.cell is None else self._names[mark.cell]

    def _step(self, name: str, placing: Sequence[Covered], status: Is) -> Move:
        cells = [
            (cell, old, new) for _, cell, old, new in placing if cell is not None and old != ANY
        ]
        sets = [(cell, new) for cell, old, new in cells if old != new]
        outside = (c for c, new in sets if c in self._leak_at and not self.rules.is_clear(new))
        sets += [(self.agent, self._leak_at[cell]) for cell in outside][:1]
        cells.sort(key=lambda each: each[1] not in self.rules.guises)
        return Move(name, (*(equals(cell, old) for cell, old, _ in cells), status), tuple(sets))

    def seen(self, condition: Condition) -> Condition:
        """A leak stops forced steps too, so then the board has not settled. Only the leak shows."""
        if not self.has_forced_rules:
            return condition
        regardless = all_of([any_of(self.leaks.values()), given(condition, {self.agent: INSIDE})])
        return all_of([condition, Not(regardless)])

    def walled_up(self, game: Game, ways: Collection[str]) -> Game:
        """With these corridors filled in: nothing is in them, and no rule finds room there."""
        cells = {cell for each in self.corridors if each.name in ways for cell in each.cells}
        reaching = (m for m in self._rewritings() if any(cell in cells for cell, _ in m.needs))
        barred = (Restriction(all_of(move.needs), frozenset([move.name])) for move in reaching)
        vacant = all_of(equals(cell, self.rules.empty) for cell in sorted(cells))
        return game.restricted(*barred).keeping(vacant)

    @property
    def needs_walls(self) -> bool:
        """Whether some rule applies only beside a wall, or is forced only beside a corridor."""
        needed = {value for rewrite in self.grid.all_rewrites for value in rewrite.before} - {ANY}
        is_watched = not self.forced.watching.keys().isdisjoint(self._leak_at)
        return is_watched or any(len(self.grid.made_from(value)) == 1 for value in needed)

    def leak_events(self, starts: Iterable[State]) -> Iterator[Event]:
        moves = self.moves_from(starts)
        for number, port in enumerate(self.leaks, FIRST_LEAK):
            for move in (move for move in moves if (self.agent, number) in move.sets):
                yield Event(f"leak {port}", frozenset([move.name]), all_of(move.needs))

    def values(self, cell: int) -> Sequence[int]:
        if cell == self.agent:
            return range(FIRST_LEAK + len(self.corridors))
        return self.ground.values(cell)

    def cell_name(self, cell: int) -> str:
        return "agent" if cell == self.agent else self._names[cell]

    def value_name(self, cell: int, value: int) -> str:
        if cell != self.agent:
            return self.grid.words[value]
        return [OUTSIDE, "inside", *(f"leak.{name}" for name in self.leaks)][value]

    def cell_holds(self, name: str, word: str) -> Condition:
        if word in self.grid.words and (cell := self.cell(name)) != self.agent:
            return equals(cell, self.grid.words.index(word))
        if (name, word) == ("agent", "inside"):
            # It still is after a leak. Otherwise a `while` about it would make the leak a wall.
            return equals(self.agent, *self.values(self.agent)[INSIDE:])
        return super().cell_holds(name, word)

    def atoms(self) -> Atoms:
        return {**super().atoms(), "leak(port)": self._leak}

    def _leak(self, name: str) -> Condition:
        ports = *self.own_ports, *self.reserved
        ways = {port.name: [way.name for way in port.crossings] for port in ports}
        ways |= {way: [way] for way in self.leaks}
        return any_of(self.leaks[way] for way in look_up("port", name, ways))

    def fault(self, state: State) -> str | None:
        grid, rules = self.grid, self.rules
        if state[-1] >= FIRST_LEAK or {*state[len(grid.start) : -1]} - {rules.agent, rules.empty}:
            return "something other than the agent has got into a corridor"
        if sum(value in rules.guises for value in state[:-1]) != (state[-1] == INSIDE):
            return "the agent must be in one cell if it is inside, and otherwise in none"
        for value in sorted({*grid.conserved} - {rules.empty, *rules.guises}):
            if state[:-1].count(value) != grid.counts[value]:
                return f"the board has {grid.counts[value]} cells that are {grid.words[value]}"
        return super().fault(state)

    def may_hold(self, cells: Mapping[int, Sequence[int]]) -> bool:
        grid, guises = self.grid, self.rules.guises
        sure = [each[0] for cell, each in cells.items() if len(each) == 1 and cell != self.agent]
        pieces = (v for v in grid.conserved if v != self.rules.empty and v not in guises)
        is_alone = sum(value in guises for value in sure) <= 1
        return is_alone and all(sure.count(value) <= grid.counts[value] for value in pieces)

    def graph(self) -> Sequence[Link]:
        squares = [cell for cell in range(len(self.grid.start)) if not self.is_wall(cell)]
        pairs = ((cell, self.ground.next(cell, WAYS[way])) for cell in squares for way in "RD")
        floor = set(squares)
        return [Link(self._names[a], self._names[b]) for a, b in pairs if b and b in floor]

    def describe(self) -> tuple[str, list[str]]:
        return self.grid.describe()

    def layout(self) -> Layout:
        return self.grid.layout()._replace(corridors=self.corridors)

    def mutants(self, document: Mapping[str, Any]) -> Iterable[Mutant]:
        return self.grid.mutants(document)


class GridFile(Grid):
    """The family "grid" as files have it: closed, or with the corridors that their stubs give."""

    @classmethod
    def read(cls, document: Table) -> Puzzle:
        puzzle = opened(Grid.read_closed(document), document)
        if puzzle.forced and (fault := puzzle.fault(puzzle.start)):
            raise document.error(f"the drawing is no position: {fault}; draw it at rest", "board")
        return puzzle


def opened(grid: Grid, document: Table) -> Grid | OpenGrid:
    """The grid with a corridor at each stub, or the grid itself if it has no stubs."""
    tables = document.tables("ports")
    if not any("stubs" in table for table in tables):
        for key in ("checks", "reserved"):
            if key in document:
                raise document.error("checks need [[ports]] with stubs; add those", key)
        return grid
    stubs: dict[str, list[tuple[Cell, str]]] = {}
    for table in tables:
        name = table.need("name", str)
        with table.reading(name, "port"):
            if name in stubs or not re.fullmatch(NAME, name):
                raise InputError("a port needs a name of its own, made of letters, digits and _")
            if not table.texts("stubs"):
                raise InputError('like the others it needs stubs, as in ["r2c1 left"]')
            table.allow(("name", "stubs"))
            stubs[name] = [read_opening(s, grid.height, grid.width) for s in table.texts("stubs")]
            for _, side in stubs[name]:
                if side not in SIDES:
                    raise unknown("side", side, SIDES)
    with document.reading(None):
        puzzle = OpenGrid(grid, stubs)
    read_checks(document, puzzle)
    return puzzle
