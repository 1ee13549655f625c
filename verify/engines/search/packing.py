"""States as integers, and steps as rules on their bits.

A cell gets its bits only when a rule first mentions it, and they count on from its value at the
start. So the start is 0, and what never comes near a move costs nothing.

A walker's place is kept once, as a number. Cells then need no code for it, and one that holds only
one other thing needs no bits at all.
"""

from collections.abc import Collection, Container, Iterator, Sequence
from itertools import compress, count, groupby
from operator import contains, ne
from typing import NamedTuple

from puzzles.model.conditions import Is, State
from puzzles.model.puzzle import Move, Puzzle

WORD = 64
NOBODY = -1
# A state falls in the gap (mask, low, span) if (state - low) & mask <= span.
Gap = tuple[int, int, int]
# It passes the test (mask, want, gaps) if state & mask == want, and it falls in no gap.
Test = tuple[int, int, tuple[Gap, ...]]
ALWAYS: Test = 0, 0, ()


class Step(NamedTuple):
    """Its name, the stage that it leads to, and the forced steps that it may have made fit."""

    name: str
    stage: int = 0
    wakes: tuple[int, ...] = ()


# A rule is a test, then wipe and flip, then its step. It leads to (state | wipe) ^ flip.
Rule = tuple[int, int, tuple[Gap, ...], int, int, Step]


class Field(NamedTuple):
    """`values` are in the order of their codes."""

    shift: int
    width: int
    values: list[int]
    codes: dict[int, int]

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1 << self.shift

    def code(self, packed: int) -> int:
        return packed >> self.shift & (1 << self.width) - 1


