"""Systems of given machines, as networks in which hallways and dead ends cost nothing.

A place where several ports meet is built as a row of hallways. Each takes the next port of the
place by its first arm, and the rest by its second, so that there is one way to build it.
"""

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from gadgetcheck.finding.family import Document, Draft, Family
from gadgetcheck.finding.networks import PlaneNetwork, Stock, StockPiece, load_empty, piece_of
from gadgetcheck.finding.watching import Watch
from gadgetcheck.finding.workspace import ALWAYS, NONE, OUTSIDE, Workspace
from puzzles.model.machines import Machine, Transition
from puzzles.model.plane import turnings
from verify.automata import Edges, explore

PORT, HALL, NEXT, REST, SEAL = range(5)
FITS = (*((PORT, plug) for plug in (PORT, HALL, NEXT, REST, SEAL)), (REST, HALL))
# A place is finished before anything else is joined.
RANKS = (2, 2, 0, 1, 2)
HALLWAY = StockPiece(
    (HALL, NEXT, REST), tuple((a, 0, b, 0) for a in range(3) for b in range(3) if a != b), cost=0
)
DEAD_END = StockPiece((SEAL,), cost=0)
# What stands in a file for a place at which there is no part.
BARE_PLACE = {"puzzle": "machine", "ports": ["a"], "start": "still", "transitions": []}


class GivenPart(NamedTuple):
    """A machine from one of its states, and its entry under `parts` in a file, less the name."""

    machine: Machine
    entry: Document


class Systems(Family[int]):
    """`finish` takes the file's keys that describe the system."""

    unit = ("part", "parts")
    kernel = "search_networks"
    exhaustive = True

    def __init__(
        self,
        names: str,
        parts: Sequence[GivenPart],
        watch: Watch,
        finish: Callable[[Document], Document],
    ) -> None:
        self.watch, self.finish = watch, finish
        self.scope = (
            f"planar systems of {names}, each part in any of its named states, mirrored or not, "
            "with any number of ports meeting at a place"
        )
        layings: dict[StockPiece, tuple[Document, Sequence[str]]] = {}
        for machine, entry in sorted(parts, key=lambda part: len(part.machine.ports)):
            closed = _with_turning_back(machine)
            for ports in turnings(machine.ports):
                piece = piece_of(closed, machine.start, ports, [PORT] * len(ports))
                layings.setdefault(piece, (entry, ports))
        self.layings = dict(enumerate(layings.values(), 1))
        pieces = (DEAD_END, *layings, HALLWAY)
        self.stock = Stock(pieces, FITS, (0,) * len(RANKS), RANKS, loops=True, closed=False)
        self.largest = OUTSIDE // max(len(piece.plugs) for piece in pieces)

    def trees(self, size: int) -> Sequence[int]:
        return [size]

    def load(self, work: Workspace, tree: int) -> None:
        load_empty(work, self.stock, [PORT] * len(self.watch.terminals), tree)
        self.watch.load(work)
        work["bounces"] = ALWAYS

    def draft(self, work: Workspace, tree: int, below: int) -> Draft | None:
        if tree >= below:
            return None
        network, names = PlaneNetwork.read(work), (f"p{number}" for number in count(1))
        terminals = [terminal.vertex for terminal in self.watch.terminals]
        parts: list[Document] = []
        ends: dict[int, str] = {}
        links = [pair for pair in enumerate(network.mates) if pair[1] != NONE]
        first = len(terminals)
        for piece in network.pieces:
            slots = range(first, first := first + len(self.stock.pieces[piece].plugs))
            if piece in self.layings:
                entry, ports = self.layings[piece]
                parts.append({"name": (name := next(names)), **entry})
                ends |= {slot: f"{name}.{port}" for slot, port in zip(slots, ports, strict=True)}
            else:
                links += ((slots[0], slot) for slot in slots)
        joins, sealed, opened = [], [], dict[int, str]()
        for place in _places(len(network.mates), links):
            here = sorted(ends[slot] for slot in place if slot in ends)
            if not here:
                parts.append({"name": (name := next(names)), "gadget": BARE_PLACE})
                here = [f"{name}.a"]
            opened |= {slot: here[0] for slot in place if slot < len(terminals)}
            if len(here) > 1:
                joins.append(" = ".join(here))
            elif min(place) >= len(terminals):
                sealed += here
        rename = {terminal: opened[slot] for slot, terminal in enumerate(terminals)}
        keys = {"joins": sorted(joins), "sealed": sorted(sealed), "rename": rename, "parts": parts}
        return Draft(tree, self.finish({key: value for key, value in keys.items() if value}))


def _with_turning_back(machine: Machine) -> Machine:
    """The agent may go back in where it came out, and then need never turn round on a wire."""

    def longer(first: Transition) -> Edges[None, Transition]:
        onward = (
            t for t in machine.transitions if (t.entry, t.source) == (first.exit, first.target)
        )
        return [(None, first._replace(exit=t.exit, target=t.target)) for t in onward]

    transitions = explore(longer, machine.transitions).nodes
    return machine._replace(transitions=tuple(t for t in transitions if t != t.way_back))


def _places(slots: int, links: Sequence[tuple[int, int]]) -> list[set[int]]:
    import networkx as nx

    graph: nx.Graph[int] = nx.empty_graph(slots)
    graph.add_edges_from(links)
    return list(nx.connected_components(graph))
