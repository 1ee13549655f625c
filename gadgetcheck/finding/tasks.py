"""Pieces of a search, each a fraction of a second long, to be done in any process."""

from random import Random
from typing import Any, NamedTuple, Protocol

from gadgetcheck.finding.family import NO_LIMIT, Draft, Family, Judge
from gadgetcheck.finding.workspace import FOUND, PAUSED, Workspace, new_workspace

# Work is counted in choices tried, not in seconds, so that a search can be repeated exactly.
BUDGET = 1_000_000
DRAFT_COST = 20_000
RESTARTS = 20


class Outcome(NamedTuple):
    """`found` has passed the judge. With `doubt`, something was neither found nor excluded.

    Nor were the other gadgets that a leaf stands for, which have a size of `least` or more.
    """

    found: Draft | None = None
    rest: tuple["Task", ...] = ()
    doubt: bool = False
    effort: int = 0
    least: int = NO_LIMIT


class Task(Protocol):
    def run(self, family: Family[Any], judge: Judge, below: int) -> Outcome:
        """Look for a gadget smaller than `below`."""


class Branch(NamedTuple):
    """The part of a tree from `path` onwards that keeps the first `fixed` choices of the path."""

    tree: Any
    path: tuple[int, ...] = ()
    fixed: int = 0

    def run(self, family: Family[Any], judge: Judge, below: int) -> Outcome:
        work = new_workspace()
        family.load(work, self.tree)
        work["path"][: len(self.path)] = self.path
        work["given"], work["fixed"], work["budget"] = len(self.path), self.fixed, BUDGET
        outcome, status = _search(work, family, self.tree, judge, below)
        rest = self._halves(work) if status == PAUSED else ()
        return outcome._replace(rest=rest, effort=BUDGET - int(work["budget"]))

    def _halves(self, work: Workspace) -> tuple["Branch", ...]:
        """What is left, split at the first choice that has other options."""
        path = tuple(work["path"][: work["depth"]].tolist())
        for depth in range(self.fixed, len(path)):
            if path[depth] + 1 < work["width"][depth]:
                later = (*path[:depth], path[depth] + 1)
                return Branch(self.tree, path, depth + 1), Branch(self.tree, later, depth)
        return (Branch(self.tree, path, len(path)),)


class Probe(NamedTuple):
    """Short dives in random directions, into a tree that is too large to search in full."""

    tree: Any
    seed: int

    def run(self, family: Family[Any], judge: Judge, below: int) -> Outcome:
        random, found = Random(self.seed), None
        for _ in range(RESTARTS):
            if found is None:
                work = new_workspace()
                family.load(work, self.tree)
                work["shuffle"], work["budget"] = random.getrandbits(62) + 1, BUDGET // RESTARTS
                found = _search(work, family, self.tree, judge, below)[0].found
        return Outcome(found, effort=BUDGET)


def _search(
    work: Workspace, family: Family[Any], tree: Any, judge: Judge, below: int
) -> tuple[Outcome, int]:
    search, found, doubt, least = family.searcher(), None, False, NO_LIMIT
    while (status := search(work)) == FOUND:
        if draft := family.draft(work, tree, below):
            work["budget"] -= DRAFT_COST
            if verdict := draft.size < below and judge(draft.document):
                found, below, work["budget"] = draft, draft.size, 0
            doubt |= verdict is None
            least = least if draft.least is None else min(least, draft.least)
    return Outcome(found, doubt=doubt or bool(work["cuts"]), least=least), status
