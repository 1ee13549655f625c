"""Breadth-first search of a labelled graph."""

from collections.abc import Callable, Hashable, Iterable
from itertools import chain
from typing import Generic, NamedTuple, TypeAlias, TypeVar

Node = TypeVar("Node", bound=Hashable)
Label = TypeVar("Label", bound=Hashable)
# Each edge that leaves a node: its label, and where it leads.
Edges: TypeAlias = list[tuple[Label, Node]]
Graph: TypeAlias = Callable[[Node], Iterable[tuple[Label, Node]]]
HIDDEN = None


class Listing(NamedTuple, Generic[Node, Label]):
    """A graph written out. Nodes are numbered as they were met, and `edges` lead to numbers."""

    nodes: list[Node]
    numbers: dict[Node, int]
    edges: list[Edges[Label, int]]


class Route(NamedTuple, Generic[Node, Label]):
    first: Node
    labels: list[Label]
    last: Node


def explore(
    graph: Graph[Node, Label],
    firsts: Iterable[Node],
    guard: Callable[[Listing[Node, Label]], object] = lambda table: None,
) -> Listing[Node, Label]:
    """All that the first nodes lead to. `guard` sees the table grow, and may raise to stop it."""
    nodes = list(dict.fromkeys(firsts))
    numbers = {node: number for number, node in enumerate(nodes)}
    table: Listing[Node, Label] = Listing(nodes, numbers, [])
    for node in nodes:
        row = []
        for label, after in graph(node):
            if (number := numbers.setdefault(after, len(nodes))) == len(nodes):
                nodes.append(after)
            row.append((label, number))
        table.edges.append(row)
        guard(table)
    return table


def reached(following: Callable[[Node], Iterable[Node]], firsts: Iterable[Node]) -> set[Node]:
    """The nodes that `explore` would meet, where neither their order nor the labels matter."""
    seen: set[Node] = set()
    layer = set(firsts)
    while layer:
        seen |= layer
        layer = set(chain.from_iterable(map(following, layer))) - seen
    return seen


def shortest(
    graph: Graph[Node, Label], firsts: Iterable[Node], wanted: Callable[[Node], object]
) -> Route[Node, Label] | None:
    """A shortest path to a wanted node. Of several, it is the one that the graph lists first."""
    came_from: dict[Node, tuple[Label, Node] | None] = dict.fromkeys(firsts)

    def path_to(last: Node) -> Route[Node, Label]:
        labels, node = [], last
        while (edge := came_from[node]) is not None:
            label, node = edge
            labels.append(label)
        return Route(node, labels[::-1], last)

    pending = list(came_from)
    for node in pending:
        if wanted(node):
            return path_to(node)
    for node in pending:
        for label, after in graph(node):
            if after not in came_from:
                came_from[after] = label, node
                if wanted(after):
                    return path_to(after)
                pending.append(after)
    return None
