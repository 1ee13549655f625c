"""Breadth-first search on packed states, in plain Python."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from time import monotonic

from puzzles.errors import InputError
from puzzles.model.conditions import State
from puzzles.model.puzzle import Puzzle
from verify import memory
from verify.answers import OUT_OF_MEMORY, Answer, Limits
from verify.engines.search.packing import Packing, Test, clears
from verify.engines.search.rulebooks import RuleBooks

REPORT_EVERY = 0.01
STATE_OVERHEAD = 130


class PackedSearch:
    def __init__(self, packing: Packing, targets: Sequence[Test]) -> None:
        self.packing, self.targets, self.books = packing, targets, RuleBooks(packing)
        self.parents = {0: 0}

    def run(self, limits: Limits) -> Iterator[Answer]:
        endless = None
        for answer in self._run(limits):
            if self.books.endless and not endless:
                endless = self.endless(self._path_to(next(iter(self.books.endless))))
            yield answer._replace(endless=endless) if endless else answer

    def _run(self, limits: Limits) -> Iterator[Answer]:
        parents, room = self.parents, memory.room(limits)
        expand = self._by_moves if self.packing.puzzle.has_long_moves else self._by_single_steps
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
            for _ in expand(layer, following):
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

    def _by_moves(self, layer: list[int], following: list[int]) -> Iterator[None]:
        """Find the next layer, with a pause now and then. One state may have millions of moves."""
        parents = self.parents
        for state in layer:
            for _, after in self.books.moves(state):
                if after not in parents:
                    parents[after] = state
                    following.append(after)
                    if not len(parents) % 1024:
                        yield None
            yield None

    def _by_single_steps(self, layer: list[int], following: list[int]) -> Iterator[None]:
        """The same, less the calls."""
        parents, books = self.parents, self.books.first
        for state in layer:
            for shift, ones, book in books:
                for mask, want, gaps, wipe, flip, _ in book[state >> shift & ones]:
                    if mask and state & mask != want:
                        continue
                    for field, low, span in gaps:
                        if state - low & field <= span:
                            break
                    else:
                        if (after := (state | wipe) ^ flip) not in parents:
                            parents[after] = state
                            following.append(after)
            yield None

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

    def _moves_along(self, path: Sequence[int]) -> tuple[str, ...]:
        return tuple(
            next(move for move, reached in self.books.moves(state) if reached == after)
            for state, after in pairwise(path)
        )

    def answer(self, path: Sequence[int], states: int) -> Answer:
        moves = self._moves_along(path)
        return Answer("bfs", len(moves), self.packing.puzzle.start, moves, states=states)

    def endless(self, path: Sequence[int]) -> tuple[State, tuple[str, ...]]:
        """The play along this path, and on by a move that never settles."""
        for _ in self.books.moves(path[-1]):
            if path[-1] in self.books.endless:
                break
        return self.packing.puzzle.start, (*self._moves_along(path), self.books.endless[path[-1]])


def reachable_states(puzzle: Puzzle) -> Iterator[State]:
    """Every state that the puzzle can reach from its start."""
    packing = Packing(puzzle)
    search = PackedSearch(packing, [])
    *_, last = search.run(Limits())
    if not last.unreachable:
        raise InputError("the puzzle has too many states to list")
    return map(packing.unpack, search.parents)
