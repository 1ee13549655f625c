"""A constraint logic crossover, and the plays inside it that pass a flip along either wire."""

from collections.abc import Iterable
from itertools import product

from gadgetcheck.reduction.network import vertex_kinds
from puzzles.errors import InputError
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.tokens import OUTSIDE
from puzzles.model.conditions import State, holds
from puzzles.model.gadget import Gadget
from verify.automata import Edges, explore, shortest
from verify.claims.shape import crossing_edges

MOST_STATES = 100_000
# Whether each loose edge points in, clockwise. Opposite ones are the two ends of a wire.
Pattern = tuple[bool, ...]
PATTERNS = {p for p in product((False, True), repeat=4) if (p[0] or p[2]) and (p[1] or p[3])}


class Crossover:
    """It is checked here: no wire ever points out at both ends, and each can always be turned.

    `ports` are the numbers of its loose edges. Play keeps to the states that are `ready`: from one
    of them, any loose edge that its wire allows to flip can do so and reach another.
    """

    def __init__(self, gadget: Gadget) -> None:
        logic, self.source = gadget.puzzle, gadget.source
        ways = gadget.crossings
        if not isinstance(logic, ConstraintLogic) or not len(ways) == len(gadget.ports) == 4:
            raise self._refusal("be constraint logic with four loose edges")
        self.logic, self.ports = logic, [logic.index[way.vertex] for way in ways]
        self._inward = [way.inward for way in ways if way.inward is not None]
        if any(logic.edges[port].colour != "blue" for port in self.ports) or crossing_edges(gadget):
            raise self._refusal("be planar, with its loose edges blue and in order")
        try:
            vertex_kinds(logic)
        except InputError as error:
            raise error.at(self.source) from None
        self._next: dict[State, dict[int, State]] = {}
        explore(self._learn_flips, [logic.start])
        self.ready = set(self._next)
        while stuck := {state for port in range(4) for state in self._stuck_at(port)}:
            self.ready -= stuck
        if not self.ready:
            raise self._refusal("let each wire turn, whatever the other does")

    def pattern(self, state: State) -> Pattern:
        return tuple(holds(inward, state) for inward in self._inward)

    def start(self, pattern: Pattern) -> State:
        return next(s for s in self._next if s in self.ready and self.pattern(s) == pattern)

    def inner_end(self, port: int) -> str:
        edge = self.logic.edges[self.ports[port]]
        return edge.head if edge.tail == OUTSIDE else edge.tail

    def flip(self, state: State, port: int) -> tuple[list[int], State]:
        """The inner edges to flip before this loose edge, and the state after it."""
        edge, flips = self.ports[port], self._next
        play = shortest(self._inner_flips, [state], lambda s: flips[s].get(edge) in self.ready)
        assert play, "the state is ready, and its wire allows this flip"
        return play.labels, flips[play.last][edge]

    def _refusal(self, what: str) -> InputError:
        return InputError(f"this is no crossover for the reduction: it must {what}", self.source)

    def _learn_flips(self, state: State) -> Iterable[tuple[int, State]]:
        if self.pattern(state) not in PATTERNS:
            raise self._refusal("never point out at two opposite ports")
        if len(self._next) == MOST_STATES:
            raise self._refusal(f"have at most {MOST_STATES:,} states")
        successors = self.logic.successors(state)
        self._next[state] = {self.logic.index[move]: after for move, after in successors}
        return self._next[state].items()

    def _stuck_at(self, port: int) -> set[State]:
        """The ready states in which the wire lets this loose edge flip, but no play does so."""
        edge = self.ports[port]
        able = {state for state, after in self._next.items() if after.get(edge) in self.ready}
        able.update(explore(self._inner_flips, able).nodes)  # Any flip can be taken back.
        held = {pattern for pattern in PATTERNS if pattern[port] and not pattern[port - 2]}
        return {state for state in self.ready - able if self.pattern(state) not in held}

    def _inner_flips(self, state: State) -> Edges[int, State]:
        return [flip for flip in self._next[state].items() if flip[0] not in self.ports]
