"""What the encoders of all puzzles share: latches with a meaning, conditions, and surroundings."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from encoders.system import NO, YES, Section, System, Valuation, then
from puzzles.model.conditions import Condition, Is, Not, OneOf, State, Values
from puzzles.model.game import Game
from puzzles.model.puzzle import Puzzle


class Encoder(ABC):
    """A subclass declares latches, each a test of one variable of the rules, and the step.

    If `unwatched`, only the state that a play ends in matters, so moves may be merged or reordered.
    """

    def __init__(self, game: Game, parallel: bool, unwatched: bool) -> None:
        self.game, self.unwatched = game, unwatched
        self.system = System(parallel and unwatched)
        self.step = self.system.step
        self.meaning: dict[int, Is] = {}
        self._tests: list[tuple[int, int, Values]] = []
        self._latches_of: dict[int, list[int]] = {}
        self.build()
        self.system.labels = self.labels
        self._begin_in_a_start()
        self._obey_the_surroundings()

    @classmethod
    def serves(cls, puzzle: Puzzle) -> bool:
        """Whether it knows all the rules of this puzzle of its family."""
        return True

    @abstractmethod
    def build(self) -> None:
        """Declare the latches, the step and the invariants."""

    @abstractmethod
    def move(self, name: str) -> int:
        """A literal of the step that is true exactly when this move is made."""

    @abstractmethod
    def labels(self, true: Valuation) -> list[str]: ...

    def values(self, variable: int) -> Sequence[int]:
        """The values that the latches of this variable tell apart."""
        return self.game.puzzle.values(variable)

    def latch(self, atom: str, meaning: Is) -> int:
        latch = self.system.latch(atom)
        self.meaning[latch] = meaning
        self._tests.append((latch, *meaning))
        self._latches_of.setdefault(meaning.variable, []).append(latch)
        return latch

    def cube(self, state: State) -> list[int]:
        """The literals that are true in this state."""
        return [latch if state[cell] in values else -latch for latch, cell, values in self._tests]

    def literal(self, condition: Condition, part: Section, later: bool = False) -> int:
        """A literal of `part` that equals the condition now or, if `later`, after the step."""
        if isinstance(condition, Not):
            return -self.literal(condition.part, part, later)
        if isinstance(condition, Is | OneOf):
            cubes = self.cubes(condition)
            return part.any(part.all(map(then, cube) if later else cube) for cube in cubes)
        parts = [self.literal(inner, part, later) for inner in condition.parts]
        return part.all(parts) if condition.every else part.any(parts)

    def cubes(self, condition: Is | OneOf) -> list[list[int]]:
        if isinstance(condition, OneOf):
            return [self.cube(state) for state in sorted(condition.states)]
        possible = self.values(condition.variable)
        wanted = [value for value in possible if value in condition.values]
        if len(wanted) == len(possible):
            return [[]]
        latches = self._latches_of.get(condition.variable, [])
        for latch in latches:
            for sign in (1, -1):
                if wanted == [
                    v for v in possible if (v in self.meaning[latch].values) == (sign > 0)
                ]:
                    return [[sign * latch]]
        return [
            [latch if value in self.meaning[latch].values else -latch for latch in latches]
            for value in wanted
        ]

    def any_move(self, names: Iterable[str]) -> int:
        return self.step.any([self.move(name) for name in sorted(names)])

    def _begin_in_a_start(self) -> None:
        start = self.system.start
        cubes = [self.cube(state) for state in self.game.starts.values()]
        shared = set(cubes[0]).intersection(*cubes) if cubes else set()
        for literal in sorted(shared, key=abs):
            start.require(literal)
        start.require(*[start.all(set(cube) - shared) for cube in cubes])

    def _obey_the_surroundings(self) -> None:
        for when, moves, only in self.game.restrictions:
            applies, listed = self.literal(when, self.step), self.any_move(moves)
            if only:
                self.step.require(-applies, listed, -self.step.any(self.system.actions))
            else:
                self.step.require(-applies, -listed)
        for later in (False, True):
            self.step.require(self.literal(self.game.always, self.step, later))

    def look_for(self, bad: int) -> System:
        """Finish the system. `bad` is a literal of its `observe` part."""
        observe = self.system.observe
        self.system.look_for(observe.all([bad, self.literal(self.game.always, observe)]))
        return self.system


class Ladder:
    """A number from `low` to `high` in the order encoding: a latch for each "at least n"."""

    def __init__(self, low: int, high: int, rungs: Sequence[int]) -> None:
        self.low, self.high, self.rungs = low, high, rungs

    def at_least(self, number: int) -> int:
        if number <= self.low:
            return YES
        return NO if number > self.high else self.rungs[number - self.low - 1]

    def order(self) -> list[list[int]]:
        return [[-self.at_least(n + 1), self.at_least(n)] for n in range(self.low + 1, self.high)]

    def value(self, true: Valuation, later: bool = False) -> int:
        return self.low + sum(true(then(rung) if later else rung) for rung in self.rungs)
