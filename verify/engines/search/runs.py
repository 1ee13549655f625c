"""A kernel's memory, and calls of it in slices short enough to stop between."""

import ctypes
import mmap
import sys
from array import array
from collections.abc import Collection, Iterable
from functools import lru_cache

from verify import memory
from verify.answers import OUT_OF_MEMORY, Answer, Limits
from verify.engines.search import machine_code
from verify.engines.search import protocol as p

WORK_PER_SLICE = 400_000
# Beside its key, a state has a parent. The table has a power of two slots, and is half empty.
PARENT_BYTES = SLOT_BYTES = 4
REUSABLE_BYTES = 5 << 20
# Otherwise Linux counts untouched pages as promised, and under a large budget refuses to fork.
_NO_RESERVE = getattr(mmap, "MAP_NORESERVE", 0x4000) if sys.platform == "linux" else 0
_spare: list["Arena"] = []


class Region:
    """Address space, of which only the pages that are touched take memory."""

    def __init__(self, size: int) -> None:
        flags = {} if sys.platform == "win32" else {"flags": mmap.MAP_PRIVATE | _NO_RESERVE}
        self.bytes = mmap.mmap(-1, -(-size // 8) * 8, **flags)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.bytes))
        self.wide = memoryview(self.bytes).cast("Q")
        self.narrow = memoryview(self.bytes).cast("i")


class Arena:
    """The memory of a search: its budget, or as much of that as the system will promise."""

    def __init__(self, budget: int) -> None:
        self.budget = self.granted = budget
        while not self._reserve():
            self.granted //= 2

    def _reserve(self) -> bool:
        most = _capacity(self.granted, 1)
        try:
            sizes = self.granted + 8, 4 * most + 8, max(16 * most, 1 << 14)
            self.keys, self.parents, self.table = map(Region, sizes)
        except OSError:
            if not most:
                raise MemoryError from None
            return False
        return True


@lru_cache
def _capacity(size: int, words: int) -> int:
    """The most states that fit in this many bytes, with the table that they need."""
    each = 8 * words + PARENT_BYTES
    return max(0, *(min(1 << n - 1, (size - (SLOT_BYTES << n)) // each) for n in range(1, 32)))


class Run:
    """One search from a key of one word. A batch reuses its memory, to save faulting it in."""

    def __init__(self, kernel: str, limits: Limits, first_key: int, drivers: int) -> None:
        self.kernel = machine_code.loaded[kernel]
        try:
            spare = _spare.pop()
        except IndexError:
            spare = None
        self.arena = spare if spare and spare.budget == limits.budget else Arena(limits.budget)
        self.room = min(self.arena.granted, memory.room(limits))
        self.arena.keys.wide[0], self.arena.parents.narrow[0] = first_key, 0
        self.control = control = array("q", bytes(8 * p.CONTROL_SIZE))
        control[p.COUNT] = control[p.LAYER_END] = control[p.WORDS] = 1
        control[p.MAX_DEPTH] = (
            1 << 62 if limits.max_moves is None else min(limits.max_moves, 1 << 62)
        )
        control[p.DRIVERS] = drivers

    def begin_at(self, keys: Collection[int], words: int) -> None:
        """In place of the first key. If they do not fit, the search will say so."""
        self.control[p.COUNT] = self.control[p.LAYER_END] = len(keys)
        self.control[p.WORDS] = words
        if len(keys) < _capacity(self.room, words):
            written = b"".join(key.to_bytes(8 * words, "little") for key in keys)
            self.arena.keys.bytes[: len(written)] = written
            self.arena.parents.narrow[: len(keys)] = array("i", range(len(keys)))

    def advance(self, words: int, first: int, second: int) -> int:
        control, arena = self.control, self.arena
        control[p.NEW_WORDS], control[p.ROOM] = words, _capacity(self.room, words)
        if control[p.COUNT] >= control[p.ROOM]:
            return p.FULL
        control[p.STOP_AT] = (
            control[p.HEAD] + 1 + WORK_PER_SLICE // (control[p.DRIVERS] * words + 8)
        )
        control[p.WORK] = -16 * WORK_PER_SLICE
        regions = arena.keys.address, arena.parents.address, arena.table.address
        return self.kernel(address(control), *regions, first, second)

    def recount(self) -> int:
        """The number of positions, where keys also hold a mode. No search can follow this."""
        control, arena = array("q", self.control), self.arena
        control[p.RECOUNT] = True
        regions = arena.keys.address, arena.parents.address, arena.table.address
        self.kernel(address(control), *regions, 0, 0)
        return control[p.COUNT]

    def path(self, among: int = 0) -> list[int]:
        """The keys from the start to the last state found, or the last of the first `among`."""
        states, parents = [(among or self.control[p.COUNT]) - 1], self.arena.parents.narrow
        while (parent := parents[states[-1]]) != states[-1]:
            states.append(parent)
        return self.keys(reversed(states))

    def keys(self, states: Iterable[int]) -> list[int]:
        if self.control[p.WORDS] == 1:
            return [*map(self.arena.keys.wide.__getitem__, states)]
        size, keys = 8 * self.control[p.WORDS], self.arena.keys.bytes
        return [int.from_bytes(keys[n * size : n * size + size], "little") for n in states]

    def report(self, status: int) -> Answer:
        return Answer(
            "bfs",
            self.control[p.DEPTH] + 1,
            unreachable=status == p.EXHAUSTED,
            states=self.control[p.COUNT],
            stopped=OUT_OF_MEMORY if status == p.FULL else None,
        )

    def __del__(self) -> None:
        small = hasattr(self, "control") and self.control[p.COUNT] < _capacity(
            REUSABLE_BYTES, self.control[p.WORDS]
        )
        if small and self.arena.granted == self.arena.budget and not _spare:
            _spare.append(self.arena)


def address(numbers: "array[int]") -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(numbers))
