"""Cells as bits, and conditions and steps as diagrams over those."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, compress
from operator import ne

from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import BooleanOperator

from puzzles.model.conditions import Condition, Is, Not, OneOf, State, all_of
from puzzles.model.puzzle import Move
from verify.answers import Stopped

# Each bit has three copies, side by side: before a move, while a thing is in the air, and after.
BEFORE, LIFTED, AFTER = COPIES = range(3)
# The library recurses once for each variable, and would overrun its stack.
MOST_BITS = 3000
BYTES_FOR_A_NODE, BYTES_FOR_A_CACHED_RESULT, MOST_CACHED = 48, 24, 1 << 22


class Coding:
    """A cell's bits spell the place of its value in its domain. Cells come in the `order` given."""

    def __init__(self, domains: Sequence[Sequence[int]], order: Iterable[int], room: int) -> None:
        self.domains, self.bits, self.size = domains, dict[int, range](), 0
        for cell in order:
            self.bits[cell] = range(self.size, self.size + (len(domains[cell]) - 1).bit_length())
            self.size = self.bits[cell].stop
        if self.size > MOST_BITS:
            raise Stopped(f"a position has over {MOST_BITS:,} bits, too many for a diagram")
        cached = min(MOST_CACHED, self.size**3, room // 4 // BYTES_FOR_A_CACHED_RESULT)
        self.manager = BDDManager(room // 2 // BYTES_FOR_A_NODE, cached, 1)
        self.manager.add_vars(len(COPIES) * self.size)
        self.true, self.false = self.manager.true(), self.manager.false()
        self.variables = [
            [self.manager.var(len(COPIES) * bit + copy) for bit in range(self.size)]
            for copy in COPIES
        ]
        self.every = [self._all(variables) for variables in self.variables]
        self.to_before = BDDFunction.make_substitution(
            (len(COPIES) * bit + AFTER, each) for bit, each in enumerate(self.variables[BEFORE])
        )
        self.same = {
            (old, new): self._all([*map(BDDFunction.equiv, ones, others)])
            for (old, ones), (new, others) in combinations(enumerate(self.variables), 2)
        }
        self._atoms: dict[tuple[Is, int], BDDFunction] = {}

    def _all(self, parts: Sequence[BDDFunction]) -> BDDFunction:
        """From the last, since a diagram grows cheaply at its top."""
        found = self.true
        for part in reversed(parts):
            found &= part
        return found

    def union(self, parts: Iterable[BDDFunction]) -> BDDFunction:
        """In pairs, so that the whole is not gone over once for each part."""
        row = [*parts] or [self.false]
        while len(row) > 1:
            row = [a | b for a, b in zip(row[::2], [*row[1::2], self.false], strict=False)]
        return row[0]

    def _has(self, cell: int, value: int, copy: int) -> BDDFunction:
        if value not in self.domains[cell]:
            raise Stopped("a cell can have a value that the table of moves leaves out")
        code, bits = self.domains[cell].index(value), self.bits[cell]
        variables = enumerate(self.variables[copy][bits.start : bits.stop])
        return self._all([each if code >> place & 1 else ~each for place, each in variables])

    def point(self, state: Sequence[int], copy: int = BEFORE) -> BDDFunction:
        """If the state is short, the later cells may have any value."""
        return self._all([self._has(c, state[c], copy) for c in self.bits if c < len(state)])

    def _forget(self, diagram: BDDFunction, cells: Iterable[int], copy: int) -> BDDFunction:
        variables = [self.variables[copy][bit] for cell in cells for bit in self.bits[cell]]
        return diagram.exists(self._all(variables))

    def where(self, condition: Condition, copy: int = BEFORE) -> BDDFunction:
        if isinstance(condition, Is):
            if (condition, copy) not in self._atoms:
                cell, values = condition
                each = (self._has(cell, v, copy) for v in self.domains[cell] if v in values)
                self._atoms[condition, copy] = self.union(each)
            return self._atoms[condition, copy]
        if isinstance(condition, Not):
            return ~self.where(condition.part, copy)
        if isinstance(condition, OneOf):
            return self.union(self.point(state, copy) for state in condition.states)
        parts = [self.where(part, copy) for part in condition.parts]
        return self._all(parts) if condition.every else self.union(parts)

    def relation(self, step: Move, old: int, new: int, free: Iterable[int] = ()) -> BDDFunction:
        """The step leads from the copy `old` to `new`. It says nothing of the `free` cells."""
        sets = dict(step.sets)
        effect = self._all([self._has(cell, value, new) for cell, value in sets.items()])
        needs = self.where(all_of(step.needs), old)
        return self._forget(self.same[old, new], (*sets, *free), new) & (needs & effect)

    def joined(self, one: BDDFunction, other: BDDFunction, copy: int) -> BDDFunction:
        """Both hold, for some values of this copy."""
        return one.apply_exists(BooleanOperator.AND, other, self.every[copy])

    def way_back(self, layers: Sequence[BDDFunction], moves: BDDFunction) -> Iterator[State]:
        """A state of each layer from the last, which a move leads from to the one given before."""
        owners = [cell for cell, bits in self.bits.items() for _ in bits]
        state, ones = [domain[0] for domain in self.domains], [False] * self.size
        point, sources = self.point(state, AFTER), self.true
        for layer in reversed(layers):
            picked = (layer & sources).pick_cube() or ()
            others, ones = ones, [*map(bool, picked[BEFORE :: len(COPIES)])]
            for cell in {*compress(owners, map(ne, ones, others))}:
                code = sum(ones[bit] << place for place, bit in enumerate(self.bits[cell]))
                state[cell] = self.domains[cell][code]
                point = self._forget(point, [cell], AFTER) & self._has(cell, state[cell], AFTER)
            yield tuple(state)
            sources = self.joined(moves, point, AFTER)

    def count(self, states: BDDFunction, without: int) -> int:
        """Those that differ only in the cell `without` count as one."""
        total = self._forget(states, [without], BEFORE).sat_count(len(COPIES) * self.size)
        return total >> (len(COPIES) - 1) * self.size + len(self.bits[without])
