"""Rules and decisions, written out in words for a kernel."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence

from puzzles.model import steps
from verify.answers import Stopped
from verify.automata import reached
from verify.engines.search import protocol as p
from verify.engines.search.decisions import Decisions
from verify.engines.search.packing import WORD, Rule, Test
from verify.engines.search.rulebooks import RuleBooks
from verify.engines.search.runs import Region, Run, address

ONES = (1 << WORD) - 1


class Tables:
    """The index and the rules as `expanding` reads them, filled in as a kernel asks."""

    def __init__(self, books: RuleBooks, spare_words: int = 0) -> None:
        """The spare words follow the index."""
        self.packing = packing = books.packing
        self.books, self.words, self.scratch = books, 0, 0
        self.guard: Callable[[str], int] = lambda move: 0
        self._forks: dict[int, int] = {}
        self.bases = bases = [4 * len(packing.drivers)]
        for driver in packing.drivers:
            bases.append(bases[-1] + (1 << driver.width))
        self.index = Region(8 * (bases[-1] + spare_words + 1))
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
            self.rules.extend([0, 0, number if is_forced else 0, len(self._cards)])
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

        def unwritten(number: int) -> Iterable[int]:
            return () if number < 0 or number in forks else decisions.forks[number][3:]

        for number in sorted(reached(unwritten, [decision])):
            if number < 0 or number in forks:
                continue
            mask, want, gaps, passed, failed = decisions.forks[number]
            rule = _words((mask, want, gaps), 0, 0, [])
            ways = (way & ONES if way < 0 else forks[way] for way in (passed, failed))
            rule[p.PASSED], rule[p.FAILED] = ways
            forks[number] = self.append(rule)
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
