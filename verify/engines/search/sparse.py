"""Lets the judges work on packed states, so that what a walker never reaches costs nothing.

Judges and conditions only index, compare and hash a state, and a packed one can do all three.
"""

from collections.abc import Iterator
from typing import cast

from puzzles.model.conditions import State
from puzzles.model.puzzle import Puzzle
from verify.answers import Answer, Limits
from verify.engines.search.packing import Packing
from verify.engines.search.plain import Search
from verify.engines.search.rulebooks import RuleBooks
from verify.queries import Query, Watch


class _State:
    __slots__ = ("bits", "packing")

    def __init__(self, packing: Packing, bits: int) -> None:
        self.packing, self.bits = packing, bits

    def __getitem__(self, variable: int) -> int:
        return self.packing.read(self.bits, variable)

    def __iter__(self) -> Iterator[int]:
        return iter(self.packing.unpack(self.bits))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _State) and self.bits == other.bits

    def __hash__(self) -> int:
        return hash(self.bits)


class _Puzzle:
    """As much of a puzzle as a search uses."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.packing = Packing(puzzle)
        self.books = RuleBooks(self.packing)
        self.forced = puzzle.forced

    @property
    def endless(self) -> dict[_State, str]:
        return {_State(self.packing, bits): move for bits, move in self.books.endless.items()}

    def successors(self, state: _State) -> Iterator[tuple[str, _State]]:
        return ((move, _State(self.packing, bits)) for move, bits in self.books.moves(state.bits))


def search(query: Query, limits: Limits) -> Iterator[Answer]:
    """Play must begin at the puzzle's start."""
    puzzle = query.game.puzzle
    packed = _Puzzle(puzzle)
    start = cast(State, _State(packed.packing, 0))
    game = query.game._replace(puzzle=cast(Puzzle, packed), starts={"start": start})
    if isinstance(query, Watch):
        query = query._replace(first={start: query.first[puzzle.start]})
    run = Search(query._replace(game=game), state_bytes=lambda: 100 + packed.packing.bits // 7)
    for answer in run.run(limits):
        if answer.endless:
            answer = answer._replace(endless=(puzzle.start, answer.endless[1]))
        yield answer if answer.start is None else answer._replace(start=puzzle.start)
