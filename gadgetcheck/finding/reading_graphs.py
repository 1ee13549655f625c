"""From an oriented graph to the network of forks and merges that does its work."""

from collections.abc import Hashable, Mapping, Sequence

from gadgetcheck.finding.networks import PlaneNetwork
from gadgetcheck.finding.oriented import COMES, GOES, STEMS, STOCK, TOKENS, most_pieces
from puzzles.errors import InputError
from puzzles.families.subway import Edge
from puzzles.model.plane import embedding, ring, same_order, spokes

# An edge's number, and the plug that it has at one of its ends.
HalfEdge = tuple[int, int]
HUB = ("hub",)


def network_of(
    edges: Sequence[Edge], tokens: Mapping[str, str], terminals: Sequence[str]
) -> PlaneNetwork:
    """Raises InputError, with the reason, if the graph is no plane network of them."""
    edges = _without_dead_ends(edges, tokens, terminals)
    ends = _ends(edges)
    if any(len(ends.get(terminal, ())) != 1 for terminal in terminals):
        raise InputError("the bubble cannot use exactly one edge at each port")
    nodes = [v for v in ends if v not in terminals and len(ends[v]) > 2]
    if len(nodes) > (most := most_pieces(len(terminals))):
        raise InputError(f"it has more than {most} forks and merges")
    around = _clockwise(ends, terminals)
    pieces = [_piece(vertex, around[vertex], edges, tokens[vertex]) for vertex in nodes]
    slots = [end for vertex in (*terminals, *nodes) for end in around[vertex]]
    vertex_at = {end: vertex for vertex, own in ends.items() for end in own}

    def mate(end: HalfEdge) -> int:
        far = end[0], 1 - end[1]
        while far not in slots:  # A wire.
            onward = next(each for each in ends[vertex_at[far]] if each != far)
            far = onward[0], 1 - onward[1]
        return slots.index(far)

    plugs = tuple(plug for _, plug in slots[: len(terminals)])
    return PlaneNetwork(plugs, tuple(pieces), tuple(map(mate, slots)))


def _ends(edges: Sequence[Edge]) -> dict[str, list[HalfEdge]]:
    ends: dict[str, list[HalfEdge]] = {}
    for number, edge in enumerate(edges):
        ends.setdefault(edge.tail, []).append((number, COMES))
        ends.setdefault(edge.head, []).append((number, GOES))
    return ends


def _without_dead_ends(
    edges: Sequence[Edge], tokens: Mapping[str, str], terminals: Sequence[str]
) -> Sequence[Edge]:
    """Drops vertices that the bubble cannot pass, and edges whose colour their tail never holds."""
    while True:
        entered = {edge.tail for edge in edges if edge.colour == tokens.get(edge.tail)}
        passed = {*terminals, *(entered & {edge.head for edge in edges})}
        held = {*tokens.items(), *((edge.head, edge.colour) for edge in edges)}
        kept = [
            edge
            for edge in edges
            if {edge.tail, edge.head} <= passed
            if edge.tail in terminals or (edge.tail, edge.colour) in held
        ]
        if len(kept) == len(edges):
            return kept
        edges = kept


def _clockwise(
    ends: Mapping[str, list[HalfEdge]], terminals: Sequence[str]
) -> dict[str, list[HalfEdge]]:
    """The ends round each vertex, in a drawing that has a wheel through the terminals."""
    halves: list[tuple[Hashable, Hashable]] = [(v, edge) for v in ends for edge, _ in ends[v]]
    drawing = embedding([*halves, *ring(terminals), *spokes(HUB, terminals)])
    if drawing is None:
        raise InputError("it is not planar, with its ports in order")
    # From the hub, which is outside, the terminals must go round the other way.
    way = 1 if same_order(drawing[HUB], terminals[::-1], mirrored=False) else -1
    orders = {vertex: drawing[vertex][::way] for vertex in ends}
    return {v: sorted(own, key=lambda end: orders[v].index(end[0])) for v, own in ends.items()}


def _piece(vertex: str, around: Sequence[HalfEdge], edges: Sequence[Edge], token: str) -> int:
    colours = [edges[edge].colour for edge, _ in around]
    for number, piece in enumerate(STOCK.pieces):
        if piece.plugs == tuple(plug for _, plug in around) and colours[TOKENS[number]] == token:
            stem = STEMS[number]
            if stem < 0 or (len({*colours}) == 2 and colours.count(colours[stem]) == 1):
                return number
    raise InputError(f"the vertex {vertex} is neither a fork nor a merge")
