"""The alphabet of single events: something enters or leaves at a port, or the puzzle is won."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from puzzles.model.conditions import FALSE, TRUE, State
from puzzles.model.game import Game
from puzzles.model.ports import Event
from puzzles.model.specification import WIN
from puzzles.model.watcher import Mode, Reaction, Watcher
from verify.answers import Limits
from verify.automata import Edges, Subsets, determinise
from verify.behaviour.inclusion import BYTES_FOR_A_SET, BYTES_IN_A_SET, Language, Observed
from verify.behaviour.port_graphs import PortGraph, port_graph

# The numbers of all the nodes that fit the events so far.
Known = frozenset[int]


class Events(Observed):
    """Its graph is worked out only if it is the side that must answer, or one is given."""

    def __init__(
        self, game: Game, events: Sequence[Event], limits: Limits, graph: PortGraph | None = None
    ) -> None:
        super().__init__(game, limits.enforce)
        self.events, self.limits, self._given = events, limits, graph

    @cached_property
    def graph(self) -> PortGraph:
        return self._given or port_graph(self.game, self.events, self.limits)

    @cached_property
    def subsets(self) -> Subsets[int, str]:
        return determinise(self.graph.edges.__getitem__)

    def first(self, starts: Iterable[State]) -> Known:
        self.hold()
        return self.subsets.first(self.graph.numbers[start] for start in starts)

    def after(self, known: Known) -> Edges[str, Known]:
        row = self.subsets(known)
        self.hold(sum(BYTES_FOR_A_SET + BYTES_IN_A_SET * len(after) for _, after in row))
        return row + [(WIN, known)] * (not known.isdisjoint(self.graph.won))

    def keeping_to(self, allowed: Language) -> tuple[Watcher, dict[State, int]]:
        modes, stuck = [], len(allowed.edges)
        for number, row in enumerate(map(dict, allowed.edges)):
            reactions = (Reaction(moves, when, row.get(e, stuck)) for e, moves, when in self.events)
            forbidden = FALSE if WIN in row else self.game.puzzle.winning
            modes.append(Mode(f"q{number}", tuple(reactions), forbidden))
        return (*modes, Mode("unmatched", (), TRUE)), allowed.first
