"""Force-directed layout. Points are complex, and an edge's natural length is 1."""

import networkx as nx
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]
Indices = NDArray[np.intp]

ROUNDS = 700
# Edges further than this from a vertex do not push it.
REACH = 2.5
LONGEST_STEP = 0.25
# The near pairs are listed anew this often: before any pair that was left out can meet.
FRESH_FOR = 8
PIVOTS = 200
ROOM = 0.45


def gather(where: Indices, forces: Points, size: int) -> Points:
    total: Points = np.bincount(where, forces.real, size) + 1j * np.bincount(
        where, forces.imag, size
    )
    return total


def every_pair(size: int, edges: Indices) -> Indices:
    return pairs_of(np.arange(size * len(edges)), edges)


def pairs_of(codes: Indices, edges: Indices) -> Indices:
    """Rows of a vertex and the ends of an edge that it is not on, from vertex * edges + edge."""
    vertex, edge = np.divmod(codes, len(edges))
    pairs = np.column_stack([vertex, edges[edge]])
    apart: Indices = pairs[(pairs[:, 0] != pairs[:, 1]) & (pairs[:, 0] != pairs[:, 2])]
    return apart


def crossings(points: Points, edges: Indices) -> int:
    start, end = points[edges.T]
    way = (end - start).conjugate()[:, None]
    sides = (way * (start - start[:, None])).imag * (way * (end - start[:, None])).imag
    straddles = sides < -1e-7  # Edges with an end in common give 0, but for rounding.
    return int((straddles & straddles.T).sum()) // 2


def stress(graph: "nx.Graph[int]") -> Points:
    """Make distances on the page match those in the graph, measured to at most PIVOTS vertices."""
    size = len(graph)
    pivots = np.unique(np.linspace(0, size - 1, min(size, PIVOTS)).astype(int))
    hops = np.zeros((size, len(pivots)))
    for column, pivot in enumerate(pivots.tolist()):
        lengths = nx.single_source_shortest_path_length(graph, pivot)
        hops[list(lengths), column] = list(lengths.values())
    # Classical scaling gives the start. A little noise parts the vertices that it confuses.
    squares = hops**2 - (hops**2).mean(axis=0)
    axes = np.linalg.svd(squares - squares.mean(axis=1, keepdims=True), full_matrices=False)[0]
    noise = np.random.default_rng(0).normal(size=(size, 2)) @ np.array([0.05, 0.05j])
    points: Points = (axes[:, 0] + 1j * axes[:, 1]) * np.sqrt(size) * hops.mean() / 2 + noise
    rows, columns = np.nonzero(hops)
    edges = np.array(graph.edges)
    moved = np.concatenate([rows, edges[:, 0], edges[:, 1]])
    other = np.concatenate([pivots[columns], edges[:, 1], edges[:, 0]])
    wanted = np.concatenate([hops[rows, columns], np.ones(edges.size)])
    weights = wanted**-2
    for _ in range(min(300, 30_000_000 // len(moved) + 1)):
        apart = points[moved] - points[other]
        error = apart * (wanted / np.abs(apart).clip(1e-9) - 1)
        points = points + 0.9 * gather(moved, weights * error, size) / np.bincount(moved, weights)
    return points


def relax(points: Points, edges: Indices, pairs: Indices, growth: float = 4) -> Points:
    """Even out a drawing: edges are springs, and the vertex and edge of each pair push apart.

    No vertex ever moves half as far as the gap of a pair that it is part of. So no pair touches,
    and no crossing appears, as in Bertault's PrEd.
    """
    size, (tails, heads) = len(points), edges.T.copy()
    speed = np.zeros_like(points)
    for done in range(ROUNDS):
        if done % FRESH_FOR == 0:
            near = pairs[np.abs(_gaps(points, *pairs.T)[0]) < 2.1 * LONGEST_STEP * FRESH_FOR]
            vertex, one, other = near.T.copy()
        gap, share = _gaps(points, vertex, one, other)
        width = np.abs(gap).clip(1e-12)
        push = gap / width * 0.25 * (width**-2 - REACH**-2).clip(0)
        span = points[heads] - points[tails]
        # A spring's pull levels off, or the edges round a crowded part would squeeze it.
        pull = 1.5 * span / np.abs(span) * np.tanh(2 * np.log(np.abs(span) / 0.8))
        force = gather(vertex, push, size) + gather(tails, pull, size) - gather(heads, pull, size)
        force -= gather(one, push * (1 - share), size) + gather(other, push * share, size)
        limit = np.full(size, LONGEST_STEP * min(1, 5 * (1 - done / ROUNDS) ** 2))
        for part in (vertex, one, other):
            np.minimum.at(limit, part, 0.4 * width)
        speed = 0.94 * speed + 0.04 * force
        speed *= np.minimum(1, limit / np.abs(speed).clip(1e-30))
        points = points + speed
    # Nested cycles stay tight whatever the forces, so enlarge such a drawing, up to `growth`.
    roomy: Points = points * np.clip(ROOM / width.min(initial=ROOM), 1, growth)
    return roomy


def _gaps(
    points: Points, vertex: Indices, one: Indices, other: Indices
) -> tuple[Points, NDArray[np.float64]]:
    """The way to each vertex from the nearest point of its edge, and how far along that lies."""
    start = points[one]
    offset, span = points[vertex] - start, points[other] - start
    share = (offset / span).real.clip(0, 1)
    return offset - share * span, share
