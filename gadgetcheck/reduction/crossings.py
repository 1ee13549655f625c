"""A drawing of a graph with few crossings: a planar part, and the other edges led across it."""

from collections.abc import Hashable, Iterator, Sequence

import networkx as nx

from gadgetcheck.reduction.embedding import embed, faces, reverse
from verify.automata import shortest

Pair = tuple[Hashable, Hashable]


def crossings(edges: Sequence[Pair]) -> list[list[int]]:
    """For each edge, the crossings along it from its first end. Each number is in two lists."""
    kept: list[int] = []
    left_over = list(_keep_planar(edges, kept, range(len(edges))))
    drawing = _CutEdges(edges, kept)
    for edge in left_over:
        drawing.insert(edge)
    heads = drawing.crossing_at_head
    return [[heads[piece] for piece in drawing.pieces[edge][:-1]] for edge in range(len(edges))]


def _keep_planar(edges: Sequence[Pair], kept: list[int], candidates: range) -> Iterator[int]:
    """Add to `kept` each candidate that leaves it planar, and yield the others."""
    if nx.is_planar(nx.Graph([edges[edge] for edge in (*kept, *candidates)])):
        kept += candidates
    elif len(candidates) == 1:
        yield candidates[0]
    else:
        middle = len(candidates) // 2
        yield from _keep_planar(edges, kept, candidates[:middle])
        yield from _keep_planar(edges, kept, candidates[middle:])


class _CutEdges:
    """Crossings cut the edges into pieces. Darts are those of pieces, as in `embedding`."""

    def __init__(self, edges: Sequence[Pair], kept: Sequence[int]) -> None:
        self.edges, self.owners = edges, list(kept)
        self.pieces = {edge: [piece] for piece, edge in enumerate(kept)}
        self.around = embed([edges[edge] for edge in kept])
        self.around_crossings: list[list[int]] = []
        self.crossing_at_head: dict[int, int] = {}

    def insert(self, edge: int) -> None:
        tail, head = (self.around[end] for end in self.edges[edge])
        first, crossed, last = self._route(tail, head)
        self.pieces[edge] = pieces = [self._new_piece(edge) for _ in range(len(crossed) + 1)]
        tail.insert(tail.index(first), 2 * pieces[0])
        head.insert(head.index(last), 2 * pieces[-1] + 1)
        for dart, before, after in zip(crossed, pieces, pieces[1:], strict=False):
            number = len(self.around_crossings)
            self.crossing_at_head[before] = number
            ahead, behind = self._cut(dart // 2, number)[:: -1 if dart % 2 else 1]
            # The new edge comes from the left of the dart that it crosses.
            self.around_crossings.append([ahead, 2 * after, behind, 2 * before + 1])

    def _rotations(self) -> list[list[int]]:
        return [*self.around.values(), *self.around_crossings]

    def _new_piece(self, edge: int) -> int:
        self.owners.append(edge)
        return len(self.owners) - 1

    def _route(self, tail: list[int], head: list[int]) -> tuple[int, list[int], int]:
        """The fewest darts to cross, between a dart at each end with the way on its left."""
        walks = faces(self._rotations())
        face_of = {dart: number for number, walk in enumerate(walks) for dart in walk}
        firsts, lasts = ({face_of[dart]: dart for dart in darts} for darts in (tail, head))
        route = shortest(
            lambda face: [(dart, face_of[reverse(dart)]) for dart in walks[face]],
            firsts,
            lambda face: face in lasts,
        )
        assert route, "an edge between two components is never left over"
        return firsts[route.first], route.labels, lasts[route.last]

    def _cut(self, piece: int, crossing: int) -> tuple[int, int]:
        """End the piece at the crossing. Gives the darts from there to its old head and tail."""
        siblings, rest = self.pieces[self.owners[piece]], self._new_piece(self.owners[piece])
        siblings.insert(siblings.index(piece) + 1, rest)
        at_head = next(darts for darts in self._rotations() if 2 * piece + 1 in darts)
        at_head[at_head.index(2 * piece + 1)] = 2 * rest + 1
        if piece in self.crossing_at_head:
            self.crossing_at_head[rest] = self.crossing_at_head[piece]
        self.crossing_at_head[piece] = crossing
        return 2 * rest, 2 * piece + 1
