"""Replay that keeps one state and changes it in place, for long plays on large puzzles."""

from collections.abc import Iterable, Iterator

from puzzles.errors import IllegalMove, quoted
from puzzles.model.puzzle import Puzzle
from puzzles.model.steps import Changes


class Player:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.state, self.moves = puzzle, list(puzzle.start), list[str]()

    @property
    def won(self) -> bool:
        return self.puzzle.won(self.state)

    def make(self, move: str) -> Changes:
        if (changes := self.puzzle.effect(self.state, move)) is None:
            raise IllegalMove(f"move {len(self.moves) + 1}, {quoted(move)}, is not legal")
        for variable, value in changes:
            self.state[variable] = value
        self.moves.append(move)
        return changes

    def until_won(self, moves: Iterable[str]) -> Iterator[tuple[str, Changes]]:
        """Make the moves one by one, and stop at the first win."""
        for move in moves:
            if self.won:
                return
            yield move, self.make(move)
