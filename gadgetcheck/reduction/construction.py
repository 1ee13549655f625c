"""Theorem 3.1: a gadget for each edge and vertex, and corridors that lead the bubble to them."""

from collections.abc import Mapping
from itertools import pairwise

from gadgetcheck.assembly.gluing.assembly import Join
from gadgetcheck.assembly.gluing.parts import Part
from gadgetcheck.assembly.gluing.subway import SubwayAssembly
from gadgetcheck.assembly.gluing.wiring import graph_of
from gadgetcheck.reduction.embedding import reverse
from gadgetcheck.reduction.kit import EDGE_ENDS, ENTRANCE, EXIT, JOINTS, UNPROTECTED, Kit
from gadgetcheck.reduction.network import PlaneLogic
from puzzles.families.subway import Edge, Subway
from puzzles.families.systems import End

ROOT = "root"


class Construction:
    """`pairs` gives each OR's protected edges, unless the kit's OR needs none.

    `parents` is the tree that the bubble travels: each door's neighbour on the way to the root.
    That is the next door along the corridor, but for an exit, whose parent is its edge's entrance.
    """

    def __init__(self, network: PlaneLogic, pairs: Mapping[str, tuple[str, str]], kit: Kit) -> None:
        self.network, self.logic, self.kit = network, network.logic, kit
        self._names: set[str] = set()
        entrances, crossed = network.entrances()
        self.edge_ends: dict[int, End] = {}
        self.edges = {i: self._edge(i, entrances[i]) for i in network.edges}
        self.vertex_ends: dict[int, End] = {}
        self.vertices = {v: self._vertex(v, pairs.get(v, ())) for v in network.vertices}
        goal = self.edges[network.winning_dart // 2]
        self.win = Part.of(self._fresh("win"), kit["win"].gadget, mirrored=goal.mirrored)
        self.vertex_ends[network.winning_dart] = End(self.win.name, *JOINTS["win"])

        parts = [*self.edges.values(), *self.vertices.values(), self.win]
        joins: list[Join] = [(end, self.edge_ends[dart]) for dart, end in self.vertex_ends.items()]
        joined = {end for join in joins for end in join}
        sealed = [End(self.edges[i].name, EXIT) for i in self.edges if i not in crossed]
        joints = (End(p.name, port.name) for p in parts for port in p.ports if not port.is_door)
        self.assembly = SubwayAssembly(
            parts, joins, sealed + [e for e in joints if e not in joined]
        )
        self.parents: dict[str, str] = {}
        self.exits = {self.door(End(self.edges[i].name, EXIT)): self.edges[i] for i in crossed}
        self.puzzle = self._with_corridors()

    def door(self, end: End) -> str:
        return f"{end.part}.{self.assembly.port(end).vertices[0]}"

    def _fresh(self, name: str) -> str:
        name = name.replace(".", "_")
        while name in self._names:
            name += "_"
        self._names.add(name)
        return name

    def _edge(self, index: int, entrance: int) -> Part:
        """Walking from bottom to top, the entrance is on the left, or if mirrored on the right."""
        edge = self.logic.edges[index]
        name, mirrored = self._fresh(edge.name), edge.colour == "red"
        upwards = reverse(entrance) if mirrored else entrance
        for dart, end in zip((upwards, reverse(upwards)), EDGE_ENDS, strict=True):
            self.edge_ends[dart] = End(name, end)
        state = EDGE_ENDS[self.edge_ends[2 * index + 1].port]
        return Part.of(name, self.kit["edge"].gadget, state, mirrored)

    def _vertex(self, vertex: str, protected: tuple[str, ...]) -> Part:
        """The gadget turned so that its odd joint meets the blue or the unprotected edge."""
        kind, darts = self.network.kinds[vertex], self.network.around[vertex]
        part = Part.of(self._fresh(vertex), self.kit[kind].gadget)
        joints = [port.name for port in part.ports if not port.is_door]
        edges = [self.logic.edges[dart // 2] for dart in darts]
        odd = next(n for n, e in enumerate(edges) if e.colour == "blue" and e.name not in protected)
        turn = joints.index(UNPROTECTED if kind == "or" else "blue") - odd
        for number, dart in enumerate(darts):
            joint = joints[(number + turn) % len(joints)]
            if dart == self.network.winning_dart:
                away = (p for p in part.positions if self.kit.meets(part, joint, p, inward=False))
                part = part._replace(positions=tuple(away))
            else:
                self.vertex_ends[dart] = End(part.name, joint)
        return part

    def _with_corridors(self) -> Subway:
        assembly, edge_gadget = self.assembly, graph_of(next(iter(self.edges.values())))
        at_door = {v: e.colour for e in assembly.edges for v in e[:2] if v not in assembly.tokens}
        entrances = {self.door(End(p.name, ENTRANCE)): p for p in self.edges.values()}
        door_colour = at_door[next(iter(entrances))]
        colour = next((c for c in edge_gadget.colours if c != door_colour), door_colour)
        for face in assembly.faces():
            doors = self._in_line([end for end in face if assembly.is_open(end)])
            way_back = next(n for n, door in enumerate(doors) if door in self.exits or door == ROOT)
            for towards_it in (doors[: way_back + 1], doors[way_back:][::-1]):
                self.parents |= dict(pairwise(towards_it))
        corridors = [Edge(door, parent, colour) for door, parent in self.parents.items()]
        tokens = assembly.tokens | dict.fromkeys(self.parents, colour)
        for door, part in self.exits.items():
            tokens[door] = at_door[door]
            self.parents[door] = self.door(End(part.name, ENTRANCE))
        return Subway(
            [*assembly.edges, *corridors],
            tokens,
            oriented=True,
            special=assembly.goal["token"],
            target=assembly.goal["target"],
            title=self.logic.title,
        )

    def _in_line(self, face: list[End]) -> list[str]:
        """The doors of a face in the order of its corridor, which does not close up.

        In the root's face the gap is between the win gadget's doors, so that on a board the
        corridor need not run all round the goal. Elsewhere it is as far as can be from the exit.
        """
        doors = [self.door(end) for end in face]
        winning = [n for n, end in enumerate(face) if end.part == self.win.name]
        if winning:
            first = next((n for n in winning if face[n - 1].part == self.win.name), winning[0])
            return [ROOT, *doors[first:], *doors[:first]]
        first = next(n for n, door in enumerate(doors) if door in self.exits) - len(doors) // 2
        return doors[first:] + doors[:first]
