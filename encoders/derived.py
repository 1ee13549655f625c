"""The encoder of any puzzle, derived from its table of moves.

holds(cell, value)   the cell has that value. Of two values, one has a latch; of one, none does
a move's name        that move is made in this step

Moves commute if neither sets a cell that the other needs or sets, so a parallel step may make both.
"""

from collections import defaultdict
from itertools import combinations

from encoders.base import Encoder
from encoders.system import Valuation
from puzzles.errors import InputError, Stopped
from puzzles.model.conditions import Is, OneOf, equals
from puzzles.model.puzzle import Move

# "At most one" is stated pair by pair, since an invariant has no variables of its own.
MOST_PAIRED = 64
TOO_MANY_WAYS = "its moves can go in too many ways for a formula, so only search can serve"


class DerivedEncoder(Encoder):
    def build(self) -> None:
        self.puzzle = self.game.puzzle
        try:
            moves = self.puzzle.moves_from(self.game.starts.values())
        except InputError:
            if self.puzzle.has_long_moves:
                raise Stopped(TOO_MANY_WAYS) from None
            raise
        self.made = {move: self.step.variable(move.name) for move in moves}
        self.holds = [self._latches(cell) for cell in range(len(self.puzzle.start))]
        self.named: dict[str, list[int]] = defaultdict(list)
        self.setting: dict[int, dict[Move, int]] = defaultdict(dict)
        for move, made in self.made.items():
            self.named[move.name].append(made)
            for cell, value in move.sets:
                self.setting[cell][move] = value

        self.a_move_has_what_it_needs()
        self.a_cell_changes_only_when_it_is_set()
        self.moves_do_not_interfere()
        self.each_move_costs_one()
        self.each_cell_has_one_value()
        self.the_walker_is_in_one_place()

    def _latches(self, cell: int) -> dict[int, int]:
        values, name = self.values(cell), self.puzzle.cell_name(cell)
        return {
            v: self.latch(f"holds({name}, {self.puzzle.value_name(cell, v)})", equals(cell, v))
            for v in (values if len(values) > 2 else values[1:])
        }

    def cubes(self, condition: Is | OneOf) -> list[list[int]]:
        if isinstance(condition, OneOf) or len(self.holds[condition.variable]) < 2:
            return super().cubes(condition)
        latches = self.holds[condition.variable]
        wanted = [[latch] for value, latch in latches.items() if value in condition.values]
        others = [-latch for value, latch in latches.items() if value not in condition.values]
        return wanted if len(wanted) <= len(others) else [others]

    def a_move_has_what_it_needs(self) -> None:
        literals: dict[Is, int] = {}
        for move, made in self.made.items():
            for need in move.needs:
                if need not in literals:
                    literals[need] = self.literal(need, self.step)
                self.step.require(-made, literals[need])

    def a_cell_changes_only_when_it_is_set(self) -> None:
        for cell, latches in enumerate(self.holds):
            raised: dict[int, list[int]] = defaultdict(list)
            lowered: dict[int, list[int]] = defaultdict(list)
            for move, new in self.setting[cell].items():
                needs = [values for at, values in move.needs if at == cell]
                raised[new].append(self.made[move])
                for old in latches:
                    if old != new and all(old in values for values in needs):
                        lowered[old].append(self.made[move])
            for value, latch in latches.items():
                self.step.evolve(latch, raised[value], lowered[value])

    def moves_do_not_interfere(self) -> None:
        self.system.actions = list(self.made.values())
        if not self.system.parallel:
            self.step.at_most_one(self.system.actions)
            return
        is_set = {}
        for cell, moves in self.setting.items():
            self.step.at_most_one(setters := [self.made[move] for move in moves])
            is_set[cell] = self.step.any(setters)
        for move, made in self.made.items():
            for cell, _ in move.needs:
                if cell in is_set and move not in self.setting[cell]:
                    self.step.require(-made, -is_set[cell])

    def each_move_costs_one(self) -> None:
        by_leader = defaultdict(list)
        for move, made in self.made.items():
            by_leader[move.needs[0].variable].append(made)
        self.system.counters = list(by_leader.values())
        # Many moves of one name may undo each other, and pairing them all would cost too much.
        self.system.wasteful = [
            (made, self.made[back])
            for move, made in self.made.items()
            if len(self.named[move.name]) <= MOST_PAIRED and not self.puzzle.forced
            for back in self.puzzle.inverses(move)
        ]

    def each_cell_has_one_value(self) -> None:
        for latches in (list(each.values()) for each in self.holds):
            if 1 < len(latches) <= MOST_PAIRED:
                self.system.legal += [latches, *combinations([-latch for latch in latches], 2)]
                self.system.derived.add(latches[0])

    def the_walker_is_in_one_place(self) -> None:
        if walker := self.puzzle.walker:
            cubes = (self.cubes(equals(cell, walker.value)) for cell in range(walker.places))
            absent = [-cube[0][0] for cube in cubes if cube and cube[0]]
            if len(absent) <= MOST_PAIRED:
                self.system.legal += combinations(absent, 2)

    def move(self, name: str) -> int:
        return self.step.any(self.named.get(name, ()))

    def labels(self, true: Valuation) -> list[str]:
        return [move.name for move, made in self.made.items() if true(made)]
