"""A game on packed states. The claims of one file share its rules, and the moves that were made."""

from _thread import get_ident
from collections.abc import Iterable, Iterator
from functools import lru_cache

from puzzles.errors import Stopped
from puzzles.model.conditions import Condition, State
from puzzles.model.game import Game, Restriction
from puzzles.model.puzzle import Puzzle
from verify.engines.search.decisions import NO, YES, Decisions
from verify.engines.search.folding import possible_values
from verify.engines.search.packing import Packing
from verify.engines.search.rulebooks import RuleBooks

# What one space may keep. The moves of later states are made again when they are asked for.
MOST_BYTES = 24 << 20
BYTES_FOR_A_ROW, BYTES_FOR_A_MOVE = 200, 60
SPACES_KEPT = 4


class Space:
    def __init__(
        self, books: RuleBooks, restrictions: tuple[Restriction, ...], always: Condition
    ) -> None:
        self.books, self.packing, self.restrictions = books, books.packing, restrictions
        self.decisions = Decisions(self.packing)
        self.always = self.decisions.of(always)
        self._allowed: dict[str, int] = {}
        self._starts: dict[State, int] = {}
        self._rows: dict[int, dict[str, int]] = {}
        # A state with a carry may have millions of moves, which must not be made all at once.
        self._room = 0 if self.packing.puzzle.carries else MOST_BYTES

    def allowing(self, move: str, then: int = YES) -> int:
        """The decision that is NO where a restriction forbids the move, and otherwise `then`."""
        for rule in self.restrictions:
            if rule.forbids(move):
                then = self.decisions.of(rule.when, NO, then)
        return then

    def start(self, state: State) -> int:
        """As `pack`, but it is remembered, since many claims have the same starts."""
        if (packed := self._starts.get(state)) is None:
            packed = self._starts[state] = self.pack(state)
        return packed

    def pack(self, state: State) -> int:
        if (packed := self.packing.pack(state)) is None:
            raise Stopped("a position has a value that the puzzle does not list")
        return packed

    def moves(self, state: int) -> Iterable[tuple[str, int]]:
        """As `Game.successors`, but a move may come more than once."""
        if (row := self._rows.get(state)) is None:
            made = self.books.moves if self.packing.puzzle.has_few_steps else self._by_the_model
            moves = made(state)
            if self.restrictions or self.always != YES:
                moves = self._obeying(state, moves)
            if self._room <= 0:
                return moves
            row = self._rows[state] = dict(moves)
            self._room -= BYTES_FOR_A_ROW + len(row) * (BYTES_FOR_A_MOVE + self.packing.bits // 7)
        return row.items()

    def _by_the_model(self, state: int) -> Iterator[tuple[str, int]]:
        for move, after in self.packing.puzzle.successors(self.packing.unpack(state)):
            yield move, self.pack(after)

    def _obeying(self, state: int, moves: Iterable[tuple[str, int]]) -> Iterator[tuple[str, int]]:
        outcome, allowed, always = self.decisions.outcome, self._allowed, self.always
        for move, after in moves:
            if move not in allowed:
                allowed[move] = self.allowing(move)
            if outcome(allowed[move], state) and outcome(always, after):
                yield move, after


def space_of(game: Game, any_start: bool = False) -> Space:
    """It serves for play from the game's starts or, with `any_start`, from any position."""
    puzzle, starts = game.puzzle, {*game.starts.values()}
    known = _books(puzzle, get_ident())
    for books in known:
        if books.packing.serves(None if any_start else starts):
            break
    else:
        folds = puzzle.has_few_steps and not any_start
        values = possible_values(puzzle, starts) if folds else None
        is_anywhere = any_start or not starts <= {puzzle.start}
        known[:] = (books := RuleBooks(Packing(puzzle, values, is_anywhere))), *known[:1]
    return _space(books, game.restrictions, game.always)


def forget() -> None:
    _space.cache_clear()
    _books.cache_clear()


@lru_cache(maxsize=SPACES_KEPT)
def _books(puzzle: Puzzle, thread: int) -> list[RuleBooks]:
    """A packing grows as it is used, so no two threads share one."""
    return []


_space = lru_cache(maxsize=SPACES_KEPT)(Space)
