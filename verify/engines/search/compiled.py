"""Breadth-first search by the compiled kernels, in slices short enough to stop between."""

import ctypes
import mmap
import sys
from array import array
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from itertools import count

from puzzles.model import steps
from verify import memory
from verify.answers import OUT_OF_MEMORY, Answer, Limits, Stopped
from verify.engines.search import machine_code
from verify.engines.search import protocol as p
from verify.engines.search.decisions import Decisions
from verify.engines.search.packed import PackedSearch
from verify.engines.search.packed_queries import PackedQuery
from verify.engines.search.packing import WORD, Packing, Rule, Test
from verify.engines.search.rulebooks import RuleBooks

WORK_PER_SLICE = 400_000
ONES = (1 << WORD) - 1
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
        size, keys = 8 * self.control[p.WORDS], self.arena.keys.bytes
        states = [(among or self.control[p.COUNT]) - 1]
        while (parent := self.arena.parents.narrow[states[-1]]) != states[-1]:
            states.append(parent)
        return [
            int.from_bytes(keys[n * size : n * size + size], "little") for n in reversed(states)
        ]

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
    return numbers.buffer_info()[0]


class Tables:
    """The index and the rules as `expanding` reads them, filled in as a kernel asks."""

    def __init__(self, packing: Packing, books: RuleBooks) -> None:
        self.packing, self.books, self.words, self.scratch = packing, books, 0, 0
        self.guard: Callable[[str], int] = lambda move: 0
        self._forks: list[int] = []
        self.bases = bases = [4 * len(packing.drivers)]
        for driver in packing.drivers:
            bases.append(bases[-1] + (1 << driver.width))
        self.index = Region(8 * bases[-1] + 8)
        for i, (shift, width, *_) in enumerate(packing.drivers):
            word, bit = divmod(shift, WORD) if width else (0, 0)
            self.index.wide[4 * i : 4 * i + 4] = array("Q", [word, bit, (1 << width) - 1, bases[i]])
        self.rules = array("Q", [0, 0, 0])
        self._cards: dict[tuple[bool, int], int] = {}
        self._unwritten: dict[int, tuple[bool, int]] = {}

    def widen(self) -> int:
        """The words that a key needs now."""
        if self.packing.bits > self.words * WORD or not self.words:
            self.words = max(1, -(-self.packing.bits // WORD), self.words + self.words // 4)
            self.scratch = len(self.rules)
            self.rules.extend([0] * 2 * self.words)
        return self.words

    def advance(self, run: Run) -> int:
        """Call the kernel once. If it asks for rules, write them for next time and say GOING."""
        control, forced = run.control, self.packing.puzzle.forced
        self.widen()
        control[p.SCRATCH], control[p.MOST_FORCED] = self.scratch, steps.MOST_FORCED * bool(forced)
        status = run.advance(self.words, self.index.address, address(self.rules))
        asked = control[p.RESULT]
        if status == p.TOO_LONG:
            raise Stopped(steps.TOO_LONG)
        if status == p.UNKNOWN_RULES:
            driver = bisect_right(self.bases, asked) - 1
            book = self.books.first[driver][2]
            self.index.wide[asked] = self.write(book[asked - self.bases[driver]])
        elif status == p.UNKNOWN_CARD:
            is_forced, number = self._unwritten.pop(asked)
            book = self.books.forced if is_forced else self.books.onward
            self.rules[asked + p.LISTED] = self.write(book[number])
        else:
            return status
        return p.GOING

    def _card(self, is_forced: bool, number: int) -> int:
        if (key := (is_forced, number)) not in self._cards:
            self._cards[key], self._unwritten[len(self.rules)] = len(self.rules), key
            self.rules.extend([0, 0, number if is_forced else 0])
        return self._cards[key]

    def write(self, rules: Sequence[Rule]) -> int:
        """Write a list of rules, a word at a time. Returns where it begins."""
        listed = [len(rules)]
        for mask, want, gaps, wipe, flip, (name, stage, wakes) in rules:
            rule = _words((mask, want, gaps), wipe, flip, [self._card(True, n) for n in wakes])
            rule[p.STAGE], rule[p.GUARD] = stage and self._card(False, stage), self.guard(name)
            listed += rule
        return self.append(listed)

    def append(self, numbers: Sequence[int]) -> int:
        self.rules.extend(numbers)
        return len(self.rules) - len(numbers)

    def decision(self, decisions: Decisions, decision: int) -> int:
        """The same as a kernel has it, which is a signed word. All must be of one `Decisions`."""
        forks = self._forks
        for mask, want, gaps, passed, failed in decisions.forks[len(forks) : max(decision + 1, 0)]:
            rule = _words((mask, want, gaps), 0, 0, [])
            ways = (way & ONES if way < 0 else forks[way] for way in (passed, failed))
            rule[p.PASSED], rule[p.FAILED] = ways
            forks.append(self.append(rule))
        return decision if decision < 0 else forks[decision]


def _words(test: Test, wipe: int, flip: int, cards: list[int]) -> list[int]:
    mask, want, gaps = test
    rule, rest = [0] * p.TERMS, mask | wipe | flip
    while rest:
        word = (rest.bit_length() - 1) // WORD
        rule += [word, *(bits >> word * WORD & ONES for bits in (mask, want, wipe, flip))]
        rest &= (1 << word * WORD) - 1
    rule[p.TERMS_END] = len(rule)
    for gap in gaps:
        word = (gap[0].bit_length() - 1) // WORD
        rule += [word, *(bits >> word * WORD for bits in gap)]
    rule[p.GAPS_END], rule[p.SIZE] = len(rule), len(rule) + len(cards)
    return rule + cards


def _prepared(query: PackedQuery, limits: Limits) -> tuple[Tables, Run]:
    space, mode = query.space, query.mode
    tables = Tables(space.packing, space.books)
    guards: dict[tuple[bool, ...], int] = {}

    def written(decisions: list[int]) -> int:
        return tables.append([tables.decision(space.decisions, each) & ONES for each in decisions])

    def guard(move: str) -> int:
        if (kind := tuple(move in named for named in query.named)) not in guards:
            modes = range(len(query.targets))
            guards[kind] = written([space.allowing(move, query.following(m, move)) for m in modes])
        return guards[kind]

    run = Run("by_rules", limits, 0, len(space.packing.drivers))
    control = run.control
    control[p.TARGETS] = written(query.targets)
    if not query.is_plain:
        tables.guard, control[p.IS_JUDGED] = guard, True
        control[p.ALWAYS] = tables.decision(space.decisions, space.always)
        control[p.MODE_WORD], control[p.MODE_SHIFT] = divmod(mode.shift * bool(mode.width), WORD)
        control[p.MODE_ONES] = (1 << mode.width) - 1
        run.begin_at(query.firsts, tables.widen())
    return tables, run


def by_rules(search: PackedSearch, limits: Limits) -> Iterator[Answer]:
    """There must be a first node, and none that is sought."""
    (tables, run), endless = _prepared(search.query, limits), None
    control = run.control
    for calls in count(1):
        if (status := tables.advance(run)) == p.GOING and calls % 64:
            continue
        if control[p.ENDLESS] and not endless:
            endless = search.endless(run.path(control[p.ENDLESS]))
        answer = search.answer(run.path(), 0) if status == p.FOUND else run.report(status)
        states = control[p.COUNT]
        if control[p.MODE_ONES] and status in (p.FOUND, p.EXHAUSTED):
            states = run.recount()
        yield answer._replace(states=states, endless=endless)
        if status not in (p.PAUSED, p.GOING):
            return
