"""The sequences of labels that a graph allows: made deterministic, made minimal, and compared."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from verify.automata.graphs import HIDDEN, Edges, Graph, Label, Node, reached, shortest

OtherNode = TypeVar("OtherNode", bound=Hashable)


class Subsets(Generic[Node, Label]):
    """A deterministic graph, whose nodes are the sets of another's that fit the labels so far.

    Its edges are in the order of their labels.
    """

    def __init__(self, graph: Graph[Node, Label | None]) -> None:
        edges = cache(lambda node: list(graph(node)))
        self._hidden = cache(lambda node: [to for label, to in edges(node) if label is HIDDEN])
        self._shown = cache(lambda node: [edge for edge in edges(node) if edge[0] is not HIDDEN])
        # Weak, so that a set which the caller only passes through is not kept.
        self._closed = WeakValueDictionary[tuple[Node, ...], frozenset[Node]]()

    def first(self, nodes: Iterable[Node]) -> frozenset[Node]:
        """These nodes, and all that hidden edges lead to."""
        if (closed := self._closed.get(key := tuple(nodes))) is None:
            closed = self._closed[key] = frozenset(reached(self._hidden, key))
        return closed

    def __call__(self, nodes: frozenset[Node]) -> Edges[Label, frozenset[Node]]:
        targets: dict[Any, list[Node]] = {}
        for node in nodes:
            for label, after in self._shown(node):
                targets.setdefault(label, []).append(after)
        return [(label, self.first(targets[label])) for label in sorted(targets)]


def determinise(graph: Graph[Node, Label | None]) -> Subsets[Node, Label]:
    return Subsets(graph)


class Minimal(NamedTuple, Generic[Label]):
    """The class of each node of a table, and the edges of each class."""

    classes: list[int]
    edges: list[Edges[Label, int]]


def minimise(
    edges: Sequence[Edges[Label, int]], guard: Callable[[], object] = lambda: None
) -> Minimal[Label]:
    """Merge the nodes whose edges have the same labels and lead to the same classes.

    In a deterministic table, those are the nodes that allow the same sequences. Classes are
    numbered in the order of their first nodes.
    """
    labels = [[label for label, _ in row] for row in edges]
    targets = [[target for _, target in row] for row in edges]
    sources: list[list[int]] = [[] for _ in edges]
    for node, row in enumerate(targets):
        for target in set(row):
            sources[target].append(node)
    classes, members = [0] * len(edges), [set(range(len(edges)))]
    # Only a node that leads to a new class is looked at again, so long chains are quick.
    stale = set(members[0])
    while stale:
        guard()
        groups: dict[int, dict[Hashable, set[int]]] = {}
        for node in stale:
            row_now = zip(labels[node], map(classes.__getitem__, targets[node]), strict=True)
            groups.setdefault(classes[node], {}).setdefault(frozenset(row_now), set()).add(node)
        stale = set()
        for number, alike in groups.items():
            for part in _split(members[number], list(alike.values())):
                for node in part:
                    classes[node] = len(members)
                    stale.update(sources[node])
                members.append(part)
    order: dict[int, int] = {}
    classes = [order.setdefault(number, len(order)) for number in classes]
    one_of_each = dict(zip(classes, edges, strict=True)).values()
    return Minimal(classes, [[(label, classes[to]) for label, to in row] for row in one_of_each])


def _split(whole: set[int], parts: list[set[int]]) -> list[set[int]]:
    """Take these parts out of the whole; what is left is one more. The largest stays in `whole`.

    A stale node leads to a new class and the rest do not, so it never belongs with the rest.
    """
    for part in parts:
        whole -= part
    largest = max(parts, key=len)
    if len(largest) > len(whole):
        rest = set(whole)
        whole.clear()
        whole |= largest
        return [part for part in (*parts, rest) if part and part is not largest]
    return parts


def difference(
    one: Graph[Node, Label],
    first: Node,
    other: Graph[OtherNode, Label],
    other_first: OtherNode,
    both_ways: bool = False,
) -> tuple[list[Label], bool] | None:
    """A shortest sequence that one deterministic graph allows and the other does not.

    With `both_ways` it may be the other's instead. The flag says whether it is the one's.
    """

    def in_step(pair: tuple[Any, Any]) -> Iterator[tuple[Label, tuple[Any, Any]]]:
        ours, theirs = dict(one(pair[0])), dict(other(pair[1]))
        for label in ours | theirs if both_ways else ours:
            yield label, (ours.get(label), theirs.get(label))

    path = shortest(in_step, [(first, other_first)], lambda pair: None in pair)
    return path and (path.labels, path.last[1] is None)
