"""Claims about a gadget's drawing rather than its play. Each returns what is wrong, or None."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from puzzles.families.systems import System
from puzzles.files.order import UNORDERED, port_order
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.plane import ring, same_order, spokes
from puzzles.model.puzzle import Link
from puzzles.model.traversing import unreserved
from verify.claims.coast import Coast

OUTSIDE = "outside"
MOST_EDGES = 3
MOST_OF_ONE_COLOUR = 2
OUT_OF_ORDER = "its ports cannot lie on the outer face in this order"


def is_valid_vertex(colours: Iterable[str]) -> bool:
    counts = Counter(colours)
    return counts.total() <= MOST_EDGES and all(n <= MOST_OF_ONE_COLOUR for n in counts.values())


def invalid_vertices(gadget: Gadget) -> str | None:
    """Stubs count, since the neighbour will put an edge there."""
    if not gadget.puzzle.limits_degree:
        return "it is no Subway Shuffle graph"
    return invalid_among(gadget.puzzle.graph() or (), gadget)


def invalid_among(edges: Iterable[Link], gadget: Gadget) -> str | None:
    """The same, as if these were the gadget's edges."""
    colours: dict[str, list[str]] = {}
    is_open = any(not port.is_predicate for port in gadget.ports)
    for edge in edges:
        for end in (edge.tail, edge.head):
            if not (is_open and end == OUTSIDE):
                colours.setdefault(end, []).append(edge.colour)
    faults = [
        f"{vertex} has the edges {', '.join(sorted(around))}"
        for vertex, around in colours.items()
        if not is_valid_vertex(around)
    ]
    rule = f"a valid vertex has at most {MOST_EDGES} edges, and {MOST_OF_ONE_COLOUR} of one colour"
    return f"{'; '.join(faults[:5])}; {rule}" if faults else None


def crossing_edges(gadget: Gadget) -> str | None:
    """Why the gadget cannot be drawn without a crossing, with its ports outside and in order."""
    for name, part in _distinct_parts(gadget):
        # A board's machine has its ports in the order of the rim, however they are listed.
        if fault := _enclosed_port(part) if part.puzzle.layout().size else _own_crossing(part):
            return f"in its part {name}, {fault}"
    return _own_crossing(gadget)


def _distinct_parts(gadget: Gadget) -> Iterable[tuple[str, Gadget]]:
    """Those at any depth that have drawings of their own, each under its first name."""
    firsts: dict[int, tuple[str, Gadget]] = {}
    for name, part in gadget.puzzle.drawn_parts:
        firsts.setdefault(id(part), (name, part))
    return firsts.values()


def _own_crossing(gadget: Gadget) -> str | None:
    gadget = unreserved(gadget)  # The path that makes the checks must get to its ports too.
    if (links := gadget.puzzle.graph()) is None:
        return "it is no graph"
    if any(port.is_predicate for port in gadget.ports):
        return "a port with an inward predicate lies nowhere"
    # Drawings of a system's layers fit into each other. If one has none, the whole still may.
    layers = gadget.puzzle.layers if isinstance(gadget.puzzle, System) else ()
    if layers[1:] and not any(_own_crossing(Gadget(s, ports=s.own_ports)) for s in layers):
        return None
    edges, terminals = _graph(gadget, links)
    return (
        _forced_crossing("it is not planar", edges, [])
        or (_forced_crossing(OUT_OF_ORDER, edges, terminals) if terminals else None)
        or _enclosed_port(gadget)
        or _misplaced_ports(gadget)
    )


def _with_wheel(
    edges: Sequence[tuple[str, str]], terminals: Sequence[str]
) -> list[tuple[Hashable, Hashable]]:
    """A graph that is planar exactly if this one is, with these vertices outside and in order."""
    # The rim has vertices of its own, since two ports may reach the same vertex.
    rim: list[Hashable] = [("rim", i) for i in range(len(terminals))]
    return [*edges, *ring(rim), *zip(rim, terminals, strict=True), *spokes(("hub",), rim)]


def _forced_crossing(
    problem: str, edges: Sequence[tuple[str, str]], terminals: Sequence[str]
) -> str | None:
    import networkx as nx

    graph = nx.Graph(_with_wheel(edges, terminals))
    planar, obstacle = nx.check_planarity(graph, counterexample=len(edges) < 1000)
    if planar:
        return None
    inner = [sorted(e) for e in (obstacle.edges if obstacle else ()) if {*map(type, e)} == {str}]
    # In the graph of a system, "(p)" is the hub of the part p.
    if parts := sorted({end[1:-1] for edge in inner for end in edge if end.startswith("(")}):
        return f"{problem}; these parts and their joins force a crossing: {', '.join(parts)}"
    listed = ", ".join("-".join(edge) for edge in sorted(inner))
    return f"{problem}; these edges force a crossing: {listed}" if inner else problem


def _graph(gadget: Gadget, links: Sequence[Link]) -> tuple[list[tuple[str, str]], list[str]]:
    """The edges without the stubs, and the vertices that the ports reach, in order."""
    terminals = [vertex for port in gadget.ports for vertex in port.vertices]
    edges = [(link.tail, link.head) for link in links]
    if any(way.inward is not None for way in gadget.crossings):  # The ports name loose edges.
        loose = [gadget.puzzle.cell(name) for name in terminals]
        terminals = [end for cell in loose for end in edges[cell] if end != OUTSIDE]
        return [edge for cell, edge in enumerate(edges) if cell not in loose], terminals
    return [edge for edge in edges if not (gadget.ports and OUTSIDE in edge)], terminals


def _enclosed_port(gadget: Gadget) -> str | None:
    if enclosed := Coast(gadget).enclosed():
        return f"the port {enclosed[0]} is not on the outer face: the board goes all round it"
    return None


def _misplaced_ports(gadget: Gadget) -> str | None:
    if (order := (coast := Coast(gadget)).order()) and not same_order(order, list(coast.stubs)):
        return f"on the board its ports go round in the order {', '.join(order)}; list them so"
    return None


def unplaced_ports(gadget: Gadget) -> str | None:
    """Why it cannot be told whether the ports of a board are in order."""
    drawn = gadget, *(part for _, part in _distinct_parts(gadget))
    return UNORDERED if any(Coast(unreserved(each)).order() is None for each in drawn) else None


def compared_order(gadget: Gadget, claim: Claim) -> tuple[bool | None, list[str]]:
    """Whether the ports of a comparison's two sides go round alike, and a warning if not."""
    if claim.reference is None or not gadget.ports:
        return None, []
    if (other := claim.reference.gadget) is None:
        return True, []
    ours, theirs = port_order(gadget), port_order(other)
    if ours is None or theirs is None:
        return None, []
    if sorted(ours) != sorted(theirs):
        names = f"it has {', '.join(ours)}, and the other side has {', '.join(theirs) or 'none'}"
        return None, [f"ports are matched by name, but {names}"]
    if same_order(ours, theirs):
        return True, []
    orders = f"{', '.join(ours)} here, and {', '.join(theirs)} on the other side"
    return False, [
        f"the ports go round in another order: {orders}; so one cannot replace the other"
    ]
