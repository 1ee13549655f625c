"""Best-first search on packed states, in plain Python and then by its kernel."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from time import monotonic
from typing import NamedTuple, cast

from verify import memory
from verify.answers import OUT_OF_MEMORY, Answer, Limits
from verify.engines.search import bfs
from verify.engines.search import protocol as p
from verify.engines.search.packed import REPORT_EVERY, PackedSearch
from verify.engines.search.packed_queries import packed
from verify.engines.search.packing import WORD, Field
from verify.queries import Query

NAME = "guided"
STATE_OVERHEAD = 330
# Beside what breadth-first search keeps, a state has a record, and mostly one place in the heap.
MORE_BYTES = 16
MOST_NOTES = 1 << 17


class Bound(NamedTuple):
    """A state weighs what its cells' values do, and no move takes off more than `stride`.

    A state that is sought weighs nothing, and none can be reached from one that weighs LOST.
    """

    weights: Mapping[int, Mapping[int, int]]
    stride: int

    def weight(self, state: Sequence[int]) -> int:
        return sum(by_value.get(state[cell], 0) for cell, by_value in self.weights.items())

    def moves_left(self, state: Sequence[int]) -> int:
        return p.LOST if (weight := self.weight(state)) >= p.LOST else -(-weight // self.stride)

    @property
    def can_lose(self) -> bool:
        return any(p.LOST in by_value.values() for by_value in self.weights.values())


class Pace(NamedTuple):
    """What a move that was made, and one that is left, add to a state's place in the queue."""

    made: int
    left: int


EXACT, GREEDY = Pace(1, 1), Pace(0, 1)


