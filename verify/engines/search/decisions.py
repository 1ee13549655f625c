"""Conditions, compiled to tests on the bits of a packed state. Python and the kernel both run them.

A *decision* is the number of a fork, or else `~n` if it has come out as n. A test whose outcome is
known or does not matter gets no fork, and tests that must all pass share one.
"""

from collections.abc import Sequence

from puzzles.model.conditions import Condition, Is, Not, OneOf
from verify.engines.search.packing import ALWAYS, Gap, Packing, Test

# A test, and the decisions that follow if it passes and if it fails.
Fork = tuple[int, int, tuple[Gap, ...], int, int]
NO, YES = ~0, ~1
MOST_GAPS, MOST_SPLITS = 16, 100


class Decisions:
    """A fork leads only to earlier ones."""

    def __init__(self, packing: Packing) -> None:
        self.packing = packing
        self.forks: list[Fork] = []
        self._made: dict[tuple[Condition, int, int], int] = {}

    def outcome(self, decision: int, state: int) -> int:
        forks = self.forks
        while decision >= 0:
            mask, want, gaps, passed, decision = forks[decision]
            if state & mask == want:
                for field, low, span in gaps:
                    if state - low & field <= span:
                        break
                else:
                    decision = passed
        return ~decision

    def of(self, condition: Condition, yes: int = YES, no: int = NO) -> int:
        """The decision that is `yes` where the condition holds, and `no` elsewhere."""
        if (made := self._made.get(key := (condition, yes, no))) is None:
            made = self._made[key] = self._of(condition, yes, no)
        return made

    def _of(self, condition: Condition, yes: int, no: int) -> int:
        if yes == no:
            return yes
        if isinstance(condition, Not):
            return self._of(condition.part, no, yes)
        if isinstance(condition, Is):
            return self._of_cell(condition, yes, no)
        if isinstance(condition, OneOf):
            packed = (self.packing.pack(state) for state in condition.states)
            states = sorted(state for state in packed if state is not None)
            return self._among(states, self.packing.all_cells(), yes, no)
        decision = yes if condition.every else no
        for part in reversed(condition.parts):
            decision = self._of(part, *((decision, no) if condition.every else (yes, decision)))
        return decision

    def _of_cell(self, atom: Is, yes: int, no: int) -> int:
        """It tests for whichever outcome can share the next fork."""
        if no >= 0 and self.forks[no][4] == yes:
            tests, yes, no = self.packing.tests(*atom, False), no, yes
        else:
            tests = self.packing.tests(*atom, True)
        for test in tests:
            no = self._fork(test, yes, no)
        return no

    def _among(self, states: Sequence[int], mask: int, yes: int, no: int, depth: int = 0) -> int:
        """The states are sorted, so the highest bit in which any differ splits them in two."""
        if len(states) < 2 or depth > MOST_SPLITS:
            for state in states:
                no = self._fork((mask, state, ()), yes, no)
            return no
        bit = 1 << (states[0] ^ states[-1]).bit_length() - 1
        count = sum(not state & bit for state in states)
        parts = states[:count], states[count:]
        return self._fork((bit, 0, ()), *(self._among(s, mask, yes, no, depth + 1) for s in parts))

    def _fork(self, test: Test, yes: int, no: int) -> int:
        if test == ALWAYS or yes == no:
            return yes
        mask, want, gaps = test
        if yes >= 0:
            their_mask, their_want, their_gaps, passed, failed = self.forks[yes]
            if failed == no and len(their_gaps) < MOST_GAPS:
                if (want ^ their_want) & mask & their_mask:
                    return no
                mask, want = mask | their_mask, want | their_want
                gaps, yes = gaps + their_gaps, passed
        self.forks.append((mask, want, gaps, yes, no))
        return len(self.forks) - 1
