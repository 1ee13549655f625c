"""A planar constraint logic instance in place of any other, and plays carried between the two.

An edge that is crossed becomes a chain of segments with a crossover between each two. The
crossover's wires are blue, so a red edge first turns blue at an AND whose other red edge comes
from a free vertex. No chain can point into the vertices at both of its ends.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from gadgetcheck.reduction.crossings import crossings
from gadgetcheck.reduction.crossover import Crossover
from gadgetcheck.reduction.replaying import Player
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.keys.graphs import Arc

# Two wires pass through a crossover, from ports 0 and 1 to ports 2 and 3.
BOTH_FORWARDS = (True, True, False, False)


class Tip(NamedTuple):
    """Where a segment ends: at a vertex, which may be behind this port of this crossing."""

    vertex: str
    crossing: int | None = None
    port: int = 0


class Segment(NamedTuple):
    name: str
    ends: tuple[Tip, Tip]


class Planarised:
    """`chains` has the segments of each edge of `source`, from its tail. The first has its name."""

    def __init__(self, source: ConstraintLogic, crossover: Crossover) -> None:
        self.source, self.crossover = source, crossover
        self._first_state = crossover.start(BOTH_FORWARDS)
        self._names = {*source.index, *source.vertices}
        self._arcs: list[Arc] = []
        self._free: list[str] = []
        self._copies: dict[int, dict[str, str]] = {}
        self._inner_edges: dict[int, dict[int, str]] = {}
        ends = [(self._loosened(e.tail, e), self._loosened(e.head, e)) for e in source.edges]
        self.chains = [
            self._chain(edge, *pair, crossed)
            for edge, pair, crossed in zip(source.edges, ends, crossings(ends), strict=True)
        ]
        self.crossings = len(self._copies)
        self.logic = ConstraintLogic(self._arcs, self._free, flip=source.flip, title=source.title)

    def lift(self, moves: Iterable[str]) -> list[str]:
        """An edge is turned one segment at a time, from the end that it points at."""
        player, states = Player(self.logic), dict.fromkeys(self._copies, self._first_state)
        for _, ((edge, flipped),) in Player(self.source).until_won(moves):
            for segment in self.chains[edge][:: -1 if flipped else 1]:
                for _, crossing, port in segment.ends:
                    if crossing is not None:
                        inner, states[crossing] = self.crossover.flip(states[crossing], port)
                        for each in inner:
                            player.make(self._inner_edges[crossing][each])
                player.make(segment.name)
        return player.moves

    def project(self, moves: Iterable[str]) -> list[str]:
        """An edge flips when its chain comes to point into the vertex at its other end."""
        arrivals = {(chain[0].name, 1): edge for edge, chain in enumerate(self.chains)}
        arrivals |= {(chain[-1].name, 0): edge for edge, chain in enumerate(self.chains)}
        player = Player(self.source)
        for move, ((_, flipped),) in Player(self.logic).until_won(moves):
            edge = arrivals.get((move, flipped))
            if edge is not None and player.state[edge] != flipped:
                player.make(self.source.edges[edge].name)
        return player.moves

    def _fresh(self, name: str) -> str:
        while name in self._names:
            name += "_"
        self._names.add(name)
        return name

    def _new_free(self, name: str) -> str:
        self._free.append(self._fresh(name))
        return self._free[-1]

    def _loosened(self, vertex: str, edge: Arc) -> str:
        """A free vertex ties nothing together, so each edge gets its own and need not reach it."""
        if vertex not in self.source.free:
            return vertex
        if len(self.source.incident[vertex]) > 1:
            return self._new_free(f"{vertex}_{edge.name}")
        self._free.append(vertex)
        return vertex

    def _chain(self, edge: Arc, tail: str, head: str, crossed: list[int]) -> list[Segment]:
        stops = [self._through(crossing) for crossing in crossed]
        if stops and edge.colour == "red":
            stops = [self._converter(edge), *stops, self._converter(edge)]
        stops = [(Tip(tail), Tip(tail)), *stops, (Tip(head), Tip(head))]
        chain = []
        for number, ((_, start), (end, _)) in enumerate(pairwise(stops)):
            name = self._fresh(f"{edge.name}_{number}") if number else edge.name
            colour = edge.colour if number in (0, len(stops) - 2) else "blue"
            self._arcs.append(Arc(name, start.vertex, end.vertex, colour))
            chain.append(Segment(name, (start, end)))
        return chain

    def _converter(self, edge: Arc) -> tuple[Tip, Tip]:
        vertex = self._fresh(f"{edge.name}_and")
        feed = self._fresh(f"{vertex}_feed")
        self._arcs.append(Arc(feed, self._new_free(f"{vertex}_free"), vertex, "red"))
        return Tip(vertex), Tip(vertex)

    def _through(self, crossing: int) -> tuple[Tip, Tip]:
        """The way in and the way out of the crossing's next unused wire."""
        wire = int(crossing in self._copies)
        if not wire:
            self._copy_crossover(crossing)
        names, inner_end = self._copies[crossing], self.crossover.inner_end
        way_in, way_out = (Tip(names[inner_end(p)], crossing, p) for p in (wire, wire + 2))
        return way_in, way_out

    def _copy_crossover(self, crossing: int) -> None:
        logic, prefix = self.crossover.logic, f"x{crossing + 1}_"
        inner = [edge for edge in range(len(logic.edges)) if edge not in self.crossover.ports]
        vertices = dict.fromkeys(end for edge in inner for end in logic.edges[edge][1:3])
        self._copies[crossing] = names = {
            vertex: (self._new_free if vertex in logic.free else self._fresh)(prefix + vertex)
            for vertex in vertices
        }
        self._inner_edges[crossing] = {e: self._fresh(prefix + logic.edges[e].name) for e in inner}
        for edge, name in self._inner_edges[crossing].items():
            arc, flipped = logic.edges[edge], self._first_state[edge]
            tail, head = names[arc.points_at(1 - flipped)], names[arc.points_at(flipped)]
            self._arcs.append(Arc(name, tail, head, arc.colour))
