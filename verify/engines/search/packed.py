"""Breadth-first search on packed states, in plain Python."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from time import monotonic

from puzzles.errors import InputError
from puzzles.model.conditions import State
from puzzles.model.puzzle import Puzzle
from verify import memory
from verify.answers import OUT_OF_MEMORY, Answer, Limits
from verify.engines.search.packing import Packing, Rule, Test, clears

REPORT_EVERY = 0.01
STATE_OVERHEAD = 130


class RuleBook(dict[int, list[Rule]]):
    """The rules of one driver by its code, each worked out when it is first needed."""

    def __init__(self, packing: Packing, driver: int) -> None:
        self.packing, self.driver = packing, driver

    def __missing__(self, code: int) -> list[Rule]:
        rules = self[code] = list(self.packing.rules(self.driver, code))
        return rules


class PackedSearch:
    def __init__(self, packing: Packing, targets: Sequence[Test]) -> None:
        self.packing, self.targets = packing, targets
        self.books = [
            (shift, (1 << width) - 1, RuleBook(packing, driver))
            for driver, (shift, width, *_) in enumerate(packing.drivers)
        ]
        self.parents = {0: 0}

    def run(self, limits: Limits) -> Iterator[Answer]:
        parents, books, room = self.parents, self.books, memory.room(limits)
        layer, depth, report_at = [0], 0, monotonic() + REPORT_EVERY
        while layer:
            if found := self._target_among(layer):
                yield found
                return
            depth += 1
            if limits.max_moves is not None and depth > limits.max_moves:
                yield Answer("bfs", depth, states=len(parents))
                return
            following: list[int] = []
            tested = 0
            for state in layer:
                for shift, ones, book in books:
                    for mask, want, gaps, wipe, flip, _ in book[state >> shift & ones]:
                        if mask and state & mask != want:
                            continue
                        for field, low, span in gaps:  # This is `clears`, less the call.
                            if state - low & field <= span:
                                break
                        else:
                            if (after := (state | wipe) ^ flip) not in parents:
                                parents[after] = state
                                following.append(after)
                if monotonic() > report_at:
                    if found := self._target_among(following[tested:]):
                        yield found
                        return
                    tested = len(following)
                    if len(parents) * (STATE_OVERHEAD + self.packing.bits // 7) > room:
                        yield Answer("bfs", depth, states=len(parents), stopped=OUT_OF_MEMORY)
                        return
                    yield Answer("bfs", depth, states=len(parents))
                    report_at = monotonic() + REPORT_EVERY
            layer = following
        yield Answer("bfs", depth, unreachable=True, states=len(parents))

    def _target_among(self, states: Sequence[int]) -> Answer | None:
        for mask, want, gaps in self.targets:
            for state in states:
                if state & mask == want and clears(state, gaps):
                    return self.answer(self._path_to(state), len(self.parents))
        return None

    def _path_to(self, state: int) -> list[int]:
        path = [state]
        while path[-1]:
            path.append(self.parents[path[-1]])
        return path[::-1]

    def answer(self, path: Sequence[int], states: int) -> Answer:
        moves = tuple(
            next(
                move
                for shift, ones, book in self.books
                for mask, want, gaps, wipe, flip, move in book[state >> shift & ones]
                if (state | wipe) ^ flip == after and state & mask == want and clears(state, gaps)
            )
            for state, after in pairwise(path)
        )
        return Answer("bfs", len(moves), self.packing.puzzle.start, moves, states=states)


def reachable_states(puzzle: Puzzle) -> Iterator[State]:
    """Every state that the puzzle can reach from its start."""
    packing = Packing(puzzle)
    search = PackedSearch(packing, [])
    *_, last = search.run(Limits())
    if not last.unreachable:
        raise InputError("the puzzle has too many states to list")
    return map(packing.unpack, search.parents)
