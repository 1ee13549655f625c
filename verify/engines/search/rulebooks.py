"""Moves on packed states, step by step, as `puzzles/model/steps.py` makes them on whole ones."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from heapq import heappop, heappush

from puzzles.errors import Stopped
from puzzles.model import steps
from verify.engines.search.packing import Packing, Rule, Step, clears

# The steps that fit, each with the bits that it flips.
Fitting = list[tuple[Step, int]]
# The bits that a list of rules looks at, and what fits by what those bits are.
Known = tuple[int, dict[int, Fitting]]
# Past this many, the surroundings of a list of rules seldom come again.
MOST_KNOWN = 512

# From this many rules on, it pays to sift those of a stage once for all the lifts of a state.
MANY_RULES = 16


class RuleBook(dict[int, list[Rule]]):
    """Lists of rules, each worked out when it is first needed."""

    def __init__(self, rules: Callable[[int], Iterable[Rule]]) -> None:
        self.rules = rules

    def __missing__(self, code: int) -> list[Rule]:
        rules = self[code] = list(self.rules(code))
        return rules


class RuleBooks:
    """`first` has a shift, a mask and a book for each driver. The others go by `Step`'s numbers.

    `known` has the same, but before each book what is known of its rules, by the driver's code.
    """

    def __init__(self, packing: Packing) -> None:
        self.packing = packing
        self.first = [
            (shift, (1 << width) - 1, RuleBook(partial(packing.rules, driver)))
            for driver, (shift, width, *_) in enumerate(packing.drivers)
        ]
        self.known = [(shift, ones, dict[int, Known](), book) for shift, ones, book in self.first]
        self.onward, self.forced = RuleBook(packing.onward), RuleBook(packing.forced)
        # The states in which a move was met that never settles, and that move.
        self.endless: dict[int, str] = {}
        # For the last stage and state, the rules that at most one bit keeps from fitting.
        self._sifted = (0, 0), defaultdict[int, list[int]](list)

    def moves(self, state: int, changing: int = 0) -> Iterator[tuple[str, int]]:
        """Each legal move, and the settled state after it. A move may come more than once.

        If bits are `changing`, just the moves that are led by a driver with one of them.
        """
        drivers = [d for d in self.known if changing >> d[0] & d[1]] if changing else self.known
        for shift, ones, known, book in drivers:
            try:
                looks_at, by_bits = known[state >> shift & ones]
                fitting = by_bits[state & looks_at]
            except KeyError:
                fitting = learn(known, book, state >> shift & ones, state)
            for step, flips in fitting:
                if step.stage or step.wakes:
                    yield from self._finished(state, step, state ^ flips)
                else:
                    yield step.name, state ^ flips

    def _finished(self, state: int, first: Step, begun: int) -> Iterator[tuple[str, int]]:
        for last, after in self._carried(state, first, begun) if first.stage else [(_NONE, begun)]:
            if wakes := first.wakes + last.wakes:
                if (settled := self._settled(after, sorted(wakes))) is None:
                    self.endless.setdefault(state, first.name + last.name)
                    continue
                after = settled
            yield first.name + last.name, after

    def _carried(self, state: int, first: Step, lifted: int) -> Iterator[tuple[Step, int]]:
        stages, seen = [first.stage], {first.stage}
        for stage in stages:
            for mask, want, gaps, wipe, flip, step in self._worth_trying(stage, state, lifted):
                if lifted & mask == want and (not gaps or clears(lifted, gaps)):
                    if not (following := step.stage):
                        if (after := (lifted | wipe) ^ flip) != state:
                            yield step, after
                    elif following not in seen:
                        seen.add(following)
                        stages.append(following)

    def _worth_trying(self, stage: int, state: int, lifted: int) -> list[Rule]:
        """If the lift flips one bit, a rule fits after it only if no other bit stood in its way."""
        rules, flipped = self.onward[stage], state ^ lifted
        if len(rules) < MANY_RULES or flipped.bit_count() != 1:
            return rules
        if self._sifted[0] != (stage, state):  # For one lift alone it would not pay.
            self._sifted = (stage, state), defaultdict(list)
            return rules
        if not (by_bit := self._sifted[1]):
            for number, rule in enumerate(rules):
                if (wrong := state & rule[0] ^ rule[1]).bit_count() < 2:
                    by_bit[wrong.bit_length()].append(number)
        return [rules[number] for number in sorted(by_bit[0] + by_bit[flipped.bit_length()])]

    def _settled(self, state: int, suspects: list[int]) -> int | None:
        landmark, taken = state, 0
        while suspects:
            for mask, want, gaps, wipe, flip, step in self.forced[suspects[0]]:
                if state & mask == want and clears(state, gaps):
                    state, wakes = (state | wipe) ^ flip, step.wakes
                    break
            else:
                heappop(suspects)
                continue
            if state == landmark:
                return None
            if (taken := taken + 1).bit_count() == 1:
                landmark = state
            if taken > steps.MOST_FORCED:
                raise Stopped(steps.TOO_LONG)
            for number in wakes:
                heappush(suspects, number)
        return state


def learn(known: dict[int, Known], book: RuleBook, code: int, state: int) -> Fitting:
    if code not in known:
        looks_at = 0
        for mask, _, gaps, wipe, _, _ in book[code]:
            looks_at |= mask | wipe
            for gap in gaps:
                looks_at |= gap[0]
        known[code] = looks_at, {}
    looks_at, by_bits = known[code]
    fitting = []
    for mask, want, gaps, wipe, flip, step in book[code]:
        if state & mask == want and (not gaps or clears(state, gaps)):
            fitting.append((step, wipe & ~state ^ flip))
    if len(by_bits) < MOST_KNOWN:
        by_bits[state & looks_at] = fitting
    return fitting


_NONE = Step("")
