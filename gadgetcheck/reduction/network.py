"""A constraint logic instance as the reduction wants it: plane, connected, and cut at the goal."""

from collections import Counter

from gadgetcheck.reduction.embedding import embed, faces, reverse
from puzzles.errors import InputError, quoted
from puzzles.families.constraint_logic import NEEDED, ConstraintLogic

KINDS = {("blue", "red", "red"): "and", ("blue", "blue", "blue"): "or"}


def vertex_kinds(logic: ConstraintLogic) -> dict[str, str]:
    """Whether each vertex that is not free is an AND or an OR."""
    for vertex, least in logic.minimums.items():
        if least != NEEDED:
            cause = f"vertex {quoted(vertex)} needs inflow {least}, and each gadget needs {NEEDED}"
            raise InputError(f"{cause}; build it from ANDs, ORs and free vertices")
    for edge in logic.edges:
        if not edge.directed:
            cause = f"edge {quoted(edge.name)} is left open, and a board has only one start"
            raise InputError(f"{cause}; write it with ->")
        if edge.tail == edge.head:
            raise InputError(
                f"edge {quoted(edge.name)} is a loop at {edge.tail}, and the gadgets are not safe "
                "on a loop; lead it through other vertices"
            )
    kinds = {}
    for vertex in logic.vertices:
        if vertex not in logic.free:
            colours = tuple(sorted(logic.edges[i].colour for i in logic.incident[vertex]))
            if colours not in KINDS:
                counts = " and ".join(f"{n} {colour}" for colour, n in Counter(colours).items())
                raise InputError(
                    f"vertex {quoted(vertex)} has {counts}; it must be an AND (1 blue edge and "
                    "2 red), an OR (3 blue), or listed in free"
                )
            kinds[vertex] = KINDS[colours]
    return kinds


class PlaneLogic:
    """The part of the instance that matters to the goal, with darts as in `embedding`.

    The goal edge's tail leads to the win gadget instead of its vertex, which changes nothing
    before the first flip. Each end at a free vertex is loose.
    """

    def __init__(self, logic: ConstraintLogic) -> None:
        if logic.flip is None:
            raise InputError('the instance has no goal; add [goal] with flip = "an edge"')
        self.logic, self.kinds = logic, vertex_kinds(logic)
        self.around = embed([(edge.tail, edge.head) for edge in logic.edges])
        self.winning_dart = 2 * logic.index[logic.flip]
        self.edges, self.vertices = self._component()

    def vertex_of(self, dart: int) -> str | None:
        """The AND or OR that the dart leaves, if there is one."""
        edge = self.logic.edges[dart // 2]
        end = edge.head if dart % 2 else edge.tail
        return end if end in self.kinds and dart != self.winning_dart else None

    def _joined(self, vertex: str) -> list[int]:
        return [dart for dart in self.around[vertex] if dart != self.winning_dart]

    def _component(self) -> tuple[list[int], list[str]]:
        darts, vertices = [self.winning_dart], set()
        for dart in darts:
            if (vertex := self.vertex_of(reverse(dart))) and vertex not in vertices:
                vertices.add(vertex)
                darts += self._joined(vertex)
        return sorted({dart // 2 for dart in darts}), [v for v in self.kinds if v in vertices]

    def entrances(self) -> tuple[dict[int, int], set[int]]:
        """For each edge the dart on whose left the bubble comes to it; and the edges it crosses.

        Those form a breadth-first tree of the dual graph, rooted at the win gadget's face.
        """
        darts = [dart for edge in self.edges for dart in (2 * edge, 2 * edge + 1)]
        loose = [[dart] for dart in darts if self.vertex_of(dart) is None]
        walks = faces([*map(self._joined, self.vertices), *loose])
        face_of = {dart: number for number, walk in enumerate(walks) for dart in walk}
        entrances, crossed = dict[int, int](), set()
        reached = [face_of[self.winning_dart]]
        for face in reached:
            for dart in walks[face]:
                entrances.setdefault(dart // 2, dart)
                if (beyond := face_of[reverse(dart)]) not in reached:
                    reached.append(beyond)
                    crossed.add(dart // 2)
        return entrances, crossed
