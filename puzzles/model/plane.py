"""Graphs in the plane: cyclic orders, the wheel that holds ports in one, faces and outlines.

A drawing is known, up to stretching, by its rotations: the clockwise order of the edges round each
vertex. A dart is an edge as seen from one of its ends.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)
Dart = TypeVar("Dart", bound=Hashable)
# A side of a square: the square, and the step along that side which has the square on its right.
# Both are a column plus 1j times a row, so multiplying a step by 1j turns it to the right.
Shore = tuple[complex, complex]


def turnings(order: Sequence[Node], mirrored: bool = True) -> list[tuple[Node, ...]]:
    """Every rotation of this cyclic order, and then, if `mirrored`, of its reflection."""
    ways = [tuple(order), tuple(reversed(order))] if mirrored else [tuple(order)]
    return list(dict.fromkeys(way[i:] + way[:i] for way in ways for i in range(len(way))))


def same_order(one: Sequence[Node], other: Sequence[Node], mirrored: bool = True) -> bool:
    return tuple(other) in turnings(one, mirrored)


def ring(rim: Sequence[Node]) -> list[tuple[Node, Node]]:
    """An edge from each vertex to the next, and from the last to the first, but no loop."""
    return [(one, other) for one, other in pairwise([*rim, *rim[:1]]) if one != other]


def spokes(hub: Node, rim: Sequence[Node]) -> list[tuple[Node, Node]]:
    return [(hub, vertex) for vertex in rim]


def wheel(hub: Node, rim: Sequence[Node]) -> list[tuple[Node, Node]]:
    """Edges that can only be drawn with the rim in this order round the hub, or mirrored.

    So a graph stays planar with them exactly if it can have those vertices on one face, in order.
    """
    return spokes(hub, rim) + ring(rim)


def embedding(edges: Iterable[tuple[Node, Node]]) -> dict[Node, list[Node]] | None:
    """Each vertex's neighbours, clockwise, or None if the graph is not planar.

    Which of the possible drawings this is depends on the order of the edges.
    """
    import networkx as nx

    _, drawn = nx.check_planarity(nx.Graph(list(edges)))
    return drawn.get_data() if isinstance(drawn, nx.PlanarEmbedding) else None


def walk(first: Dart, following: Callable[[Dart], Dart]) -> Iterator[Dart]:
    """Once round, from `first` until it would come again."""
    dart = first
    yield dart
    while (dart := following(dart)) != first:
        yield dart


def faces(
    rotations: Iterable[Sequence[Dart]], reverse: Callable[[Dart], Dart], first: Iterable[Dart] = ()
) -> list[list[Dart]]:
    """The darts of each face, in the order of a walk that has the face on its left.

    `reverse` gives the dart at an edge's other end, or the same dart if it leads nowhere. Walks
    begin at the darts in `first`, and then at the others, in the order of the rotations.
    """
    clockwise = {
        dart: after for darts in rotations for dart, after in pairwise([*darts, *darts[:1]])
    }
    found: list[list[Dart]] = []
    walked: set[Dart] = set()
    for start in [*first, *clockwise]:
        if start not in walked:
            found.append(list(walk(start, lambda dart: clockwise[reverse(dart)])))
            walked.update(found[-1])
    return found


def coastline(first: Shore, squares: Collection[complex]) -> Iterator[Shore]:
    """Once round these squares, or round a hole in them, with the left hand on the wall."""

    def following(shore: Shore) -> Shore:
        at, way = shore
        if at + way not in squares:
            return at, way * 1j
        if (corner := at + way * (1 - 1j)) in squares:
            return corner, way * -1j
        return at + way, way

    return walk(first, following)
