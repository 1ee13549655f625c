"""What every puzzle offers, and replay, which is the last word on any move list."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from puzzles.conditions import FALSE, Condition, State, holds
from puzzles.errors import IllegalMove, quoted

# A move assigns a few variables. Saying only which keeps replay cheap on huge boards.
Changes = Sequence[tuple[int, int]]
# An atom's signature, such as "holds(vertex, colour)", and the function that gives its meaning.
Atoms = Mapping[str, Callable[..., Condition]]


class Puzzle(ABC):
    """A start, legal moves and a goal. A state gives each variable a value from 0 up."""

    kind: str
    title: str = ""
    metric: str = "moves"
    start: State
    goal: Condition | None = None

    @abstractmethod
    def values(self, variable: int) -> Sequence[int]:
        """Every value that the variable might take."""

    @abstractmethod
    def all_moves(self) -> Iterable[str]:
        """The name of every move that some state might allow."""

    @abstractmethod
    def effect(self, state: Sequence[int], move: str) -> Changes | None:
        """What the move changes, or None if it is illegal here. This is the rule of the game."""

    @abstractmethod
    def undo(self, move: str) -> str:
        """The move that takes this one back."""

    @abstractmethod
    def atoms(self) -> Atoms:
        """The words in which predicates speak of this puzzle."""

    @abstractmethod
    def fault(self, state: State) -> str | None:
        """Why no play could ever be in this state, or None if it is a legal position."""

    def candidates(self, state: Sequence[int]) -> Iterable[str]:
        """Moves worth trying here, each once: at least all the legal ones."""
        return self.all_moves()

    @property
    def winning(self) -> Condition:
        return FALSE if self.goal is None else self.goal

    def won(self, state: Sequence[int]) -> bool:
        return holds(self.winning, state)

    def successors(self, state: State) -> Iterator[tuple[str, State]]:
        for move in self.candidates(state):
            if (changes := self.effect(state, move)) is not None:
                after = list(state)
                for variable, value in changes:
                    after[variable] = value
                yield move, tuple(after)

    def replay(self, moves: Iterable[str], start: State | None = None) -> State:
        """The state after the moves. Raises IllegalMove at the first that breaks a rule."""
        state = list(self.start if start is None else start)
        for number, move in enumerate(moves, 1):
            changes = self.effect(state, move)
            if changes is None:
                raise IllegalMove(f"move {number}, {quoted(move)}, is not legal")
            for variable, value in changes:
                state[variable] = value
        return tuple(state)
