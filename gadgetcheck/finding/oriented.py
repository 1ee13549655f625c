"""Oriented Subway Shuffle, as networks of forks and merges that are coloured afterwards.

The bubble enters a vertex by an edge that points away from it and has the colour of its token, and
leaves by any edge that points at it. So a valid vertex that the bubble can make full use of is a
wire, a fork (one edge points away) or a merge (two do). Wires are needed only to change colour.

Leaving out what the bubble cannot pass may cut off a door that nothing needs, so the search also
tries such doors shut. A file needs an edge at every door, which may then cost further vertices.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import product
from math import ceil

from gadgetcheck.finding.family import Document, Draft, Family
from gadgetcheck.finding.networks import PlaneNetwork, Stock, StockPiece, piece_of
from gadgetcheck.finding.watching import Watch
from gadgetcheck.finding.workspace import IF_ACCEPTED, NONE, WORD_BITS, Workspace, new_workspace
from puzzles.families.subway import Edge
from puzzles.model.machines import Machine, Transition
from puzzles.model.plane import turnings
from verify.claims.shape import MOST_EDGES, is_valid_vertex

# The plugs: at the start, the bubble can come to the vertex by this half-edge, or go from it.
COMES, GOES = 0, 1
# In place of a plug, for a door that is joined to nothing.
SHUT = 2
ARMS = ("left", "right")
PORTS = ("stem", *ARMS)
# A fork's state is the edge that points away. A merge remembers the arm that the bubble came by.
FORK = Machine(
    PORTS, "stem", tuple(Transition(a, a, b, b) for a, b in product(PORTS, PORTS) if a != b)
)
_MERGING = [Transition("stem", arm, "stem", arm) for arm in ARMS]
MERGE = Machine(PORTS, "stem", (*_MERGING, *(each.way_back for each in _MERGING)))
# For each piece, the place of its stem if it is a merge, and of an edge of its token's colour.
_PLACES: dict[StockPiece, tuple[int, int]] = {
    piece_of(
        machine,
        state,
        ports,
        (COMES if (port == state) == (machine is FORK) else GOES for port in ports),
    ): (
        ports.index("stem") if machine is MERGE else NONE,
        ports.index(state if machine is FORK else "left" if state == "stem" else "stem"),
    )
    for machine in (FORK, MERGE)
    for state in PORTS
    for ports in turnings(PORTS)
}
STOCK = Stock(tuple(_PLACES), [(COMES, GOES)], charges=(-1, 1), directed=True)
STEMS, TOKENS = zip(*_PLACES.values(), strict=True)

# The number of forks and merges, and the plug of each terminal.
Tree = tuple[int, tuple[int, ...]]
Finish = Callable[[list[Edge], dict[str, str]], Document]


def most_pieces(terminals: int) -> int:
    return (WORD_BITS - terminals) // 2


class OrientedGraphs(Family[Tree]):
    """`doors` are the terminals that are outside. The others are vertices, and count for the size.

    The edges of those in `either_way` may start in any direction, or be of no use.
    """

    scope = (
        "planar networks of forks and merges in two colours, with one edge at each port, no loop "
        "and no edge that the bubble never comes to, and with other vertices only to change an "
        "edge's colour or to shut a door"
    )
    unit = ("vertex", "vertices")
    kernel = "search_networks"

    def __init__(
        self, watch: Watch, doors: Collection[str], finish: Finish, either_way: Collection[str] = ()
    ) -> None:
        self.watch, self.doors, self.finish = watch, doors, finish
        self.terminals = watch.terminals
        self.plugs = [
            (COMES, GOES, *[SHUT] * (not watch.needs(number)))
            if vertex in either_way
            else (GOES if enters else COMES,)
            for number, (vertex, _, enters) in enumerate(self.terminals)
        ]
        self.rim = sum(terminal.vertex not in doors for terminal in self.terminals)
        self.largest = self.rim + most_pieces(len(self.terminals))
        given = sorted({terminal.colour for terminal in self.terminals} - {""})
        self.colours = list(dict.fromkeys([*given, "purple", "orange"]))[:2]

    def trees(self, size: int) -> Sequence[Tree]:
        pieces = size - self.rim
        return [
            (pieces, plugs)
            for plugs in product(*self.plugs)
            if STOCK.might_close((plug for plug in plugs if plug != SHUT), pieces)
        ]

    def compile(self) -> None:
        from gadgetcheck.finding.kernels.entries import fewest_clashes, place_piece

        super().compile()
        place_piece(new_workspace(), 0)
        fewest_clashes(new_workspace(), 0)

    def load(self, work: Workspace, tree: Tree) -> None:
        """A shut door is its own mate, by an edge that points the wrong way for the bubble."""
        pieces, plugs = tree
        face = [slot for slot, plug in enumerate(plugs) if plug != SHUT]
        mates = tuple(NONE if slot in face else slot for slot in range(len(plugs)))
        network = PlaneNetwork(tuple(COMES if plug == SHUT else plug for plug in plugs), (), mates)
        STOCK.load(work)
        network.load(work, STOCK, face, pieces)
        work["least"] = pieces
        self.watch.load(work)
        work["bounces"] = IF_ACCEPTED
        work["stem"][: len(STEMS)] = STEMS
        for number, terminal in enumerate(self.terminals):
            work["colour"][number] = (
                self.colours.index(terminal.colour) if terminal.colour else NONE
            )

    def size_of(self, work: Workspace, below: int) -> int:
        """Colours the network in the workspace, unless that would reach `below` vertices."""
        from gadgetcheck.finding.kernels.entries import fewest_clashes

        mates = enumerate(work["mate"][: len(self.terminals)].tolist())
        direct = [(one, other) for one, other in mates if one < other < len(self.terminals)]
        size = self.rim + int(work["size"]) + sum(self._needs_wire(*pair) for pair in direct)
        return size + fewest_clashes(work, below - 1 - size) if size < below else size

    def _needs_wire(self, one: int, other: int) -> bool:
        ends = self.terminals[one], self.terminals[other]
        colours = {end.colour for end in ends} - {""}
        return all(end.vertex in self.doors for end in ends) or len(colours) > 1

    def draft(self, work: Workspace, tree: Tree, below: int) -> Draft | None:
        if (size := self.size_of(work, below)) >= below:
            return None
        network, count = PlaneNetwork.read(work), len(self.terminals)
        shut = [slot for slot in range(count) if network.mates[slot] == slot]
        # A wire has room for one more edge, and a vertex of no other use for three.
        homeless = max(len(shut) - (size - self.rim - len(network.pieces)), 0)
        if (least := size + ceil(homeless / MOST_EDGES)) >= below:
            return None
        taken = {terminal.vertex for terminal in self.terminals}
        fresh = (name for n in range(1, size + count + 1) if (name := f"v{n}") not in taken)
        vertex = [terminal.vertex for terminal in self.terminals]
        colour = work["colour"][: len(network.mates)].tolist()
        edges, tokens = [], {}
        for piece in network.pieces:
            tokens[name := next(fresh)] = self.colours[colour[len(vertex) + TOKENS[piece]]]
            vertex += [name] * 3
        for tail, head in enumerate(network.mates):
            if work["plug"][tail] == COMES and tail != head:
                given = [each for each in (colour[tail], colour[head]) if each != NONE] or [0]
                first, last = self.colours[given[0]], self.colours[given[-1]]
                ends = vertex[tail], vertex[head]
                if first != last or (max(tail, head) < count and self._needs_wire(tail, head)):
                    tokens[wire := next(fresh)] = last
                    edges += [Edge(ends[0], wire, first), Edge(wire, ends[1], last)]
                else:
                    edges.append(Edge(*ends, first))
        self._shut(shut, edges, tokens, fresh)
        return Draft(self.rim + len(tokens), self.finish(edges, tokens), least)

    def _shut(
        self, doors: list[int], edges: list[Edge], tokens: dict[str, str], fresh: Iterator[str]
    ) -> None:
        """Gives each door an edge that is never crossed, to a neighbouring door's vertex if it can.

        It points into a vertex that is never entered, or out of a wire of the other colour.
        """
        for door in doors:
            name, given, _ = self.terminals[door]
            beside = {self.terminals[(door + by) % len(self.terminals)].vertex for by in (-1, 1)}
            near = [end for e in edges if beside & {*e[:2]} for end in e[:2] if end in tokens]
            for vertex, colour in product(near, [given] if given else self.colours):
                around = [edge for edge in edges if vertex in edge[:2]]
                colours = [edge.colour for edge in around]
                is_entered = any(edge.tail == vertex for edge in around)
                if is_valid_vertex([*colours, colour]) and not (is_entered and colour in colours):
                    edges.append(Edge(*((vertex, name) if is_entered else (name, vertex)), colour))
                    break
            else:
                tokens[vertex := next(fresh)] = self.colours[0]
                edges.append(Edge(name, vertex, given or self.colours[0]))