class Packing:
    """The rules that can apply to a state are found by the codes in its `drivers`.

    It serves for play from the puzzle's start or, if it `is_anywhere`, from any position. If the
    `possible` values of the cells are given, it serves for play from all that have only those.
    """

    def __init__(
        self, puzzle: Puzzle, possible: Sequence[set[int]] | None = None, is_anywhere: bool = False
    ) -> None:
        self.puzzle, self.possible, self.is_anywhere, self.bits = puzzle, possible, is_anywhere, 0
        self.fields: dict[int, Field] = {}
        self._tests: dict[Is, Test | None] = {}
        self._spare: list[Field] = []
        self._owners: dict[int, tuple[int, Field]] = {}
        self._unpacked = 0, puzzle.start  # Less the walker's place.
        self.walker, self.places = puzzle.walker or (NOBODY, 0)
        self.drivers, self.leaders = [], list(puzzle.leaders)
        if (is_anywhere or possible) and puzzle.has_few_steps:
            self.leaders = list(filter(self._may_lead, range(self.places, len(puzzle.start))))
        if self.places:
            self.first = self._place(puzzle.start)
            self.drivers.append(self._allocate(self.places.bit_length(), []))
        self.drivers += map(self.field, self.leaders)

    def _values(self, cell: int) -> Sequence[int]:
        return sorted(self.possible[cell]) if self.possible else self.puzzle.values(cell)

    def _may_lead(self, cell: int) -> bool:
        if not self.possible:
            return any(self.puzzle.steps_led_by(cell, value) for value in self._values(cell))
        return any(
            all(any(map(needed.__contains__, self.possible[c])) for c, needed in step.needs)
            for value in self.possible[cell]
            for step in self.puzzle.steps_led_by(cell, value)
        )

    def _place(self, state: State) -> int:
        """A walker that is away is at `places`."""
        try:
            return state.index(self.walker, 0, self.places)
        except ValueError:
            return self.places

    def serves(self, starts: Collection[State] | None) -> bool:
        """None stands for every position."""
        if starts is not None and self.possible:
            return all(all(map(contains, self.possible, start)) for start in starts)
        if starts is not None and all(start == self.puzzle.start for start in starts):
            return True
        return self.is_anywhere and not self.possible

    def _allocate(self, width: int, values: list[int], cell: int = NOBODY) -> Field:
        if self.bits % WORD + width > WORD:
            self.bits += -self.bits % WORD
        self.bits += width
        field = Field(self.bits - width, width, values, {v: n for n, v in enumerate(values)})
        self._owners.update(dict.fromkeys(range(field.shift, self.bits), (cell, field)))
        return field

    def field(self, cell: int) -> Field:
        if cell not in self.fields:
            values, start = list(self._values(cell)), self.puzzle.start[cell]
            if cell < self.places and values != [self.walker]:
                values = [value for value in values if value != self.walker]
            first = values.index(start) if start in values else 0
            width = (len(values) - 1).bit_length()
            self.fields[cell] = self._allocate(width, values[first:] + values[:first], cell)
        return self.fields[cell]

    def spare(self, width: int) -> Field:
        """Bits that belong to no cell, and that no rule changes."""
        if not self._spare or self._spare[-1].width < width:
            self._spare.append(self._allocate(width, []))
        return self._spare[-1]

    def all_cells(self) -> int:
        """The mask of the bits that a position has, now that every cell gets its own."""
        for cell in range(len(self.puzzle.start)):
            self.field(cell)
        return (1 << self.bits) - 1 - sum(field.mask for field in self._spare)

    def rules(self, driver: int, code: int) -> Iterator[Rule]:
        if self.places and driver == 0:
            cell, value = code ^ self.first, self.walker
            if cell == self.places:
                return
        else:
            cell = self.leaders[driver - bool(self.places)]
            value = self.fields[cell].values[code]
        for step in self.puzzle.steps_led_by(cell, value):
            if rule := self._rule(step, step.needs[1:], cell, value, min(cell, self.places)):
                yield rule

    def onward(self, stage: int) -> Iterator[Rule]:
        """Here a stage also says where the lift left the walker."""
        stage, place = divmod(stage, self.places + 1)
        leader = place if place < self.places else NOBODY
        for step in self.puzzle.steps_from(stage):
            if rule := self._rule(step, step.needs, leader, self.walker, place):
                yield rule

    def forced(self, number: int) -> Iterator[Rule]:
        """A rule for each cell of this forced step that the walker may be on, and one for none."""
        step, walker = self.puzzle.forced.steps[number], self.walker
        cells = dict.fromkeys(cell for cell, _ in (*step.needs, *step.sets) if cell < self.places)
        places = [cell for cell in cells if walker in self._values(cell)]
        mask = self.drivers[0].mask if places else 0
        for cell in places:
            if rule := self._rule(step, step.needs, cell, walker, cell):
                yield rule[0] | mask, rule[1] | cell ^ self.first, *rule[2:]
        # With the walker on none of them, a step can only set it down if it was away.
        if rule := self._rule(step, step.needs, NOBODY, walker, self.places):
            elsewhere = tuple((mask, cell ^ self.first, 0) for cell in places)
            yield rule[0], rule[1], rule[2] + elsewhere, *rule[3:]

    def _rule(
        self, step: Move, needs: Sequence[Is], leader: int, led_by: int, source: int
    ) -> Rule | None:
        """The cell `leader` is known to have the value `led_by`, and the walker is at `source`."""
        mask = want = wipe = flip = 0
        gaps: tuple[Gap, ...] = ()
        for need in needs:
            if need.variable == leader:
                test = ALWAYS if led_by in need.values else None
            elif need in self._tests:
                test = self._tests[need]
            else:
                test = self._tests[need] = self._has(*need)
            if test is None or (want ^ test[1]) & mask & test[0]:
                return None
            mask, want, gaps = mask | test[0], want | test[1], gaps + test[2]
        place = source
        for cell, value in step.sets:
            if cell < self.places and value == self.walker:
                place = cell
            elif cell == place == source < self.places:
                place = self.places
            field = self.field(cell)
            if cell == leader:
                old = self._bits(field, led_by)
            elif mask & field.mask:
                old = want & field.mask
            else:
                wipe |= (old := field.mask)
            flip |= old ^ self._bits(field, value)
        stage = step.stage and step.stage * (self.places + 1) + place
        wakes = self._woken(step) if self.puzzle.forced.steps else ()
        return mask, want, gaps, wipe, flip | source ^ place, Step(step.name, stage, wakes)

    def _woken(self, step: Move) -> tuple[int, ...]:
        """A forced step that did not fit can only do so once a cell gets a value that it needs."""
        forced = self.puzzle.forced
        woken = {
            number
            for cell, value in step.sets
            for number in forced.watching.get(cell, ())
            if all(value in wanted for c, wanted in forced.steps[number].needs if c == cell)
        }
        return tuple(sorted(woken))

    def _bits(self, field: Field, value: int) -> int:
        """The cell under the walker has the code 0."""
        return field.codes.get(value, 0) << field.shift

    def _has(self, cell: int, values: Container[int], truth: bool = True) -> Test | None:
        """The test that the cell's code is that of one of the values; None if it cannot be."""
        field = self.field(cell)
        fits = [(value in values) == truth for value in field.values]
        if all(fits) or not any(fits):
            return ALWAYS if any(fits) else None
        if fits.count(True) == 1:
            return field.mask, fits.index(True) << field.shift, ()
        runs = [list(run) for fit, run in groupby(range(len(fits)), fits.__getitem__) if not fit]
        spans = [(run[0], run[-1]) for run in runs]
        if not fits[0] and not fits[-1]:  # The last run goes on, past unused codes, into the first.
            spans = [*spans[1:-1], (spans[-1][0], spans[0][1] + (1 << field.width))]
        return 0, 0, tuple((field.mask, a << field.shift, b - a << field.shift) for a, b in spans)

    def tests(self, cell: int, values: Container[int], truth: bool = True) -> list[Test]:
        """One of these passes exactly if it has this truth that the cell has one of the values."""
        tests = [test] if (test := self._has(cell, values, truth)) else []
        if cell >= self.places or self.walker not in self._values(cell):
            return tests
        mask, here = self.drivers[0].mask, cell ^ self.first
        if (self.walker in values) == truth:
            return [*tests, (mask, here, ())]
        return [(m, w, (*gaps, (mask, here, 0))) for m, w, gaps in tests]

    def pack(self, state: State) -> int | None:
        """None if it cannot be a position of the play that this packing serves."""
        if state[: self.places].count(self.walker) > 1:
            return None
        packed = self._place(state) ^ self.first if self.places else 0
        for cell in compress(count(), map(ne, state, self.puzzle.start)):
            shift, _, _, codes = self.fields.get(cell) or self.field(cell)
            if (value := state[cell]) in codes:
                packed |= codes[value] << shift
            elif value != self.walker or cell >= self.places or value not in self._values(cell):
                return None
        return packed

    def unpack(self, packed: int) -> State:
        """It looks only at the cells that are not as they were in the last state unpacked."""
        last, known = self._unpacked
        rest, owners, cells = packed ^ last, self._owners, list(known)
        while rest:
            cell, (shift, width, values, _) = owners[rest.bit_length() - 1]
            if values:
                cells[cell] = values[packed >> shift & (1 << width) - 1]
            rest &= (1 << shift) - 1
        self._unpacked = packed, tuple(cells)
        if self.places:
            if self.first in self.fields:
                field = self.fields[self.first]
                cells[self.first] = field.values[field.code(packed)]
            if (place := self.drivers[0].code(packed) ^ self.first) < self.places:
                cells[place] = self.walker
        return tuple(cells)


def clears(state: int, gaps: tuple[Gap, ...]) -> bool:
    for mask, low, span in gaps:  # noqa: SIM110  (a third of the time of all())
        if state - low & mask <= span:
            return False
    return True
