"""Plane drawings of graphs with parallel edges, as the order of the edges round each vertex.

Edge i has two darts: 2i leaves its first end, and 2i + 1 leaves its second.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import TypeVar

import networkx as nx

from puzzles.errors import InputError
from puzzles.model import plane

Node = TypeVar("Node", bound=Hashable)


class NotPlanar(InputError):
    """The message names the corners of a K5 or K3,3."""


def reverse(dart: int) -> int:
    return dart ^ 1


def embed(edges: Sequence[tuple[Node, Node]]) -> dict[Node, list[int]]:
    """The darts that leave each vertex, clockwise."""
    nodes = list(dict.fromkeys(end for edge in edges for end in edge))
    number = {node: ~index for index, node in enumerate(nodes)}
    # A vertex in the middle of each edge keeps parallel edges apart.
    halves = [(number[end], index) for index, edge in enumerate(edges) for end in edge]
    if (around := plane.embedding(halves)) is None:
        knot = ", ".join(sorted(map(str, _knot(list(edges)))))
        raise NotPlanar(f"the graph is not planar: the paths between {knot} must cross")
    return {node: [2 * i + (edges[i][0] != node) for i in around[number[node]]] for node in nodes}


def _knot(edges: list[tuple[Node, Node]]) -> list[Node]:
    """The corners of a K5 or K3,3. NetworkX drops one edge at a time, which takes too long."""
    step = len(edges)
    while step > 1:
        step = (step + 1) // 2
        for start in reversed(range(0, len(edges), step)):
            fewer = edges[:start] + edges[start + step :]
            if not nx.is_planar(nx.Graph(fewer)):
                edges = fewer
    return [node for node, degree in nx.Graph(edges).degree if degree > 2]


def faces(rotations: Iterable[Sequence[int]]) -> list[list[int]]:
    """The darts of each face, in the order of a walk that has the face on its left."""
    listed = list(rotations)
    return plane.faces(listed, reverse, first=sorted(chain(*listed)))
