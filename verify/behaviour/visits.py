"""The alphabet of traversals, for a gadget with one agent. It is worked out as far as is asked.

A *spot* is a position and, if the agent is outside, the port at which it stands. There it may only
go back in by that port. So `a > b` leads from one state to another exactly if there is a path,
perhaps empty, from the first with the agent at `a` to the second with the agent at `b`. That is the
literature's meaning: standing still counts as `a > a`, and `a > b` then `b > c` as `a > c`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache

from puzzles.model.conditions import Condition, State
from puzzles.model.game import Game
from puzzles.model.machines import Traversal
from puzzles.model.ports import Crossing
from puzzles.model.watcher import Watcher
from verify.automata import HIDDEN, Edges, Route, determinise, shortest
from verify.behaviour import watchers
from verify.behaviour.inclusion import (
    BYTES_FOR_A_SET,
    BYTES_IN_A_SET,
    Language,
    MemoryCheck,
    Observed,
)
from verify.engines.search.space import space_of

# The number of a position, and that of a port, or else INSIDE or BETWEEN_VISITS.
Spot = tuple[int, int]
INSIDE, BETWEEN_VISITS = -1, -2
# The spots between visits in which some sequence of traversals can leave the gadget.
Ends = frozenset[Spot]
BYTES_FOR_A_POSITION = 1000


class Visits(Observed):
    """`gates` are the ports, or those of their ways that are told apart."""

    def __init__(self, game: Game, gates: Mapping[str, Crossing], check: MemoryCheck) -> None:
        super().__init__(game, check)
        self.gates, self.ports = gates, tuple(gates)
        self._space = space_of(game, any_start=True)
        self._packed: list[int] = []
        self._numbers: dict[int, int] = {}
        self._entering = {move: n for n, gate in enumerate(gates.values()) for move in gate.enter}
        self._leaving = {move: n for n, gate in enumerate(gates.values()) for move in gate.leave}
        self._steps = cache(self._successors)
        self._subsets = determinise(self.spots_after)
        self._rows: dict[Ends, Edges[Traversal, Ends]] = {}

    def number(self, position: State) -> int:
        """Numbers are given out as positions are met, so they differ from one run to the next."""
        return self._number(self._space.pack(position))

    def position(self, number: int) -> State:
        return self._space.packing.unpack(self._packed[number])

    def meeting(self, condition: Condition) -> Callable[[int], bool]:
        """The test of whether the condition holds in the position with a number."""
        decision, outcome = self._space.decisions.of(condition), self._space.decisions.outcome
        return lambda number: bool(outcome(decision, self._packed[number]))

    def _number(self, packed: int) -> int:
        number = self._numbers.setdefault(packed, len(self._packed))
        if number == len(self._packed):
            self._packed.append(packed)
            self.hold(BYTES_FOR_A_POSITION + 8 * len(self._space.packing.puzzle.start))
        return number

    def _successors(self, number: int) -> Edges[str, int]:
        moves = self._space.moves(self._packed[number])
        return [(move, self._number(after)) for move, after in moves]

    def spots_after(self, spot: Spot) -> Iterator[tuple[int | None, Spot]]:
        """Moves are hidden. A port's number is shown where a visit begins or ends at it."""
        number, port = spot
        if port == BETWEEN_VISITS:
            yield from ((entry, (number, entry)) for entry in range(len(self.ports)))
            return
        if port != INSIDE:
            yield port, (number, BETWEEN_VISITS)
        for move, after in self._steps(number):
            if self._entering.get(move, INSIDE) == port:
                yield HIDDEN, (after, self._leaving.get(move, INSIDE))

    def first(self, starts: Iterable[State]) -> Ends:
        return frozenset((self.number(start), BETWEEN_VISITS) for start in starts)

    def after(self, known: Ends) -> Edges[Traversal, Ends]:
        if known not in self._rows:
            row = self._rows[known] = [
                (Traversal(self.ports[entry], self.ports[exit]), ends)
                for entry, during in self._subsets(known)
                for exit, ends in self._subsets(during)
            ]
            self.hold(sum(BYTES_FOR_A_SET + BYTES_IN_A_SET * len(ends) for _, ends in row))
        self.hold()  # A search among rows that are known must end in time too.
        return self._rows[known]

    def keeping_to(self, allowed: Language) -> tuple[Watcher, dict[State, int]]:
        return watchers.keeping_to(allowed, self.gates)

    def play(self, starts: Iterable[int], wanted: Callable[[int], bool]) -> Route[int, str] | None:
        """A shortest play to a wanted position. Positions are given by their numbers."""
        return shortest(self._steps, starts, wanted)

    def traversals(self, moves: Iterable[str]) -> list[str]:
        """The visits of a play. One that is not over reads "enter a"."""
        visits: list[str] = []
        for move in moves:
            if move in self._entering:
                visits.append(f"enter {self.ports[self._entering[move]]}")
            elif move in self._leaving:
                entry = visits.pop().removeprefix("enter ") if visits else "inside"
                visits.append(str(Traversal(entry, self.ports[self._leaving[move]])))
        return visits
