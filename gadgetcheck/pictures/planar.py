"""A first drawing of a connected planar graph: crossing-free, though uneven."""

import networkx as nx
import numpy as np

from gadgetcheck.pictures.forces import Indices, Points, gather, pairs_of
from puzzles.model import plane

Face = list[int]
HUB = -1


def faces_of(graph: "nx.Graph[int]", outer: list[int]) -> list[Face] | None:
    """Each face's walk, the outer face first, or None if the graph is not planar."""
    spokes = plane.spokes(HUB, outer)
    wheel = plane.wheel(HUB, outer) if len(outer) > 3 else spokes
    # Spokes force the outer nodes on to one face, and a wheel also puts them in order.
    for extra in (wheel, spokes, []) if outer else ([],):
        if (turning := plane.embedding([*graph.edges, *extra])) is not None:
            break
    else:
        return None
    first = []
    if extra:
        around = [w for w in turning[outer[0]] if w == HUB or w in graph[outer[0]]]
        first = [(outer[0], around[(around.index(HUB) + 1) % len(around)])]
    rotations = [[(v, w) for w in turning[v] if w in graph[v]] for v in graph]
    first += ((w, v) for darts in rotations for v, w in darts)
    faces = [[v for v, _ in face] for face in plane.faces(rotations, lambda d: d[::-1], first)]
    if not extra:
        faces.sort(key=len, reverse=True)
        faces.insert(0, faces.pop(_shallowest(faces)))
    _rehang(faces, [v for v in graph if len(graph[v]) == 1 and v not in outer])
    return faces


def _rehang(faces: list[Face], leaves: list[int]) -> None:
    """Move each leaf to the longest face at its neighbour, where there is most room."""
    longest = {vertex: face for face in sorted(faces, key=len) for vertex in face}
    for leaf in leaves:
        face = longest[leaf]
        at = face.index(leaf)
        if (better := longest[stem := face[at - 1]]) is not face:
            del face[at]
            del face[at - 1]
            at = better.index(stem)
            better[at:at] = [stem, leaf]


def _shallowest(faces: list[Face]) -> int:
    """Which of the first faces, put outside, leaves the vertices least deeply nested."""
    touching = nx.Graph((~number, vertex) for number, face in enumerate(faces) for vertex in face)

    def depth(number: int) -> int:
        return sum(nx.single_source_shortest_path_length(touching, ~number).values())

    return min(range(min(len(faces), 20)), key=depth)


def facing_pairs(faces: list[Face], edges: Indices) -> Indices:
    """The pairs of a vertex and an edge that share a face. No others can be first to touch."""
    number = {frozenset(edge): n for n, edge in enumerate(edges.tolist())}
    codes = []
    for face in faces:
        sides = [number[frozenset((face[n - 1], face[n]))] for n in range(len(face))]
        codes.append(np.add.outer(np.array(face) * len(edges), sides).ravel())
    return pairs_of(np.unique(np.concatenate(codes)), edges)


def untangled(faces: list[Face], size: int) -> Points:
    """Tutte's drawing, in which each vertex is a weighted mean of its neighbours.

    Any positive weights give no crossing, so long edges are made to pull harder, round by round.
    Rounding errors could still fold a drawing, which is why every triangle is checked.
    """
    triangles, rim = _triangulated(faces, size)
    sides = np.concatenate([triangles[:, :2], triangles[:, 1:], triangles[:, ::2]])
    springs = np.unique(np.sort(sides), axis=0)
    points = np.zeros(triangles.max() + 1, dtype=complex)
    points[rim] = np.exp(2j * np.pi * np.arange(len(rim)) / len(rim)) * np.sqrt(size)
    weights, best = np.ones(len(springs)), None
    for _ in range(12):
        points = _balanced(points, springs, weights, rim)
        a, b, c = points[triangles.T]
        areas = ((b - a).conjugate() * (c - a)).imag
        if (areas > 1e-12).all() or (areas < -1e-12).all():
            best = points[:size]
        weights *= np.abs(points[springs[:, 0]] - points[springs[:, 1]]).clip(0.05) ** 0.5
        weights = (weights / weights.mean()).clip(1e-4)
    return _on_grid(faces, size) if best is None else best


def _triangulated(faces: list[Face], size: int) -> tuple[Indices, Indices]:
    """Line each face with a ring of new vertices, since its walk may pass a vertex twice."""
    triangles = []
    rings: list[list[int]] = []
    for face in faces:
        ring = list(range(size, size + len(face)))
        size += len(face)
        for n in range(len(face)):
            triangles += [(face[n - 1], face[n], ring[n]), (face[n - 1], ring[n], ring[n - 1])]
        if rings:
            triangles += [(ring[n - 1], ring[n], size) for n in range(len(face))]
            size += 1
        rings.append(ring)
    return np.array(triangles), np.array(rings[0])


def _balanced(points: Points, springs: Indices, weights: np.ndarray, fixed: Indices) -> Points:
    """The rest position of the springs, by preconditioned conjugate gradients."""
    tails, heads = springs.T.copy()
    stiffness = np.bincount(springs.ravel(), weights.repeat(2))

    def pull(vector: Points) -> Points:
        tension = weights * (vector[tails] - vector[heads])
        total = gather(tails, tension, len(vector)) - gather(heads, tension, len(vector))
        total[fixed] = 0
        return total

    residual, way, last = -pull(points), np.zeros_like(points), 1.0
    for _ in range(1000):
        hint = residual / stiffness
        if (error := (residual.conjugate() * hint).real.sum()) < 1e-14:
            break
        way, last = hint + way * error / last, error
        pulled = pull(way)
        step = error / (way.conjugate() * pulled).real.sum()
        points, residual = points + step * way, residual - step * pulled
    return points


def _on_grid(faces: list[Face], size: int) -> Points:
    """An exact but ugly drawing with the same faces."""
    after = {(face[n - 1], face[n - 2]): face[n] for face in faces for n in range(len(face))}
    around: dict[int, list[int]] = {}
    for vertex, neighbour in after:
        if vertex not in around:
            turn = around[vertex] = [neighbour]
            while (following := after[vertex, turn[-1]]) != neighbour:
                turn.append(following)
    embedding: nx.PlanarEmbedding[int] = nx.PlanarEmbedding()
    embedding.set_data(around)
    grid = nx.combinatorial_embedding_to_pos(embedding)
    return np.array([complex(*grid[vertex]) / size**0.5 for vertex in range(size)])
