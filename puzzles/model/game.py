"""A puzzle together with where play may start and what the surroundings rule out."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from puzzles.errors import IllegalMove, quoted
from puzzles.model.conditions import TRUE, Condition, State, all_of, holds
from puzzles.model.puzzle import Puzzle


class Restriction(NamedTuple):
    """Where `when` holds, `moves` are the `only` ones allowed, or else they are forbidden."""

    when: Condition
    moves: frozenset[str]
    only: bool = False

    def forbids(self, move: str) -> bool:
        return (move in self.moves) != self.only


class Game(NamedTuple):
    """Plays begin in one of `starts`, obey the restrictions, and keep `always` true."""

    puzzle: Puzzle
    starts: Mapping[str, State]
    restrictions: tuple[Restriction, ...] = ()
    always: Condition = TRUE

    @classmethod
    def of(cls, puzzle: Puzzle) -> "Game":
        return cls(puzzle, {"start": puzzle.start})

    @property
    def unrestricted(self) -> bool:
        return not self.restrictions and self.always == TRUE

    def starting(self, starts: Mapping[str, State]) -> "Game":
        kept = {name: state for name, state in starts.items() if holds(self.always, state)}
        return self._replace(starts=kept)

    def keeping(self, condition: Condition) -> "Game":
        return self._replace(always=all_of((self.always, condition))).starting(self.starts)

    def restricted(self, *restrictions: Restriction) -> "Game":
        return self._replace(restrictions=self.restrictions + restrictions)

    def successors(self, state: State) -> Iterator[tuple[str, State]]:
        in_force = [rule for rule in self.restrictions if holds(rule.when, state)]
        for move, after in self.puzzle.successors(state):
            if not any(rule.forbids(move) for rule in in_force) and holds(self.always, after):
                yield move, after

    def trace(self, start: State, moves: Iterable[str]) -> list[State]:
        """Every state of a play, the start included. Raises IllegalMove if it is not a play."""
        if start not in self.starts.values():
            raise IllegalMove("the play does not begin in one of the starts")
        states = [start]
        for number, move in enumerate(moves, 1):
            after = next((s for name, s in self.successors(states[-1]) if name == move), None)
            if after is None:
                raise IllegalMove(f"move {number}, {quoted(move)}, is not legal")
            states.append(after)
        return states

    def replay(self, start: State, moves: Iterable[str]) -> State:
        if self.unrestricted and start in self.starts.values():
            return self.puzzle.replay(moves, start)
        return self.trace(start, moves)[-1]

    def start_name(self, start: State) -> str:
        return next(name for name, state in self.starts.items() if state == start)