class BestFirst:
    """Searches for one plain query. They share their rules, and look for plays `below` a length."""

    def __init__(self, query: Query, bound: Bound, limits: Limits) -> None:
        self.packed, self.stride = PackedSearch(packed(query)), bound.stride
        packing = self.packed.packing
        self.first_weight = bound.weight(packing.puzzle.start)
        self.below = p.LOST if limits.max_moves is None else min(limits.max_moves + 1, p.LOST)
        # For each bit, its field and the weight of each code. A change of weight is read off them.
        self.scales: dict[int, tuple[int, int, list[int]]] = {}
        walking = [0] * (1 << packing.places.bit_length())
        for cell, by_value in bound.weights.items():
            field = packing.field(cell)
            self._scale(field, weights := [by_value.get(value, 0) for value in field.values])
            if cell < packing.places:  # The cell under the walker has the code 0.
                walking[cell ^ packing.first] = by_value.get(packing.walker, 0) - weights[0]
        if packing.places:
            self._scale(packing.drivers[0], walking)

    def _scale(self, field: Field, weights: list[int]) -> None:
        scale = field.shift, (1 << field.width) - 1, weights
        self.scales |= dict.fromkeys(range(field.shift, field.shift + field.width), scale)

    def run(self, pace: Pace, limits: Limits) -> Iterator[Answer]:
        """Ever shorter plays. The start is not sought. Only at the EXACT pace is the rest true."""
        if self.first_weight >= p.LOST:
            yield Answer(NAME, unreachable=True)
            return
        slow = self._in_python(pace, limits)
        while not bfs.has_kernels(limits, may_compile=True):
            began = monotonic()
            if (news := next(slow, None)) is None:
                return
            bfs.count_search(monotonic() - began)
            yield news
        del slow
        yield from self._compiled(pace, limits)

    def _found(self, path: Sequence[int]) -> Answer:
        self.below, play = len(path) - 1, self.packed.answer(path, 0)
        return Answer(NAME, 0, play.start, play.moves)

    def _at_the_end(self, states: int, was_cut: bool, has_lost: bool) -> Answer:
        if was_cut:
            return Answer(NAME, self.below)
        return Answer(NAME, unreachable=True, states=None if has_lost else states)

    def _in_python(self, pace: Pace, limits: Limits) -> Iterator[Answer]:
        most = memory.room(limits) // (STATE_OVERHEAD + self.packed.packing.bits // 7)
        best, closed, queue = {0: (0, 0)}, set[int](), [(0, 0, 0, 0, self.first_weight)]
        was_cut = has_lost = False
        report_at = monotonic() + REPORT_EVERY
        while queue:
            priority, _, _, state, before = heappop(queue)
            if state in closed:
                continue
            closed.add(state)
            made = best[state][0] + 1
            for _, after in self.packed.books.moves(state):
                if monotonic() > report_at:
                    stopped = OUT_OF_MEMORY if len(best) > most else None
                    yield Answer(NAME, min(priority, self.below), stopped=stopped)
                    if stopped:
                        return
                    report_at = monotonic() + REPORT_EVERY
                if after in best and (best[after][0] <= made or after in closed):
                    continue
                weight = before + self._gain(state, after)
                left = -(-weight // self.stride)
                if weight >= p.LOST:
                    has_lost = True
                elif made + left >= self.below:
                    was_cut = True
                elif not weight and self.packed.query.first_sought([after]) is not None:
                    was_cut, path = True, [after, state]
                    while path[-1]:
                        path.append(best[path[-1]][1])
                    yield self._found(path[::-1])._replace(lower_bound=min(priority, made))
                else:
                    best[after], place = (made, state), pace.made * made + pace.left * left
                    heappush(queue, (place, left, len(best), after, weight))
        yield self._at_the_end(len(best), was_cut, has_lost)

    def _gain(self, state: int, after: int) -> int:
        gain, changed = 0, state ^ after
        while changed:
            bit = changed.bit_length() - 1
            shift, ones, weights = self.scales.get(bit) or (bit, 1, (0, 0))
            gain += weights[after >> shift & ones] - weights[state >> shift & ones]
            changed &= ~(ones << shift)
        return gain

    def _compiled(self, pace: Pace, limits: Limits) -> Iterator[Answer]:
        from verify.engines.search.compiled import prepared
        from verify.engines.search.runs import Region

        tables, run = prepared(self.packed.query, limits, kernel="best_first")
        block, packing = self._control_block(run.control), self.packed.packing
        is_carried = packing.puzzle.carries and packing.places and len(packing.drivers) == 1
        notes = min(MOST_NOTES, 1 << (run.room >> 11).bit_length() >> 1) if is_carried else 0
        records, room = len(block) + p.NOTE * notes, run.room - 8 * p.NOTE * notes
        most = room // (12 + MORE_BYTES) + 1
        region = Region(8 * (records + 3 * most))
        run.control = control = cast("array[int]", memoryview(region.bytes).cast("q"))
        control[: len(block)] = block
        control[p.MADE], control[p.LEFT] = pace
        control[p.NOTES], control[p.NOTE_SLOTS] = len(block), notes
        control[p.RECORDS], control[p.HEAP] = records, records + most
        control[p.HEAP_ROOM], control[records] = 2 * most, self.first_weight << p.WEIGHT | 1
        status = p.GOING
        while status in (p.GOING, p.PAUSED, p.FOUND):
            each = 8 * tables.widen() + 12
            control[p.BELOW], run.room = self.below, room * each // (each + MORE_BYTES)
            status = tables.advance(run)
            floor = min(control[p.PRIORITY], control[p.BELOW])
            if status == p.FOUND:
                path = [*run.path(control[p.HEAD] + 1), *run.keys([control[p.COUNT]])]
                yield self._found(path)._replace(lower_bound=floor)
            elif status == p.EXHAUSTED:
                yield self._at_the_end(
                    control[p.COUNT], control[p.CUT] > 0, control[p.HAS_LOST] > 0
                )
            elif status != p.GOING:
                yield Answer(NAME, floor, stopped=OUT_OF_MEMORY if status == p.FULL else None)

    def _control_block(self, usual: Sequence[int]) -> "array[int]":
        """After its places come a shift, a mask and the place of the weights for each bit."""
        bits = max(self.scales, default=0) + 1
        block = array("q", [*usual, *[0] * (p.SCALES - len(usual) + 3 * bits + 2)])
        block[p.STRIDE], block[p.BITS], nothing = self.stride, bits, len(block) - 2
        for bit in range(bits):
            shift, ones, weights = self.scales.get(bit) or (bit, 1, [])
            if bit == shift:
                base = len(block) if weights else nothing
                block.extend(weights)
            block[p.SCALES + 3 * bit : p.SCALES + 3 * bit + 3] = array(
                "q", [shift % WORD, ones, base]
            )
        return block
