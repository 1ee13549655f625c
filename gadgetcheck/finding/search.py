"""The search for a smallest gadget: size by size in full, and beside that by luck."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import methodcaller
from random import Random
from typing import Any

from gadgetcheck.finding.family import NO_LIMIT, Draft, Family, Judge
from gadgetcheck.finding.tasks import BUDGET, Branch, Outcome, Probe, Task

# Maps a function over tasks, and gives the outcomes in the tasks' order.
Spread = Callable[[Callable[[Task], Outcome], Sequence[Task]], Iterable[Outcome]]
FIRST_ROUND, LARGEST_ROUND = 4, 256
# Once a size has taken this much, one task in five looks at larger sizes.
SLOW = 8 * BUDGET
PROBE_EVERY = 4


class Search:
    """No gadget of the family is smaller than `lower_bound`. Only those `below` a size count.

    Rounds are planned from the outcomes alone, so the number of processes changes nothing.
    `walks` are tasks that go on for ever, and improve a gadget that is known.
    """

    def __init__(
        self, family: Family[Any], judge: Judge, below: int, seed: int, walks: Sequence[Task] = ()
    ) -> None:
        self.family, self.judge, self.below, self.random = family, judge, below, Random(seed)
        self.walks = list(walks)
        self.best: Draft | None = None
        # All smaller sizes have been searched, but that did not exclude a gadget of `open_size`.
        self.size, self.open_size = 0, NO_LIMIT
        self.effort = self.effort_at_size = self.effort_since_gain = 0
        self.branches: list[Task] = [Branch(tree) for tree in family.trees(0)]

    @property
    def lower_bound(self) -> int:
        """Never above a gadget that is known, whether or not the search would come to it."""
        return min(self.size, self.open_size, self.below)

    @property
    def is_settled(self) -> bool:
        return self.lower_bound >= self.below

    def steps(self, spread: Spread) -> Iterator[None]:
        """Yields after each task, and ends when there is nothing more to try."""
        for draft in self.family.in_hand:
            if draft.size < self.below and self.judge(draft.document):
                self._count(Outcome(draft))
                yield
        while self._next_size() or (self.walks and not self.is_settled):
            share = min(FIRST_ROUND + self.effort_at_size // (4 * BUDGET), LARGEST_ROUND)
            share = (len(self.walks) + 1) // 2 if self.walks else share
            branches, walks = self.branches[:share], self.walks
            tasks = [*branches, *walks, *self._probes(len(branches) // PROBE_EVERY)]
            self.walks = []
            outcomes = spread(methodcaller("run", self.family, self.judge, self.below), tasks)
            for number, outcome in enumerate(outcomes):
                if number < len(branches):
                    self.branches = [*self.branches[1:], *outcome.rest]
                    left_open = self.size if outcome.doubt else outcome.least
                    self.open_size = min(self.open_size, left_open)
                    self.effort_at_size += outcome.effort
                else:
                    self.walks += outcome.rest
                self._count(outcome)
                yield
                if self.is_settled:
                    return

    def _count(self, outcome: Outcome) -> None:
        self.effort += outcome.effort
        self.effort_since_gain += outcome.effort
        if outcome.found and outcome.found.size < self.below:
            self.best, self.below, self.effort_since_gain = outcome.found, outcome.found.size, 0

    def _next_size(self) -> bool:
        """Whether some size is left to search in full. This is the one place that raises bounds."""
        while not self.branches and self.size < min(self.below, self.family.largest + 1):
            self.size, self.effort_at_size = self.size + 1, 0
            if self.size <= self.family.largest:
                self.branches = [Branch(tree) for tree in self.family.trees(self.size)]
        if self.size >= self.below:
            self.branches = []
        return bool(self.branches)

    def _probes(self, count: int) -> list[Task]:
        if self.effort_at_size < SLOW or self.walks:
            return []
        sizes = range(self.size + 1, min(self.below, self.family.largest + 1, 2 * self.size + 1))
        trees = [tree for size in sizes for tree in self.family.trees(size)]
        chosen = self.random.choices(trees, k=count) if trees else []
        return [Probe(tree, self.random.getrandbits(62)) for tree in chosen]
